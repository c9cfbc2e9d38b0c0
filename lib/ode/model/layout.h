/* Where a model's Jacobian goes. */
#ifndef PSI_ODE_MODEL_LAYOUT_H
#define PSI_ODE_MODEL_LAYOUT_H

#include "ode/model/model.h"

/* Set the layout that suits the entries. */
ps_status_t psi_choose_layout(ps_ode_t *ode);

/* Find the places of the entries, or refuse a layout that leaves one out. */
ps_status_t psi_place_entries(psi_ode_model_t *model, const psi_pattern_t *pattern);

#endif
