/* The membranes that the tests use, and short ways to read them. */
#ifndef TESTS_MEMBRANE_DRUMS_H
#define TESTS_MEMBRANE_DRUMS_H

#include "support/support.h"

#include <stdbool.h>
#include <stdlib.h>

/* The first zero of the Bessel function J0. */
#define BESSEL_ZERO 2.404825557695773

/* Takes over the shape. */
ps_membrane_t *drum_of(ps_shape_t *shape, double spacing, ps_precision_t precision);

/* The same, with a kind of rim for each wall or one for all. */
ps_membrane_t *rimmed_drum(ps_shape_t *shape, double spacing, ps_precision_t precision,
                           size_t count, const ps_rim_t *rims);

/* A kettledrum at 48 kHz, with no loss. */
ps_membrane_t *timpani(ps_precision_t precision);

/* The unit square and the unit disc, with this many cells to a unit of length. */
ps_membrane_t *square_drum(int cells, ps_precision_t precision);
ps_membrane_t *disc_drum(int cells, ps_precision_t precision);

/* The unit disc about (0, 0), on a grid that is shifted by these fractions of a cell. */
ps_membrane_t *shifted_disc_drum(int cells, double shift_x, double shift_y);

/* A stadium with a hole, unequal tensions, drag, gravity and every kind of attachment. */
enum {
    BUSY_ROD = 1,
    BUSY_FLOOR = 4,
    BUSY_FORCE = 6,
    BUSY_PROBE = 8
};
ps_membrane_t *bare_busy_drum(int cells, ps_precision_t precision);
ps_membrane_t *busy_drum(int cells, ps_precision_t precision, bool loaded);
/* The same with free and absorbing walls, viscosity, a varying drag and three mallets. */
enum {
    BUSY_MALLET = 9
};
ps_membrane_t *busier_drum(int cells, ps_precision_t precision, bool loaded);
double wobble(double time, void *user);

/* sin(pi x) sin(pi y) */
double lowest_square_mode(double x, double y, void *user);

/* The double that `user` points to. */
double constant_profile(double x, double y, void *user);

size_t grid_size(const ps_membrane_t *drum);
size_t free_nodes(const ps_membrane_t *drum);
uint64_t steps_taken(const ps_membrane_t *drum);
double height_at(const ps_membrane_t *drum, double x, double y);
double energy_of(const ps_membrane_t *drum);
double property_of(const ps_membrane_t *drum, uint64_t id, ps_property_t property);
double lowest_frequency(ps_membrane_t *drum);
void node_position(const ps_membrane_t *drum, size_t index, double *x, double *y);
double largest_difference(size_t count, const double *first, const double *second);

/* The caller frees these. */
double *field_of(const ps_membrane_t *drum, ps_field_t field);
double *sag_of(ps_membrane_t *drum);
double *masses_of(const ps_membrane_t *drum);
int64_t *node_map_of(const ps_membrane_t *drum);
void *checkpoint_of(const ps_membrane_t *drum, size_t *size);

/* K times a vector of the free nodes, by way of the exported matrix. */
void apply_stiffness(const ps_membrane_t *drum, const double *vector, double *result);

void randomize_heights(ps_membrane_t *drum, uint64_t seed);

/* Compares their checkpoints, and so the fields, clocks, forces and impulses. */
void assert_same_state(const ps_membrane_t *first, const ps_membrane_t *second);

#endif
