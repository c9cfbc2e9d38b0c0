/* Flight under gravity among a short list of segments and circular arcs.
 *
 * On a parabola, d^2 - R^2 from a circle's centre is a quartic in the time.  The roots of its
 * second derivative part it into three stretches that are convex, concave and convex.  Each holds
 * at most one exit, and Newton's method goes to that from one end without passing it. */
#include "billiard/kernels/round_walls.h"

enum {
    MOST_NEWTON_STEPS = 24
};

/* The search of one stretch. */
typedef struct {
    lanes_t time, low, high;
    psi_mask_t open, found;
} stretch_t;

/* A flight from the centre of an arc, and the times that part its stretches. */
typedef struct {
    state_t ray;
    lanes_t times[4];
} quartic_t;

/* How far beyond the wall's circle a flight is at some time, as +-(d^2 - R^2) / 2. */
PSI_INLINE lanes_t excess(const psi_round_wall_t *wall, psi_point_t gravity, const state_t *ray,
                          lanes_t time, lanes_t *rate, lanes_t point[2])
{
    lanes_t vx = psi_fused(time, psi_broadcast(gravity.x), ray->vx);
    lanes_t vy = psi_fused(time, psi_broadcast(gravity.y), ray->vy);
    point[0] = psi_fused(time / 2, vx + ray->vx, ray->x);
    point[1] = psi_fused(time / 2, vy + ray->vy, ray->y);
    double side = copysign(1, wall->bend);
    *rate = side * dot(point[0], point[1], vx, vy);
    return side / 2 * (dot(point[0], point[1], point[0], point[1]) - wall->radius * wall->radius);
}

/* By then the flight has left a box about the circle for good: sideways, or by falling. */
PSI_INLINE lanes_t time_to_leave(psi_point_t gravity, double radius, const state_t *ray)
{
    double pull = psi_norm(gravity), reach = 1.0625 * radius;
    psi_point_t down = psi_scale(1 / pull, gravity), level = psi_left(down);
    lanes_t drift = dot_with(level, ray->vx, ray->vy), fall = dot_with(down, ray->vx, ray->vy);
    lanes_t sideways =
        (reach - times_sign(dot_with(level, ray->x, ray->y), drift)) / psi_absolute(drift);
    lanes_t depth = reach - dot_with(down, ray->x, ray->y);
    lanes_t sum =
        psi_square_root(psi_absolute(psi_fused(fall, fall, 2 * pull * depth))) + psi_absolute(fall);
    psi_mask_t falls = fall > 0;
    return psi_smaller(sideways, psi_select(falls, 2 * depth, sum) /
                                     psi_select(falls, sum, psi_broadcast(pull)));
}

/* The second derivative is twice v^2 + g.d + 3 g.v t + 3 g^2 t^2 / 2. */
PSI_INLINE quartic_t part_quartic(const psi_round_wall_t *wall, psi_point_t gravity,
                                  const flight_t *flight)
{
    state_t ray = {flight->start.x - wall->anchor.x, flight->start.y - wall->anchor.y,
                   flight->start.vx, flight->start.vy};
    double inverse = 1 / psi_dot(gravity, gravity);
    lanes_t middle = -inverse * dot_with(gravity, ray.vx, ray.vy);
    lanes_t product =
        2.0 / 3 * inverse * (dot(ray.vx, ray.vy, ray.vx, ray.vy) + dot_with(gravity, ray.x, ray.y));
    lanes_t square = psi_fused(middle, middle, -product);
    lanes_t far = middle + times_sign(psi_square_root(psi_absolute(square)), middle);
    lanes_t near = product / far, first = flight->past;
    lanes_t last =
        psi_smaller(time_to_leave(gravity, wall->radius, &ray), 1 / flight->w - 2 * first);
    lanes_t roots[2] = {psi_smaller(near, far), -psi_smaller(-near, -far)};
    for (int i = 0; i < 2; i++)
        roots[i] =
            psi_select((square > 0) & (roots[i] > first), psi_smaller(roots[i], last), first);
    return (quartic_t){ray, {first, roots[0], roots[1], last}};
}

/* Where the excess is convex the exit is sought from the later end, which must be beyond the wall,
 * and where it is concave from the earlier one, which must not. */
PSI_INLINE stretch_t open_stretch(const psi_round_wall_t *wall, psi_point_t gravity,
                                  const quartic_t *quartic, lanes_t past, int number)
{
    bool convex = (number != 1) == (wall->bend > 0);
    lanes_t low = quartic->times[number], high = quartic->times[number + 1], rate, point[2];
    lanes_t time = convex ? high : low;
    psi_mask_t beyond = excess(wall, gravity, &quartic->ray, time, &rate, point) > 0;
    return (stretch_t){time, low + past, high - past, (high > low) & (convex ? beyond : ~beyond),
                       (psi_mask_t){0}};
}

