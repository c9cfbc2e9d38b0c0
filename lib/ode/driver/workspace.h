/* The life of an integrator: its memory, and what each kind of restart forgets. */
#ifndef PSI_ODE_DRIVER_WORKSPACE_H
#define PSI_ODE_DRIVER_WORKSPACE_H

#include "ode/integrator.h"

ps_status_t psi_create_integrator(psi_integrator_t **integrator, const psi_problem_t *problem);
void psi_destroy_integrator(psi_integrator_t *integrator);

/* Start afresh, as ps_ode_set_state does. */
void psi_start(psi_integrator_t *integrator, double time, const double *y, void *user);

/* Replace the state, as ps_ode_change_state does. */
void psi_change_state(psi_integrator_t *integrator, const double *y);

/* Forget the history, after the state has jumped.  The method is kept. */
void psi_restart(psi_integrator_t *integrator);

/* Forget the method too, after a change of settings. */
void psi_reset_method(psi_integrator_t *integrator);

/* Check that the settings suit each other, and allocate the workspace if there is none. */
ps_status_t psi_prepare(psi_integrator_t *integrator);
void psi_release_workspace(psi_integrator_t *integrator);

/* Put the zeros back into the padding, which arithmetic with NaN or Inf spoils. */
void psi_clean_padding(psi_integrator_t *integrator);

#endif
