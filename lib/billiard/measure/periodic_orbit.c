/* Periodic orbits by Newton's method with multiple shooting.  Each collision has coordinates
 * z = (s / size, p) of its own, so that no flight starts with the error of those before it.  With
 * r the gap from the next collision to where a flight lands, the corrections obey
 *     dz[k + 1] = M[k] dz[k] + r[k],
 * and once round the orbit that is a 2 x 2 system for dz[0]. */
#include "billiard/handle.h"
#include "billiard/measure/birkhoff.h"
#include "billiard/measure/tangent_map.h"
#include "billiard/motion/next_hit.h"
#include "billiard/walls/law.h"
#include "core/memory.h"

#include <physsim/billiard_measure.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_PERIOD = 1 << 16,
    MOST_STEPS = 60,
    MOST_HALVINGS = 12
};

typedef struct {
    psi_point_t rows[2];
} matrix_t;

typedef struct {
    psi_birkhoff_t place, accepted;
    double loop_start, loop_length; /* of the loop of the boundary that it stays on */
    psi_point_t correction;
    /* From the last trial: */
    psi_phase_t start;
    matrix_t map;
    psi_point_t gap;
    double duration;
} bounce_t;

typedef struct {
    const psi_table_t *table;
    psi_phase_t guess;
    size_t period;
    bounce_t *bounces;
} orbit_t;

static psi_point_t apply(matrix_t matrix, psi_point_t z)
{
    return (psi_point_t){psi_dot(matrix.rows[0], z), psi_dot(matrix.rows[1], z)};
}

static matrix_t transposed(matrix_t m)
{
    return (matrix_t){{{m.rows[0].x, m.rows[1].x}, {m.rows[0].y, m.rows[1].y}}};
}

static matrix_t multiply(matrix_t later, matrix_t earlier)
{
    matrix_t columns = transposed(earlier);
    return (matrix_t){{apply(columns, later.rows[0]), apply(columns, later.rows[1])}};
}

static psi_birkhoff_t place_of(const psi_table_t *table, const psi_hit_t *hit)
{
    return psi_birkhoff_at(psi_boundary_length(table->shape, &hit->site), table->summary.perimeter,
                           hit->site.normal, hit->mirrored);
}

static bool is_smooth_mirror(const psi_table_t *table, const psi_hit_t *hit)
{
    return hit->duration < INFINITY && !hit->lost && !hit->corner &&
           table->rules[hit->site.wall].law == &psi_mirror_law;
}

static void find_loop(const psi_table_t *table, int32_t piece, bounce_t *bounce)
{
    const psi_piece_t *pieces = psi_boundary_pieces(table->shape).items;
    const psi_piece_t *first = &pieces[piece], *last = first;
    while (first > pieces && !first[-1].ends_loop)
        first--;
    while (!last->ends_loop)
        last++;
    bounce->loop_start = first->offset;
    bounce->loop_length = last->offset + last->length - first->offset;
}

/* The last of the guess's collisions, which is the one near its start, comes first. */
static ps_status_t follow_guess(orbit_t *orbit, psi_particle_t particle)
{
    for (size_t k = 1; k <= orbit->period; k++) {
        psi_hit_t hit;
        PSI_TRY(psi_poll());
        PSI_TRY(psi_find_hit(orbit->table, &particle, INFINITY, &hit));
        if (hit.duration == 0 && k == 1 && !hit.lost) { /* it was given the incoming velocity */
            particle.velocity = hit.mirrored;
            PSI_TRY(psi_find_hit(orbit->table, &particle, INFINITY, &hit));
        }
        if (!is_smooth_mirror(orbit->table, &hit))
            return psi_fail(
                PS_EINVAL,
                "flight %zu of the guess does not end on a mirror wall, or ends at a corner", k);
        bounce_t *bounce = &orbit->bounces[k % orbit->period];
        bounce->place = place_of(orbit->table, &hit);
        find_loop(orbit->table, hit.site.piece, bounce);
        particle.position = hit.site.point;
        particle.velocity = hit.mirrored;
    }
    return PS_OK;
}

