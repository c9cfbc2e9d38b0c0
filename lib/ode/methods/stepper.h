/* What a method provides.  To add one, define its table in a kernel source and list it in
 * methods.c. */
#ifndef PSI_ODE_METHODS_STEPPER_H
#define PSI_ODE_METHODS_STEPPER_H

#include "ode/integrator.h"

typedef struct {
    /* Given to the stepper. */
    double step, end; /* the signed length, and the time at the end */
    double nominal;   /* the same length before rounding, which stays put while the step is held */
    bool controlled;  /* false for fixed steps, which need no estimates */
    /* Filled by it; all start as zero. */
    double error;             /* the square of its norm, in units of the tolerance */
    double error_order;       /* the power of the step in that norm */
    double safety;            /* the share of the ideal step to take next */
    double stiffness;         /* the square of |step| times the fastest rate, if explicit */
    double newton_rate;       /* the ratio of successive corrections */
    bool keeps_jacobian;      /* the next step may use the same one */
    bool has_derivative;      /* trial_derivative is filled */
    const double *new_anchor; /* to be kept for the next step, or NULL */
} psi_attempt_t;

struct psi_stepper {
    const char *name;
    bool adaptive;
    bool needs_derivative; /* at the start of the step */
    size_t vectors;        /* of `work` */
    size_t factors;        /* 0 if it is explicit */
    double stable_reach;   /* how far |step| times a real rate may go, if explicit and adaptive */

    /* Fill `trial`.  An error above 1 lets it return at once.  For the statuses see equations.h. */
    ps_status_t (*attempt)(psi_integrator_t *integrator, psi_attempt_t *attempt);

    /* Fill trial_segment after a good attempt.  NULL if the attempt does that itself. */
    ps_status_t (*interpolate)(psi_integrator_t *integrator, const psi_attempt_t *attempt);
};

PSI_DECLARE_KERNELS(psi_stepper_t, psi_euler);
PSI_DECLARE_KERNELS(psi_stepper_t, psi_rk4);
PSI_DECLARE_KERNELS(psi_stepper_t, psi_tsit5);
PSI_DECLARE_KERNELS(psi_stepper_t, psi_dop853);
PSI_DECLARE_KERNELS(psi_stepper_t, psi_rodas5p);
PSI_DECLARE_KERNELS(psi_stepper_t, psi_radau5);
PSI_DECLARE_KERNELS(psi_stepper_t, psi_radau9);
PSI_DECLARE_KERNELS(psi_stepper_t, psi_radau13);

/* These gain nothing from being built for each instruction set. */
extern const psi_stepper_t psi_linearized_euler, psi_implicit_euler, psi_verlet;

#endif
