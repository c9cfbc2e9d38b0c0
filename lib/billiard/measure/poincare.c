#include "billiard/measure/poincare.h"

/* A point's distance to the left of the line, which is 0 if it is within `rounding`. */
typedef struct {
    double distance, rounding;
} side_t;

static side_t side_of(const psi_table_t *table, const psi_line_t *line, psi_point_t point,
                      psi_point_t cell)
{
    psi_point_t offset = psi_subtract(
        psi_add(point, psi_lattice_shift(&table->summary.lattice, cell)), line->origin);
    double distance = psi_cross(line->direction, offset);
    double rounding = table->summary.tolerance + PSI_ROUNDING * psi_magnitude(offset);
    return (side_t){fabs(distance) <= rounding ? 0 : distance, rounding};
}

/* In the parameter u of rational_curve.h, every flight meets the line where a u^2 + b u + c = 0.
 * The discriminant is the square of the velocity across the line there. */
psi_crossings_t psi_find_crossings(const psi_table_t *table, const psi_line_t *line,
                                   const psi_particle_t *particle, const psi_hit_t *hit)
{
    side_t start = side_of(table, line, particle->position, particle->cell);
    const psi_force_t *force = &table->force;
    double b = psi_cross(line->direction, particle->velocity), c = start.distance;
    psi_approach_t approach =
        force->flight->approach(force, particle->velocity, line->direction, c);
    psi_crossings_t crossings = {{INFINITY, INFINITY}, force->period, hit->duration};

    double square = b * b - 4 * approach.a * c,
           parallel = PSI_PARALLEL * psi_norm(particle->velocity);
    if (!(square > 2 * approach.top_acceleration * start.rounding + parallel * parallel))
        return crossings;
    double across = sqrt(square), q = -(b + copysign(across, b)) / 2;
    const double roots[2] = {c / q, q / approach.a};
    for (int i = 0; i < 2; i++)
        crossings.times[i] = force->flight->time_at(force, roots[i]);
    if (hit->duration < INFINITY) {
        side_t end = side_of(table, line, hit->site.point, hit->cell);
        crossings.end -= end.distance == 0 ? 4 * end.rounding / across : 0;
    }
    return crossings;
}

double psi_next_crossing(const psi_crossings_t *crossings, double after)
{
    double next = INFINITY;
    for (int i = 0; i < 2; i++) {
        double first = crossings->times[i], period = crossings->period, time = first;
        if (!(time > after) && period == INFINITY)
            continue;
        if (!(time > after)) {
            double turns = floor((after - first) / period);
            for (int more = 0; more < 3 && !(time > after); more++)
                time = first + (turns + more) * period;
        }
        next = psi_min(time, next);
    }
    return next <= crossings->end ? next : INFINITY;
}

static int sense(const psi_line_t *line, psi_point_t velocity)
{
    double across = psi_cross(line->direction, velocity), least = PSI_PARALLEL * psi_norm(velocity);
    return (across > least) - (across < -least);
}

bool psi_collision_crosses(const psi_table_t *table, const psi_line_t *line,
                           const psi_particle_t *particle, const psi_hit_t *hit)
{
    return particle->fate == PS_FLYING && hit->duration > 0 &&
           side_of(table, line, particle->position, particle->cell).distance == 0 &&
           sense(line, hit->incoming) * sense(line, particle->velocity) > 0;
}

uint32_t psi_cross_straight_flights(const psi_table_t *table, const psi_line_t *line,
                                    const psi_flights_t *flights, double *times, uint32_t *unclear)
{
    double near = 0x1p10 * (table->summary.tolerance + PSI_ROUNDING * psi_magnitude(line->origin));
    uint32_t crossing = 0, close = 0;
    for (uint32_t lanes = flights->lanes; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        double start =
            psi_cross(line->direction,
                      psi_subtract(psi_point_in_lane(&flights->position, lane), line->origin));
        double end = psi_cross(
            line->direction, psi_subtract(psi_point_in_lane(&flights->point, lane), line->origin));
        times[lane] =
            -start / psi_cross(line->direction, psi_point_in_lane(&flights->velocity, lane));
        crossing |= (uint32_t)(start * end < 0) << lane;
        close |= (uint32_t)(psi_min(fabs(start), fabs(end)) <= near) << lane;
    }
    *unclear = close;
    return crossing & ~close;
}
