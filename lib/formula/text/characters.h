/* UTF-8, and the many ways to type one symbol. */
#ifndef PSI_FORMULA_TEXT_CHARACTERS_H
#define PSI_FORMULA_TEXT_CHARACTERS_H

#include "core/status.h"

#include <stdbool.h>

enum {
    PSI_MAX_TEXT_BYTES = 100000000,
    PSI_NOT_UTF8 = 0x110000 /* stands for a byte that starts no character */
};

/* The character at *next, which moves past it. */
uint32_t psi_decode(const char **next);

bool psi_is_letter(uint32_t character);

/* The Latin name of a Greek letter, such as "phi"; or NULL. */
const char *psi_greek_name(uint32_t character);

/* A copy, which the caller frees, with plain spaces, line ends, signs and primes.  Each visible
 * character gives one, so lines and columns stay as the user sees them. */
ps_status_t psi_normalize_text(const char *text, char **plain);

/* Put the line and the column of `place` before the message. */
void psi_set_message_at(const char *text, const char *place, const char *format, ...)
    __attribute__((format(PSI_PRINTF, 3, 4), cold));

#define psi_fail_at(status, ...) (psi_set_message_at(__VA_ARGS__), (status))

#endif
