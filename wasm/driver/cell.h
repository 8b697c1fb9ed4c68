// A cell is a subtree and, at once, the stack entry that holds it. So a
// reduction copies nothing: a parent points to its last child, and each child
// to the one below it.

// A count of visible nodes and a dynamic precedence, which add up as one number.
typedef union {
  uint64_t both;
  struct {
    uint32_t nodes;
    int32_t precedence;
  };
} Weight;

enum {
  HOLDS_EXTRAS = 1, // among its own children; lowest, so that it stays below ONE_WIDE in a sum
  IS_EXTRA = 2,
  IS_MISSING = 4,
  HAS_COST = 8,   // it holds a syntax error
  IS_MERGED = 16, // the stack has several ways down from here; see Links
  IS_GAP = 32,    // no subtree: it marks where recovery began
  NOT_PLAIN = IS_EXTRA | HAS_COST | IS_MERGED | IS_GAP,
  ONE_WIDE = 0x100,
};

enum { MAX_LINKS = 8 };

typedef struct Cell Cell;

// The subtrees that end at a merged stack entry. Each leads to its own `below`.
typedef struct {
  uint32_t cost; // of the merged cell's own subtree
  uint32_t count;
  Cell *trees[MAX_LINKS];
} Links;

// Only `total`, IS_MERGED and `links` ever change, and those describe the stack.
struct Cell {
  Cell *below;
  union {
    Cell *last_child;
    const ScannerState *scanner_state; // of an external token
  };
  const uint8_t *start, *end;
  Weight own;   // of the subtree
  Weight total; // of the stack up to here
  TSStateId state;
  TSSymbol symbol;
  uint16_t production;
  uint16_t child_count; // extras included
  // The flags, plus ONE_WIDE for each child that it shows in a visible parent.
  uint32_t shape;
  union {
    uint32_t cost;
    Links *links;
  };
};

// What syntax errors cost. Recovery prefers the cheapest reading.
enum { RECOVERY_COST = 500, MISSING_COST = 110, SKIPPED_TREE_COST = 100, SKIPPED_LINE_COST = 30 };

// Reports whether a subtree may stand anywhere, as a comment does.
INLINE bool is_extra(const Cell *cell) { return cell->shape & IS_EXTRA; }
// Returns the cost of the errors in a subtree.
INLINE uint32_t cost_of(const Cell *cell) { return cell->shape & IS_MERGED ? cell->links->cost : cell->cost; }
// Returns how many ways lead down the stack from a cell: several once forks have merged there.
INLINE uint32_t link_count(const Cell *cell) { return cell->shape & IS_MERGED ? cell->links->count : cell->below != NULL; }
// Returns the subtree on one of those ways.
INLINE Cell *link_at(Cell *cell, uint32_t i) { return cell->shape & IS_MERGED ? cell->links->trees[i] : cell; }

// Returns the same subtree in a cell of its own.
static Cell *copy_cell(const Cell *cell) {
  Cell *copy = allocate(sizeof *copy);
  *copy = *cell;
  copy->cost = cost_of(cell);
  copy->shape &= ~IS_MERGED;
  return copy;
}

// Returns the cell of a token, which is on no stack yet.
INLINE Cell *new_leaf(TSSymbol symbol, const uint8_t *start, const uint8_t *end, uint32_t flags) {
  Cell *leaf = allocate(sizeof *leaf);
  bool visible = is_visible(symbol);
  *leaf = (Cell){.start = start, .end = end, .own.both = visible, .symbol = symbol, .shape = flags + visible * ONE_WIDE};
  return leaf;
}

// The line ends of the text, listed at the first syntax error.
static List(const uint8_t *) line_ends;

