#include "ode/model/callbacks.h"

#include <math.h>
#include <string.h>

int psi_formula_rhs(double t, const double *y, double *dydt, void *user)
{
    psi_model_instance_t *instance = user;
    *instance->time = t;
    return psi_run_program(&instance->model->rhs, y, dydt, &instance->frame);
}

int psi_batch_rhs(double t, const double *y, double *dydt, void *user)
{
    const psi_model_instance_t *instance = user;
    const psi_ode_model_t *model = instance->model;
    return model->batch_rhs(1, &t, y, instance->parameters, dydt, model->user);
}

int psi_model_jacobian(double t, const double *y, double *dfdy, void *user)
{
    psi_model_instance_t *instance = user;
    const psi_ode_model_t *model = instance->model;
    int answer;
    if (psi_is_formula(model)) {
        *instance->time = t;
        answer = psi_run_program(&model->jacobian, y, instance->entries, &instance->frame);
    } else {
        memset(instance->entries, 0, model->derivatives.entries * sizeof(double));
        answer =
            model->batch_jacobian(1, &t, y, instance->parameters, instance->entries, model->user);
    }
    for (size_t k = 0; k < model->derivatives.entries; k++)
        dfdy[model->places[k]] = instance->entries[k];
    return answer;
}

/* An infinite rate, as of sqrt(t) at 0, lasts no time, and the error estimate covers its lack. */
int psi_formula_time_derivative(double t, const double *y, double *dfdt, void *user)
{
    psi_model_instance_t *instance = user;
    *instance->time = t;
    psi_run_program(&instance->model->time_derivative, y, dfdt, &instance->frame);
    for (size_t i = 0; i < instance->model->size; i++)
        if (!isfinite(dfdt[i]))
            dfdt[i] = 0;
    return 0;
}

double psi_formula_event(double t, const double *y, void *user)
{
    const psi_formula_event_t *event = user;
    double value;
    *event->instance->time = t;
    psi_run_program(&event->program, y, &value, &event->instance->frame);
    return value;
}
