// Ranks forks against each other.

typedef struct {
  uint32_t cost;
  uint32_t progress; // nodes made since the last error
  int32_t precedence;
  bool is_in_error;
} Standing;

// A fork that is CLEARLY better makes the other pointless.
typedef enum { CLEARLY_WORSE = -2, WORSE, LEVEL, BETTER, CLEARLY_BETTER } Verdict;

enum { CLEAR_LEAD = 18 * SKIPPED_TREE_COST };

INLINE uint32_t progress_of(Fork *fork) {
  uint32_t nodes = fork->top->total.nodes;
  if (nodes < fork->nodes_at_error) fork->nodes_at_error = nodes;
  return nodes - fork->nodes_at_error;
}

// Counts a recovery that has begun but is not yet a subtree.
INLINE uint32_t running_cost(const Fork *fork) {
  bool has_just_begun = fork->top->state == ERROR_STATE && link_at(fork->top, 0)->shape & IS_GAP;
  return fork->cost + (fork->status == STUCK || has_just_begun ? RECOVERY_COST : 0);
}

INLINE Standing standing_of(Fork *fork) {
  bool is_stuck = fork->status == STUCK;
  return (Standing){
      .cost = running_cost(fork) + (is_stuck ? SKIPPED_TREE_COST : 0),
      .progress = progress_of(fork),
      .precedence = fork->top->total.precedence,
      .is_in_error = is_stuck || fork->top->state == ERROR_STATE,
  };
}

// Says how a stands against b.
INLINE Verdict judge(Standing a, Standing b) {
  if (a.is_in_error != b.is_in_error) {
    if (b.is_in_error) return a.cost < b.cost ? CLEARLY_BETTER : BETTER;
    return b.cost < a.cost ? CLEARLY_WORSE : WORSE;
  }
  if (a.cost < b.cost) return (b.cost - a.cost) * (1 + a.progress) > CLEAR_LEAD ? CLEARLY_BETTER : BETTER;
  if (b.cost < a.cost) return (a.cost - b.cost) * (1 + b.progress) > CLEAR_LEAD ? CLEARLY_WORSE : WORSE;
  return a.precedence > b.precedence ? BETTER : a.precedence < b.precedence ? WORSE : LEVEL;
}

// Reports whether it is pointless for a fork to go on at this cost.
static bool is_outdone(Fork *fork, uint32_t cost) {
  if (finished_root && finished_root->cost <= cost) return true;
  Standing standing = {cost, progress_of(fork), fork->top->total.precedence, false};
  for (Fork *other = forks; other < forks + fork_count; other++) {
    if (other == fork || other->status != ACTIVE || other->top->end < fork->top->end) continue;
    Verdict verdict = judge(standing, standing_of(other));
    if (verdict == CLEARLY_WORSE || (verdict == WORSE && can_join(other, fork))) return true;
  }
  return false;
}

// Sorts the forks, best first, while joining those that can be joined and
// dropping the hopeless. Returns the least cost of those that are not in error.
static uint32_t rank_forks(void) {
  uint32_t least_cost = UINT32_MAX;
  for (Fork *fork = forks; fork < forks + fork_count;) {
    bool is_dropped = fork->status == ENDED;
    if (!is_dropped) {
      Standing standing = standing_of(fork);
      if (!standing.is_in_error && standing.cost < least_cost) least_cost = standing.cost;
      for (Fork *earlier = forks; earlier < fork && !is_dropped; earlier++) {
        Verdict verdict = judge(standing, standing_of(earlier));
        if (verdict == CLEARLY_WORSE) {
          is_dropped = true;
        } else if (verdict == CLEARLY_BETTER) {
          remove_fork(earlier--);
          fork--;
        } else if (can_join(earlier, fork)) {
          join(earlier, fork);
          is_dropped = true;
        } else if (verdict == BETTER) {
          Fork swapped = *earlier;
          *earlier = *fork;
          *fork = swapped;
        }
      }
    }
    if (is_dropped) {
      remove_fork(fork);
    } else {
      fork++;
    }
  }
  if (fork_count > KEPT_FORKS) fork_count = KEPT_FORKS;
  return least_cost;
}
