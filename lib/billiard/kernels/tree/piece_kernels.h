/* Where each lane's ray leaves through a piece of its own.
 *
 * In the frame of the piece's chord, whose ends are at x = -1 and 1, the wall is y = P(x) with the
 * table above it, and the ray has the velocity (a, b).  The wall's distance to the left of the ray
 * is in proportion to D(x) = a P(x) - b x + c, and the ray leaves where that rises through zero. */
#ifndef PSI_BILLIARD_KERNELS_TREE_PIECE_KERNELS_H
#define PSI_BILLIARD_KERNELS_TREE_PIECE_KERNELS_H

#include "billiard/kernels/gather.h"

enum {
    NEWTON_STEPS = 2 /* that all lanes take; one more follows for those that need it */
};

/* After a step of Newton's method below this, the error is below rounding. */
#define LAST_STEP 0x1p-26

typedef struct {
    lanes_t axis_x, axis_y, inner, slack;
    lanes_t x, y, a, b, c;
    lanes_t terms[PSI_PIECE_TERMS];
    lanes_t root, step, height, slope; /* x, its last change, and P and P' there */
    psi_mask_t single;                 /* D rises through zero at most once */
    psi_mask_t misses;
} crossing_t;

PSI_INLINE void enter_frame(const psi_chord_t *const *chords, const state_t *ray,
                            crossing_t *crossing)
{
    lanes_t frame[4], sizes[4];
    GATHER_FOUR(chords, middle, frame);
    GATHER_FOUR(chords, scale, sizes);
    lanes_t x = ray->x - frame[0], y = ray->y - frame[1], axis_x = frame[2], axis_y = frame[3];
    lanes_t scale = sizes[0];
    crossing->inner = sizes[1];
    crossing->axis_x = axis_x;
    crossing->axis_y = axis_y;
    crossing->x = scale * dot(axis_x, axis_y, x, y);
    crossing->y = scale * cross(axis_x, axis_y, x, y);
    crossing->a = scale * dot(axis_x, axis_y, ray->vx, ray->vy);
    crossing->b = scale * cross(axis_x, axis_y, ray->vx, ray->vy);
    crossing->c = cross(crossing->x, crossing->y, crossing->a, crossing->b);
    crossing->slack = sizes[2] * (psi_absolute(crossing->a) + psi_absolute(crossing->b));
}

PSI_INLINE void cross_segment(crossing_t *crossing)
{
    lanes_t b = crossing->b, c = crossing->c;
    crossing->root = c / b;
    crossing->step = crossing->height = crossing->slope = psi_broadcast(0);
    crossing->single = b < 0;
    crossing->misses = (b > 0) | (c + b > crossing->slack) | (c - b < -crossing->slack);
}

/* D is nearly the parabola level + rate x + bend x^2. */
typedef struct {
    lanes_t level, rate, bend;
} parabola_t;

PSI_INLINE parabola_t guess_crossing(const psi_height_t *const *heights, crossing_t *crossing)
{
    GATHER_FOUR(heights, terms[0], crossing->terms);
    GATHER_FOUR(heights, terms[4], crossing->terms + 4);
    lanes_t level = psi_fused(crossing->a, crossing->terms[0], crossing->c);
    lanes_t rate = psi_fused(crossing->a, crossing->terms[1], -crossing->b);
    lanes_t bend = crossing->a * crossing->terms[2];
    crossing->root =
        -2 * level / (rate + psi_square_root(psi_fused(rate, rate, -4 * bend * level)));
    return (parabola_t){level, rate, bend};
}

/* Bounds on how far D and its slope are from the parabola rule out most rays that miss.  If D is
 * convex it can rise through zero only if it ends above, and if it is concave only if it starts
 * below. */
