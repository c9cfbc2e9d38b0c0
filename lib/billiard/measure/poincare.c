#include "billiard/measure/poincare.h"

#include "geometry/lattice.h"

/* A point's distance to the left of the line, which is 0 if it is within `rounding`. */
typedef struct {
    double distance, rounding;
} side_t;

static side_t side_of(const ps_shape_t *shape, const psi_line_t *line, psi_point_t point,
                      psi_point_t cell)
{
    psi_point_t offset = psi_subtract(psi_add(point, psi_lattice_shift(shape, cell)), line->origin);
    double distance = psi_cross(line->direction, offset);
    double rounding = shape->tolerance + PSI_ROUNDING * psi_magnitude(offset);
    return (side_t){fabs(distance) <= rounding ? 0 : distance, rounding};
}

/* The time at the parameter u = 2 tan(omega t / 2) / omega, within the first turn. */
static double time_on_circle(double omega, double u, double period)
{
    double h = omega * u / 2, time = fabs(h) > 0x1p-30 ? 2 * atan(h) / omega : u;
    return time > 0 ? time : time + period;
}

/* In the parameter u of curve.h, every flight meets the line where a u^2 + b u + c = 0.  The
 * discriminant is the square of the velocity across the line there. */
psi_crossings_t psi_find_crossings(const psi_table_t *table, const psi_line_t *line,
                                   const psi_particle_t *particle, const psi_hit_t *hit)
{
    side_t start = side_of(table->shape, line, particle->position, particle->cell);
    double omega = table->omega, speed = psi_norm(particle->velocity);
    double pull = psi_cross(line->direction, table->gravity);
    double b = psi_cross(line->direction, particle->velocity), c = start.distance;
    double a = (pull + omega * (psi_dot(line->direction, particle->velocity) + omega * c / 2)) / 2;
    psi_crossings_t crossings = {{INFINITY, INFINITY}, PSI_TURN / fabs(omega), hit->duration};

    double square = b * b - 4 * a * c, parallel = PSI_PARALLEL * speed;
    if (!(square > 2 * (fabs(pull) + fabs(omega) * speed) * start.rounding + parallel * parallel))
        return crossings;
    double across = sqrt(square), q = -(b + copysign(across, b)) / 2;
    const double roots[2] = {c / q, q / a};
    for (int i = 0; i < 2; i++)
        crossings.times[i] =
            omega != 0 ? time_on_circle(omega, roots[i], crossings.period) : roots[i];
    if (hit->duration < INFINITY) {
        side_t end = side_of(table->shape, line, hit->site.point, hit->cell);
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
           side_of(table->shape, line, particle->position, particle->cell).distance == 0 &&
           sense(line, hit->incoming) * sense(line, particle->velocity) > 0;
}
