/* The scalar, event-driven loops that one would write for a single table, with no error handling.
 * A particle is a row of (x, y, vx, vy). */
#ifndef BENCH_BILLIARD_LOOPS_H
#define BENCH_BILLIARD_LOOPS_H

#include <stddef.h>
#include <stdint.h>

/* Fly each particle for `duration`, and return the number of collisions. */
uint64_t stadium_advance(size_t count, double *particles, double duration);
uint64_t sinai_advance(size_t count, double *particles, double duration);

/* The same in the square [-half_side, half_side]^2, less discs given as rows of (x, y, radius). */
uint64_t discs_advance(size_t count, double *particles, double duration, double half_side,
                       size_t disc_count, const double *discs);

/* Write `count` rows of (t, x, y, vx, vy): the start, and then each collision. */
void stadium_trace(const double *start, size_t count, double *rows);
void sinai_trace(const double *start, size_t count, double *rows);
void ellipse_trace(const double *start, size_t count, double *rows);

#endif
