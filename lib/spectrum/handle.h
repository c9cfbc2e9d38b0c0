/* What a ps_spectrum_t is. */
#ifndef PSI_SPECTRUM_HANDLE_H
#define PSI_SPECTRUM_HANDLE_H

#include "core/call.h"
#include "spectrum/search.h"

#include <physsim/spectrum.h>

struct ps_spectrum {
    psi_guard_t guard;
    psi_rim_t rim;
    psi_sector_t sector; /* of the mirrors that were declared */
    psi_weyl_t weyl;
    psi_findings_t *findings; /* of the latest search, or NULL */
    psi_pool_t *pool;
    psi_progress_t progress;
};

static inline size_t psi_spectrum_count(const ps_spectrum_t *spectrum)
{
    return spectrum->findings ? spectrum->findings->count : 0;
}

#endif
