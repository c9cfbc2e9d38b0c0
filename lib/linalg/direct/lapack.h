/* Large dense systems through LAPACK, in builds that ask for it. */
#ifndef PSI_LINALG_DIRECT_LAPACK_H
#define PSI_LINALG_DIRECT_LAPACK_H

#include "linalg/direct/factors.h"

/* Take over dense factors that are large enough, if this build has LAPACK. */
void psi_offer_to_lapack(psi_factors_t *factors);

#endif
