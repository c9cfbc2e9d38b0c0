/* Billiards for tests. */
#ifndef TESTS_BILLIARD_BILLIARDS_H
#define TESTS_BILLIARD_BILLIARDS_H

#include "shape/shapes.h"

/* It destroys the shape. */
ps_billiard_t *billiard_in(ps_shape_t *shape);

/* Unit discs on a triangular lattice. */
ps_shape_t *lorentz_gas(double spacing);

/* A square of side 2 with this many small discs at random, some of which overlap. */
ps_shape_t *square_with_discs(size_t count);

enum {
    MOST_ROWS = 2048
};

typedef struct {
    double t, x, y, vx, vy;
} row_t;

typedef struct {
    size_t count;
    row_t rows[MOST_ROWS];
    int64_t walls[MOST_ROWS];
    uint8_t flags[MOST_ROWS];
} orbit_t;

/* Up to this many collisions.  The result lasts until the next call. */
const orbit_t *trace(ps_billiard_t *billiard, double x, double y, double vx, double vy,
                     size_t collisions);

/* The same in a new billiard.  It destroys the shape. */
const orbit_t *trace_in(ps_shape_t *shape, double x, double y, double vx, double vy,
                        size_t collisions);

void expect_row(const row_t *row, row_t expected, double tolerance);
uint64_t counter(ps_billiard_t *billiard, ps_billiard_counter_t which);

/* All particles, to be freed. */
double *particles_of(ps_billiard_t *billiard);

/* Compare particles and collision counts bit for bit. */
void expect_same_ensembles(ps_billiard_t *first, ps_billiard_t *second);

/* Check the mean time between collisions of scattered particles, and destroy the billiard. */
void expect_mean_flight(ps_billiard_t *billiard, size_t count, double duration, double expected,
                        double relative_tolerance);

#endif
