// The batch driver: a parser over a grammar's generated tables for files that
// are parsed once. It keeps nothing for incremental editing, and frees nothing
// until the file is done.
//
// It must give the very tree that the stock runtime gives. Ambiguity and error
// recovery are decided by costs, limits and the order of forks, so all of
// those follow the runtime's pinned version.
#include "../guest.h"
#include "../probe.h"

#include <string.h>
#include <unistd.h>

#include "tree_sitter/api.h"
#include "language.h"

// The parts form one translation unit, so that hot paths inline. Each uses those above it.
#include "base.h"
#include "tables.h"
#include "automaton.h"
#include "scanner.h"
#include "cell.h"
#include "fork.h"
#include "path.h"
#include "reduce.h"
#include "token.h"
#include "rank.h"
#include "recover.h"
#include "export.h"

// The furthest place that any fork has reached.
static const uint8_t *front;

// Does all that the table says for a token. It is NULL at the end of an extra
// that is a rule. Returns whether the fork is to go on with the same token.
OUT_OF_LINE bool take_every_action(Fork *fork, Token *token) {
  TSStateId state = fork->top->state;
  Actions actions = actions_of(entry_at(state, token ? token->symbol : END_SYMBOL));
  bool has_reduced = false;
  Fork *last_made = NULL;
  for (const TSParseAction *action = actions.first; action != actions.end; action++) {
    if (action->type == TSParseActionTypeReduce) {
      Fork *made = reduce(fork, action, !token);
      if (made) last_made = made;
      has_reduced = true;
    } else if (!token) {
      HAND_OVER();
    } else if (action->type == TSParseActionTypeAccept) {
      accept(fork, token);
      return false;
    } else if (action->type == TSParseActionTypeRecover) {
      recover(fork, token);
      return false;
    } else if (!action->shift.repetition) {
      shift(fork, token, action->shift.state, action->shift.extra);
      return false;
    }
  }
  if (last_made) {
    replace_fork(fork, last_made);
    return true;
  }
  if (has_reduced) {
    fork->status = ENDED;
    return false;
  }
  if (!token) HAND_OVER();

  // A keyword that does not fit here may be an ordinary word.
  TSSymbol word = language->keyword_capture_token;
  if (token->is_keyword && token->symbol != word && entry_at(state, word) &&
      !ts_language_is_reserved_word(language, state, token->symbol)) {
    token->symbol = word;
    return true;
  }
  fork->status = STUCK;
  fork->stuck_on = *token;
  fork->nodes_at_error = fork->top->total.nodes;
  return false;
}

// Moves a fork past one token. A fork that is alone has nobody to wait for, and
// goes on for as long as nothing unusual happens.
OUT_OF_LINE void advance(Fork *fork) {
  static Token token;
  bool is_alone = fork_count == 1 && !finished_root && fork->top->total.nodes >= fork->nodes_at_error;
  for (;;) {
    if (fork->top->end != lexed.at || !can_share_token(fork)) {
      while (UNLIKELY(!lex(fork))) {
        is_alone = false;
        if (!take_every_action(fork, NULL)) return;
      }
    }
    token = lexed.token;

    const Choice *choice;
    for (Cell *top = fork->top;;) {
      choice = &choices[parse_table[top->state * row_width + token.symbol]];
      if (choice->kind == JUST_SHIFT) break;
      if (choice->kind == JUST_REDUCE && (is_alone || has_room_to_reduce()) && (top = reduce_plainly(top, choice))) {
        Cell *before = fork->top;
        fork->top = top;
        if (!is_alone && join_any(fork, fork)) {
          fork->top = before;
          fork->status = ENDED;
          return;
        }
        continue;
      }
      is_alone = false;
      if (!take_every_action(fork, &token)) return;
      top = fork->top;
    }
    shift(fork, &token, choice->state, choice->is_extra);
    if (!is_alone) return;
    if (fork->top->end > front) front = fork->top->end;
  }
}

// Moves each fork until it has caught up with the front.
static void advance_forks(void) {
  for (Fork *fork = forks; fork < forks + fork_count; fork++) {
    while (fork->status == ACTIVE) {
      advance(fork);
      const uint8_t *at = fork->top->end;
      if (at > front || (at == front && fork != forks)) {
        front = at;
        break;
      }
    }
  }
}

// Lets the best fork recover if it is stuck, and drops the other stuck ones.
static void settle_stuck_forks(uint32_t *least_cost) {
  bool has_active = false;
  for (Fork *fork = forks, *end = forks + fork_count; fork < end; fork++) {
    if (fork->status != STUCK) {
      has_active = true;
    } else if (!has_active && finished_count < KEPT_FORKS) {
      *least_cost = running_cost(fork);
      begin_recovery(fork);
      has_active = true;
    } else {
      remove_fork(fork--);
      end--;
    }
  }
}

static void start_file(const uint8_t *source, uint32_t length) {
  if (!language) {
    load_tables();
    main_automaton.generated = language->lex_fn;
    keyword_automaton.generated = language->keyword_lex_fn;
  }
  reset_arena();
  text = front = source;
  text_end = source + length;
  text_start = source + (decode(source).code == 0xFEFF ? 3 : 0);
  line_ends.count = finished_count = 0;
  lexed.at = NULL;
  finished_root = NULL;

  Cell *bottom = allocate(sizeof *bottom);
  *bottom = (Cell){.start = text, .end = text, .state = START_STATE};
  forks[0] = (Fork){.top = bottom};
  fork_count = 1;
}

Answer batch_parse(const uint8_t *source, uint32_t length) {
  start_file(source, length);
  start_scanner();
  while (fork_count > 0) {
    advance_forks();
    uint32_t least_cost = rank_forks();
    settle_stuck_forks(&least_cost);
    if (finished_root && finished_root->cost < least_cost) break;
  }
  stop_scanner();
  if (!finished_root) HAND_OVER();
  return export_tree(finished_root);
}