/* *error is left alone unless the flight lands on the loop of the next collision. */
static ps_status_t shoot(const orbit_t *orbit, bounce_t *bounce, const bounce_t *next,
                         double *error)
{
    const psi_table_t *table = orbit->table;
    psi_site_t site;
    PSI_TRY(psi_boundary_site(table->shape, bounce->place.s, &site));
    double square =
        psi_dot(orbit->guess.velocity, orbit->guess.velocity) +
        2 * psi_dot(table->force.gravity, psi_subtract(site.point, orbit->guess.position));
    if (!(square > 0 && fabs(bounce->place.p) < 1))
        return PS_OK;
    psi_point_t direction = psi_birkhoff_direction(site.normal, bounce->place.p);
    bounce->start = (psi_phase_t){site.point, psi_scale(sqrt(square), direction)};
    psi_particle_t particle = {site.point, bounce->start.velocity, .wall = PS_NO_WALL};
    psi_hit_t hit;
    PSI_TRY(psi_find_hit(table, &particle, INFINITY, &hit));
    if (!is_smooth_mirror(table, &hit))
        return PS_OK;
    psi_birkhoff_t landing = place_of(table, &hit);
    double size = table->summary.size, m[4];
    if (landing.s < next->loop_start || landing.s > next->loop_start + next->loop_length)
        return PS_OK;
    PSI_TRY(psi_flight_derivative(table, &site, particle.velocity, &hit, m));
    bounce->map = (matrix_t){{{m[0], m[1] / size}, {m[2] * size, m[3]}}};
    bounce->gap = (psi_point_t){remainder(landing.s - next->place.s, next->loop_length) / size,
                                landing.p - next->place.p};
    bounce->duration = hit.duration;
    *error = psi_dot(bounce->gap, bounce->gap);
    return PS_OK;
}

/* The root mean square of the gaps, or INFINITY if these collisions make no orbit. */
static ps_status_t try_orbit(const orbit_t *orbit, double *error)
{
    double sum = 0;
    for (size_t k = 0; k < orbit->period && sum < INFINITY; k++) {
        double square = INFINITY;
        PSI_TRY(psi_poll_round(k));
        PSI_TRY(
            shoot(orbit, &orbit->bounces[k], &orbit->bounces[(k + 1) % orbit->period], &square));
        sum += square;
    }
    *error = sqrt(sum / (double)orbit->period);
    return PS_OK;
}

static matrix_t monodromy_of(const orbit_t *orbit)
{
    matrix_t product = {{{1, 0}, {0, 1}}};
    for (size_t k = 0; k < orbit->period; k++)
        product = multiply(orbit->bounces[k].map, product);
    return product;
}

/* det(I - M) is 2 - tr M, since det M = 1.  Where that vanishes the orbit is one of a family, as in
 * a circle, and the pseudo-inverse leads to the nearest. */
static psi_point_t close_orbit(matrix_t m, psi_point_t gap)
{
    matrix_t a = {{{1 - m.rows[0].x, -m.rows[0].y}, {-m.rows[1].x, 1 - m.rows[1].y}}};
    double determinant = a.rows[0].x + a.rows[1].y;
    double square = psi_dot(a.rows[0], a.rows[0]) + psi_dot(a.rows[1], a.rows[1]);
    if (fabs(determinant) <= 0x1p-30 * sqrt(square))
        return psi_scale(square > 0 ? 1 / square : 0, apply(transposed(a), gap));
    matrix_t adjugate = {{{a.rows[1].y, -a.rows[0].y}, {-a.rows[1].x, a.rows[0].x}}};
    return psi_scale(1 / determinant, apply(adjugate, gap));
}

static void find_corrections(const orbit_t *orbit)
{
    psi_point_t z = {0, 0};
    for (int round = 0; round < 2; round++) {
        for (bounce_t *bounce = orbit->bounces; bounce < orbit->bounces + orbit->period; bounce++) {
            bounce->accepted = bounce->place;
            bounce->correction = z;
            z = psi_add(apply(bounce->map, z), bounce->gap);
        }
        z = close_orbit(monodromy_of(orbit), z);
    }
}

static ps_status_t try_step(const orbit_t *orbit, double share, double *error)
{
    for (bounce_t *bounce = orbit->bounces; bounce < orbit->bounces + orbit->period; bounce++) {
        psi_point_t step = share > 0 ? psi_scale(share, bounce->correction) : (psi_point_t){0, 0};
        double s = bounce->accepted.s + step.x * orbit->table->summary.size;
        s -= bounce->loop_length * floor((s - bounce->loop_start) / bounce->loop_length);
        double last = nextafter(bounce->loop_start + bounce->loop_length, 0);
        bounce->place = (psi_birkhoff_t){psi_min(psi_max(s, bounce->loop_start), last),
                                         bounce->accepted.p + step.y};
    }
    return try_orbit(orbit, error);
}

