// Finds a fork's next token.

// The last token that was lexed, which forks at the same place may share.
static struct {
  Token token;
  const uint8_t *at;
  const ScannerState *scanner_state; // before it
  TSStateId state;
} lexed;

static bool can_share_token(const Fork *fork) {
  if (!same_scanner_state(lexed.scanner_state, fork->scanner_state)) return false;
  TSStateId state = fork->top->state;
  const LexMode *mode = &lex_modes[state];
  const Token *token = &lexed.token;
  if (mode->lex_state == NO_LOOKAHEAD) return false;
  const TSParseActionEntry *header = &language->parse_actions[entry_at(state, token->symbol)];
  if (header->entry.count > 0 && memcmp(mode, &lex_modes[lexed.state], sizeof *mode) == 0 &&
      (token->symbol != language->keyword_capture_token || (!token->is_keyword && lexed.state == state))) {
    return true;
  }
  if (token->start == token->end && token->symbol != END_SYMBOL) return false;
  return mode->external_state == 0 && header->entry.reusable;
}

static bool has_advanced_since_error(const Fork *fork) {
  if (fork->cost == 0) return true;
  for (Cell *entry = fork->top; entry->below;) {
    Cell *tree = link_at(entry, 0);
    if (tree->shape & IS_GAP) break;
    if (tree->end > tree->below->end) return true;
    if (entry->total.nodes <= fork->nodes_at_error || tree->shape & HAS_COST) break;
    entry = tree->below;
  }
  return false;
}

// Takes the scanner's token, unless it is empty and could be found for ever.
static bool take_external_token(const Fork *fork, const uint8_t *from, bool in_error) {
  const ScannerState *after = save_scanner_state(fork->scanner_state);
  if (scan.lexer.result_symbol >= language->external_token_count) HAND_OVER();
  TSSymbol symbol = language->external_scanner.symbol_map[scan.lexer.result_symbol];
  TSStateId state = fork->top->state;
  if (scan.end <= from && same_scanner_state(after, fork->scanner_state) &&
      (in_error || !has_advanced_since_error(fork) || state_after(state, symbol) == state)) {
    return false;
  }
  lexed.token = (Token){scan.start < scan.end ? scan.start : scan.end, scan.end, after, symbol};
  return true;
}

INLINE void take_match(Match match, TSStateId state) {
  if (match.start > match.end) match.start = match.end;
  bool is_keyword = false;
  if (match.symbol == language->keyword_capture_token && match.symbol != END_SYMBOL) {
    Match keyword = match_token(lex_state(&keyword_automaton, 0), match.start);
    is_keyword = keyword.symbol != NO_SYMBOL;
    if (is_keyword && keyword.end == match.end &&
        (entry_at(state, keyword.symbol) || ts_language_is_reserved_word(language, state, keyword.symbol))) {
      match.symbol = keyword.symbol;
    }
  }
  lexed.token = (Token){match.start, match.end, NULL, match.symbol, is_keyword};
}

// Looks for any token at all. Text that starts none is an ERROR token.
OUT_OF_LINE void lex_in_error(const Fork *fork) {
  const LexMode *mode = &lex_modes[ERROR_STATE];
  const uint8_t *stray_start = NULL, *stray_end = NULL;
  for (const uint8_t *from = fork->top->end;; from = stray_end) {
    const uint8_t *at = from == text ? text_start : from;
    if (mode->external_state && run_scanner(at, mode->external_state, fork->scanner_state) &&
        take_external_token(fork, from, true)) {
      break;
    }
    Match match = {at, at, at, NO_SYMBOL};
    match_slowly(lex_state(&main_automaton, mode->lex_state), &match);
    if (match.symbol != NO_SYMBOL) {
      if (!stray_start) take_match(match, fork->top->state);
      break;
    }
    if (!stray_start) stray_start = stray_end = match.start;
    if (match.stop == stray_end) {
      if (match.stop == text_end) break;
      match.stop += decode(match.stop).size;
    }
    stray_end = match.stop;
  }
  if (stray_start) lexed.token = (Token){stray_start, stray_end, NULL, error_symbol};
}

// Leaves the fork's next token in `lexed`, or returns false if its state takes none.
INLINE bool lex(const Fork *fork) {
  const uint8_t *from = fork->top->end;
  TSStateId state = fork->top->state;
  const LexMode *mode = &lex_modes[state];
  if (UNLIKELY(mode->lex_state == NO_LOOKAHEAD)) return false;
  lexed.at = from;
  lexed.scanner_state = fork->scanner_state;
  lexed.state = state;

  if (LIKELY(state != ERROR_STATE)) {
    const uint8_t *at = from < text_start ? text_start : from;
    if (mode->external_state && run_scanner(at, mode->external_state, fork->scanner_state) &&
        take_external_token(fork, from, false)) {
      return true;
    }
    Match match = match_token(lex_state(&main_automaton, mode->lex_state), at);
    if (LIKELY(match.symbol != NO_SYMBOL)) {
      take_match(match, state);
      return true;
    }
  }
  lex_in_error(fork);
  return true;
}
