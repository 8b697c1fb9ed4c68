// Small tools for the driver.

#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// Gives the file up. The host then parses it with the stock runtime.
#define HAND_OVER() __builtin_trap()

// A list that grows, and keeps its room from one file to the next.
#define List(T) struct { T *items; uint32_t count, capacity; }

// Returns the items of a list in twice the room, and updates its capacity.
OUT_OF_LINE void *doubled(void *items, uint32_t *capacity, size_t item_size) {
  *capacity = *capacity ? *capacity * 2 : 64;
  if (*capacity > INT32_MAX / item_size) HAND_OVER();
  return guest_realloc(items, *capacity * item_size);
}

#define APPEND(list, ...)                                                            \
  do {                                                                               \
    if (UNLIKELY((list).count == (list).capacity)) {                                 \
      (list).items = doubled((list).items, &(list).capacity, sizeof *(list).items);  \
    }                                                                                \
    (list).items[(list).count] = __VA_ARGS__;                                        \
    (list).count++;                                                                  \
  } while (0)

// Returns zeroed memory for good. Pages that are never touched cost nothing.
static void *fresh_pages(size_t size) {
  void *pages = sbrk((size + 0xFFFF) & ~0xFFFF);
  if (pages == (void *)-1) HAND_OVER();
  return pages;
}

// The arena holds all that lives as long as one parse.
enum { BLOCK_SIZE = 1 << 19 };

static struct {
  char *next, *end;
  uint32_t blocks_used;
  List(char *) blocks;
} arena;

// Moves the arena on to its next block. Blocks are kept from one file to the next.
OUT_OF_LINE void take_block(void) {
  if (arena.blocks_used == arena.blocks.count) APPEND(arena.blocks, fresh_pages(BLOCK_SIZE));
  arena.next = arena.blocks.items[arena.blocks_used++];
  arena.end = arena.next + BLOCK_SIZE;
}

static void reset_arena(void) {
  arena.blocks_used = 0;
  take_block();
}

// The size must be well below BLOCK_SIZE.
INLINE void *allocate(size_t size) {
  size = (size + 7) & ~7;
  if (UNLIKELY(arena.next + size > arena.end)) take_block();
  void *memory = arena.next;
  arena.next += size;
  return memory;
}
