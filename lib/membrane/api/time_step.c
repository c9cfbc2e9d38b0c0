/* Choosing the time step.
 *
 * Leapfrog is stable only at a constant step.  Each change alters the energy of the shortest waves
 * a little, and many changes pump it up as a child does a swing.  So the gain is followed, and a
 * change is refused if it would make that large. */
#include "membrane/api/settings.h"
#include "membrane/model/energy.h"
#include "membrane/model/levels.h"

enum {
    FEW_CHANGES = 4, /* so many are no resonance, whatever they do */
    LONG_HOLD = 1024 /* steps, after which the count starts again */
};

static const double max_gain = 1.5, max_steps_per_sample = 0x1p30;

static ps_status_t change_step(ps_membrane_t *membrane, psi_parameters_t wanted)
{
    PSI_TRY(psi_parameters_resolve(&wanted, membrane->grid.spacing));
    psi_clock_t *clock = &membrane->clock;
    if (wanted.step == membrane->parameters.step || clock->steps == 0 ||
        membrane->state == PSI_OVERFLOWED)
        return psi_change_parameters(membrane, wanted);
    uint64_t held = clock->steps - clock->changed_at,
             changes = held < LONG_HOLD ? clock->step_changes : 0;
    double gain = 1;
    if (changes > 0) {
        PSI_TRY(psi_prepare_reading(membrane, PS_FIELD_VELOCITY));
        gain = clock->energy_gain * psi_energy_gain(membrane, wanted.step);
    }
    if (changes >= FEW_CHANGES && gain > max_gain)
        return psi_fail(PS_EINVAL,
                        "changing the time step repeatedly is unstable, and the recent changes "
                        "could multiply the energy by %.3g; keep the step constant, and "
                        "interpolate the heights to the time of each frame",
                        gain);
    clock->step_changes = changes + (held > 0);
    clock->changed_at = clock->steps;
    clock->energy_gain = gain;
    return psi_change_parameters(membrane, wanted);
}

static ps_status_t fix_step(ps_membrane_t *membrane, double step)
{
    psi_parameters_t wanted = membrane->parameters;
    wanted.automatic = false;
    wanted.step = step;
    return change_step(membrane, wanted);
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
    return change_step(membrane, wanted);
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
        return psi_fail(PS_ELIMIT, "rate %g needs %g steps per sample; the limit is 2^30", rate,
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
