// Lets the batch driver take a single step of a generated lexer.
#ifndef TENON_PROBE_H
#define TENON_PROBE_H

#include <stdbool.h>
#include <stdint.h>

// A generated lexer that is given no advance function notes its move here and returns.
typedef struct {
  uint16_t state;
  bool moved, skipped;
} ProbedMove;

extern ProbedMove probed_move;

#endif
