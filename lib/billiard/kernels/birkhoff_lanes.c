/* Birkhoff coordinates of the collisions in the lanes of a vector. */
#define PSI_IN_LANES

#include "billiard/kernels/gather.h"
#include "billiard/measure/gauge.h"

/* The other lanes may never have been set. */
PSI_INLINE psi_pair_t load_points(const psi_lane_points_t *points, int first, psi_mask_t lanes)
{
    return (psi_pair_t){psi_masked(psi_load(points->x + first), lanes),
                        psi_masked(psi_load(points->y + first), lanes)};
}

PSI_INLINE lanes_t evaluate(const psi_gauge_t *const *gauges, numbers_t intervals, lanes_t t)
{
    const psi_ruler_terms_t *rows[PSI_DOUBLE_LANES];
    PSI_UNROLL
    for (int i = 0; i < PSI_DOUBLE_LANES; i++)
        rows[i] = &gauges[i]->terms[intervals[i]];
    lanes_t p[PSI_RULER_TERMS];
    GATHER_FOUR(rows, items[0], p);
    GATHER_FOUR(rows, items[4], p + 4);
    return psi_ruler_polynomial(p, t);
}

/* A point that rounding has put outside a piece belongs to its nearer end. */
PSI_INLINE lanes_t measure_lengths(const psi_gauge_t *const *gauges, psi_pair_t point)
{
    lanes_t frame[4], ruler[4], extent[4], zero = {0};
    GATHER_FOUR(gauges, origin, frame);
    GATHER_FOUR(gauges, stretch, ruler);
    GATHER_FOUR(gauges, radius, extent);
    lanes_t intervals = ruler[1], quarter = ruler[2], start = ruler[3];
    lanes_t radius = extent[0], whole = extent[1], offset = extent[2], length = extent[3];
    psi_pair_t axis = {frame[2], frame[3]}, d = {point.x - frame[0], point.y - frame[1]};
    lanes_t x = psi_pair_dot(axis, d) * ruler[0], y = psi_pair_dot(psi_pair_left(axis), d);

    psi_mask_t is_arc = intervals > 0;
    lanes_t place = psi_absolute(y) / (psi_absolute(x) + psi_absolute(y)) * intervals;
    numbers_t interval =
        __builtin_convertvector(psi_number_max(psi_smaller(place, intervals - 1), zero), numbers_t);
    lanes_t t = 2 * (place - __builtin_convertvector(interval, lanes_t)) - 1;
    lanes_t reading = evaluate(gauges, interval, psi_select(is_arc, t, x));

    lanes_t turn = times_sign(quarter - times_sign(quarter - reading, x), y + 0.0);
    lanes_t arc = (turn - start) * radius;
    arc += psi_masked(whole, arc < (length - whole) / 2) -
           psi_masked(whole, arc > (length + whole) / 2);
    return offset + clamped(psi_select(is_arc, arc, reading), zero, length);
}

/* A particle at rest has p = 0. */
PSI_INLINE lanes_t measure_sines(psi_pair_t normal, psi_pair_t velocity)
{
    lanes_t speed = psi_square_root(psi_pair_dot(velocity, velocity)), one = psi_broadcast(1);
    lanes_t p = psi_pair_dot(psi_pair_left(velocity), normal) / speed;
    return clamped(psi_masked(p, speed > 0), -one, one);
}

static uint32_t measure(const psi_gauge_t *all, double last, const psi_flights_t *flights,
                        psi_lane_points_t *places)
{
    uint32_t unknown = 0;
    for (int first = 0; first < PSI_MOST_LANES && flights->lanes >> first;
         first += PSI_DOUBLE_LANES) {
        psi_mask_t lanes = mask_of(flights->lanes >> first);
        numbers_t pieces =
            __builtin_convertvector(psi_masked(psi_load(flights->piece + first), lanes), numbers_t);
        const psi_gauge_t *gauges[PSI_DOUBLE_LANES];
        PSI_UNROLL
        for (int i = 0; i < PSI_DOUBLE_LANES; i++)
            gauges[i] = &all[pieces[i]];
        lanes_t s = measure_lengths(gauges, load_points(&flights->point, first, lanes));
        unknown |= psi_mask_bits(lanes & ~(s >= 0)) << first;
        psi_store(places->x + first, psi_smaller(s, psi_broadcast(last)));
        psi_store(places->y + first, measure_sines(load_points(&flights->normal, first, lanes),
                                                   load_points(&flights->outgoing, first, lanes)));
    }
    return unknown;
}

const psi_birkhoff_kernels_t PSI_KERNEL_TABLE(psi_birkhoff_kernels) = {measure};
