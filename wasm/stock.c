// Parses with tree-sitter's own runtime, through its public API alone.
#include "guest.h"

#include <tree_sitter/api.h>

static Record record_at(const TSTreeCursor *cursor, uint16_t error_kind) {
  TSNode node = ts_tree_cursor_current_node(cursor);
  bool is_error = ts_node_is_error(node);
  return (Record){
      .start = ts_node_start_byte(node),
      .end = ts_node_end_byte(node),
      .size = ts_node_descendant_count(node),
      .kind = is_error ? error_kind : ts_node_symbol(node),
      .field = ts_tree_cursor_current_field_id(cursor),
      .flags = (is_error ? FLAG_ERROR : 0) | (ts_node_is_missing(node) ? FLAG_MISSING : 0) |
               (ts_node_is_extra(node) ? FLAG_EXTRA : 0),
  };
}

static bool step_in_pre_order(TSTreeCursor *cursor) {
  if (ts_tree_cursor_goto_first_child(cursor)) return true;
  while (!ts_tree_cursor_goto_next_sibling(cursor)) {
    if (!ts_tree_cursor_goto_parent(cursor)) return false;
  }
  return true;
}

void stock_parse(const uint8_t *source, uint32_t length, Answer *answer) {
  static TSParser *parser;
  if (!parser) {
    parser = ts_parser_new();
    if (!ts_parser_set_language(parser, guest_language())) __builtin_trap();
  }
  TSTree *tree = ts_parser_parse_string(parser, NULL, (const char *)source, length);
  if (!tree) __builtin_trap();

  TSNode root = ts_tree_root_node(tree);
  uint16_t error_kind = ts_language_symbol_count(guest_language());
  uint32_t capacity = ts_node_descendant_count(root);
  *answer = (Answer){.records = guest_records(capacity)};
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  do {
    if (answer->count == capacity) __builtin_trap();
    answer->records[answer->count++] = record_at(&cursor, error_kind);
  } while (step_in_pre_order(&cursor));
  ts_tree_cursor_delete(&cursor);
  ts_tree_delete(tree);
}
