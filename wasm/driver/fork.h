// Forks: the readings of the text that are still possible. Their stacks share
// cells, and join where they reach the same state at the same place.

// A token that has been read but not shifted.
typedef struct {
  const uint8_t *start, *end;
  const ScannerState *scanner_state; // after it, if the external scanner found it
  TSSymbol symbol;
  bool is_keyword; // the keyword lexer matched at its start
} Token;

// A state that recovery may go back to, by popping so many subtrees.
typedef struct {
  const uint8_t *at;
  uint16_t depth;
  TSStateId state;
} Refuge;

// All the refuges of a fork.
typedef struct {
  uint32_t count;
  Refuge items[];
} Refuges;

// One reading of the text so far: a stack, and the state of its scanner.
typedef struct {
  Cell *top;
  const ScannerState *scanner_state;
  uint32_t cost;           // of the errors on its stack
  uint32_t nodes_at_error; // top->total.nodes at its last error
  const Refuges *refuges;
  enum { ACTIVE, STUCK, ENDED } status;
  Token stuck_on;
} Fork;

// After each round only the best KEPT_FORKS go on. Within one, reductions may
// make SPARE_FORKS more.
enum { KEPT_FORKS = 6, SPARE_FORKS = 4, MAX_FORKS = 64 };

static Fork forks[MAX_FORKS];
static uint32_t fork_count;

#define NO_FORK UINT32_MAX

static Fork *add_fork(const Fork *origin, Cell *top, uint32_t cost) {
  if (fork_count == MAX_FORKS) HAND_OVER();
  Fork *fork = &forks[fork_count++];
  fork->top = top;
  fork->scanner_state = origin->scanner_state;
  fork->cost = cost;
  fork->nodes_at_error = origin->nodes_at_error;
  fork->refuges = NULL;
  fork->status = ACTIVE;
  return fork;
}

static void remove_fork(Fork *fork) {
  for (Fork *last = &forks[--fork_count]; fork < last; fork++) fork[0] = fork[1];
}

// Moves a fork that a reduction made into the place of its origin.
static void replace_fork(Fork *origin, Fork *made) {
  made->refuges = origin->refuges;
  *origin = *made;
  remove_fork(made);
}

// Returns the weight of a stack whose top subtree is this one.
INLINE Weight weight_through(const Cell *tree) {
  return (Weight){tree->below->total.both + tree->own.both + (tree->symbol == skipped_symbol)};
}

// Takes over a cell that is on no stack.
INLINE void push(Fork *fork, Cell *cell, TSStateId state) {
  cell->below = fork->top;
  cell->state = state;
  cell->total = weight_through(cell);
  fork->top = cell;
  fork->cost += cell->cost;
}

// Returns a leaf for a token.
INLINE Cell *cell_for(const Token *token, uint32_t flags) {
  Cell *leaf = new_leaf(token->symbol, token->start, token->end, flags);
  leaf->scanner_state = token->scanner_state;
  return leaf;
}

// Pushes a token on a fork's stack.
INLINE void shift(Fork *fork, const Token *token, TSStateId state, bool extra) {
  push(fork, cell_for(token, extra ? IS_EXTRA : 0), extra ? fork->top->state : state);
  if (token->scanner_state) fork->scanner_state = token->scanner_state;
}

// Reports whether two subtrees that end at one place need not both be kept.
static bool are_alike(const Cell *a, const Cell *b) {
  if ((a->shape | b->shape) & IS_GAP) return a->shape & b->shape & IS_GAP;
  if (a->symbol != b->symbol) return false;
  if (a->shape & b->shape & HAS_COST) return true;
  return a->start == b->start && a->below->end == b->below->end && a->child_count == b->child_count &&
         is_extra(a) == is_extra(b) && (a->child_count > 0 || same_scanner_state(a->scanner_state, b->scanner_state));
}

static Links *links_to_change(Cell *cell) {
  if (!(cell->shape & IS_MERGED)) {
    Links *links = allocate(sizeof *links);
    links->cost = cell->cost;
    links->count = link_count(cell);
    links->trees[0] = cell;
    cell->links = links;
    cell->shape |= IS_MERGED;
  }
  return cell->links;
}

// Gives a stack entry one more way down.
static void add_link(Cell *entry, Cell *tree) {
  Cell *below = tree->below;
  if (below == entry) return;
  Weight weight = weight_through(tree);
  for (uint32_t i = 0; i < link_count(entry); i++) {
    Cell *known = link_at(entry, i);
    if (!are_alike(known, tree)) continue;
    if (known->below == below) {
      if (tree->own.precedence > known->own.precedence) {
        links_to_change(entry)->trees[i] = tree;
        entry->total.precedence = weight.precedence;
      }
      return;
    }
    if (known->below->state == below->state && known->below->end == below->end && cost_of(known) == cost_of(tree)) {
      for (uint32_t j = 0; j < link_count(below); j++) add_link(known->below, link_at(below, j));
      int32_t precedence = weight_through(tree).precedence;
      if (precedence > entry->total.precedence) entry->total.precedence = precedence;
      return;
    }
  }
  if (link_count(entry) == MAX_LINKS) return;
  Links *links = links_to_change(entry);
  links->trees[links->count++] = tree;
  if (weight.nodes > entry->total.nodes) entry->total.nodes = weight.nodes;
  if (weight.precedence > entry->total.precedence) entry->total.precedence = weight.precedence;
}

INLINE bool can_join(const Fork *a, const Fork *b) {
  return a->top->state == b->top->state && a->top->end == b->top->end && a->status == ACTIVE && b->status == ACTIVE &&
         a->cost == b->cost && same_scanner_state(a->scanner_state, b->scanner_state);
}

// Adds the stack of `other`, which the caller must drop, to that of `kept`.
static void join(Fork *kept, const Fork *other) {
  for (uint32_t i = 0; i < link_count(other->top); i++) add_link(kept->top, link_at(other->top, i));
  if (kept->top->state == ERROR_STATE) kept->nodes_at_error = kept->top->total.nodes;
}

// Joins a fork to the first one that it can, other than itself and its origin.
static bool join_any(const Fork *fork, const Fork *origin) {
  for (Fork *kept = forks; kept < forks + fork_count; kept++) {
    if (kept != fork && kept != origin && can_join(kept, fork)) {
      join(kept, fork);
      return true;
    }
  }
  return false;
}
