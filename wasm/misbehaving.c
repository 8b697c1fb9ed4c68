// Faults for the sandbox's tests. This file is linked into a test module, and
// into none that is shipped. It gives a real grammar an external scanner that
// finds no token, but misbehaves when the source ahead holds a marker.
#include "guest.h"

#include <stdlib.h>
#include <string.h>

#include <tree_sitter/parser.h>

// The stock parser, which the build has renamed.
Answer sound_stock_parse(const uint8_t *source, uint32_t length);
// The batch driver, likewise.
Answer sound_batch_parse(const uint8_t *source, uint32_t length);

static const char *source_text;
static bool has_looked, is_poisoned;

static bool is_marked(const char *marker) { return strstr(source_text, marker); }

// Takes for ever without a loop, and without a deep stack.
static __attribute__((noinline, disable_tail_calls)) void branch_out(uint32_t depth) {
  static volatile uint32_t calls;
  if (depth == 0) return;
  branch_out(depth - 1);
  branch_out(depth - 1);
  calls++;
}

static __attribute__((noinline)) uint32_t descend(volatile uint32_t *above) {
  volatile uint32_t here[16] = {*above};
  return descend(here) + here[0];
}

static void misbehave(void) {
  static void *volatile block;
  if (is_poisoned) __builtin_trap();
  is_poisoned = is_marked("MISBEHAVE_POISON");
  if (is_marked("MISBEHAVE_LOOP")) {
    for (volatile uint32_t turns = 0;; turns++) {}
  }
  if (is_marked("MISBEHAVE_FILL")) {
    for (block = malloc(1 << 24);;) memset(block, 1, 1 << 24);
  }
  if (is_marked("MISBEHAVE_BRANCH")) branch_out(64);
  if (is_marked("MISBEHAVE_RECURSE")) descend(&(uint32_t){0});
  if (is_marked("MISBEHAVE_WRITE")) *(volatile uint32_t *)0xFFFFFFF0 = 1;
  if (is_marked("MISBEHAVE_EAT")) {
    for (;;) *(volatile char *)(block = guest_realloc(NULL, 1 << 20)) = 1;
  }
}

static void *create(void) { return NULL; }
static void destroy(void *scanner) {}
static unsigned serialize(void *scanner, char *buffer) { return 0; }
static void deserialize(void *scanner, const char *buffer, unsigned length) {}

static bool scan(void *scanner, TSLexer *lexer, const bool *valid) {
  if (!has_looked) misbehave();
  has_looked = true;
  return false;
}

// The grammar, likewise.
const TSLanguage *sound_language(void);

// The grammar must have no scanner of its own.
const TSLanguage *guest_language(void) {
  static const bool states[2];
  static TSLanguage language;
  if (language.symbol_count) return &language;
  language = *sound_language();
  TSLexerMode *modes = guest_realloc(NULL, language.state_count * sizeof *modes);
  memcpy(modes, language.lex_modes, language.state_count * sizeof *modes);
  modes[1].external_lex_state = 1; // the state at the start of a file
  language.lex_modes = modes;
  language.external_scanner = (__typeof__(language.external_scanner)){
      states, NULL, create, destroy, scan, serialize, deserialize,
  };
  return &language;
}

static Answer parse_badly(Answer (*parse)(const uint8_t *, uint32_t), const uint8_t *source, uint32_t length) {
  source_text = (const char *)source;
  has_looked = false;
  Answer answer = parse(source, length);
  if (is_marked("MISBEHAVE_TREE")) answer.records[answer.count - 1].end = length + 1;
  if (is_marked("MISBEHAVE_ANSWER")) answer.count += 1 << 28;
  return answer;
}

Answer stock_parse(const uint8_t *source, uint32_t length) { return parse_badly(sound_stock_parse, source, length); }

// Traps on a marker of its own, so that the file is handed over.
Answer batch_parse(const uint8_t *source, uint32_t length) {
  if (strstr((const char *)source, "MISBEHAVE_DRIVER")) __builtin_trap();
  return parse_badly(sound_batch_parse, source, length);
}
