/* Shapes whose levels are known, and short ways to find and compare levels. */
#ifndef TESTS_SPECTRUM_SPECTRA_H
#define TESTS_SPECTRUM_SPECTRA_H

#include "support/support.h"

enum {
    MOST_LEVELS = 4000
};

typedef struct {
    size_t count;
    double k[MOST_LEVELS], errors[MOST_LEVELS];
} levels_t;

/* This and `turned` destroy the shape that they are given. */
ps_spectrum_t *spectrum_of(ps_shape_t *shape);
ps_shape_t *turned(ps_shape_t *shape, double angle);

ps_shape_t *unit_disc(void);
ps_shape_t *rectangle_of(double width, double height);
ps_shape_t *bunimovich_stadium(void);

const levels_t *read_levels(const ps_spectrum_t *spectrum);

/* Those of theory, ascending.  The disc's are complete up to `highest`. */
void append_level(levels_t *levels, double k);
void sort_levels(levels_t *levels);
void append_bessel_zeros(levels_t *levels, int order, double highest);
const levels_t *disc_levels(double highest);

/* The lowest levels are these, to this share of each, and the estimates are of the right size.  It
 * destroys the spectrum. */
void expect_lowest(ps_spectrum_t *spectrum, size_t count, const levels_t *exact, double tolerance);

#endif
