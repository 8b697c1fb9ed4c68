// Reductions, and the last of them, which makes the root.

// Reduces in place, if every child is plain. That is by far the common case.
// Returns the new top, or NULL.
INLINE Cell *reduce_plainly(Cell *top, const Choice *choice) {
  uint64_t weight = top->own.both;
  uint32_t flags = top->shape, width = flags;
  Cell *first = top;
  for (uint32_t left = choice->child_count; --left > 0 && !(flags & NOT_PLAIN);) {
    first = first->below;
    weight += first->own.both;
    width += first->shape;
    flags |= first->shape;
  }
  if (UNLIKELY(flags & NOT_PLAIN)) return NULL;
  const Cell *child = top;
  for (uint32_t aliased = choice->aliased; aliased; aliased >>= 1, child = child->below) {
    if (aliased & 1 && !is_visible(child->symbol)) {
      weight++;
      width += ONE_WIDE - child->shape;
    }
  }
  weight += choice->is_visible + ((uint64_t)choice->precedence << 32);

  Cell *below = first->below, *parent = allocate(sizeof *parent);
  *parent = (Cell){
      .below = below,
      .last_child = top,
      .start = first->start,
      .end = top->end,
      .own.both = weight,
      .total.both = below->total.both + weight,
      .state = entry_at(below->state, choice->symbol),
      .symbol = choice->symbol,
      .production = choice->production,
      .child_count = choice->child_count,
      .shape = choice->is_visible ? ONE_WIDE : width & -ONE_WIDE,
  };
  return parent;
}

static void push_extras(Fork *fork, uint32_t first_part) {
  for (uint32_t i = first_part; i < parts.count; i++) push(fork, copy_cell(parts.items[i]), fork->top->state);
}

INLINE bool has_room_to_reduce(void) {
  uint32_t limit = KEPT_FORKS + SPARE_FORKS;
  if (LIKELY(fork_count <= limit)) return true;
  for (uint32_t i = 0; i < fork_count; i++) limit += forks[i].status == ENDED;
  return fork_count <= limit;
}

// Reduces along every path, into new forks, and leaves the origin as it is.
// Returns the first new fork that did not join an older one, or NULL.
static Fork *reduce(const Fork *origin, const TSParseAction *action, bool ends_extra) {
  uint32_t count_before = fork_count;
  find_paths(origin, action->reduce.child_count);
  for (const Path *path = paths.items; path < paths.items + paths.count && has_room_to_reduce();) {
    Cell *parent = NULL;
    const Path *chosen = NULL;
    for (const Path *end = next_destination(path); path < end; path++) {
      load_parts(path);
      Cell *reading = new_parent(action->reduce.symbol, action->reduce.production_id, parts.items,
                                 parts_before_trailing_extras(), path->entry->end);
      if (!parent || is_better_reading(reading, parent)) {
        parent = reading;
        chosen = path;
      }
    }
    if (chosen != path - 1) load_parts(chosen);

    TSStateId state = entry_at(chosen->entry->state, parent->symbol);
    if (ends_extra && state == chosen->entry->state) parent->shape |= IS_EXTRA;
    if (parent->child_count > 0) parent->own.precedence += action->reduce.dynamic_precedence;
    Fork *fork = add_fork(origin, chosen->entry, chosen->cost);
    push(fork, parent, state);
    push_extras(fork, parent->child_count);
    if (join_any(fork, origin)) fork_count--;
  }
  return fork_count > count_before ? &forks[count_before] : NULL;
}

static Cell *finished_root;
static uint32_t finished_count;

// Ends a fork. The root takes in all that lies around it on the stack.
static void accept(Fork *fork, const Token *end) {
  push(fork, cell_for(end, IS_EXTRA), START_STATE);
  find_paths(fork, TO_THE_BOTTOM);
  for (const Path *path = paths.items; path < paths.items + paths.count; path++) {
    load_parts(path);
    parts.count = parts_before_trailing_extras();
    if (parts.count == 0) HAND_OVER();
    Cell *inner = parts.items[--parts.count];
    uint32_t step = path->step;
    for (uint32_t i = 0; i <= parts.count; i++) step = steps.items[step].above;
    append_children(inner);
    append_parts(&(Path){.step = step});

    Cell *root = new_parent(inner->symbol, inner->production, parts.items, parts.count, text);
    if (!finished_root || is_better_reading(root, finished_root)) finished_root = root;
    finished_count++;
  }
  fork->status = ENDED;
}