static uint32_t line_of(const uint8_t *at) {
  if (line_ends.count == 0) {
    for (const uint8_t *end = text; (end = memchr(end, '\n', text_end - end)); end++) APPEND(line_ends, end);
    APPEND(line_ends, text_end);
  }
  uint32_t low = 0, high = line_ends.count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (line_ends.items[middle] < at) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

static uint32_t cost_of_skipping(const uint8_t *start, const uint8_t *end) {
  return (end - start) + SKIPPED_LINE_COST * (line_of(end) - line_of(start));
}

// Makes a parent, not yet on any stack. Without children, it lies at `at`.
static Cell *new_parent(TSSymbol symbol, uint16_t production, Cell **children, uint32_t count, const uint8_t *at) {
  if (count > UINT16_MAX) HAND_OVER();
  bool is_error = symbol >= skipped_symbol;
  uint64_t weight = 0;
  uint32_t width = 0, cost = 0, flags = 0;
  const Slot *slot = slots[production];
  Cell *last = NULL;
  for (uint32_t i = 0; i < count; i++) {
    Cell *child = children[i];
    if (last && child->below != last) {
      child = copy_cell(child);
      child->below = last;
    }
    last = child;
    weight += child->own.both;
    // Widths matter only to the cost of an error, and may have overflowed.
    if (is_error && child->own.nodes > UINT32_MAX / ONE_WIDE) HAND_OVER();
    uint32_t child_width = child->shape / ONE_WIDE;
    if (child->symbol != skipped_symbol) cost += cost_of(child);
    if (is_extra(child)) {
      flags = HOLDS_EXTRAS;
    } else {
      bool is_stray_text = child->symbol == error_symbol && child->child_count == 0;
      if (is_error && !is_stray_text) cost += SKIPPED_TREE_COST * child_width;
      if (production && slot++->alias_kind != HIDDEN) {
        weight += !is_visible(child->symbol);
        child_width = 1;
      }
    }
    width += child_width;
  }

  Cell *parent = new_leaf(symbol, count ? children[0]->start : at, count ? last->end : at, 0);
  parent->last_child = last;
  parent->child_count = count;
  parent->production = production;
  parent->own.both += weight;
  if (!is_visible(symbol)) parent->shape = width * ONE_WIDE;
  parent->cost = cost + (is_error ? RECOVERY_COST + cost_of_skipping(parent->start, parent->end) : 0);
  parent->shape |= flags | (parent->cost ? HAS_COST : 0);
  return parent;
}

// The subtrees of the node that is being built, first to last.
static List(Cell *) parts;

static void append_children(const Cell *parent) {
  uint32_t first = parts.count;
  for (uint32_t i = 0; i < parent->child_count; i++) APPEND(parts, NULL);
  Cell *child = parent->last_child;
  for (uint32_t i = parts.count; i > first; i--, child = child->below) parts.items[i - 1] = child;
}

static uint32_t parts_before_trailing_extras(void) {
  uint32_t count = parts.count;
  while (count > 0 && is_extra(parts.items[count - 1])) count--;
  return count;
}

// Orders two subtrees by their symbols and numbers of children, in pre-order.
static bool comes_before(const Cell *a, const Cell *b) {
  static List(const Cell *) pairs;
  for (pairs.count = 0;;) {
    if (a->symbol != b->symbol) return a->symbol < b->symbol;
    if (a->child_count != b->child_count) return a->child_count < b->child_count;
    const Cell *left = a->last_child, *right = b->last_child;
    for (uint32_t i = a->child_count; i > 0 && left != right; i--, left = left->below, right = right->below) {
      APPEND(pairs, right);
      APPEND(pairs, left);
    }
    if (pairs.count == 0) return false;
    a = pairs.items[--pairs.count];
    b = pairs.items[--pairs.count];
  }
}

// Decides between two readings of the same text.
static bool is_better_reading(const Cell *newer, const Cell *older) {
  if (newer->cost != older->cost) return newer->cost < older->cost;
  if (newer->own.precedence != older->own.precedence) return newer->own.precedence > older->own.precedence;
  return older->cost > 0 || comes_before(newer, older);
}
