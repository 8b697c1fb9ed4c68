// Recovery from syntax errors. A stuck fork may assume a missing token, go back
// to a state that takes the lookahead, or skip it; cost decides between them.

enum { MAX_REFUGE_DEPTH = 16, MAX_REFUGES = 4096 };

static List(const TSParseAction *) possible_reductions;

static void note_reduction(const TSParseAction *action) {
  for (uint32_t i = 0; i < possible_reductions.count; i++) {
    const TSParseAction *known = possible_reductions.items[i];
    if (known->reduce.symbol == action->reduce.symbol && known->reduce.child_count == action->reduce.child_count) return;
  }
  APPEND(possible_reductions, action);
}

// Lists a state's reductions on one token, or on any for END_SYMBOL, and
// reports whether it can also shift.
static bool survey_state(TSStateId state, TSSymbol token) {
  bool can_shift = false;
  possible_reductions.count = 0;
  uint16_t last_entry = 0;
  for (TSSymbol symbol = token ? token : 1, end = token ? token + 1 : language->token_count; symbol < end; symbol++) {
    uint16_t entry = entry_at(state, symbol);
    if (entry == 0 || entry == last_entry) continue;
    last_entry = entry;
    Actions actions = actions_of(entry);
    for (const TSParseAction *action = actions.first; action != actions.end; action++) {
      if (action->type == TSParseActionTypeReduce) {
        if (action->reduce.child_count > 0) note_reduction(action);
      } else if (action->type != TSParseActionTypeAccept && !action->shift.extra && !action->shift.repetition) {
        can_shift = true;
      }
    }
  }
  return can_shift;
}

// Makes every reduction that a token (any, for END_SYMBOL) would allow, into
// new forks. Reports whether one of them can then shift it.
static bool reduce_every_way(Fork *origin, TSSymbol token) {
  Fork *first_new = forks + fork_count;
  bool any_can_shift = false;
  uint32_t turn = 0;
  for (Fork *fork = origin; fork < forks + fork_count; turn++) {
    Fork *next_new = forks + fork_count, *twin = first_new;
    while (twin < fork && !can_join(twin, fork)) twin++;
    if (twin < fork) {
      join(twin, fork);
      remove_fork(fork);
      continue;
    }
    bool can_shift = survey_state(fork->top->state, token);
    Fork *reduced = NULL;
    for (uint32_t i = 0; i < possible_reductions.count; i++) reduced = reduce(fork, possible_reductions.items[i], false);
    if (can_shift) {
      any_can_shift = true;
    } else if (reduced && turn < KEPT_FORKS) {
      replace_fork(fork, reduced);
      continue;
    } else if (token != END_SYMBOL) {
      remove_fork(fork);
    }
    fork = fork == origin ? next_new : fork + 1;
  }
  return any_can_shift;
}

// Makes a fork that assumes one token, if that lets it take the lookahead.
static bool assume_missing_token(const Fork *origin, TSSymbol lookahead) {
  TSStateId state = origin->top->state;
  for (TSSymbol missing = 1; missing < language->token_count; missing++) {
    TSStateId next = entry_at(state, missing) ? state_after(state, missing) : 0;
    if (next == 0 || next == state) continue;
    Actions actions = actions_of(entry_at(next, lookahead));
    if (actions.first == actions.end || actions.first->type != TSParseActionTypeReduce) continue;
    Cell *leaf = new_leaf(missing, origin->top->end, origin->top->end, IS_MISSING | HAS_COST);
    leaf->cost = MISSING_COST + RECOVERY_COST;
    Fork *fork = add_fork(origin, origin->top, origin->cost);
    push(fork, leaf, next);
    if (reduce_every_way(fork, lookahead)) return true;
  }
  return false;
}

static List(Refuge) found_refuges;

INLINE bool note_refuge(const Path *path, uint32_t max_depth) {
  if (path->depth > max_depth) return false;
  for (uint32_t i = found_refuges.count; i > 0 && found_refuges.items[i - 1].depth >= path->depth; i--) {
    const Refuge *known = &found_refuges.items[i - 1];
    if (known->depth == path->depth && known->state == path->entry->state) return true;
  }
  APPEND(found_refuges, (Refuge){path->entry->end, path->depth, path->entry->state});
  return true;
}

static const Refuges *find_refuges(const Fork *fork) {
  found_refuges.count = 0;
  walk_down(fork, note_refuge, MAX_REFUGE_DEPTH);
  if (found_refuges.count > MAX_REFUGES) HAND_OVER();
  Refuges *refuges = allocate(sizeof *refuges + found_refuges.count * sizeof(Refuge));
  refuges->count = found_refuges.count;
  memcpy(refuges->items, found_refuges.items, found_refuges.count * sizeof(Refuge));
  return refuges;
}

