/* A piece of a boundary, with the shape on its left: a segment, an arc of a circle or ellipse, or
 * the graph of a polynomial.
 *
 * It lies on F = 0, and F > 0 on the shape's side.  With d = p - anchor, a conic has
 *     F(p) = level + linear.d - (bend[0] (axis.d)^2 + bend[1] (axis x d)^2) / 2.
 * An arc is anchored at its centre (linear = 0), unless it is so flat that the centre is far away.
 * Then, like a segment, it is anchored on itself (level = 0).  |grad F| is 1 on a segment or circle
 * and at most 1 on an ellipse.
 *
 * A polynomial gives the height over a chord, whose middle is the anchor:
 *     F(p) = axis x d - sum height[k] s^k,  with s = axis.d / half.
 * Its slope is at most 0.04 for |s| <= 1.  A part of it keeps the chord of the whole. */
#ifndef PSI_GEOMETRY_PIECE_H
#define PSI_GEOMETRY_PIECE_H

#include "geometry/angle.h"
#include "geometry/box.h"
#include "geometry/polynomial.h"
#include "geometry/rational_curve.h"
#include "geometry/similarity.h"
#include "geometry/tolerances.h"

#include <float.h>
#include <stdint.h>

enum {
    PSI_NONE = -1,
    PSI_PIECE_TERMS = 8
};

typedef enum {
    PSI_PIECE_WALL,
    PSI_PIECE_OPEN, /* the frame of a function, where that is still inside */
    PSI_PIECE_PLUG  /* of no length, across the tip of a sharp corner; not part of the boundary */
} psi_role_t;

typedef struct {
    psi_point_t anchor, linear, axis;
    double level, bend[2];
    double radii[2]; /* along the axis and across it, if anchored at the centre; otherwise 0 */
    double half, height[PSI_PIECE_TERMS]; /* zero for a conic */
    psi_point_t start, end;
    psi_point_t guards[2]; /* unit vectors from each end into the piece, across its radius there */
    double span;           /* the eccentric angle of an arc, PSI_TURN if closed; otherwise 0 */
    double rounding;       /* the distance that counts as zero */
    double error;          /* how far it may be from the wall that it was fitted to, or 0 */
    double offset, length; /* arc length along the boundary, to the start and from there */
    int32_t wall;
    int32_t wall_behind; /* the other face's, if it is two-sided */
    int32_t corners[2];  /* at the start and the end, or PSI_NONE */
    psi_role_t role;
    bool ends_loop;
    bool two_sided; /* a face of a barrier, which has the shape behind it too */
} psi_piece_t;

psi_piece_t psi_segment(psi_point_t start, psi_point_t end);

/* The arc that turns left by `turn` radians on its way. */
psi_piece_t psi_arc(psi_point_t start, psi_point_t end, double turn);

/* The whole of an ellipse, anticlockwise from its rightmost point. */
psi_piece_t psi_ellipse(psi_point_t center, double semi_x, double semi_y);

/* A polynomial over this chord.  Its height must be zero at both ends. */
psi_piece_t psi_polynomial_piece(psi_point_t start, psi_point_t end,
                                 const double height[PSI_PIECE_TERMS]);

/* The part between two of its points, which lie this share of the piece apart. */
psi_piece_t psi_piece_part(const psi_piece_t *piece, psi_point_t start, psi_point_t end,
                           double share);

/* The same points in the other direction, so with the shape on the other side. */
psi_piece_t psi_piece_reversed(const psi_piece_t *piece);
psi_piece_t psi_piece_mapped(const psi_piece_t *piece, const psi_similarity_t *map);

/* A similar piece with other ends, and a segment that stands for it. */
psi_piece_t psi_piece_stretched(const psi_piece_t *piece, psi_point_t start, psi_point_t end);
psi_piece_t psi_piece_straightened(const psi_piece_t *piece, psi_point_t start, psi_point_t end);

static inline bool psi_piece_is_fitted(const psi_piece_t *piece)
{
    return piece->error > 0;
}

static inline bool psi_piece_is_closed(const psi_piece_t *piece)
{
    return piece->span == PSI_TURN;
}

static inline bool psi_piece_is_polynomial(const psi_piece_t *piece)
{
    return piece->half > 0;
}

static inline bool psi_piece_is_straight(const psi_piece_t *piece)
{
    return piece->bend[0] == 0 && !psi_piece_is_polynomial(piece);
}

/* The s of a point. */
static inline double psi_piece_abscissa(const psi_piece_t *piece, psi_point_t point)
{
    return psi_dot(piece->axis, psi_subtract(point, piece->anchor)) / piece->half;
}

static inline double psi_piece_height(const psi_piece_t *piece, double s)
{
    double height = 0;
    for (int k = PSI_PIECE_TERMS - 1; k >= 0; k--)
        height = height * s + piece->height[k];
    return height;
}

