/* Seeded random expressions, as text. */
#ifndef TESTS_FORMULA_RANDOM_FORMULA_H
#define TESTS_FORMULA_RANDOM_FORMULA_H

#include <stdint.h>

enum {
    FORMULA_ROOM = 8192 /* enough for a depth of 5 */
};

/* Write one in these names, whose list ends with NULL, and return its end. */
char *write_random_formula(char *text, uint64_t *seed, int depth, const char *const *names);

#endif