// Makes forks that are back in a state, with all that was above it in an ERROR.
// An ERROR just before that one becomes part of it.
static bool go_back(const Fork *origin, uint32_t depth, TSStateId state) {
  uint32_t count_before = fork_count;
  find_paths(origin, depth);
  for (const Path *path = paths.items; path < paths.items + paths.count; path = next_destination(path)) {
    if (path->entry->state != state) continue;
    Fork *fork = add_fork(origin, path->entry, path->cost);
    parts.count = 0;
    for (uint32_t i = 0; i < link_count(path->entry); i++) {
      Cell *tree = link_at(path->entry, i);
      if (tree->symbol != error_symbol) continue;
      append_children(tree);
      fork->top = tree->below;
      fork->cost -= cost_of(tree);
      break;
    }
    append_parts(path);
    uint32_t count = parts_before_trailing_extras();
    if (count > 0) {
      Cell *error = new_parent(error_symbol, 0, parts.items, count, NULL);
      error->shape |= IS_EXTRA;
      push(fork, error, state);
    }
    for (uint32_t i = count; i < parts.count; i++) push(fork, copy_cell(parts.items[i]), state);
  }
  return fork_count > count_before;
}

static bool is_taken(TSStateId state, const uint8_t *at) {
  for (const Fork *fork = forks; fork < forks + fork_count; fork++) {
    if (fork->top->state == state && fork->top->end == at) return true;
  }
  return false;
}

// Goes back to the nearest refuge that takes the lookahead, unless that costs too much.
static bool seek_refuge(Fork *fork, TSSymbol lookahead, bool has_skipped) {
  if (!fork->refuges || lookahead == error_symbol) return false;
  const uint8_t *at = fork->top->end;
  uint32_t cost = running_cost(fork);
  for (uint32_t i = 0; i < fork->refuges->count; i++) {
    Refuge refuge = fork->refuges->items[i];
    if (refuge.state == ERROR_STATE || refuge.at == at || is_taken(refuge.state, at)) continue;
    if (is_outdone(fork, cost + refuge.depth * SKIPPED_TREE_COST + cost_of_skipping(refuge.at, at))) break;
    if (entry_at(refuge.state, lookahead) && go_back(fork, refuge.depth + has_skipped, refuge.state)) return true;
  }
  return false;
}

static void skip_token(Fork *fork, const Token *token, bool has_skipped) {
  Actions at_start = actions_of(entry_at(START_STATE, token->symbol));
  bool extra = at_start.first != at_start.end && at_start.end[-1].type == TSParseActionTypeShift && at_start.end[-1].shift.extra;
  Cell *leaf = cell_for(token, extra ? IS_EXTRA : 0);
  Cell *skipped = new_parent(skipped_symbol, 0, &leaf, 1, NULL);
  if (has_skipped) {
    find_paths(fork, 1);
    if (paths.count == 0) HAND_OVER();
    load_parts(paths.items);
    APPEND(parts, skipped);
    skipped = new_parent(skipped_symbol, 0, parts.items, parts.count, NULL);
    fork->top = paths.items->entry;
    fork->cost = paths.items->cost;
  }
  push(fork, skipped, ERROR_STATE);
  if (token->scanner_state) fork->scanner_state = token->scanner_state;
}

// Deals with one token in the error state.
static void recover(Fork *fork, const Token *token) {
  bool has_skipped = progress_of(fork) > 0;
  uint32_t cost = running_cost(fork);
  bool went_back = seek_refuge(fork, token->symbol, has_skipped);
  if (token->symbol == END_SYMBOL) {
    push(fork, new_parent(error_symbol, 0, NULL, 0, fork->top->end), START_STATE);
    accept(fork, token);
    return;
  }
  bool changes_scanner = token->scanner_state && !same_scanner_state(token->scanner_state, fork->scanner_state);
  if ((went_back && (fork_count > KEPT_FORKS || changes_scanner)) ||
      is_outdone(fork, cost + SKIPPED_TREE_COST + cost_of_skipping(fork->top->end, token->end))) {
    fork->status = ENDED;
  } else {
    skip_token(fork, token, has_skipped);
  }
}

static void push_gap(Fork *fork) {
  Cell *gap = allocate(sizeof *gap);
  *gap = (Cell){.start = fork->top->end, .end = fork->top->end, .shape = IS_GAP};
  push(fork, gap, ERROR_STATE);
  fork->nodes_at_error = gap->total.nodes;
}

// Puts a stuck fork into the error state, joined with all that it could reduce to.
static void begin_recovery(Fork *fork) {
  Token token = fork->stuck_on;
  fork->status = ACTIVE;
  Fork *first_new = forks + fork_count;
  reduce_every_way(fork, END_SYMBOL);
  Fork *new_end = forks + fork_count;
  bool has_assumed = false;
  for (Fork *each = fork; each < new_end; each = each == fork ? first_new : each + 1) {
    has_assumed = has_assumed || assume_missing_token(each, token.symbol);
    push_gap(each);
  }
  for (; new_end > first_new; new_end--) {
    if (!can_join(fork, first_new)) HAND_OVER();
    join(fork, first_new);
    remove_fork(first_new);
  }
  fork->refuges = find_refuges(fork);
  recover(fork, &token);
}
