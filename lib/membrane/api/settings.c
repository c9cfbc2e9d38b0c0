/* Setting and reading the parameters. */
#include "membrane/api/settings.h"
#include "membrane/model/levels.h"
#include "membrane/stepper/vector_plan.h"

#include <math.h>

static const double max_steps_per_sample = 0x1p30;

void psi_adopt_parameters(ps_membrane_t *membrane, const psi_parameters_t *parameters)
{
    if (parameters->step != membrane->parameters.step) {
        membrane->clock.origin = psi_time_after(membrane, 0);
        membrane->clock.ticks = 0;
    }
    membrane->parameters = *parameters;
    membrane->revision++;
    psi_scheme_t scheme = psi_parameters_scheme(parameters, membrane->grid.spacing);
    if (scheme.ratio != membrane->engine.scheme.ratio) {
        psi_grid_set_masses(&membrane->grid, scheme.ratio);
        psi_engine_update_weights(&membrane->engine);
    }
    membrane->engine.scheme = scheme;
}

/* Setting a parameter to the value that it has leaves the bits alone. */
static ps_status_t change(ps_membrane_t *membrane, psi_parameters_t wanted)
{
    PSI_TRY(psi_parameters_resolve(&wanted, membrane->grid.spacing));
    if (!psi_parameters_equal(&wanted, &membrane->parameters))
        psi_convert_to_velocity(membrane);
    psi_adopt_parameters(membrane, &wanted);
    return PS_OK;
}

ps_status_t ps_membrane_set_tension(ps_membrane_t *membrane, double tension_x, double tension_y)
{
    PSI_ENTER(membrane);
    psi_parameters_t wanted = membrane->parameters;
    wanted.tension_x = tension_x;
    wanted.tension_y = tension_y;
    return change(membrane, wanted);
}

ps_status_t ps_membrane_get_tension(const ps_membrane_t *membrane, double *tension_x,
                                    double *tension_y)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(tension_x);
    PSI_REQUIRE_POINTER(tension_y);
    *tension_x = membrane->parameters.tension_x;
    *tension_y = membrane->parameters.tension_y;
    return PS_OK;
}

ps_status_t ps_membrane_set_density(ps_membrane_t *membrane, double density)
{
    PSI_ENTER(membrane);
    psi_parameters_t wanted = membrane->parameters;
    wanted.density = density;
    PSI_TRY(change(membrane, wanted));
    if (membrane->engine.arrays.inverse_density) {
        psi_convert_to_velocity(membrane);
        membrane->engine.arrays.inverse_density = NULL;
    }
    return PS_OK;
}

double ps_membrane_density(const ps_membrane_t *membrane)
{
    return membrane ? membrane->parameters.density : NAN;
}

ps_status_t ps_membrane_set_drag(ps_membrane_t *membrane, double drag)
{
    PSI_ENTER(membrane);
    psi_parameters_t wanted = membrane->parameters;
    wanted.drag = drag;
    return change(membrane, wanted);
}

double ps_membrane_drag(const ps_membrane_t *membrane)
{
    return membrane ? membrane->parameters.drag : NAN;
}

ps_status_t ps_membrane_set_gravity(ps_membrane_t *membrane, double gravity)
{
    PSI_ENTER(membrane);
    psi_parameters_t wanted = membrane->parameters;
    wanted.gravity = gravity;
    return change(membrane, wanted);
}

double ps_membrane_gravity(const ps_membrane_t *membrane)
{
    return membrane ? membrane->parameters.gravity : NAN;
}

ps_status_t ps_membrane_set_damping(ps_membrane_t *membrane, ps_damping_t damping)
{
    PSI_ENTER(membrane);
    psi_parameters_t wanted = membrane->parameters;
    wanted.damping = damping;
    return change(membrane, wanted);
}

ps_status_t ps_membrane_get_damping(const ps_membrane_t *membrane, ps_damping_t *damping)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(damping);
    *damping = membrane->parameters.damping;
    return PS_OK;
}

static ps_status_t fix_step(ps_membrane_t *membrane, double step)
{
    psi_parameters_t wanted = membrane->parameters;
    wanted.automatic = false;
    wanted.step = step;
    return change(membrane, wanted);
}

ps_status_t ps_membrane_set_time_step(ps_membrane_t *membrane, double step)
{
    PSI_ENTER(membrane);
    return fix_step(membrane, step);
}

ps_status_t ps_membrane_set_automatic_step(ps_membrane_t *membrane)
{
    PSI_ENTER(membrane);
    psi_parameters_t wanted = membrane->parameters;
    wanted.automatic = true;
    return change(membrane, wanted);
}

ps_status_t ps_membrane_set_sample_rate(ps_membrane_t *membrane, double rate,
                                        size_t *steps_per_sample)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(steps_per_sample);
    PSI_TRY(psi_check_positive("rate", rate));
    double limit = psi_stability_limit(&membrane->parameters, membrane->grid.spacing);
    double steps = fmax(ceil(1 / rate / limit), 1);
    if (steps > max_steps_per_sample)
        return psi_fail(PS_ELIMIT, "rate %g needs %g steps a sample; the limit is 2^30", rate,
                        steps);
    PSI_TRY(fix_step(membrane, 1 / (rate * steps)));
    *steps_per_sample = (size_t)steps;
    return PS_OK;
}

double ps_membrane_time_step(const ps_membrane_t *membrane)
{
    return membrane ? membrane->parameters.step : NAN;
}

double ps_membrane_stability_limit(const ps_membrane_t *membrane)
{
    if (!membrane)
        return NAN;
    PSI_FLOAT_SCOPE(PSI_KEEP_SUBNORMALS);
    return psi_stability_limit(&membrane->parameters, membrane->grid.spacing);
}
