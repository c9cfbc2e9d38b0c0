/* The public calls for a model's parameters, names and values. */
#include "ode/equations.h"
#include "ode/model/model.h"

#include <string.h>

size_t ps_ode_parameter_count(const ps_ode_t *ode)
{
    return ode && ode->model ? ode->model->parameter_count : 0;
}

ps_status_t ps_ode_set_parameters(ps_ode_t *ode, size_t count, const double *values)
{
    PSI_ENTER(ode);
    PSI_TRY(psi_require_model(ode));
    PSI_TRY(psi_check_size("the number of parameters", count, ode->model->parameter_count));
    PSI_TRY(psi_check_finite_array("values", count, values));
    psi_set_instance_parameters(&ode->model->own, values);
    psi_reset_method(ode->integrator);
    return PS_OK;
}

ps_status_t ps_ode_get_parameters(const ps_ode_t *ode, size_t capacity, double *values)
{
    PSI_ENTER(ode);
    PSI_TRY(psi_require_model(ode));
    size_t count = ode->model->parameter_count;
    PSI_TRY(psi_check_capacity("values", capacity, count));
    if (count == 0)
        return PS_OK;
    PSI_REQUIRE_POINTER(values);
    memcpy(values, ode->model->own.parameters, count * sizeof *values);
    return PS_OK;
}

static ps_status_t copy_name(const psi_span_t *names, size_t count, size_t index, size_t capacity,
                             char *name, size_t *size)
{
    PSI_REQUIRE_POINTER(size);
    if (index >= count)
        return psi_fail(PS_EINVAL, "index is %zu, but there are only %zu", index, count);
    *size = names[index].length + 1;
    if (capacity == 0 && !name)
        return PS_OK;
    PSI_REQUIRE_POINTER(name);
    PSI_TRY(psi_check_capacity("name", capacity, *size));
    memcpy(name, names[index].start, names[index].length);
    name[names[index].length] = 0;
    return PS_OK;
}

ps_status_t ps_ode_get_parameter_name(const ps_ode_t *ode, size_t index, size_t capacity,
                                      char *name, size_t *size)
{
    PSI_ENTER(ode);
    PSI_TRY(psi_require_formula(ode));
    const psi_ode_model_t *model = ode->model;
    return copy_name(model->names + model->size, model->parameter_count, index, capacity, name,
                     size);
}

ps_status_t ps_ode_get_component_name(const ps_ode_t *ode, size_t index, size_t capacity,
                                      char *name, size_t *size)
{
    PSI_ENTER(ode);
    PSI_TRY(psi_require_formula(ode));
    return copy_name(ode->model->names, ode->model->size, index, capacity, name, size);
}

ps_status_t ps_ode_evaluate(ps_ode_t *ode, double time, size_t size, const double *y, double *dydt)
{
    PSI_ENTER(ode);
    PSI_REQUIRE_POINTER(dydt);
    PSI_TRY(psi_require_model(ode));
    PSI_TRY(psi_check_finite("time", time));
    PSI_TRY(psi_check_size("the size of y", size, ode->problem.size));
    PSI_TRY(psi_check_finite_array("y", size, y));
    if (y == dydt)
        return psi_fail(PS_EINVAL, "y and dydt are the same array");
    int answer = ode->problem.rhs(time, y, dydt, ode->problem.user);
    return answer == 0 ? PS_OK : psi_callback_failure("right-hand side", answer);
}
