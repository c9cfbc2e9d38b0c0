#include "billiard/motion/gravity.h"
#include "billiard/motion/straight.h"

static psi_phase_t move(const psi_force_t *force, psi_phase_t start, double elapsed)
{
    psi_point_t mean_velocity = psi_along(start.velocity, elapsed / 2, force->gravity);
    return (psi_phase_t){psi_along(start.position, elapsed, mean_velocity),
                         psi_along(start.velocity, elapsed, force->gravity)};
}

static psi_point_t acceleration(const psi_force_t *force, psi_point_t velocity)
{
    (void)velocity;
    return force->gravity;
}

/* The integral of sqrt(level^2 + w^2) over w from 0 to `fall`. */
static double speed_integral(double level, double fall)
{
    double tail = level > 0x1p-60 * fabs(fall) ? level * level * asinh(fall / level) : 0;
    return (fall * hypot(level, fall) + tail) / 2;
}

/* The closed form cancels where the velocity hardly changes.  There the three-point Gauss rule is
 * exact to rounding. */
static double parabola_length(psi_point_t velocity, psi_point_t gravity, double duration)
{
    double pull = psi_norm(gravity);
    if (pull * duration <= 0x1p-6 * psi_norm(velocity)) {
        double sum = 0;
        for (int node = -1; node <= 1; node++) {
            double time = duration * (1 + node * sqrt(0.6)) / 2;
            sum += (node ? 5 : 8) * psi_norm(psi_along(velocity, time, gravity));
        }
        return duration * sum / 18;
    }
    double level = fabs(psi_cross(velocity, gravity)) / pull;
    double fall = psi_dot(velocity, gravity) / pull;
    return (speed_integral(level, fall + pull * duration) - speed_integral(level, fall)) / pull;
}

static double length(const psi_force_t *force, psi_point_t velocity, double from, double to)
{
    return parabola_length(psi_along(velocity, from, force->gravity), force->gravity, to - from);
}

/* The curve ends once it has surely escaped: by its speed, or else by falling. */
static ps_status_t cast_parabola(const psi_force_t *force, const psi_cast_t *cast,
                                 psi_arrival_t *arrival)
{
    double distance = cast->escape_distance, pull = psi_norm(force->gravity);
    double speed = psi_norm(cast->start.velocity), end = 2 * distance / speed;
    if (speed * speed < 2 * pull * distance)
        end = (speed + sqrt(speed * speed + 2 * pull * distance)) / pull;
    psi_curve_t parabola = {cast->start.position, cast->start.velocity,
                            psi_scale(0.5, force->gravity), .end = end};
    return psi_cast_polynomial(cast, &parabola, arrival);
}

static psi_approach_t approach(const psi_force_t *force, psi_point_t velocity,
                               psi_point_t direction, double distance)
{
    (void)velocity;
    (void)distance;
    double pull = psi_cross(direction, force->gravity);
    return (psi_approach_t){pull / 2, fabs(pull)};
}

/* Gravity is the same for both orbits, so their offset flies straight. */
const psi_flight_t psi_gravity_flight = {.changes_speed = true,
                                         .move = move,
                                         .move_offset = psi_move_straight,
                                         .acceleration = acceleration,
                                         .length = length,
                                         .cast = cast_parabola,
                                         .approach = approach,
                                         .time_at = psi_parameter_is_time};
