// The generated lexers as tables. Each move is learnt once, by probing the
// generated code; moves on NUL and beyond ASCII are probed every time.

static const uint8_t *text, *text_end;

enum { INVALID_CHARACTER = -1 };

// A code point, and how many bytes of the text it takes.
typedef struct {
  int32_t code;
  uint32_t size;
} Character;

// A byte that starts no valid sequence is one invalid character.
static Character decode_beyond_ascii(const uint8_t *at) {
  static const int32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  const Character invalid = {INVALID_CHARACTER, 1};
  uint32_t size = __builtin_clz(~((uint32_t)*at << 24));
  if (size < 2 || size > 4) return invalid;
  int32_t code = *at & 0x7F >> size;
  for (uint32_t i = 1; i < size; i++) { // the NUL after the text stops this
    if ((at[i] & 0xC0) != 0x80) return invalid;
    code = code << 6 | (at[i] & 0x3F);
  }
  if (code < least[size] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return invalid;
  return (Character){code, size};
}

// Returns the character that starts at a place in the text.
INLINE Character decode(const uint8_t *at) {
  return LIKELY(*at < 0x80) ? (Character){*at, 1} : decode_beyond_ascii(at);
}

// Where the text starts for a lexer: after any byte order mark.
static const uint8_t *text_start;

// A move is the address of the next LexState, perhaps marked SKIPS.
typedef uintptr_t Move;
enum { UNKNOWN_MOVE = 0, NO_MOVE = 2, SKIPS = 1, NO_SYMBOL = 0xFFFF };

// A generated lexer, and the states of it that have been made into tables.
typedef struct Automaton Automaton;

// One such state, with its move for each byte.
typedef struct {
  Move moves[256];
  Automaton *automaton;
  uint16_t number;
  TSSymbol accepts; // or NO_SYMBOL
} LexState;

struct Automaton {
  bool (*generated)(TSLexer *, TSStateId);
  LexState *states[1 << 16];
};

static Automaton main_automaton, keyword_automaton;

ProbedMove probed_move;
static bool probe_is_at_end;

static bool probe_eof(const TSLexer *lexer) { return probe_is_at_end; }
static void probe_mark_end(TSLexer *lexer) {}

// Fills probed_move, and returns what the state accepts.
static TSSymbol probe(Automaton *automaton, uint16_t state, int32_t character, bool at_end) {
  TSLexer lexer = {.lookahead = character, .mark_end = probe_mark_end, .eof = probe_eof};
  probe_is_at_end = at_end;
  probed_move.moved = false;
  return automaton->generated(&lexer, state) ? lexer.result_symbol : NO_SYMBOL;
}

// Makes the table of a state that has not been met before.
OUT_OF_LINE LexState *add_lex_state(Automaton *automaton, uint16_t number) {
  LexState *state = guest_realloc(NULL, sizeof *state);
  *state = (LexState){.automaton = automaton, .number = number, .accepts = probe(automaton, number, 0, false)};
  return automaton->states[number] = state;
}

// Returns the table of a state, making it on first use.
INLINE LexState *lex_state(Automaton *automaton, uint16_t number) {
  LexState *state = automaton->states[number];
  return LIKELY(state) ? state : add_lex_state(automaton, number);
}

static Move probe_move(LexState *state, int32_t character, bool at_end) {
  probe(state->automaton, state->number, character, at_end);
  ProbedMove move = probed_move;
  if (!move.moved) return NO_MOVE;
  return (Move)lex_state(state->automaton, move.state) | (move.skipped ? SKIPS : 0);
}

// The token that an automaton found.
typedef struct {
  const uint8_t *start, *end;
  const uint8_t *stop; // how far the automaton read
  TSSymbol symbol;     // or NO_SYMBOL
} Match;

// Goes on with a match, whatever lies ahead, and learns moves as it goes.
OUT_OF_LINE void match_slowly(LexState *state, Match *match) {
  for (const uint8_t *at = match->stop;;) {
    if (state->accepts != NO_SYMBOL) {
      match->symbol = state->accepts;
      match->end = at;
    }
    Move move = state->moves[*at];
    uint32_t size = 1;
    if (move == UNKNOWN_MOVE) {
      Character character = decode(at);
      move = probe_move(state, character.code, at == text_end);
      if (*at > 0 && *at < 0x80) state->moves[*at] = move;
      size = at == text_end ? 0 : character.size;
    }
    if (move == NO_MOVE) {
      match->stop = at;
      return;
    }
    at += size;
    if (move & SKIPS && size > 0) match->start = at;
    state = (LexState *)(move & ~SKIPS);
  }
}

// Finds the longest token. Its start may lie beyond its end.
INLINE Match match_token(LexState *state, const uint8_t *at) {
  const uint8_t *start = at, *end = at;
  TSSymbol symbol = NO_SYMBOL;
  for (;;) {
    Move move = state->moves[*at];
    while (move == (Move)state) {
      // Unrolled, since the head of every loop pays for fuel.
      if ((move = state->moves[*++at]) != (Move)state) break;
      if ((move = state->moves[*++at]) != (Move)state) break;
      if ((move = state->moves[*++at]) != (Move)state) break;
      move = state->moves[*++at];
    }
    if (state->accepts != NO_SYMBOL) {
      symbol = state->accepts;
      end = at;
    }
    if (move == NO_MOVE) return (Match){start, end, at, symbol};
    if (UNLIKELY(move == UNKNOWN_MOVE)) break;
    at++;
    if (move & SKIPS) start = at;
    state = (LexState *)(move & ~SKIPS);
  }
  static Match rest;
  rest = (Match){start, end, at, symbol};
  match_slowly(state, &rest);
  return rest;
}