/* It goes on for as long as a step, shortened if need be, narrows the gaps. */
static ps_status_t refine(const orbit_t *orbit)
{
    double error, before = INFINITY;
    PSI_TRY(try_orbit(orbit, &error));
    for (int step = 0; step < MOST_STEPS && error < before; step++) {
        before = error;
        find_corrections(orbit);
        for (int halving = 0; halving < MOST_HALVINGS && !(error < before); halving++)
            PSI_TRY(try_step(orbit, ldexp(1, -halving), &error));
        if (!(error < before))
            PSI_TRY(try_step(orbit, 0, &error));
    }
    const psi_shape_summary_t *shape = &orbit->table->summary;
    if (!(error <= 0x1p-33 + 0x1p10 * shape->tolerance / shape->size))
        return psi_fail(PS_ECONVERGE,
                        "no orbit of period %zu was found near the guess: the orbit still fails to "
                        "close by %.2g of the table's size; give a closer guess",
                        orbit->period, error);
    return PS_OK;
}

/* The gaps also close where collisions run together into a corner, or along a wall. */
static ps_status_t check_flights(const orbit_t *orbit)
{
    const psi_force_t *force = &orbit->table->force;
    for (const bounce_t *bounce = orbit->bounces; bounce < orbit->bounces + orbit->period; bounce++)
        if (force->flight->length(force, bounce->start.velocity, 0, bounce->duration) <
            0x1p-24 * orbit->table->summary.size)
            return psi_fail(PS_ECONVERGE,
                            "no orbit of period %zu was found near the guess: two collisions "
                            "merged at (%g, %g)",
                            orbit->period, bounce->start.position.x, bounce->start.position.y);
    return PS_OK;
}

static void report(const orbit_t *orbit, double *particles, double *length, double *duration,
                   double monodromy[4])
{
    const psi_force_t *force = &orbit->table->force;
    *length = *duration = 0;
    for (size_t k = 0; k < orbit->period; k++) {
        const bounce_t *bounce = &orbit->bounces[k];
        psi_point_t position = bounce->start.position, velocity = bounce->start.velocity;
        memcpy(particles + 4 * k, (double[]){position.x, position.y, velocity.x, velocity.y},
               4 * sizeof *particles);
        *length += force->flight->length(force, velocity, 0, bounce->duration);
        *duration += bounce->duration;
    }
    matrix_t m = monodromy_of(orbit);
    double size = orbit->table->summary.size;
    memcpy(monodromy, (double[]){m.rows[0].x, m.rows[0].y * size, m.rows[1].x / size, m.rows[1].y},
           4 * sizeof *monodromy);
}

ps_status_t ps_billiard_find_periodic_orbit(ps_billiard_t *billiard, const double guess[4],
                                            size_t period, double *particles, double *length,
                                            double *duration, double monodromy[4])
{
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(guess);
    PSI_REQUIRE_POINTER(particles);
    PSI_REQUIRE_POINTER(length);
    PSI_REQUIRE_POINTER(duration);
    PSI_REQUIRE_POINTER(monodromy);
    if (period == 0)
        return psi_fail(PS_EINVAL, "the period is 0, but an orbit needs a collision");
    PSI_TRY(psi_check_limit("the period", period, LONGEST_PERIOD));
    const psi_table_t *table = &billiard->table;
    if (table->summary.is_periodic && table->force.flight->changes_speed)
        return psi_fail(PS_EINVAL, "under gravity the cells of a periodic table differ in energy, "
                                   "so periodic orbits cannot be computed");
    PSI_WATCH(&billiard->progress, PSI_ALL_OR_NOTHING);
    psi_particle_t particle;
    PSI_TRY(psi_particle_start(table, guess, 0, &particle));
    orbit_t orbit = {table,
                     {particle.position, particle.velocity},
                     period,
                     psi_allocate(period, sizeof *orbit.bounces)};
    ps_status_t status = orbit.bounces ? follow_guess(&orbit, particle) : PS_ENOMEM;
    if (status == PS_OK)
        status = refine(&orbit);
    if (status == PS_OK)
        status = check_flights(&orbit);
    if (status == PS_OK)
        report(&orbit, particles, length, duration, monodromy);
    free(orbit.bounces);
    return status;
}
