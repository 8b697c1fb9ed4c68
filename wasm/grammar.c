// Compiles one grammar's generated parser, whose folder is on the include path.
#include "guest.h"
#include "probe.h"

#include <tree_sitter/parser.h>

#undef START_LEXER
#define START_LEXER()                                \
  bool result = false, skip = false, eof = false;    \
  int32_t lookahead;                                 \
  goto start;                                        \
  next_state:                                        \
  if (!lexer->advance) {                             \
    probed_move = (ProbedMove){state, true, skip};   \
    return result;                                   \
  }                                                  \
  lexer->advance(lexer, skip);                       \
  start:                                             \
  skip = false;                                      \
  lookahead = lexer->lookahead;

// Large parsers turn optimisation off for the compilers that they recognise.
#undef __clang__
#undef __GNUC__

#include <parser.c>

// The runtime does not check this, and would go on with a damaged heap.
static unsigned serialize_within_bounds(void *scanner, char *buffer) {
  unsigned length = LANGUAGE_FUNCTION()->external_scanner.serialize(scanner, buffer);
  if (length > TREE_SITTER_SERIALIZATION_BUFFER_SIZE) __builtin_trap();
  return length;
}

const TSLanguage *guest_language(void) {
  static TSLanguage language;
  if (!language.symbol_count) {
    language = *LANGUAGE_FUNCTION();
    language.external_scanner.serialize = serialize_within_bounds;
  }
  return &language;
}
