// Parses with tree-sitter's own runtime, and reads the tree with its own cursor.
#include "guest.h"

#include <tree_sitter/api.h>

#include "tree.h"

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

// The cursor passes over a missing token that the grammar hides, such as a line
// end in Python, so a broken file could look sound. This makes them visible.
static void reveal_missing_tokens(TSTree *tree) {
  SubtreeArray broken = array_new();
  if (ts_subtree_error_cost(tree->root) > 0) array_push(&broken, tree->root);
  for (uint32_t i = 0; i < broken.size; i++) {
    Subtree parent = broken.contents[i];
    for (uint32_t j = 0; j < ts_subtree_child_count(parent); j++) {
      MutableSubtree *child = (MutableSubtree *)&ts_subtree_children(parent)[j];
      Subtree seen = ts_subtree_from_mut(*child);
      if (!ts_subtree_missing(seen)) {
        if (ts_subtree_error_cost(seen) > 0) array_push(&broken, seen);
      } else if (child->data.is_inline) {
        child->data.visible = true;
      } else {
        child->ptr->visible = true;
      }
    }
  }
  while (broken.size > 0) {
    ts_subtree_summarize_children(ts_subtree_to_mut_unsafe(array_pop(&broken)), tree->language);
  }
  array_delete(&broken);
}

Answer stock_parse(const uint8_t *source, uint32_t length) {
  static TSParser *parser;
  if (!parser) {
    parser = ts_parser_new();
    if (!ts_parser_set_language(parser, guest_language())) __builtin_trap();
  }
  TSTree *tree = ts_parser_parse_string(parser, NULL, (const char *)source, length);
  if (!tree) __builtin_trap();
  reveal_missing_tokens(tree);

  TSNode root = ts_tree_root_node(tree);
  uint16_t error_kind = ts_language_symbol_count(guest_language());
  uint32_t capacity = ts_node_descendant_count(root);
  Answer answer = {.records = guest_records(capacity)};
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  do {
    if (answer.count == capacity) __builtin_trap();
    answer.records[answer.count++] = record_at(&cursor, error_kind);
  } while (step_in_pre_order(&cursor));
  ts_tree_cursor_delete(&cursor);
  ts_tree_delete(tree);
  return answer;
}
