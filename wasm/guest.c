// The functions that the host calls.
#include "guest.h"

#include <stdlib.h>
#include <string.h>
#include <tree_sitter/api.h>

// The host adds calls to this import when it loads the module. The export only
// keeps the linker from dropping it.
__attribute__((import_module("tenon"), import_name("refuel"))) int32_t refuel(void);
EXPORT("keep_refuel") int32_t keep_refuel(void) { return refuel(); }

void *guest_realloc(void *block, size_t size) {
  block = realloc(block, size ? size : 1);
  if (!block) __builtin_trap();
  return block;
}

Record *guest_records(uint32_t count) {
  static Record *records;
  static uint32_t capacity;
  if (count > capacity) {
    if (count > UINT32_MAX / sizeof(Record)) __builtin_trap();
    free(records);
    records = guest_realloc(NULL, count * sizeof(Record));
    capacity = count;
  }
  return records;
}

typedef struct {
  char *bytes;
  uint32_t length;
} Text;

static void add_name(Text *text, char mark, const char *name) {
  uint32_t size = strlen(name) + 1;
  text->bytes = guest_realloc(text->bytes, text->length + 1 + size);
  text->bytes[text->length] = mark;
  memcpy(text->bytes + text->length + 1, name, size);
  text->length += 1 + size;
}

// Lists the kinds, then the fields, in the order of their numbers. Each is a
// mark (n: named kind, t: token, f: field), the name and a NUL. ERROR follows
// the grammar's own kinds.
EXPORT("describe") Text *describe(void) {
  static Text text;
  const TSLanguage *language = guest_language();
  text.length = 0;
  for (uint32_t kind = 0; kind < ts_language_symbol_count(language); kind++) {
    bool named = ts_language_symbol_type(language, kind) == TSSymbolTypeRegular;
    add_name(&text, named ? 'n' : 't', ts_language_symbol_name(language, kind));
  }
  add_name(&text, 'n', "ERROR");
  add_name(&text, 'f', "");
  for (uint32_t field = 1; field <= ts_language_field_count(language); field++) {
    add_name(&text, 'f', ts_language_field_name_for_id(language, field));
  }
  return &text;
}

static uint8_t *source;

// Returns the place where the host is to write a source of this length.
EXPORT("reserve") uint8_t *reserve(uint32_t length) {
  static uint32_t capacity;
  if (length >= capacity) {
    free(source);
    capacity = length + 1;
    source = guest_realloc(NULL, capacity);
  }
  source[length] = 0;
  return source;
}

// Parses the reserved source. Whatever goes wrong, it traps.
EXPORT("parse") Answer *parse(uint32_t length, bool with_batch_driver) {
  static Answer answer;
  answer = with_batch_driver ? batch_parse(source, length) : stock_parse(source, length);
  return &answer;
}
