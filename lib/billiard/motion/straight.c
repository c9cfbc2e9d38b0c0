#include "billiard/motion/straight.h"
#include "shape/raycast/cast.h"

psi_phase_t psi_move_straight(const psi_force_t *force, psi_phase_t start, double elapsed)
{
    (void)force;
    return (psi_phase_t){psi_along(start.position, elapsed, start.velocity), start.velocity};
}

static psi_point_t acceleration(const psi_force_t *force, psi_point_t velocity)
{
    (void)force;
    (void)velocity;
    return (psi_point_t){0, 0};
}

double psi_length_at_constant_speed(const psi_force_t *force, psi_point_t velocity, double from,
                                    double to)
{
    (void)force;
    return psi_norm(velocity) * (to - from);
}

ps_status_t psi_cast_polynomial(const psi_cast_t *cast, const psi_curve_t *curve,
                                psi_arrival_t *arrival)
{
    psi_landing_t *landing = &arrival->landing;
    PSI_TRY(psi_shape_cast(cast->shape, curve, cast->horizon, landing));
    arrival->escaped = landing->u == INFINITY;
    if (!arrival->escaped) {
        arrival->duration = landing->u;
        arrival->incoming = psi_curve_tangent(curve, landing->u);
    }
    return PS_OK;
}

static ps_status_t cast_line(const psi_force_t *force, const psi_cast_t *cast,
                             psi_arrival_t *arrival)
{
    (void)force;
    psi_curve_t line = {cast->start.position, cast->start.velocity,
                        .end = 2 * cast->escape_distance / psi_norm(cast->start.velocity)};
    return psi_cast_polynomial(cast, &line, arrival);
}

static psi_approach_t approach(const psi_force_t *force, psi_point_t velocity,
                               psi_point_t direction, double distance)
{
    (void)force;
    (void)velocity;
    (void)direction;
    (void)distance;
    return (psi_approach_t){0, 0};
}

double psi_parameter_is_time(const psi_force_t *force, double u)
{
    (void)force;
    return u;
}

const psi_flight_t psi_straight_flight = {.move = psi_move_straight,
                                          .move_offset = psi_move_straight,
                                          .acceleration = acceleration,
                                          .length = psi_length_at_constant_speed,
                                          .cast = cast_line,
                                          .approach = approach,
                                          .time_at = psi_parameter_is_time};
