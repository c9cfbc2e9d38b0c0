/* Where each lane's ray leaves through a piece of its own.
 *
 * In the frame of the piece's chord, whose ends are at x = -1 and 1, the wall is y = P(x) with the
 * table above it, and the ray has the velocity (a, b).  The wall's distance to the left of the ray
 * is in proportion to D(x) = a P(x) - b x + c, and the ray leaves where that rises through zero. */
#ifndef PSI_BILLIARD_KERNELS_PIECE_KERNELS_H
#define PSI_BILLIARD_KERNELS_PIECE_KERNELS_H

#include "billiard/kernels/lanes.h"

#if PSI_VECTOR_BYTES == 64
#define GATHER(items, field)                                                               \
    ((lanes_t){(items)[0]->field, (items)[1]->field, (items)[2]->field, (items)[3]->field, \
               (items)[4]->field, (items)[5]->field, (items)[6]->field, (items)[7]->field})
#elif PSI_VECTOR_BYTES == 32
#define GATHER(items, field) \
    ((lanes_t){(items)[0]->field, (items)[1]->field, (items)[2]->field, (items)[3]->field})
#else
#define GATHER(items, field) ((lanes_t){(items)[0]->field, (items)[1]->field})
#endif

/* Two fields that lie side by side.  Transposing pairs takes half the loads. */
#if PSI_VECTOR_BYTES == 32
#define GATHER_PAIR(items, first, second, firsts, seconds)                          \
    do {                                                                            \
        lanes_t even = _mm256_loadu2_m128d(&(items)[2]->first, &(items)[0]->first); \
        lanes_t odd = _mm256_loadu2_m128d(&(items)[3]->first, &(items)[1]->first);  \
        (firsts) = _mm256_unpacklo_pd(even, odd);                                   \
        (seconds) = _mm256_unpackhi_pd(even, odd);                                  \
    } while (0)
#else
#define GATHER_PAIR(items, first, second, firsts, seconds) \
    ((firsts) = GATHER(items, first), (seconds) = GATHER(items, second))
#endif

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
    lanes_t axis_x, axis_y, x, y, scale;
    GATHER_PAIR(chords, axis.x, axis.y, axis_x, axis_y);
    GATHER_PAIR(chords, middle.x, middle.y, x, y);
    GATHER_PAIR(chords, scale, inner, scale, crossing->inner);
    x = ray->x - x;
    y = ray->y - y;
    crossing->axis_x = axis_x;
    crossing->axis_y = axis_y;
    crossing->x = scale * dot(axis_x, axis_y, x, y);
    crossing->y = scale * cross(axis_x, axis_y, x, y);
    crossing->a = scale * dot(axis_x, axis_y, ray->vx, ray->vy);
    crossing->b = scale * cross(axis_x, axis_y, ray->vx, ray->vy);
    crossing->c = cross(crossing->x, crossing->y, crossing->a, crossing->b);
    crossing->slack =
        GATHER(chords, slack) * (psi_absolute(crossing->a) + psi_absolute(crossing->b));
}

PSI_INLINE void cross_segment(crossing_t *crossing)
{
    lanes_t b = crossing->b, c = crossing->c;
    crossing->root = c / b;
    crossing->step = crossing->height = crossing->slope = psi_broadcast(0);
    crossing->single = b < 0;
    crossing->misses = (b > 0) | (c + b > crossing->slack) | (c - b < -crossing->slack);
}

/* D is a parabola, to within a bound on it and on its slope.  That gives the first guess, and
 * rules out most rays that miss.  If D is convex it can rise through zero only if it ends above,
 * and if it is concave only if it starts below. */
PSI_INLINE void guess_crossing(const psi_height_t *const *heights, crossing_t *crossing)
{
    PSI_UNROLL
    for (int power = 0; power < PSI_PIECE_TERMS; power += 2)
        GATHER_PAIR(heights, terms[power], terms[power + 1], crossing->terms[power],
                    crossing->terms[power + 1]);
    lanes_t ends[2], rest, convexity;
    GATHER_PAIR(heights, ends[0], ends[1], ends[0], ends[1]);
    GATHER_PAIR(heights, rest, convexity, rest, convexity);
    lanes_t a = crossing->a, b = crossing->b, c = crossing->c, slack = crossing->slack;
    lanes_t bend = a * crossing->terms[2], rate = psi_fused(a, crossing->terms[1], -b);
    lanes_t level = psi_fused(a, crossing->terms[0], c);
    rest *= psi_absolute(a);
    convexity *= a;
    lanes_t turn = 2 * psi_absolute(bend) + rest;
    psi_mask_t rises = rate > turn;
    crossing->single = rises | (convexity != 0);
    crossing->misses = (rate < -turn) |
                       (rate * rate < 4 * bend * (level - times_sign(rest + slack, bend))) |
                       ((rises | (convexity < 0)) & (psi_fused(a, ends[0], c + b) > slack)) |
                       ((rises | (convexity > 0)) & (psi_fused(a, ends[1], c - b) < -slack));
    crossing->root =
        -2 * level / (rate + psi_square_root(psi_fused(rate, rate, -4 * bend * level)));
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

/* A miss takes forever.  A ray that neither misses nor surely leaves gets a time before it can
 * reach the piece, and is irregular. */
PSI_INLINE strike_t strike_piece(const crossing_t *crossing, lanes_t past)
{
    lanes_t a = crossing->a, b = crossing->b, inverse = 1 / dot(a, b, a, b);
    psi_mask_t found = crossing->single & (psi_absolute(crossing->root) < crossing->inner) &
                       (psi_absolute(crossing->step) < 0x1p-26) & (a * crossing->slope > b);
    lanes_t time = dot(a, b, crossing->root - crossing->x, crossing->height - crossing->y);
    lanes_t middle = -dot(a, b, crossing->x, crossing->y);
    lanes_t reach = 1.5 * (psi_absolute(a) + psi_absolute(b)) + crossing->slack;
    psi_mask_t behind = psi_select(found, time, middle + reach) * inverse < past;
    time = psi_select(found, time, middle - reach) * inverse;
    lanes_t nx = psi_fused(crossing->slope, crossing->axis_x, crossing->axis_y);
    return (strike_t){.time = psi_select(crossing->misses | behind, psi_broadcast(INFINITY), time),
                      .nx = nan_where(~found, nx),
                      .ny = psi_fused(crossing->slope, crossing->axis_y, -crossing->axis_x)};
}

#endif
