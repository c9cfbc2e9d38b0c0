/* Contacts that are placed where the membrane already is.
 *
 * A step would move the nodes onto such a contact, and so give them that distance over dt as a
 * velocity.  Instead they are lifted before the step, and keep the velocity that they have. */
#ifndef PSI_MEMBRANE_MODEL_OVERLAP_H
#define PSI_MEMBRANE_MODEL_OVERLAP_H

#include "membrane/handle.h"

/* Lift the nodes that overlap a contact at the present time.  `input` is what is added to its
 * signal in the coming step.  This may leave the membrane holding the velocity. */
ps_status_t psi_resolve_overlap(ps_membrane_t *membrane, const psi_attachment_t *item,
                                double input);

#endif
