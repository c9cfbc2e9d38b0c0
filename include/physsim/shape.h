/* Regions of the plane, which serve as billiard tables and as drums.  See physsim-shape(7).
 *
 * A shape is immutable: each operation creates a new one, and its operands may be destroyed at any
 * time.  Any number of threads may use a shape at once.
 *
 * Walls are numbered from 0.  An operation keeps the numbers of its first operand, and numbers the
 * walls of each further operand after those before it.  A wall that is cut away keeps its number.
 *
 * Arc length runs along the boundary with the shape on its left, one loop after another.  Each
 * constructor states where it starts: its "origin".  If that point has been cut away, it starts at
 * the next point that remains.
 *
 * A wall that is given by a function or a curve is fitted by the constructor, with polynomials that
 * are accurate to rounding.  No callback is called after the constructor returns.
 *
 * Coordinates are limited to 1e40 in magnitude.  A shape's size must be at least 1e-40, and at
 * least 1e-11 of its distance from (0, 0), or 1e-8 if it is fitted.  "Within rounding" means within
 * about 1e-14 of the largest coordinate, or 1e-12 with fitted walls.  A shape has at most 2^22
 * walls. */
#ifndef PHYSSIM_SHAPE_H
#define PHYSSIM_SHAPE_H

#include <physsim/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ps_shape ps_shape_t;

/* The shape is the region where this function is >= 0.  Only its sign matters.  It may be zero on
 * the bounding box, and must be finite in a margin around the box, of 1% of its longer side.  NaN
 * gives PS_ECALLBACK. */
typedef double (*ps_boundary_fn)(double x, double y, void *user);

/* Write df/dx and df/dy to gradient[0] and gradient[1].  Return 0, or a negative value to fail. */
typedef int (*ps_gradient_fn)(double x, double y, double *gradient, void *user);

/* The distance from the centre in the direction phi, for phi from 0 to 2 pi. */
typedef double (*ps_radius_fn)(double phi, void *user);

/* Write x and y to point[0] and point[1].  Return 0, or a negative value to fail. */
typedef int (*ps_curve_fn)(double t, double *point, void *user);

/* One wall, with its origin at the rightmost point.  The semi-axes' ratio is at most 1e6. */
PS_API ps_status_t ps_shape_create_circle(ps_shape_t **shape, double radius, double center_x,
                                          double center_y);
PS_API ps_status_t ps_shape_create_ellipse(ps_shape_t **shape, double semi_x, double semi_y,
                                           double center_x, double center_y);

/* Walls: bottom, right, top, left.  The origin is (xmin, ymin). */
PS_API ps_status_t ps_shape_create_rectangle(ps_shape_t **shape, double xmin, double ymin,
                                             double xmax, double ymax);

/* Two half circles joined by horizontal walls of this length, which may be 0.  Walls: bottom,
 * right, top, left.  The origin is the left end of the bottom. */
PS_API ps_status_t ps_shape_create_stadium(ps_shape_t **shape, double radius, double length,
                                           double center_x, double center_y);

/* `count` rows of (x, y), in either orientation.  Wall i joins vertex i to the next, and the origin
 * is vertex 0.  The first vertex may be repeated at the end, which adds no wall; any other repeated
 * vertex gives a wall of zero length.  The polygon must not cross or touch itself. */
PS_API ps_status_t ps_shape_create_polygon(ps_shape_t **shape, size_t count,
                                           const double *vertices);

/* A polygon whose walls may be circular arcs.  Wall i turns left by turns[i] radians on its way
 * from vertex i to the next: 0 is straight, pi an anticlockwise half circle, and a negative angle
 * clockwise.  Each is less than 2 pi in magnitude. */
PS_API ps_status_t ps_shape_create_path(ps_shape_t **shape, size_t count, const double *vertices,
                                        const double *turns);

/* A path whose walls may be cubic Bezier curves.  Row i of `controls` holds wall i's two control
 * points, (x1, y1, x2, y2).  A wall whose control points equal its end points is straight or, if
 * `turns` is not NULL, an arc as above.  The turn of any other wall must be 0. */
PS_API ps_status_t ps_shape_create_bezier_path(ps_shape_t **shape, size_t count,
                                               const double *vertices, const double *controls,
                                               const double *turns);

/* The inside of a closed curve, in either orientation, which may have corners but must not cross or
 * touch itself.  It is one wall, with its origin at the smallest phi or t, or at the spline's first
 * point.  The spline is a periodic cubic through `count` rows of (x, y), parametrised by chord
 * length. */
