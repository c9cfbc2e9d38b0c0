#include "membrane/model/parameters.h"

#include <float.h>
#include <math.h>

static const double automatic_share = 0.99;

/* Every eigenvalue of the discrete operator is below L = 4 (Tx + Ty) / (rho h^2).  Centred damping
 * is stable while L (dt^2 + 2 tau dt) <= 4, and backward damping adds 2 dt k / rho on the left. */
double psi_stability_limit(const psi_parameters_t *parameters, double spacing)
{
    double tension = parameters->tension_x + parameters->tension_y;
    double undamped = spacing / sqrt(tension / parameters->density);
    double loss = parameters->viscosity > 0 ? parameters->viscosity / undamped : 0;
    if (parameters->damping == PS_DAMPING_BACKWARD)
        loss += parameters->drag / parameters->density * undamped / 4;
    return undamped / (loss + sqrt(loss * loss + 1));
}

double psi_compliance(const psi_parameters_t *parameters, double spacing)
{
    double slowness = parameters->step / spacing;
    return slowness * slowness / parameters->density;
}

psi_scheme_t psi_parameters_scheme(const psi_parameters_t *parameters, double spacing)
{
    double step = parameters->step, drag = parameters->drag / parameters->density * step;
    double stiffness = parameters->tension_x * psi_compliance(parameters, spacing);
    return (psi_scheme_t){.stiffness = stiffness,
                          .ratio = parameters->tension_y / parameters->tension_x,
                          .gravity = parameters->gravity * step * step,
                          .drag = drag,
                          .implicit_drag =
                              parameters->damping == PS_DAMPING_CENTERED ? drag / 2 : 0,
                          .viscosity = parameters->viscosity / step,
                          .absorption = sqrt(stiffness)};
}

static ps_status_t check_each(const psi_parameters_t *parameters)
{
    PSI_TRY(psi_check_positive("the tension along x", parameters->tension_x));
    PSI_TRY(psi_check_positive("the tension along y", parameters->tension_y));
    double ratio = parameters->tension_y / parameters->tension_x;
    if (ratio > PSI_MAX_CONTRAST || ratio < 1 / PSI_MAX_CONTRAST)
        return psi_fail(PS_EINVAL, "the tensions %g and %g differ by more than a factor of %g",
                        parameters->tension_x, parameters->tension_y, PSI_MAX_CONTRAST);
    PSI_TRY(psi_check_positive("density", parameters->density));
    PSI_TRY(psi_check_nonnegative("drag", parameters->drag));
    PSI_TRY(psi_check_nonnegative("viscosity", parameters->viscosity));
    PSI_TRY(psi_check_finite("gravity", parameters->gravity));
    if (parameters->damping != PS_DAMPING_CENTERED && parameters->damping != PS_DAMPING_BACKWARD)
        return psi_fail(PS_EINVAL, "damping is %d, which is not a valid ps_damping_t",
                        (int)parameters->damping);
    return PS_OK;
}

ps_status_t psi_parameters_resolve(psi_parameters_t *parameters, double spacing)
{
    PSI_TRY(check_each(parameters));
    double limit = psi_stability_limit(parameters, spacing);
    if (parameters->automatic)
        parameters->step = automatic_share * limit;
    else
        PSI_TRY(psi_check_positive("the time step", parameters->step));
    /* The caller's own formula for the limit may round differently. */
    if (parameters->step > limit * (1 + 4 * DBL_EPSILON))
        return psi_fail(PS_EINVAL,
                        "the time step %.10g would be unstable: the limit is %.10g, so take a "
                        "smaller or the automatic step",
                        parameters->step, limit);

    psi_scheme_t scheme = psi_parameters_scheme(parameters, spacing);
    if (!isnormal(parameters->step) || !isnormal(psi_compliance(parameters, spacing)) ||
        !isfinite(scheme.gravity) || !(scheme.drag < FLT_MAX) || !(scheme.viscosity < FLT_MAX))
        return psi_fail(
            PS_EINVAL,
            "tension %g, density %g, drag %g, viscosity %g, gravity %g and time step %g "
            "are together beyond the range of floating point; choose other units",
            parameters->tension_x, parameters->density, parameters->drag, parameters->viscosity,
            parameters->gravity, parameters->step);
    return PS_OK;
}

bool psi_parameters_equal(const psi_parameters_t *first, const psi_parameters_t *second)
{
    return first->tension_x == second->tension_x && first->tension_y == second->tension_y &&
           first->density == second->density && first->drag == second->drag &&
           first->gravity == second->gravity && first->damping == second->damping &&
           first->viscosity == second->viscosity && first->step == second->step;
}
