/* Checking places, and evaluating profiles. */
#ifndef PSI_MEMBRANE_API_INPUTS_H
#define PSI_MEMBRANE_API_INPUTS_H

#include "membrane/handle.h"

/* PS_EINVAL unless the point is in the shape.  `what` is for the message: "a rod". */
ps_status_t psi_check_inside(const ps_membrane_t *membrane, const char *what, double x, double y);

/* PS_ECALLBACK unless the value is finite. */
ps_status_t psi_call_profile(ps_profile_fn profile, void *user, double x, double y, double *value);

/* Evaluate a profile at every free node, in order. */
ps_status_t psi_evaluate_profile(ps_membrane_t *membrane, ps_profile_fn profile, void *user,
                                 double *packed);

/* Check the numbers that describe an attachment of a valid kind. */
ps_status_t psi_check_attachment(const ps_membrane_t *membrane, const psi_attachment_t *item);

#endif