PS_API ps_status_t ps_shape_create_polar(ps_shape_t **shape, ps_radius_fn radius, void *user,
                                         double center_x, double center_y);
PS_API ps_status_t ps_shape_create_parametric(ps_shape_t **shape, ps_curve_fn curve, void *user,
                                              double from, double to);
PS_API ps_status_t ps_shape_create_spline(ps_shape_t **shape, size_t count, const double *points);

/* Vertex 0 lies `radius` to the right of the centre, and the rest follow anticlockwise. */
PS_API ps_status_t ps_shape_create_regular_polygon(ps_shape_t **shape, size_t sides, double radius,
                                                   double center_x, double center_y);

/* A square minus a disc at its centre.  Walls: the rectangle's four, then the disc. */
PS_API ps_status_t ps_shape_create_sinai(ps_shape_t **shape, double side, double radius,
                                         double center_x, double center_y);

/* The upper half of a disc, on a stem that hangs from its centre.  Walls, anticlockwise from the
 * origin at the cap's right end: cap, left underside, stem's left, foot, stem's right, right
 * underside. */
PS_API ps_status_t ps_shape_create_mushroom(ps_shape_t **shape, double radius, double stem_width,
                                            double stem_height, double center_x, double center_y);

/* r <= scale (1 + cos phi) about the cusp.  One wall, with its origin at the rightmost point. */
PS_API ps_status_t ps_shape_create_cardioid(ps_shape_t **shape, double scale, double cusp_x,
                                            double cusp_y);

/* The plane minus a disc at each point i a + j b, for all integers i and j.  The discs must not
 * touch, and all are wall 0.  Area, perimeter, bounds and outline are those of one cell, around the
 * disc at (0, 0).  A cell is at most 1e4 times as long as it is wide, and its length at most 1e6
 * radii.  The shape can be translated, rotated and scaled, but not combined with another. */
PS_API ps_status_t ps_shape_create_lorentz_gas(ps_shape_t **shape, double radius, double a_x,
                                               double a_y, double b_x, double b_y);

/* The plane minus a copy of each obstacle at every shift i a + j b.  Obstacles may overlap each
 * other and their own copies.  Walls are numbered obstacle by obstacle, and all copies of a wall
 * have the same number. */
PS_API ps_status_t ps_shape_create_periodic(ps_shape_t **shape, size_t count,
                                            const ps_shape_t *const *obstacles, double a_x,
                                            double a_y, double b_x, double b_y);

/* The points within the bounds where function(x, y, user) >= 0.  It is one wall, whose origin is
 * its rightmost crossing of the horizontal line through the middle of the bounds, if it has one.
 * Where the function is still >= 0 beyond the bounds the shape is "open", like a half-plane: it can
 * be combined with other shapes, but is not a billiard table by itself. */
PS_API ps_status_t ps_shape_create_implicit(ps_shape_t **shape, ps_boundary_fn function, void *user,
                                            double xmin, double ymin, double xmax, double ymax);

/* The same, with options for finding thin features.  `bounds` is (xmin, ymin, xmax, ymax).
 *
 * gradient       May be NULL.  It is ignored, and is kept for compatibility.
 * hessian_bound  An upper bound on the magnitude of every second directional derivative within the
 *                bounds, or INFINITY.  With a bound, thin features are found too.
 * resolution     Without a bound, f is sampled on a grid, which can miss features thinner than a
 *                cell.  The cell size is 1/256 of the bounds' longer side, or `resolution` if that
 *                is smaller and not 0.  The minimum is 2^-20 of that side. */
PS_API ps_status_t ps_shape_create_implicit_detailed(ps_shape_t **shape, ps_boundary_fn function,
                                                     ps_gradient_fn gradient, void *user,
                                                     const double bounds[4], double hessian_bound,
                                                     double resolution);

/* The points within the bounds where a formula in x and y is >= 0: see physsim-formula(7).  Thin
 * features are found by interval arithmetic.  Points where the formula is undefined are outside. */
PS_API ps_status_t ps_shape_create_formula(ps_shape_t **shape, const char *text, double xmin,
                                           double ymin, double xmax, double ymax);

/* These also declare `count` parameters, whose values replace any defaults in the text.  The second
 * takes the radius of a polar curve, as a formula in phi. */
