/* Strikes and plucks.  Each is tried in full before it is applied, so that one too large for the
 * precision is refused and changes nothing. */
#include "membrane/analysis/static_solve.h"
#include "membrane/api/inputs.h"
#include "membrane/attachments/point_weights.h"
#include "membrane/model/levels.h"

#include <math.h>

static ps_status_t check_place(const ps_membrane_t *membrane, const char *what, double x, double y,
                               double radius)
{
    PSI_TRY(psi_check_nonnegative("radius", radius));
    PSI_TRY(psi_check_inside(membrane, what, x, y));
    return psi_check_not_overflowed(membrane);
}

/* Change the second level for a jump in one node's velocity. */
static bool kick_node(const ps_membrane_t *membrane, const psi_span_t *span, size_t column,
                      double impulse, bool apply)
{
    const psi_engine_t *engine = &membrane->engine;
    double value = psi_engine_get(engine, engine->arrays.previous, span->row, column);
    double spacing = membrane->grid.spacing;
    psi_medium_t medium = psi_engine_medium(engine, span->row, column);
    double mass = psi_node_mass(span->run, membrane->parameters.density * spacing * spacing,
                                medium.inverse_density);
    double lag = psi_start(psi_damping(&engine->scheme, span->run->absorption, medium),
                           membrane->parameters.step)
                     .lag;
    value += (membrane->state == PSI_HOLDS_VELOCITY ? 1 : -lag) * impulse / mass;
    if (apply)
        psi_engine_write(engine, engine->arrays.previous, span->row, column, 1, &value);
    return isfinite(psi_engine_round(engine, value));
}

static bool kick(const ps_membrane_t *membrane, const psi_point_weights_t *weights, double impulse,
                 bool apply)
{
    bool finite = true;
    for (psi_weights_walk_t walk = {.weights = weights}; psi_weights_next(&walk);)
        for (size_t i = walk.span.start; i < walk.span.start + walk.span.count; i++)
            finite &= kick_node(membrane, &walk.span, i,
                                impulse * psi_point_weight(weights, &walk.span, i), apply);
    return finite;
}

ps_status_t ps_membrane_strike(ps_membrane_t *membrane, double x, double y, double radius,
                               double impulse)
{
    PSI_ENTER(membrane);
    PSI_TRY(psi_check_finite("impulse", impulse));
    PSI_TRY(check_place(membrane, "the strike", x, y, radius));
    psi_point_weights_t weights = psi_weights_spread(&membrane->grid, x, y, radius);
    if (!kick(membrane, &weights, impulse, false))
        return psi_fail(PS_EINVAL, "impulse %g is too large for the membrane's precision", impulse);
    kick(membrane, &weights, impulse, true);
    membrane->engine.has_curvature = false;
    return PS_OK;
}

/* A force of the size of the tension gives a height of order 1. */
static ps_status_t fill_finger(const ps_membrane_t *membrane, const void *weights, double *forces)
{
    double force = membrane->parameters.tension_x + membrane->parameters.tension_y;
    for (psi_weights_walk_t walk = {.weights = weights}; psi_weights_next(&walk);) {
        const psi_span_t *span = &walk.span;
        size_t first = psi_grid_number(&membrane->grid, span->row, span->run, span->start);
        for (size_t i = 0; i < span->count; i++)
            forces[first + i] = force * psi_point_weight(weights, span, span->start + i);
    }
    return PS_OK;
}

static bool lift(const ps_membrane_t *membrane, const psi_engine_t *solution, double factor,
                 bool apply)
{
    const psi_engine_t *engine = &membrane->engine;
    double *heights = membrane->scratch.here, *added = membrane->scratch.result;
    size_t columns = membrane->grid.columns;
    bool finite = true;
    for (size_t row = 0; row < membrane->grid.rows; row++) {
        psi_engine_read(engine, engine->arrays.current, row, 0, columns, heights);
        psi_engine_read(solution, solution->arrays.current, row, 0, columns, added);
        for (size_t i = 0; i < columns; i++) {
            heights[i] += factor * added[i];
            finite &= isfinite(psi_engine_round(engine, heights[i])) != 0;
        }
        if (apply)
            psi_engine_write(engine, engine->arrays.current, row, 0, columns, heights);
    }
    return finite;
}

static ps_status_t pluck(ps_membrane_t *membrane, const psi_engine_t *solution, double x, double y,
                         double height)
{
    psi_point_weights_t tip = psi_weights_spread(&membrane->grid, x, y, 0);
    double reached = psi_weights_average(&tip, solution);
    if (!(reached > psi_grid_tolerance(&membrane->grid)))
        return psi_fail(PS_EINVAL, "the pluck at (%g, %g) is on the rim, which cannot move", x, y);
    if (!lift(membrane, solution, height / reached, false))
        return psi_fail(PS_EINVAL, "height %g is too large for the membrane's precision", height);
    psi_convert_to_velocity(membrane);
    lift(membrane, solution, height / reached, true);
    psi_attachments_mark_placed(&membrane->attachments);
    return psi_check_not_overflowed(membrane);
}

ps_status_t ps_membrane_pluck(ps_membrane_t *membrane, double x, double y, double radius,
                              double height)
{
    PSI_ENTER(membrane);
    PSI_TRY(psi_check_finite("height", height));
    PSI_TRY(check_place(membrane, "the pluck", x, y, radius));
    psi_point_weights_t finger = psi_weights_spread(&membrane->grid, x, y, radius);
    const psi_engine_t *solution;
    PSI_TRY(psi_solve_statics(membrane, fill_finger, &finger, &solution));
    ps_status_t status = pluck(membrane, solution, x, y, height);
    psi_forget_statics(membrane);
    return status;
}
