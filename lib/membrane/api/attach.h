/* What the other public calls need of the attachments. */
#ifndef PSI_MEMBRANE_API_ATTACH_H
#define PSI_MEMBRANE_API_ATTACH_H

#include "membrane/handle.h"

/* Check an attachment that has no id or footprint yet, and add it.  `profile` and `id` may be NULL.
 */
ps_status_t psi_attach(ps_membrane_t *membrane, psi_attachment_t item, ps_profile_fn profile,
                       void *user, uint64_t *id);

#endif
