/* What a ps_ode_t is. */
#ifndef PSI_ODE_API_HANDLE_H
#define PSI_ODE_API_HANDLE_H

#include "core/call.h"
#include "core/pool.h"
#include "core/progress.h"
#include "ode/driver/workspace.h"

struct ps_ode {
    psi_guard_t guard;
    psi_problem_t problem;
    psi_integrator_t *integrator;
    psi_pool_t *pool;
    struct psi_sensitivity *sensitivity; /* if the state has derivatives after y; or NULL */
    void (*destroy_sensitivity)(struct psi_sensitivity *sensitivity);
    psi_progress_t progress;
    struct psi_ode_model *model; /* what the callbacks evaluate, if the handle owns it; or NULL */
    void (*destroy_model)(struct psi_ode_model *model);
    /* May refuse a layout; or NULL. */
    ps_status_t (*check_pattern)(struct psi_ode_model *model, const psi_pattern_t *pattern);
};

static inline ps_status_t psi_require_state(const ps_ode_t *ode)
{
    if (!ode->integrator->has_state)
        return psi_fail(PS_EINVAL, "no state has been set; call ps_ode_set_state first");
    return PS_OK;
}

static inline ps_status_t psi_check_size(const char *name, size_t length, size_t expected)
{
    if (length != expected)
        return psi_fail(PS_EINVAL, "%s is %zu, but this system needs %zu", name, length, expected);
    return PS_OK;
}

#endif
