/* Making models, and the handles that own them. */
#ifndef PSI_ODE_MODEL_CREATE_H
#define PSI_ODE_MODEL_CREATE_H

#include "ode/model/model.h"

/* A model with the same equations, parameters and layout, but no events.  The caller destroys it
 * whatever the status. */
ps_status_t psi_copy_model(psi_ode_model_t **copy, const ps_ode_t *ode);

#endif
