/* Shapes for tests, as expressions.  An operation destroys its operands. */
#ifndef TESTS_SHAPE_SHAPES_H
#define TESTS_SHAPE_SHAPES_H

#include "support/support.h"

#include <stdbool.h>

ps_shape_t *circle(double radius, double x, double y);
ps_shape_t *ellipse(double semi_x, double semi_y);
ps_shape_t *rectangle(double xmin, double ymin, double xmax, double ymax);
ps_shape_t *polygon(size_t count, const double *vertices);
ps_shape_t *path(size_t count, const double *vertices, const double *turns);

/* Unit half circles about (1, 0) and (-1, 0). */
ps_shape_t *stadium(void);

/* The square [-1, 1]^2 less a disc of radius 0.5. */
ps_shape_t *sinai(void);

/* (0, 0) (2, 0) (2, 1) (1, 1) (1, 2) (0, 2). */
ps_shape_t *l_shape(void);

/* The upper half of the unit disc on [-0.5, 0.5] x [-1, 0]. */
ps_shape_t *mushroom(void);
ps_shape_t *cardioid(void);

ps_shape_t *intersection(ps_shape_t *first, ps_shape_t *second);
ps_shape_t *difference(ps_shape_t *first, ps_shape_t *second);
ps_shape_t *translated(ps_shape_t *shape, double x, double y);

/* About (0, 0). */
ps_shape_t *rotated(ps_shape_t *shape, double angle);
ps_shape_t *scaled(ps_shape_t *shape, double factor);

typedef struct {
    ps_boundary_fn function;
    ps_gradient_fn gradient;
    double bounds[4], hessian_bound;
} formula_t;

/* 1 - x^2 - y^2;  1 - x^2 / 4 - y^2;  1 - x^4 - y^4;  1.5 - ((x - 1)^2 + y^2) ((x + 1)^2 + y^2);
 * and y, within [-4, 4]^2.  Each adds 1 to the long that `user` points to, if it is not NULL. */
extern const formula_t circle_formula, ellipse_formula, superellipse_formula, cassini_formula,
    half_plane_formula;

typedef enum {
    WITH_BOUND, /* and gradient */
    WITH_GRADIENT,
    VALUES_ONLY,
    KNOWLEDGE_LEVELS
} knowledge_t;

ps_shape_t *implicit(const formula_t *formula, knowledge_t knowledge, void *user);

bool contains(const ps_shape_t *shape, double x, double y);

/* Check the area and perimeter, to a relative tolerance, and destroy the shape. */
void expect_measures(ps_shape_t *shape, double area, double perimeter, double tolerance);

/* Particles keep flying and stay inside, in straight flight, a magnetic field and gravity.  In
 * straight flight their mean free path is pi A / P. */
void expect_sound_table(const ps_shape_t *shape);

#endif
