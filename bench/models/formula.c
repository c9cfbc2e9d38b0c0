/* Timed loops over models from text. */
#include "formula.h"

/* With `gradients`, the state has the derivatives by all parameters too.  NULL on failure. */
ps_ode_t *model_create(const char *text, double rtol, double atol, const double *start,
                       bool gradients)
{
    ps_ode_t *ode, *extended = NULL;
    bool ready = ps_ode_create_formula(&ode, text) == PS_OK &&
                 ps_ode_set_tolerances(ode, rtol, atol) == PS_OK &&
                 ps_ode_set_state(ode, 0, ps_ode_size(ode), start) == PS_OK;
    if (ready && !gradients)
        return ode;
    if (ready)
        ps_ode_create_sensitivity(&extended, ode, ps_ode_parameter_count(ode), NULL, 0, NULL, 0);
    ps_ode_destroy(ode);
    return extended;
}

bool model_solve(ps_ode_t *ode, const double *start, double end, size_t repeats, double *y)
{
    const size_t size = ps_ode_size(ode);
    bool solved = true;
    for (size_t i = 0; solved && i < repeats; i++)
        solved = ps_ode_set_state(ode, 0, size, start) == PS_OK &&
                 ps_ode_advance(ode, end) == PS_OK && ps_ode_get_state(ode, size, y) == PS_OK;
    return solved;
}

void model_destroy(ps_ode_t *ode)
{
    ps_ode_destroy(ode);
}
