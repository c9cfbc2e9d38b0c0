/* Setting and reading the parameters. */
#include "membrane/api/settings.h"
#include "membrane/model/levels.h"
#include "membrane/stepper/vector_plan.h"

#include <float.h>
#include <math.h>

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
ps_status_t psi_change_parameters(ps_membrane_t *membrane, psi_parameters_t wanted)
{
    PSI_TRY(psi_parameters_resolve(&wanted, membrane->grid.spacing));
    if (wanted.viscosity > 0)
        PSI_TRY(psi_engine_reserve_curvature(&membrane->engine));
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
    return psi_change_parameters(membrane, wanted);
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
    PSI_TRY(psi_change_parameters(membrane, wanted));
    if (membrane->engine.arrays.inverse_density) {
        psi_convert_to_velocity(membrane);
        membrane->engine.arrays.inverse_density = NULL;
        psi_engine_follow_density(&membrane->engine);
    }
    return PS_OK;
}

double ps_membrane_density(const ps_membrane_t *membrane)
{
    return membrane ? membrane->parameters.density : NAN;
}

static ps_status_t set_losses(ps_membrane_t *membrane, double drag, double viscosity)
{
    psi_parameters_t wanted = membrane->parameters;
    wanted.drag = drag;
    wanted.viscosity = viscosity;
    PSI_TRY(psi_change_parameters(membrane, wanted));
    if (membrane->engine.arrays.drag) {
        psi_convert_to_velocity(membrane);
        membrane->engine.arrays.drag = NULL;
    }
    return PS_OK;
}

ps_status_t ps_membrane_set_drag(ps_membrane_t *membrane, double drag)
{
    PSI_ENTER(membrane);
    return set_losses(membrane, drag, membrane->parameters.viscosity);
}

double ps_membrane_drag(const ps_membrane_t *membrane)
{
    return membrane ? membrane->parameters.drag : NAN;
}

ps_status_t ps_membrane_set_viscosity(ps_membrane_t *membrane, double viscosity)
{
    PSI_ENTER(membrane);
    psi_parameters_t wanted = membrane->parameters;
    wanted.viscosity = viscosity;
    return psi_change_parameters(membrane, wanted);
}

double ps_membrane_viscosity(const ps_membrane_t *membrane)
{
    return membrane ? membrane->parameters.viscosity : NAN;
}

/* The rate of decay is k / (2 rho) + tau omega^2 / 2, and 60 dB is a factor of 1000. */
ps_status_t ps_membrane_set_decay_times(ps_membrane_t *membrane, double low_frequency,
                                        double low_time, double high_frequency, double high_time)
{
    const double log_1000 = 6.907755278982137, two_pi = 6.283185307179586;
    PSI_ENTER(membrane);
    PSI_TRY(psi_check_nonnegative("low_frequency", low_frequency));
    PSI_TRY(psi_check_positive("low_time", low_time));
    PSI_TRY(psi_check_positive("high_frequency", high_frequency));
    PSI_TRY(psi_check_positive("high_time", high_time));
    if (high_frequency <= low_frequency)
        return psi_fail(PS_EINVAL, "high_frequency is %g, which is not above low_frequency, %g",
                        high_frequency, low_frequency);
    if (membrane->engine.arrays.inverse_density)
        return psi_fail(PS_EINVAL, "the density varies, so decay times do not follow from the "
                                   "frequency alone; set the drag and the viscosity instead");
    double share = low_frequency / high_frequency * (low_frequency / high_frequency);
    if (high_time > low_time || high_time < share * low_time * (1 - 4 * DBL_EPSILON))
        return psi_fail(
            PS_EINVAL, "high_time is %g, but drag and viscosity can only give values from %g to %g",
            high_time, share * low_time, low_time);
    double omega = two_pi * high_frequency;
    double rise = log_1000 * (1 / high_time - 1 / low_time) / (1 - share);
    double drag = 2 * membrane->parameters.density * fmax(log_1000 / low_time - share * rise, 0);
    return set_losses(membrane, drag, 2 * rise / omega / omega);
}

ps_status_t ps_membrane_set_gravity(ps_membrane_t *membrane, double gravity)
{
    PSI_ENTER(membrane);
    psi_parameters_t wanted = membrane->parameters;
    wanted.gravity = gravity;
    return psi_change_parameters(membrane, wanted);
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
    return psi_change_parameters(membrane, wanted);
}

ps_status_t ps_membrane_get_damping(const ps_membrane_t *membrane, ps_damping_t *damping)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(damping);
    *damping = membrane->parameters.damping;
    return PS_OK;
}
