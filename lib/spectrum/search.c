#include "spectrum/search.h"

#include "core/memory.h"
#include "geometry/angle.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    MAX_LEVELS = 100000,
    MAX_WAVELENGTHS = 1000 /* along the rim of a sector */
};

/* The windows from `first` on, which are solved together. */
typedef struct {
    const psi_request_t *request;
    psi_findings_t *findings;
    size_t first;
    uint64_t work;
    _Atomic uint64_t work_done;
} batch_t;

void psi_findings_destroy(psi_findings_t *findings)
{
    if (!findings)
        return;
    for (size_t i = 0; i < findings->window_count; i++)
        psi_window_release(&findings->windows[i]);
    psi_bessel_release(&findings->scaling.bessel);
    free(findings->windows);
    free(findings->levels);
    free(findings);
}

/* It goes as the square of the number of sources, while that is in the hundreds. */
static uint64_t work_of(const psi_window_t *window)
{
    uint64_t sources = (uint64_t)window->high + 30;
    return sources * sources;
}

/* The highest windows come first, since they take longest and are the likeliest to fail.  A search
 * that has to be extended goes on from the fraction that it had reached. */
static ps_status_t solve_window(void *context, size_t task, size_t worker)
{
    batch_t *batch = context;
    psi_findings_t *findings = batch->findings;
    size_t index = findings->window_count - 1 - task;
    psi_window_t *window = &findings->windows[index];
    PSI_TRY(psi_window_solve(window, &findings->scaling,
                             &findings->classes[index % findings->class_count]));
    atomic_fetch_add(&batch->work_done, work_of(window));
    double share = (double)atomic_load(&batch->work_done) / (double)batch->work;
    psi_progress_t *progress = batch->request->progress;
    return worker == 0 ? psi_progress_report(progress, psi_max(share, progress->fraction)) : PS_OK;
}

static ps_status_t check_size(const psi_request_t *request, const psi_sector_t *sector, double high)
{
    double wavelengths = high * request->rim->perimeter / (double)sector->copies / PSI_TURN;
    if (!(wavelengths <= MAX_WAVELENGTHS))
        return psi_fail(PS_ELIMIT,
                        "at k = %.6g the boundary between its mirrors is %.4g wavelengths long, "
                        "and the limit is %d",
                        high / request->rim->unit, wavelengths, MAX_WAVELENGTHS);
    double low = psi_max(request->low, psi_weyl_wavenumber(request->weyl, 0));
    double count = psi_weyl_count(request->weyl, high) - psi_weyl_count(request->weyl, low);
    if (request->count == 0 && high > low && count > MAX_LEVELS)
        return psi_fail(PS_ELIMIT, "the range holds about %.0f levels, and the limit is %d", count,
                        MAX_LEVELS);
    return PS_OK;
}

/* Add and solve windows until they reach `high`. */
static ps_status_t extend(const psi_request_t *request, psi_findings_t *findings, double high)
{
    const psi_sector_t *sector = &findings->classes[0];
    size_t classes = findings->class_count;
    size_t end = psi_tiling_number(&findings->tiling, high) + 1;
    size_t count = (end - findings->first_number) * classes;
    psi_window_t *windows =
        psi_grow(findings->windows, &findings->window_capacity, count, sizeof *windows);
    if (!windows)
        return PS_ENOMEM;
    findings->windows = windows;
    batch_t batch = {request, findings, .first = findings->window_count};
    for (size_t i = batch.first; i < count; i++) {
        windows[i] = psi_tiling_window(&findings->tiling, findings->first_number + i / classes);
        batch.work += work_of(&windows[i]);
    }
    findings->window_count = count;
    PSI_TRY(psi_bessel_extend(&findings->scaling.bessel,
                              psi_basis_reach(sector, windows[count - 1].high)));
    return psi_pool_run(request->pool, count - batch.first, solve_window, &batch);
}

static double next_level(const psi_window_t *window, double after, double limit)
{
    for (size_t i = 0; i < window->count; i++)
        if (window->levels[i].k > after)
            limit = psi_min(limit, window->levels[i].k);
    return limit;
}

/* Two windows both find the levels near their common end, a little differently.  They part at the
 * middle of the widest gap there, so that none is lost or taken twice. */