PS_API ps_status_t ps_shape_create_formula_detailed(ps_shape_t **shape, const char *text,
                                                    const double bounds[4], size_t count,
                                                    const char *const *names, const double *values);
PS_API ps_status_t ps_shape_create_polar_formula(ps_shape_t **shape, const char *text,
                                                 double center_x, double center_y, size_t count,
                                                 const char *const *names, const double *values);

/* A rotation is anticlockwise, in radians.  A scale factor must be positive. */
PS_API ps_status_t ps_shape_create_translated(ps_shape_t **shape, const ps_shape_t *original,
                                              double shift_x, double shift_y);
PS_API ps_status_t ps_shape_create_rotated(ps_shape_t **shape, const ps_shape_t *original,
                                           double angle, double center_x, double center_y);
PS_API ps_status_t ps_shape_create_scaled(ps_shape_t **shape, const ps_shape_t *original,
                                          double factor, double center_x, double center_y);

/* Boolean operations.  The difference is `first` minus `second`.  An empty result is an error. */
PS_API ps_status_t ps_shape_create_union(ps_shape_t **shape, const ps_shape_t *first,
                                         const ps_shape_t *second);
PS_API ps_status_t ps_shape_create_intersection(ps_shape_t **shape, const ps_shape_t *first,
                                                const ps_shape_t *second);
PS_API ps_status_t ps_shape_create_difference(ps_shape_t **shape, const ps_shape_t *first,
                                              const ps_shape_t *second);

/* Cut out many obstacles at once, in near-linear time.  They may overlap each other and the outer
 * boundary.  `discs` holds rows of (x, y, radius). */
PS_API ps_status_t ps_shape_create_with_obstacles(ps_shape_t **shape, const ps_shape_t *base,
                                                  size_t count, const ps_shape_t *const *obstacles);
PS_API ps_status_t ps_shape_create_with_discs(ps_shape_t **shape, const ps_shape_t *base,
                                              size_t count, const double *discs);

/* Add walls of zero thickness, clipped to the base.  The two faces of such a wall have separate
 * wall numbers.  A barrier is a polyline through `count` rows of (x, y), and adds its left face and
 * then its right.  An interface is the boundary of `inner`, and adds the inner faces of all its
 * walls and then, in the same order, their outer faces. */
PS_API ps_status_t ps_shape_create_with_barrier(ps_shape_t **shape, const ps_shape_t *base,
                                                size_t count, const double *vertices);
PS_API ps_status_t ps_shape_create_with_interface(ps_shape_t **shape, const ps_shape_t *base,
                                                  const ps_shape_t *inner);

PS_API ps_status_t ps_shape_destroy(ps_shape_t *shape);

PS_API double ps_shape_area(const ps_shape_t *shape);
PS_API double ps_shape_perimeter(const ps_shape_t *shape);
PS_API size_t ps_shape_wall_count(const ps_shape_t *shape);
PS_API int ps_shape_is_periodic(const ps_shape_t *shape);

/* 0 if part of the boundary is the bounding box of an open implicit shape, otherwise 1. */
PS_API int ps_shape_is_closed(const ps_shape_t *shape);

/* (xmin, ymin, xmax, ymax).  They are tight, except that an implicit shape keeps those that it was
 * given. */
PS_API ps_status_t ps_shape_get_bounds(const ps_shape_t *shape, double bounds[4]);

/* The lattice of a periodic shape, as its reduced (shortest) basis: (a_x, a_y, b_x, b_y). */
PS_API ps_status_t ps_shape_get_lattice(const ps_shape_t *shape, double vectors[4]);

/* For each of `count` finite rows of (x, y), write 1 if it is in the shape and 0 if not.  A point
 * within rounding of a wall is inside.  At most 2^32 points in one call. */
PS_API ps_status_t ps_shape_contains(const ps_shape_t *shape, size_t count, const double *points,
                                     uint8_t *inside);

/* Rows of (x, y) along the boundary, in the order of arc length, with chords that deviate from it
 * by at most `tolerance` (0 means 1e-4 of the shape's size; the minimum is 1e-9 of that size).
 * Each loop ends with its first point again, or with a copy of it in a periodic shape, and a row of
 * NaN separates it from the next.  `walls` may be NULL; it gets the wall of the chord that starts
 * at each point, or -1.  With capacity 0 and NULL arrays, only *count is set. */
PS_API ps_status_t ps_shape_get_outline(const ps_shape_t *shape, double tolerance, size_t capacity,
                                        double *points, int64_t *walls, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
