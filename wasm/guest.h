// What the guest's files share.
#ifndef TENON_GUEST_H
#define TENON_GUEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORT(name) __attribute__((export_name(name)))

// One node of the flat pre-order tree, laid out as the host's syntax.Record.
typedef struct {
  uint32_t start, end;
  uint32_t size; // nodes in the subtree, this one included
  uint16_t kind;
  uint8_t field;
  uint8_t flags;
} Record;

enum { FLAG_ERROR = 1, FLAG_MISSING = 2, FLAG_EXTRA = 4 };

// The answer to one parse. It is valid until the next call.
typedef struct {
  Record *records;
  uint32_t count;
} Answer;

const struct TSLanguage *guest_language(void);

// Returns room for count records, in place of the last answer's.
Record *guest_records(uint32_t count);

// Like realloc, but traps where that fails.
void *guest_realloc(void *block, size_t size);

// Both give the same tree. A NUL must follow the source.
Answer stock_parse(const uint8_t *source, uint32_t length);
Answer batch_parse(const uint8_t *source, uint32_t length);

#endif