static double find_seam(const psi_window_t *lower, const psi_window_t *upper)
{
    double overlap = PSI_WINDOW_OVERLAP * (lower->high - lower->low);
    double from = lower->high - overlap, end = lower->high + overlap, widest = 0, seam = from;
    while (from < end) {
        double to = next_level(upper, from, next_level(lower, from, end));
        if (to - from > widest) {
            widest = to - from;
            seam = (from + to) / 2;
        }
        from = to;
    }
    return seam;
}

/* Ties are broken by what does not depend on addresses. */
static int compare_levels(const void *first, const void *second)
{
    const psi_level_t *a = first, *b = second;
    if (a->k != b->k)
        return a->k < b->k ? -1 : 1;
    return (a->coefficients[0] > b->coefficients[0]) - (a->coefficients[0] < b->coefficients[0]);
}

/* List the levels from `low` to `high`. */
static ps_status_t gather(psi_findings_t *findings, double low, double high)
{
    size_t most = 0, classes = findings->class_count;
    for (size_t i = 0; i < findings->window_count; i++)
        most += findings->windows[i].count;
    free(findings->levels);
    findings->count = 0;
    findings->levels = psi_allocate(most, sizeof *findings->levels);
    if (!findings->levels)
        return PS_ENOMEM;
    for (size_t i = 0; i < findings->window_count; i++) {
        const psi_window_t *window = &findings->windows[i];
        double from = i >= classes ? find_seam(window - classes, window) : 0;
        double to =
            i + classes < findings->window_count ? find_seam(window, window + classes) : INFINITY;
        for (size_t j = 0; j < window->count; j++) {
            const psi_level_t *level = &window->levels[j];
            if (level->k >= psi_max(from, low) && level->k < to && level->k <= high)
                findings->levels[findings->count++] = *level;
        }
    }
    qsort(findings->levels, findings->count, sizeof *findings->levels, compare_levels);
    return PS_OK;
}

/* Find all levels up to `high`, and check their count. */
static ps_status_t search_up_to(const psi_request_t *request, psi_findings_t *findings, double high)
{
    double least = request->weyl->lowest, low = request->low > least ? request->low : 0;
    PSI_TRY(check_size(request, &findings->classes[0], high));
    findings->first_number = psi_tiling_number(&findings->tiling, psi_max(low, least));
    PSI_TRY(extend(request, findings, psi_max(high, least)));
    PSI_TRY(gather(findings, low, high));
    findings->tally = psi_tally_begin(request->weyl, low, high);
    for (size_t i = 0; i < findings->count; i++)
        psi_tally_add(&findings->tally, findings->levels[i].k);
    return psi_tally_check(&findings->tally);
}

static ps_status_t search(const psi_request_t *request, int refinement, psi_findings_t *findings)
{
    PSI_TRY(psi_check_limit("the number of levels", request->count, MAX_LEVELS));
    findings->scaling.rim = request->rim;
    psi_find_gauss_rules(&findings->scaling.rules);
    findings->class_count = psi_sector_split(request->sector, request->rim, findings->classes);
    findings->tiling = psi_tiling_for(request->rim, &findings->classes[0].center, refinement);
    if (request->count == 0)
        return search_up_to(request, findings, request->high);
    double aim = (double)request->count, margin = 1 + sqrt(aim) / 8;
    while (findings->count < request->count) {
        aim += margin;
        margin *= 2;
        PSI_TRY(search_up_to(request, findings, psi_weyl_wavenumber(request->weyl, aim)));
    }
    findings->count = request->count;
    return PS_OK;
}

static ps_status_t try_search(const psi_request_t *request, int refinement,
                              psi_findings_t **findings)
{
    psi_findings_t *made = psi_allocate(1, sizeof *made);
    if (!made)
        return PS_ENOMEM;
    ps_status_t status = search(request, refinement, made);
    psi_findings_destroy(status == PS_OK ? *findings : made);
    if (status == PS_OK)
        *findings = made;
    return status;
}

/* Narrower windows with more sources are slower, but suit more shapes. */
ps_status_t psi_search_levels(const psi_request_t *request, psi_findings_t **findings)
{
    ps_status_t status = try_search(request, 0, findings);
    return status == PS_ECONVERGE ? try_search(request, 1, findings) : status;
}
