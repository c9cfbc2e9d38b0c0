/* A search for levels: windows that tile a range of wavenumbers, for each symmetry class. */
#ifndef PSI_SPECTRUM_SEARCH_H
#define PSI_SPECTRUM_SEARCH_H

#include "core/pool.h"
#include "core/progress.h"
#include "spectrum/domain/weyl.h"
#include "spectrum/scaling/tiling.h"

/* The lowest `count` levels if that is positive, and otherwise those from `low` to `high`. */
typedef struct {
    size_t count;
    double low, high;
    const psi_rim_t *rim;
    const psi_sector_t *sector;
    const psi_weyl_t *weyl;
    psi_pool_t *pool;
    psi_progress_t *progress;
} psi_request_t;

typedef struct {
    psi_scaling_t scaling;
    psi_sector_t classes[PSI_MAX_CLASSES];
    size_t class_count;
    psi_tiling_t tiling;
    size_t first_number;   /* of the lowest window */
    psi_window_t *windows; /* ascending, with all the classes of each range together */
    size_t window_count, window_capacity;
    psi_level_t *levels; /* ascending */
    size_t count;
    psi_tally_t tally;
} psi_findings_t;

/* On failure *findings is unchanged. */
ps_status_t psi_search_levels(const psi_request_t *request, psi_findings_t **findings);
void psi_findings_destroy(psi_findings_t *findings);

#endif
