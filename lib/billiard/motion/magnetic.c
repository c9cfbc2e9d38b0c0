#include "billiard/motion/magnetic.h"
#include "billiard/motion/straight.h"
#include "shape/raycast/cast.h"

/* The chord of an arc through the angle 2 a has the length 2 v sin(a) / omega, and is turned by a.
 */
static psi_phase_t move(const psi_force_t *force, psi_phase_t start, double elapsed)
{
    double angle = force->omega * elapsed / 2;
    if (!(fabs(angle) > DBL_MIN))
        return psi_move_straight(force, start, elapsed);
    psi_point_t half = {cos(angle), sin(angle)}, heading = psi_multiply(half, start.velocity);
    return (psi_phase_t){psi_along(start.position, half.y / angle * elapsed, heading),
                         psi_multiply(half, heading)};
}

static psi_point_t acceleration(const psi_force_t *force, psi_point_t velocity)
{
    return psi_scale(force->omega, psi_left(velocity));
}

/* With h = omega u / 2 = tan(angle / 2), the velocity turns by (1 + i h)^2 / (1 + h^2). */
static void arrive_on_circle(double omega, const psi_curve_t *curve, int quarters,
                             psi_arrival_t *arrival)
{
    double u = arrival->landing.u, h = omega * u / 2;
    arrival->duration =
        quarters * (PSI_PI / 2) / fabs(omega) + (fabs(h) > 0x1p-30 ? u * atan(h) / h : u);
    psi_point_t change = psi_multiply((psi_point_t){-h, 1}, curve->velocity);
    arrival->incoming = psi_along(curve->velocity, 2 * h / (1 + h * h), change);
}

/* A quarter turn at a time, after which the velocity has turned exactly. */
static ps_status_t cast_circle(const psi_force_t *force, const psi_cast_t *cast,
                               psi_arrival_t *arrival)
{
    double omega = force->omega, quarter = 2 / fabs(omega);
    double escape = 2 * cast->escape_distance / psi_norm(cast->start.velocity);
    double horizon =
        1.3 * cast->horizon; /* in a quarter turn, u is at most 4 / pi times the time */
    psi_curve_t curve = {cast->start.position, cast->start.velocity, .closure = omega * omega / 4,
                         .end = psi_min(quarter, escape), .circular = true};
    psi_landing_t *landing = &arrival->landing;
    for (int quarters = 0; quarters < 4; quarters++) {
        psi_point_t leftward = psi_left(curve.velocity);
        curve.bend = psi_scale(omega / 2, leftward);
        PSI_TRY(psi_shape_cast(cast->shape, &curve, horizon, landing));
        if (landing->u < INFINITY) {
            arrive_on_circle(omega, &curve, quarters, arrival);
            return PS_OK;
        }
        arrival->escaped = escape < quarter || horizon < quarter;
        if (arrival->escaped)
            return PS_OK;
        curve.origin = psi_curve_point(&curve, quarter);
        curve.velocity = psi_scale(copysign(1, omega), leftward);
    }
    return PS_OK;
}

static psi_approach_t approach(const psi_force_t *force, psi_point_t velocity,
                               psi_point_t direction, double distance)
{
    double omega = force->omega;
    return (psi_approach_t){omega * (psi_dot(direction, velocity) + omega * distance / 2) / 2,
                            fabs(omega) * psi_norm(velocity)};
}

/* u = 2 tan(omega t / 2) / omega. */
static double time_at(const psi_force_t *force, double u)
{
    double h = force->omega * u / 2, time = fabs(h) > 0x1p-30 ? 2 * atan(h) / force->omega : u;
    return time > 0 ? time : time + force->period;
}

/* The force is linear in v, so an offset flies like a particle. */
const psi_flight_t psi_magnetic_flight = {.move = move,
                                          .move_offset = move,
                                          .acceleration = acceleration,
                                          .length = psi_length_at_constant_speed,
                                          .cast = cast_circle,
                                          .approach = approach,
                                          .time_at = time_at};
