// The stock runtime and an untouched grammar as a native program. For each source
// on standard input (a 32-bit length, then the bytes) it writes the nanoseconds
// that parsing alone took (64 bits), the number of records (32 bits) and those.
#include "guest.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <tree_sitter/api.h>

const TSLanguage *LANGUAGE_FUNCTION(void);

const TSLanguage *guest_language(void) { return LANGUAGE_FUNCTION(); }

Record *guest_records(uint32_t count) { return malloc(count * sizeof(Record)); }

static uint64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return time.tv_sec * 1000000000ull + time.tv_nsec;
}

int main(void) {
  setlocale(LC_CTYPE, "C.UTF-8"); // scanners ask libc what a letter is, and the guest's knows Unicode
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, guest_language());
  for (uint32_t length; fread(&length, sizeof length, 1, stdin);) {
    char *source = calloc(length + 1, 1);
    if (fread(source, 1, length, stdin) != length) return 1;
    uint64_t start = now();
    ts_tree_delete(ts_parser_parse_string(parser, NULL, source, length));
    uint64_t elapsed = now() - start;
    Answer answer = stock_parse((uint8_t *)source, length);
    fwrite(&elapsed, sizeof elapsed, 1, stdout);
    fwrite(&answer.count, sizeof answer.count, 1, stdout);
    fwrite(answer.records, sizeof(Record), answer.count, stdout);
    free(answer.records);
    free(source);
  }
}