static inline double psi_piece_slope(const psi_piece_t *piece, double s)
{
    double rate = 0;
    for (int k = PSI_PIECE_TERMS - 1; k > 0; k--)
        rate = rate * s + k * piece->height[k];
    return rate / piece->half;
}

/* The coordinates of a polynomial's points, in the frame of an origin and a unit vector, as
 * functions of the share. */
void psi_piece_coordinates(const psi_piece_t *piece, psi_point_t origin, psi_point_t direction,
                           psi_polynomial_t coordinates[2]);

/* Q d, where Q is minus the Hessian of F. */
static inline psi_point_t psi_piece_bending(const psi_piece_t *piece, psi_point_t d)
{
    if (piece->bend[0] == piece->bend[1])
        return psi_scale(piece->bend[0], d);
    psi_point_t bent = {piece->bend[0] * psi_dot(piece->axis, d),
                        piece->bend[1] * psi_cross(piece->axis, d)};
    return psi_multiply(piece->axis, bent);
}

/* a.Q b.  Summed along the axes, it stays accurate on a thin ellipse that is turned. */
static inline double psi_piece_form(const psi_piece_t *piece, psi_point_t a, psi_point_t b)
{
    if (piece->bend[0] == piece->bend[1])
        return piece->bend[0] * psi_dot(a, b);
    return piece->bend[0] * psi_dot(piece->axis, a) * psi_dot(piece->axis, b) +
           piece->bend[1] * psi_cross(piece->axis, a) * psi_cross(piece->axis, b);
}

static inline double psi_piece_value(const psi_piece_t *piece, psi_point_t point)
{
    psi_point_t d = psi_subtract(point, piece->anchor);
    if (psi_piece_is_polynomial(piece))
        return psi_cross(piece->axis, d) -
               psi_piece_height(piece, psi_piece_abscissa(piece, point));
    return piece->level + psi_dot(piece->linear, d) - psi_piece_form(piece, d, d) / 2;
}

static inline psi_point_t psi_piece_gradient(const psi_piece_t *piece, psi_point_t point)
{
    if (psi_piece_is_polynomial(piece))
        return psi_along(piece->linear, -psi_piece_slope(piece, psi_piece_abscissa(piece, point)),
                         piece->axis);
    return psi_subtract(piece->linear,
                        psi_piece_bending(piece, psi_subtract(point, piece->anchor)));
}

static inline psi_point_t psi_piece_normal(const psi_piece_t *piece, psi_point_t point)
{
    return psi_piece_is_straight(piece) ? piece->linear
                                        : psi_unit(psi_piece_gradient(piece, point));
}

/* Whether a point on F = 0 is between the ends. */
static inline bool psi_piece_spans(const psi_piece_t *piece, psi_point_t point)
{
    bool after_start = psi_dot(piece->guards[0], psi_subtract(point, piece->start)) >= 0;
    bool before_end = psi_dot(piece->guards[1], psi_subtract(point, piece->end)) >= 0;
    if (piece->span > PSI_PI)
        return after_start || before_end || psi_piece_is_closed(piece);
    return after_start && before_end;
}

/* Positive where the wall focuses, as the inside of a circle does. */
double psi_piece_curvature(const psi_piece_t *piece, psi_point_t point);

/* One Newton step from a point near F = 0. */
psi_point_t psi_piece_project(const psi_piece_t *piece, psi_point_t point);
bool psi_piece_touches(const psi_piece_t *piece, psi_point_t point, double distance);

/* A share runs from 0 at the start to 1 at the end, in step with the eccentric angle or with s. */
psi_point_t psi_piece_point(const psi_piece_t *piece, double share);
double psi_piece_share(const psi_piece_t *piece, psi_point_t point);

/* The stretch of a conic between two shares, which must cover less than half a turn. */
psi_curve_t psi_piece_curve(const psi_piece_t *piece, double from, double to);

psi_box_t psi_piece_box(const psi_piece_t *piece);

/* A hull that holds all within `margin` of it. */
psi_hull_t psi_piece_hull(const psi_piece_t *piece, double margin);

/* The mean of its points over the shares. */
psi_point_t psi_piece_centroid(const psi_piece_t *piece);

/* The signed area that a line from `pole` sweeps along the piece. */
double psi_piece_swept_area(const psi_piece_t *piece, psi_point_t pole);

/* The distance from a point to a piece.  To an ellipse or a polynomial it is an upper bound, exact
 * on the piece. */
double psi_piece_distance(const psi_piece_t *piece, psi_point_t point);

static inline bool psi_piece_is_disc(const psi_piece_t *piece)
{
    return psi_piece_is_closed(piece) && piece->bend[0] < 0 && piece->bend[0] == piece->bend[1];
}

#endif
