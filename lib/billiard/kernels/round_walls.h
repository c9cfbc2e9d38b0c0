/* What the searches of curved flights share.  A flight is (v w + bend) / (w^2 + closure) from its
 * start, where w = 1 / u is the reciprocal of the parameter of rational_curve.h.  It falls
 * throughout the flight, even a whole turn, so the first wall is the one with the largest w. */
#ifndef PSI_BILLIARD_KERNELS_ROUND_WALLS_H
#define PSI_BILLIARD_KERNELS_ROUND_WALLS_H

#include "billiard/kernels/lanes.h"

typedef struct {
    state_t start;
    lanes_t bend_x, bend_y;
    double closure;
    lanes_t top_square; /* bounds v^2 on the way */
    lanes_t past;       /* about minus the time that it takes to fly the margin at that speed */
    lanes_t w;          /* of the first wall so far; it starts as the least that counts */
    lanes_t x, y, nx, ny, piece; /* of that hit; nx is NaN if it is irregular */
    psi_mask_t doubt;            /* the flight nearly touches some wall, or starts into one */
} flight_t;

PSI_INLINE void begin_flight(const psi_fast_plan_t *fast, flight_t *flight)
{
    flight->past = (lanes_t)(fast->past_bits - ((bits_t)flight->top_square >> 1));
    flight->x = flight->y = flight->ny = flight->piece = psi_broadcast(0);
    flight->nx = psi_broadcast(NAN);
    flight->doubt = (psi_mask_t){0};
}

PSI_INLINE lanes_t wall_value(const psi_round_wall_t *wall, lanes_t x, lanes_t y, lanes_t normal[2])
{
    normal[0] = psi_fused(psi_broadcast(-wall->bend), x, psi_broadcast(wall->linear.x));
    normal[1] = psi_fused(psi_broadcast(-wall->bend), y, psi_broadcast(wall->linear.y));
    return wall->level + dot(normal[0] + wall->linear.x, normal[1] + wall->linear.y, x, y) / 2;
}

/* The lanes of `crosses` leave the wall's line or circle at (x, y) from its anchor.  One Newton
 * step takes that point onto it. */
PSI_INLINE void keep_crossing(const psi_round_wall_t *wall, psi_mask_t crosses, lanes_t w,
                              lanes_t x, lanes_t y, flight_t *flight)
{
    lanes_t place = dot_with(wall->guard, x, y), normal[2];
    psi_mask_t hits =
        crosses & (w > flight->w) & (place > wall->outer[0]) & (place < wall->outer[1]);
    psi_mask_t at_end = (place <= wall->inner[0]) | (place >= wall->inner[1]);
    lanes_t value = wall_value(wall, x, y, normal);
    flight->w = psi_select(hits, w, flight->w);
    flight->x = psi_select(hits, wall->anchor.x + psi_fused(-value, normal[0], x), flight->x);
    flight->y = psi_select(hits, wall->anchor.y + psi_fused(-value, normal[1], y), flight->y);
    flight->nx = psi_select(hits, nan_where(at_end, normal[0]), flight->nx);
    flight->ny = psi_select(hits, normal[1], flight->ny);
    flight->piece = psi_select(hits, psi_broadcast(wall->piece), flight->piece);
}

/* A circle meets a line or a circle, and a parabola a line, where c w^2 + b w + a = 0.  The
 * discriminant is the square of the velocity across the wall.  A root at the very start is given
 * a w that is first, and too early to be regular. */
PSI_INLINE void try_quadratic(const psi_round_wall_t *wall, flight_t *flight)
{
    const state_t *start = &flight->start;
    lanes_t x = start->x - wall->anchor.x, y = start->y - wall->anchor.y, normal[2];
    lanes_t c = wall_value(wall, x, y, normal), b = dot(normal[0], normal[1], start->vx, start->vy);
    lanes_t a = c * flight->closure + dot(normal[0], normal[1], flight->bend_x, flight->bend_y) -
                wall->bend / 2 * dot(start->vx, start->vy, start->vx, start->vy);
    lanes_t square = psi_fused(b, b, -4 * a * c);
    flight->doubt |= psi_absolute(square) < LEAST_SINE * LEAST_SINE * flight->top_square;
    lanes_t sum = psi_square_root(psi_absolute(square)) + psi_absolute(b);
    psi_mask_t closing = b < 0;
    lanes_t above = psi_select(closing, sum, -2 * a), below = psi_select(closing, 2 * c, sum);
    psi_mask_t at_start = psi_absolute(above) * -flight->past > 2 * psi_absolute(below);
    lanes_t w =
        psi_select(at_start, psi_broadcast(-2), above) / psi_select(at_start, flight->past, below);
    lanes_t weight = 1 / psi_fused(w, w, psi_broadcast(flight->closure));
    keep_crossing(wall, square > 0, w,
                  psi_fused(psi_fused(start->vx, w, flight->bend_x), weight, x),
                  psi_fused(psi_fused(start->vy, w, flight->bend_y), weight, y), flight);
}

PSI_INLINE void end_flight(const flight_t *flight, lanes_t time, lanes_t vx, lanes_t vy,
                           arrival_t *arrival)
{
    search_t search = {
        .square = flight->top_square,
        .past = flight->past,
        .first = {time, nan_where(flight->doubt, flight->nx), flight->ny, flight->piece}};
    arrive(&search, (state_t){flight->x, flight->y, vx, vy}, arrival);
}

#endif
