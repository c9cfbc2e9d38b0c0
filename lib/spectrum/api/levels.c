/* Finding levels and reading them, in the shape's units. */
#include "spectrum/handle.h"

/* The rounding of the eigenproblem, relative to k. */
static const double least_error = 1e-12;

static ps_status_t find(ps_spectrum_t *spectrum, size_t count, double low, double high)
{
    PSI_WATCH(&spectrum->progress, PSI_ALL_OR_NOTHING);
    psi_request_t request = {.count = count,
                             .low = low * spectrum->rim.unit,
                             .high = high * spectrum->rim.unit,
                             .rim = &spectrum->rim,
                             .sector = &spectrum->sector,
                             .weyl = &spectrum->weyl,
                             .pool = spectrum->pool,
                             .progress = &spectrum->progress};
    return psi_search_levels(&request, &spectrum->findings);
}

ps_status_t ps_spectrum_find_lowest(ps_spectrum_t *spectrum, size_t count)
{
    PSI_ENTER(spectrum);
    if (count == 0)
        return psi_fail(PS_EINVAL, "count is 0; it must be at least 1");
    return find(spectrum, count, 0, 0);
}

ps_status_t ps_spectrum_find_between(ps_spectrum_t *spectrum, double low, double high)
{
    PSI_ENTER(spectrum);
    PSI_TRY(psi_check_nonnegative("low", low));
    PSI_TRY(psi_check_finite("high", high));
    if (low >= high)
        return psi_fail(PS_EINVAL, "the range from %g to %g is empty", low, high);
    return find(spectrum, 0, low, high);
}

size_t ps_spectrum_level_count(const ps_spectrum_t *spectrum)
{
    return spectrum ? psi_spectrum_count(spectrum) : 0;
}

/* Moving the rim by d moves a level by at most the share d / r.n. */
static double error_of(const psi_rim_t *rim, const psi_level_t *level)
{
    const psi_sector_t *sector = level->basis->sector;
    double relative = least_error + (rim->rounding + sector->asymmetry) / sector->center.support;
    return level->error + relative * level->k;
}

ps_status_t ps_spectrum_get_levels(const ps_spectrum_t *spectrum, size_t capacity,
                                   double *wavenumbers, double *errors)
{
    PSI_ENTER(spectrum);
    PSI_REQUIRE_POINTER(wavenumbers);
    size_t count = psi_spectrum_count(spectrum);
    PSI_TRY(psi_check_capacity("wavenumbers", capacity, count));
    for (size_t i = 0; i < count; i++) {
        const psi_level_t *level = &spectrum->findings->levels[i];
        wavenumbers[i] = level->k / spectrum->rim.unit;
        if (errors)
            errors[i] = error_of(&spectrum->rim, level) / spectrum->rim.unit;
    }
    return PS_OK;
}

ps_status_t ps_spectrum_get_weyl_counts(const ps_spectrum_t *spectrum, size_t count,
                                        const double *wavenumbers, double *counts)
{
    PSI_ENTER(spectrum);
    PSI_REQUIRE_POINTER(wavenumbers);
    PSI_REQUIRE_POINTER(counts);
    PSI_TRY(psi_check_limit("the number of wavenumbers", count, UINT32_MAX));
    for (size_t i = 0; i < count; i++)
        PSI_TRY(psi_check_nonnegative("a wavenumber", wavenumbers[i]));
    for (size_t i = 0; i < count; i++)
        counts[i] = psi_weyl_count(&spectrum->weyl, wavenumbers[i] * spectrum->rim.unit);
    return PS_OK;
}

ps_status_t ps_spectrum_get_weyl_excess(const ps_spectrum_t *spectrum, double *excess,
                                        double *allowed)
{
    PSI_ENTER(spectrum);
    PSI_REQUIRE_POINTER(excess);
    PSI_REQUIRE_POINTER(allowed);
    if (!spectrum->findings)
        return psi_fail(PS_EINVAL, "no search for levels has been run yet");
    *excess = spectrum->findings->tally.excess;
    *allowed = spectrum->findings->tally.allowed;
    return PS_OK;
}
