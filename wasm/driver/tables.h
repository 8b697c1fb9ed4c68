// The grammar's parse tables, expanded on first use for direct look-up.

// ERROR_STATE, the runtime's, is 0.
enum { START_STATE = 1, END_SYMBOL = 0, HIDDEN = 0xFFFF };

static const TSLanguage *language;

// Two symbols follow the grammar's own: the hidden run of tokens that recovery
// has skipped so far, and ERROR.
static TSSymbol skipped_symbol, error_symbol;

// Per symbol: its kind in the host's tree, or HIDDEN.
static uint16_t *kinds;

// Reports whether a symbol has a node in the tree.
INLINE bool is_visible(TSSymbol symbol) { return kinds[symbol] != HIDDEN; }

// What a production makes of one of its children, extras not counted.
typedef struct {
  uint16_t alias_kind; // or HIDDEN, for no alias
  uint16_t field;
} Slot;

enum { MAX_SLOTS = 32 };

static Slot (*slots)[MAX_SLOTS];

// A row per state and a column per symbol. A token's entry is the number of its
// Choice, and a rule's is the next state.
static uint16_t *parse_table;
static uint32_t row_width;
static bool *row_is_expanded;

// What the table says to do with a token. Only the two common cases are decoded.
typedef struct {
  enum : uint8_t { UNDECODED, JUST_SHIFT, JUST_REDUCE, OTHER } kind;
  uint8_t child_count;
  bool is_visible;
  bool is_extra;
  TSSymbol symbol;
  union {
    TSStateId state;
    uint16_t production;
  };
  int32_t precedence;
  uint32_t aliased; // a bit per child; the last child has the lowest
} Choice;

static Choice choices[1 << 16];

// How the lexers are set up in a state.
typedef struct {
  uint16_t lex_state, external_state, reserved_words, unused;
} LexMode;

// The lex state at the end of an extra that is a rule: it needs no lookahead.
enum { NO_LOOKAHEAD = 0xFFFF };

static LexMode *lex_modes;

static void load_slots(void) {
  if (language->max_alias_sequence_length > MAX_SLOTS || language->field_count > UINT8_MAX) HAND_OVER();
  slots = fresh_pages((language->production_id_count + 1) * sizeof *slots);
  for (uint32_t child = 0; child < MAX_SLOTS; child++) slots[0][child].alias_kind = HIDDEN;
  for (uint32_t production = 1; production < language->production_id_count; production++) {
    for (uint32_t child = 0; child < language->max_alias_sequence_length; child++) {
      TSSymbol alias = ts_language_alias_at(language, production, child);
      slots[production][child].alias_kind = alias ? language->public_symbol_map[alias] : HIDDEN;
    }
    const TSFieldMapEntry *first, *entry;
    ts_language_field_map(language, production, &first, &entry);
    while (entry != first) { // backwards, since a child's first field counts
      entry--;
      if (!entry->inherited) slots[production][entry->child_index].field = entry->field_id;
    }
  }
}

static void load_tables(void) {
  language = guest_language();
  skipped_symbol = ts_language_symbol_count(language);
  error_symbol = skipped_symbol + 1;
  row_width = error_symbol + 1;
  parse_table = fresh_pages(language->state_count * row_width * sizeof *parse_table);
  row_is_expanded = fresh_pages(language->state_count);

  kinds = fresh_pages(row_width * sizeof *kinds);
  for (TSSymbol symbol = 0; symbol < skipped_symbol; symbol++) {
    kinds[symbol] = language->symbol_metadata[symbol].visible ? language->public_symbol_map[symbol] : HIDDEN;
  }
  kinds[skipped_symbol] = HIDDEN;
  kinds[error_symbol] = ts_language_symbol_count(language);

  lex_modes = fresh_pages(language->state_count * sizeof *lex_modes);
  for (uint32_t state = 0; state < language->state_count; state++) {
    TSLexerMode mode = ts_language_lex_mode_for_state(language, state);
    lex_modes[state] = (LexMode){mode.lex_state, mode.external_lex_state, mode.reserved_word_set_id};
  }
  load_slots();
}

// What the parser may do in one state on one token.
typedef struct {
  const TSParseAction *first, *end;
} Actions;

// Returns the actions that an entry of the parse table stands for.
INLINE Actions actions_of(uint16_t entry) {
  const TSParseActionEntry *header = &language->parse_actions[entry];
  const TSParseAction *first = &header[1].action;
  return (Actions){first, first + header->entry.count};
}

static void decode_choice(uint16_t entry) {
  Choice *choice = &choices[entry];
  choice->kind = OTHER;
  Actions actions = actions_of(entry);
  const TSParseAction *only = NULL;
  for (const TSParseAction *action = actions.first; action != actions.end; action++) {
    if (action->type == TSParseActionTypeShift && action->shift.repetition) continue;
    if (only) return;
    only = action;
  }
  if (!only) return;
  if (only->type == TSParseActionTypeShift) {
    *choice = (Choice){JUST_SHIFT, .is_extra = only->shift.extra, .state = only->shift.state};
  } else if (only->type == TSParseActionTypeReduce && only->reduce.child_count > 0) {
    uint32_t count = only->reduce.child_count, aliased = 0;
    for (uint32_t child = 0; only->reduce.production_id && child < count; child++) {
      aliased = aliased << 1 | (slots[only->reduce.production_id][child].alias_kind != HIDDEN);
    }
    *choice = (Choice){
        JUST_REDUCE,
        .child_count = count,
        .is_visible = is_visible(only->reduce.symbol),
        .symbol = only->reduce.symbol,
        .production = only->reduce.production_id,
        .precedence = only->reduce.dynamic_precedence,
        .aliased = aliased,
    };
  }
}

// Fills a state's row of the dense table from the grammar's compressed one.
OUT_OF_LINE void expand_row(TSStateId state) {
  uint16_t *row = parse_table + state * row_width;
  for (LookaheadIterator at = ts_language_lookaheads(language, state); ts_lookahead_iterator__next(&at);) {
    row[at.symbol] = at.table_value;
    if (at.symbol < language->token_count && choices[at.table_value].kind == UNDECODED) {
      decode_choice(at.table_value);
    }
  }
  row_is_expanded[state] = true;
}

// Returns the entry of the parse table, expanding the state's row on first use.
INLINE uint16_t entry_at(TSStateId state, TSSymbol symbol) {
  const uint16_t *entry = &parse_table[state * row_width + symbol];
  if (UNLIKELY(!*entry && !row_is_expanded[state])) expand_row(state);
  return *entry;
}

// Returns the state that shifting a token leads to, or 0 if it cannot be shifted.
static TSStateId state_after(TSStateId state, TSSymbol token) {
  Actions actions = actions_of(entry_at(state, token));
  if (actions.first == actions.end || actions.end[-1].type != TSParseActionTypeShift) return 0;
  return actions.end[-1].shift.extra ? state : actions.end[-1].shift.state;
}