PSI_INLINE void bound_crossing(const psi_height_t *const *heights, parabola_t parabola,
                               crossing_t *crossing)
{
    lanes_t bounds[4];
    GATHER_FOUR(heights, ends, bounds);
    lanes_t a = crossing->a, b = crossing->b, c = crossing->c, slack = crossing->slack;
    lanes_t rest = bounds[2] * psi_absolute(a), convexity = bounds[3] * a;
    lanes_t rate = parabola.rate, bend = parabola.bend, turn = 2 * psi_absolute(bend) + rest;
    psi_mask_t rises = rate > turn;
    crossing->single = rises | (convexity != 0);
    crossing->misses =
        (rate < -turn) |
        (rate * rate < 4 * bend * (parabola.level - times_sign(rest + slack, bend))) |
        ((rises | (convexity < 0)) & (psi_fused(a, bounds[0], c + b) > slack)) |
        ((rises | (convexity > 0)) & (psi_fused(a, bounds[1], c - b) < -slack));
}

/* By Estrin's scheme, which is short enough for a lone orbit. */
PSI_INLINE void evaluate_height(crossing_t *crossing)
{
    const lanes_t *p = crossing->terms;
    lanes_t x = crossing->root, square = x * x, fourth = square * square;
    crossing->height =
        psi_fused(psi_fused(psi_fused(p[7], x, p[6]), square, psi_fused(p[5], x, p[4])), fourth,
                  psi_fused(psi_fused(p[3], x, p[2]), square, psi_fused(p[1], x, p[0])));
    crossing->slope = psi_fused(
        psi_fused(7 * p[7], square, psi_fused(6 * p[6], x, 5 * p[5])), fourth,
        psi_fused(psi_fused(4 * p[4], x, 3 * p[3]), square, psi_fused(2 * p[2], x, p[1])));
}

PSI_INLINE void refine_crossing(crossing_t *crossing)
{
    evaluate_height(crossing);
    lanes_t rest = psi_fused(-crossing->b, crossing->root, crossing->c);
    crossing->step = psi_fused(crossing->a, crossing->height, rest) /
                     psi_fused(crossing->a, crossing->slope, -crossing->b);
    crossing->root -= crossing->step;
}

PSI_INLINE void finish_crossing(crossing_t *crossing, psi_mask_t misses)
{
    psi_mask_t goes_on = (psi_absolute(crossing->step) >= LAST_STEP) & ~misses;
    if (__builtin_expect(psi_mask_bits(goes_on) != 0, 0)) {
        lanes_t root = crossing->root, step = crossing->step;
        refine_crossing(crossing);
        crossing->root = psi_select(goes_on, crossing->root, root);
        crossing->step = psi_select(goes_on, crossing->step, step);
    }
    evaluate_height(crossing);
}

PSI_INLINE psi_mask_t leaves_at_root(const crossing_t *crossing)
{
    return (psi_absolute(crossing->root) < crossing->inner) &
           (psi_absolute(crossing->step) < LAST_STEP) &
           (crossing->a * crossing->slope > crossing->b);
}

PSI_INLINE strike_t strike_at_root(const crossing_t *crossing)
{
    lanes_t a = crossing->a, b = crossing->b, inverse = 1 / dot(a, b, a, b);
    return (strike_t){
        .time = dot(a, b, crossing->root - crossing->x, crossing->height - crossing->y) * inverse,
        .nx = psi_fused(crossing->slope, crossing->axis_x, crossing->axis_y),
        .ny = psi_fused(crossing->slope, crossing->axis_y, -crossing->axis_x)};
}

/* A miss takes forever.  A ray that neither misses nor surely leaves gets a time before it can
 * reach the piece, and is irregular. */
PSI_INLINE strike_t strike_piece(const crossing_t *crossing, lanes_t past)
{
    lanes_t a = crossing->a, b = crossing->b, inverse = 1 / dot(a, b, a, b);
    psi_mask_t found = crossing->single & leaves_at_root(crossing);
    strike_t strike = strike_at_root(crossing);
    lanes_t middle = -dot(a, b, crossing->x, crossing->y);
    lanes_t reach = 1.5 * (psi_absolute(a) + psi_absolute(b)) + crossing->slack;
    psi_mask_t behind = psi_select(found, strike.time, (middle + reach) * inverse) < past;
    lanes_t time = psi_select(found, strike.time, (middle - reach) * inverse);
    strike.time = psi_select(crossing->misses | behind, psi_broadcast(INFINITY), time);
    strike.nx = nan_where(~found, strike.nx);
    return strike;
}

#endif
