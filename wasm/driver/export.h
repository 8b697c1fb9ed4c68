// Turns the finished cells into the flat tree.

// Returns the slot after that of the last child. The production must not be 0.
static const Slot *slots_end(const Cell *parent) {
  const Slot *end = slots[parent->production];
  const Cell *child = parent->last_child;
  for (uint32_t left = parent->child_count; left > 0; left--, child = child->below) end += !is_extra(child);
  return end;
}

// Counts the missing tokens that the grammar hides, since the flat tree shows
// them: without them a broken file could look sound.
static void count_hidden_missing_tokens(Cell *root) {
  parts.count = 0;
  if (root->shape & HAS_COST) APPEND(parts, root);
  // The stack is gone, so `total` is free to hold each count.
  for (uint32_t i = 0; i < parts.count; i++) {
    Cell *child = parts.items[i]->last_child;
    for (uint32_t left = parts.items[i]->child_count; left > 0; left--, child = child->below) {
      if (child->shape & HAS_COST) APPEND(parts, child);
    }
  }
  while (parts.count > 0) {
    Cell *parent = parts.items[--parts.count], *child = parent->last_child;
    const Slot *slot = parent->production ? slots_end(parent) : NULL;
    uint32_t hidden = 0;
    for (uint32_t left = parent->child_count; left > 0; left--, child = child->below) {
      bool is_aliased = slot && !is_extra(child) && (--slot)->alias_kind != HIDDEN;
      if (child->shape & IS_MISSING) {
        hidden += !is_aliased && !is_visible(child->symbol);
      } else if (child->shape & HAS_COST) {
        hidden += child->total.nodes;
      }
    }
    parent->total.nodes = hidden;
    parent->own.nodes += hidden;
  }
}

// A cell whose descendants are still to be written, just before `end`.
typedef struct {
  const Cell *parent;
  Record *end;
  uint32_t field; // which its children take if they have none of their own
} Pending;

static List(Pending) pending;

INLINE void export_children(const Cell *parent, Record *end, uint32_t inherited_field) {
  const Slot *slot = NULL;
  if (parent->production) {
    slot = parent->shape & HOLDS_EXTRAS ? slots_end(parent) : slots[parent->production] + parent->child_count;
  }
  const Cell *next = parent->last_child;
  for (uint32_t left = parent->child_count; left > 0; left--) {
    const Cell *child = next;
    next = child->below;
    uint32_t kind = kinds[child->symbol], field = inherited_field, flags = 0;
    uint32_t descendants = child->own.nodes - (kind != HIDDEN);
    if (slot && !is_extra(child)) {
      slot--;
      if (slot->field) field = slot->field;
      if (slot->alias_kind != HIDDEN) kind = slot->alias_kind;
    }
    while (kind == HIDDEN && child->child_count == 1 && !child->production && !(child->shape & IS_EXTRA)) {
      child = child->last_child;
      kind = kinds[child->symbol];
      descendants -= kind != HIDDEN;
    }
    if (UNLIKELY(child->shape & (IS_EXTRA | IS_MISSING) || child->symbol == error_symbol)) {
      if (is_extra(child)) field = 0;
      if (child->shape & IS_MISSING) {
        descendants = 0;
        if (kind == HIDDEN) kind = language->public_symbol_map[child->symbol];
      }
      flags = (is_extra(child) ? FLAG_EXTRA : 0) | (child->shape & IS_MISSING ? FLAG_MISSING : 0) |
              (kind == kinds[error_symbol] ? FLAG_ERROR : 0);
    }
    if (descendants > 0) APPEND(pending, (Pending){child, end, kind == HIDDEN ? field : 0});
    end -= descendants;
    if (kind != HIDDEN) *--end = (Record){child->start - text, child->end - text, descendants + 1, kind, field, flags};
  }
}

static Answer export_tree(Cell *root) {
  if (!is_visible(root->symbol)) HAND_OVER();
  count_hidden_missing_tokens(root);
  uint32_t count = root->own.nodes;
  Record *records = guest_records(count);
  records[0] = (Record){root->start - text, root->end - text, count, kinds[root->symbol], 0,
                        root->symbol == error_symbol ? FLAG_ERROR : 0};
  pending.count = 0;
  APPEND(pending, (Pending){root, records + count, 0});
  while (pending.count > 0) {
    Pending next = pending.items[--pending.count];
    export_children(next.parent, next.end, next.field);
  }
  return (Answer){records, count};
}
