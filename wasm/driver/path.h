// Walks down a stack whose entries may have several ways down. The order of
// the paths decides between equal readings, so it is the stock runtime's:
// breadth first, with at most MAX_WALKERS under way.

enum { MAX_WALKERS = 64 };

// A subtree that a path has passed, and the number of the step above it.
typedef struct {
  Cell *tree;
  uint32_t above;
} Step;

#define NO_STEP UINT32_MAX

typedef struct {
  Cell *entry;    // where it has got to
  uint32_t step;  // its last
  uint32_t depth; // subtrees passed, extras not counted
  uint32_t cost;  // of the stack at entry
} Path;

static List(Step) steps;
static List(Path) paths;

static Path path_through(Path path, Cell *tree) {
  if (!(tree->shape & IS_GAP)) {
    APPEND(steps, (Step){tree, path.step});
    path.step = steps.count - 1;
  }
  return (Path){tree->below, path.step, path.depth + !is_extra(tree), path.cost - cost_of(tree)};
}

// Calls visit on each path of each length. A path goes on while that returns true.
INLINE void walk_down(const Fork *fork, bool (*visit)(const Path *, uint32_t), uint32_t goal) {
  static Path walkers[MAX_WALKERS];
  walkers[0] = (Path){fork->top, NO_STEP, 0, fork->cost};
  steps.count = paths.count = 0;
  for (uint32_t count = 1; count > 0;) {
    for (uint32_t i = 0, waiting = count; waiting > 0; waiting--) {
      Path path = walkers[i];
      uint32_t links = link_count(path.entry);
      if (!visit(&path, goal) || links == 0) {
        count--;
        for (uint32_t j = i; j < count; j++) walkers[j] = walkers[j + 1];
        continue;
      }
      for (uint32_t j = 1; j < links && count < MAX_WALKERS; j++) {
        walkers[count++] = path_through(path, link_at(path.entry, j));
      }
      walkers[i++] = path_through(path, link_at(path.entry, 0));
    }
  }
}

#define TO_THE_BOTTOM UINT32_MAX

INLINE bool keep_if_deep_enough(const Path *path, uint32_t depth) {
  if (depth == TO_THE_BOTTOM ? path->entry->below != NULL : path->depth != depth) return true;
  APPEND(paths, *path);
  uint32_t place = paths.count - 1;
  while (place > 0 && paths.items[place - 1].entry != path->entry) place--;
  if (place > 0) {
    for (uint32_t i = paths.count - 1; i > place; i--) paths.items[i] = paths.items[i - 1];
    paths.items[place] = *path;
  }
  return false;
}

// Lists in `paths` the ways to pop so many subtrees. Those that end at the same
// entry are next to each other.
static void find_paths(const Fork *fork, uint32_t depth) { walk_down(fork, keep_if_deep_enough, depth); }

static void append_parts(const Path *path) {
  for (uint32_t step = path->step; step != NO_STEP; step = steps.items[step].above) {
    APPEND(parts, steps.items[step].tree);
  }
}

static void load_parts(const Path *path) {
  parts.count = 0;
  append_parts(path);
}

// Returns the first path after this one that ends at another entry.
static const Path *next_destination(const Path *path) {
  const Cell *entry = path->entry;
  while (path < paths.items + paths.count && path->entry == entry) path++;
  return path;
}
