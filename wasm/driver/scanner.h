// Runs the grammar's external scanner.

// A scanner's serialized state. NULL is the state before its first token.
typedef struct {
  uint32_t length;
  char bytes[];
} ScannerState;

static bool holds_bytes(const ScannerState *state, const char *bytes, uint32_t length) {
  if ((state ? state->length : 0) != length) return false;
  return length == 0 || memcmp(state->bytes, bytes, length) == 0;
}

// Reports whether two states hold the same bytes. NULL is the empty state.
INLINE bool same_scanner_state(const ScannerState *a, const ScannerState *b) {
  return a == b || (b ? holds_bytes(a, b->bytes, b->length) : a->length == 0);
}

// The lexer that the external scanner is given.
static struct Scan {
  TSLexer lexer;
  const uint8_t *at, *next; // the lookahead character, and the one after it
  const uint8_t *start, *end;
  void *scanner;
  // The last column asked for. Scanners may ask at every character of a line.
  const uint8_t *column_at;
  uint32_t column;
} scan;

// Makes the character at a place the lookahead.
INLINE void scan_from(struct Scan *self, const uint8_t *at) {
  Character character = decode(at);
  self->at = at;
  self->next = at + character.size;
  self->lexer.lookahead = character.code;
}

static void scan_advance(TSLexer *lexer, bool skip) {
  struct Scan *self = (struct Scan *)lexer;
  if (UNLIKELY(self->at == text_end)) return;
  if (skip) self->start = self->next;
  scan_from(self, self->next);
}

static void scan_mark_end(TSLexer *lexer) { scan.end = scan.at; }
static bool scan_eof(const TSLexer *lexer) { return scan.at == text_end; }
static bool scan_is_at_range_start(const TSLexer *lexer) { return scan.at == text && text != text_end; }
static void scan_log(const TSLexer *lexer, const char *format, ...) {}

static uint32_t scan_column(TSLexer *lexer) {
  const uint8_t *at = scan.at;
  while (at > text_start && at != scan.column_at && at[-1] != '\n') at--;
  if (at != scan.column_at) scan.column = 0;
  for (; at < scan.at; at += decode(at).size) scan.column++;
  scan.column_at = at;
  return scan.column;
}

static void start_scanner(void) {
  scan = (struct Scan){.lexer = {
      .advance = scan_advance,
      .mark_end = scan_mark_end,
      .get_column = scan_column,
      .is_at_included_range_start = scan_is_at_range_start,
      .eof = scan_eof,
      .log = scan_log,
  }};
  if (language->external_scanner.states) scan.scanner = language->external_scanner.create();
}

static void stop_scanner(void) {
  if (scan.scanner) language->external_scanner.destroy(scan.scanner);
}

// Reports whether the scanner finds a token, which scan then describes.
INLINE bool run_scanner(const uint8_t *at, uint16_t external_state, const ScannerState *state) {
  scan_from(&scan, at);
  scan.start = at;
  scan.end = NULL;
  scan.lexer.result_symbol = 0;
  language->external_scanner.deserialize(scan.scanner, state ? state->bytes : NULL, state ? state->length : 0);
  const bool *valid = language->external_scanner.states + language->external_token_count * external_state;
  if (!language->external_scanner.scan(scan.scanner, &scan.lexer, valid)) return false;
  if (!scan.end) scan.end = scan.at;
  return true;
}

// Returns the scanner's state after a token. It is never NULL.
static const ScannerState *save_scanner_state(const ScannerState *before) {
  static char buffer[2 * TREE_SITTER_SERIALIZATION_BUFFER_SIZE];
  uint32_t length = language->external_scanner.serialize(scan.scanner, buffer);
  if (before && holds_bytes(before, buffer, length)) return before;
  ScannerState *state = allocate(sizeof *state + length);
  state->length = length;
  memcpy(state->bytes, buffer, length);
  return state;
}
