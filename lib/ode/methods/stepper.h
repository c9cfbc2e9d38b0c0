/* What a method provides.  To add one, define its table and list it in registry.c.
 *
 * A method has `vectors` vectors at integrator->work and `state_size` bytes at
 * integrator->method_state.  What it leaves there stays until its next reset. */
#ifndef PSI_ODE_METHODS_STEPPER_H
#define PSI_ODE_METHODS_STEPPER_H

#include "core/checkpoint.h"
#include "ode/integrator.h"
#include "simd/dispatch.h"

typedef struct {
    /* Given to the stepper. */
    double step, end; /* the signed length, and the time at the end */
    double nominal;   /* the same length before rounding, which stays put while the step is held */
    bool controlled;  /* false for fixed steps, which need no estimates */
    /* Filled by it; all start as zero. */
    double error;        /* the square of its norm, in units of the tolerance */
    double error_order;  /* the power of the step in that norm */
    double safety;       /* the share of the ideal step to take next */
    double stiffness;    /* the square of |step| times the fastest rate, if explicit */
    double newton_rate;  /* the ratio of successive corrections */
    bool keeps_jacobian; /* the next step may use the same one */
    bool has_derivative; /* trial_derivative is filled */
} psi_attempt_t;

/* Each sets history.step, the length to try next. */
typedef struct {
    /* The step has become the state. */
    void (*accept)(psi_integrator_t *integrator, const psi_attempt_t *attempt);
    /* `cause` is PS_OK if the error was too large. */
    void (*reject)(psi_integrator_t *integrator, const psi_attempt_t *attempt, ps_status_t cause);
} psi_step_control_t;

struct psi_stepper {
    const char *name;
    int order;
    bool is_implicit;
    bool needs_derivative;     /* at the start of the step */
    bool needs_control;        /* it cannot take fixed steps */
    bool needs_second_order;   /* of the system */
    bool needs_exact_jacobian; /* it does not iterate, so errors in J reach the solution */
    double
        stability_boundary; /* how far |step| times a real rate may go, if explicit and adaptive */
    /* The setting that chooses among its orders, and its neighbours there; or PS_ODE_AUTOMATIC. */
    ps_ode_method_t family, lower, higher;

    size_t vectors, state_size;
    size_t solvers; /* linear ones: one real, then complex ones */

    /* Fill `trial`.  An error above 1 lets it return at once.  For the statuses see equations.h. */
    ps_status_t (*attempt)(psi_integrator_t *integrator, psi_attempt_t *attempt);

    /* Fill trial_interpolant after a good attempt.  NULL if the attempt does that itself. */
    ps_status_t (*interpolate)(psi_integrator_t *integrator, const psi_attempt_t *attempt);

    const psi_step_control_t *control; /* NULL if it takes only fixed steps */

    /* These are NULL if it carries nothing from step to step.  A reset comes before the first
     * attempt after a restart, a turn in time or a change of method. */
    void (*reset)(psi_integrator_t *integrator);
    void (*commit)(psi_integrator_t *integrator); /* the attempt has become the state */
    void (*save)(psi_writer_t *writer, const psi_integrator_t *integrator);
    ps_status_t (*restore)(psi_reader_t *reader, psi_integrator_t *integrator);
};

static inline const psi_stepper_t *psi_current_stepper(const psi_integrator_t *integrator)
{
    return integrator->problem->steppers[integrator->history.method];
}

static inline bool psi_is_implicit(const psi_integrator_t *integrator)
{
    return psi_current_stepper(integrator)->is_implicit;
}

PSI_DECLARE_KERNELS(psi_stepper_t, psi_euler);
PSI_DECLARE_KERNELS(psi_stepper_t, psi_rk4);
PSI_DECLARE_KERNELS(psi_stepper_t, psi_tsit5);
PSI_DECLARE_KERNELS(psi_stepper_t, psi_dop853);
PSI_DECLARE_KERNELS(psi_stepper_t, psi_rodas5p);
PSI_DECLARE_KERNELS(psi_stepper_t, psi_radau5);
PSI_DECLARE_KERNELS(psi_stepper_t, psi_radau9);
PSI_DECLARE_KERNELS(psi_stepper_t, psi_radau13);
PSI_DECLARE_KERNELS(psi_stepper_t, psi_rkc);
PSI_DECLARE_KERNELS(psi_stepper_t, psi_bdf);

/* These gain nothing from being built for each instruction set. */
extern const psi_stepper_t psi_linearized_euler, psi_implicit_euler, psi_verlet;

#endif