/* A step of 2^-10 of the margin's time leaves an error of its square, which does not show. */
PSI_INLINE void take_newton_step(const psi_round_wall_t *wall, psi_point_t gravity,
                                 const quartic_t *quartic, lanes_t past, stretch_t *stretch)
{
    lanes_t rate, point[2];
    lanes_t step = excess(wall, gravity, &quartic->ray, stretch->time, &rate, point) / rate;
    lanes_t time = stretch->time - step;
    psi_mask_t goes_on =
        stretch->open & (rate > 0) & (time > stretch->low) & (time < stretch->high);
    psi_mask_t converged = psi_absolute(step) < -0x1p-10 * past;
    stretch->time = psi_select(goes_on, time, stretch->time);
    stretch->found |= goes_on & converged;
    stretch->open = goes_on & ~converged;
}

/* Newton's method is slow only near a double root, which is a graze. */
PSI_INLINE void close_stretch(const psi_round_wall_t *wall, psi_point_t gravity,
                              const quartic_t *quartic, const stretch_t *stretch, flight_t *flight)
{
    flight->doubt |= stretch->open;
    if (!psi_mask_bits(stretch->found))
        return;
    lanes_t rate, point[2], earliest = -flight->past / 2;
    excess(wall, gravity, &quartic->ray, stretch->time, &rate, point);
    keep_crossing(wall, stretch->found,
                  1 / psi_select(stretch->time > earliest, stretch->time, earliest), point[0],
                  point[1], flight);
}

/* The vectors take their steps in turn, so that the processor overlaps the divisions. */
static void try_arc(const psi_round_wall_t *wall, psi_point_t gravity, int vectors,
                    flight_t *flights)
{
    _Alignas(64) quartic_t quartics[VECTORS];
    _Alignas(64) stretch_t stretches[VECTORS];
    for (int i = 0; i < vectors; i++)
        quartics[i] = part_quartic(wall, gravity, &flights[i]);
    for (int number = 0; number < 3; number++) {
        unsigned open = 0;
        for (int i = 0; i < vectors; i++) {
            stretches[i] = open_stretch(wall, gravity, &quartics[i], flights[i].past, number);
            open |= (unsigned)(psi_mask_bits(stretches[i].open) != 0) << i;
        }
        for (int step = 0; step < MOST_NEWTON_STEPS && open; step++) {
            for (unsigned left = open; left; left &= left - 1) {
                int i = __builtin_ctz(left);
                take_newton_step(wall, gravity, &quartics[i], flights[i].past, &stretches[i]);
                open ^= (unsigned)(psi_mask_bits(stretches[i].open) == 0) << i;
            }
        }
        for (int i = 0; i < vectors; i++)
            close_stretch(wall, gravity, &quartics[i], &stretches[i], &flights[i]);
    }
}

/* The segments come first in the list, and shorten the search of the arcs. */
void PSI_KERNEL_TABLE(psi_search_parabolas)(const psi_table_t *table, uint32_t active,
                                            const state_t *states, arrival_t *arrivals)
{
    const psi_fast_plan_t *fast = table->fast;
    psi_point_t gravity = table->force.gravity;
    int vectors = count_vectors(active);
    _Alignas(64) flight_t flights[VECTORS];
    for (int i = 0; i < vectors; i++) {
        flight_t *flight = &flights[i];
        flight->start = states[i];
        flight->bend_x = psi_broadcast(gravity.x / 2);
        flight->bend_y = psi_broadcast(gravity.y / 2);
        flight->closure = 0;
        flight->top_square = dot(states[i].vx, states[i].vy, states[i].vx, states[i].vy) +
                             3 * psi_norm(gravity) * fast->summary.size;
        flight->w = psi_broadcast(0);
        begin_flight(fast, flight);
    }
    for (const psi_round_wall_t *wall = fast->round_walls;
         wall < fast->round_walls + fast->round_count; wall++) {
        for (int i = 0; wall->bend == 0 && i < vectors; i++)
            try_quadratic(wall, &flights[i]);
        if (wall->bend != 0)
            try_arc(wall, gravity, vectors, flights);
    }
    for (int i = 0; i < vectors; i++) {
        lanes_t time = 1 / flights[i].w;
        end_flight(&flights[i], time, psi_fused(time, psi_broadcast(gravity.x), states[i].vx),
                   psi_fused(time, psi_broadcast(gravity.y), states[i].vy), &arrivals[i]);
    }
}
