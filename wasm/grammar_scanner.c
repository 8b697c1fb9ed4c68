// Compiles one grammar's external scanner, whose folder is on the include path.
// Scanners classify nearly every character, so ASCII is answered in line.
#include <stdint.h>
#include <wchar.h> // declares the same functions, so it must come before their macros
#include <wctype.h>

static inline int guest_is_space(uint32_t c) { return c < 128 ? c == ' ' || c - '\t' < 5 : iswspace(c); }
static inline int guest_is_digit(uint32_t c) { return c - '0' < 10; }
static inline int guest_is_letter(uint32_t c) { return c < 128 ? (c | 32) - 'a' < 26 : iswalpha(c); }
static inline int guest_is_letter_or_digit(uint32_t c) { return guest_is_digit(c) || guest_is_letter(c); }

#undef iswspace
#undef iswdigit
#undef iswalpha
#undef iswalnum
#define iswspace(c) guest_is_space(c)
#define iswdigit(c) guest_is_digit(c)
#define iswalpha(c) guest_is_letter(c)
#define iswalnum(c) guest_is_letter_or_digit(c)

#include <scanner.c>
