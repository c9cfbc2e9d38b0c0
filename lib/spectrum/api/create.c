/* A spectrum's life and its settings. */
#include "core/memory.h"
#include "spectrum/handle.h"

#include <stdlib.h>

static void destroy(ps_spectrum_t *spectrum)
{
    psi_findings_destroy(spectrum->findings);
    psi_pool_destroy(spectrum->pool);
    psi_rim_release(&spectrum->rim);
    free(spectrum);
}

static ps_status_t set_up(ps_spectrum_t *spectrum, const ps_shape_t *shape)
{
    PSI_WATCH_THREAD();
    psi_center_t center;
    PSI_TRY(psi_rim_create(&spectrum->rim, shape));
    PSI_TRY(psi_find_center(&spectrum->rim, &center));
    spectrum->sector = psi_whole_sector(&spectrum->rim, center);
    spectrum->weyl = psi_weyl_for(&spectrum->rim, &spectrum->sector);
    return PS_OK;
}

ps_status_t ps_spectrum_create(ps_spectrum_t **spectrum, const ps_shape_t *shape)
{
    PSI_REQUIRE_POINTER(spectrum);
    *spectrum = NULL;
    PSI_REQUIRE_POINTER(shape);
    PSI_FLOAT_SCOPE(PSI_KEEP_SUBNORMALS);
    ps_spectrum_t *made = psi_allocate(1, sizeof *made);
    if (!made)
        return PS_ENOMEM;
    ps_status_t status = set_up(made, shape);
    if (status == PS_OK)
        *spectrum = made;
    else
        destroy(made);
    return status;
}

ps_status_t ps_spectrum_destroy(ps_spectrum_t *spectrum)
{
    PSI_ENTER_DESTROY(spectrum);
    destroy(spectrum);
    return PS_OK;
}

ps_status_t ps_spectrum_add_mirror(ps_spectrum_t *spectrum, double angle, ps_parity_t parity)
{
    PSI_ENTER(spectrum);
    PSI_TRY(psi_check_finite("angle", angle));
    if (parity != PS_PARITY_EVEN && parity != PS_PARITY_ODD)
        return psi_fail(PS_EINVAL, "parity %d is neither PS_PARITY_EVEN nor PS_PARITY_ODD",
                        (int)parity);
    double sign = parity == PS_PARITY_ODD ? -1 : 1;
    PSI_TRY(psi_sector_add_mirror(&spectrum->sector, &spectrum->rim, angle, sign));
    spectrum->weyl = psi_weyl_for(&spectrum->rim, &spectrum->sector);
    psi_findings_destroy(spectrum->findings);
    spectrum->findings = NULL;
    return PS_OK;
}

ps_status_t ps_spectrum_set_threads(ps_spectrum_t *spectrum, size_t threads)
{
    PSI_ENTER(spectrum);
    return psi_pool_resize(&spectrum->pool, threads);
}

size_t ps_spectrum_threads(const ps_spectrum_t *spectrum)
{
    return spectrum ? psi_pool_threads(spectrum->pool) : 0;
}

ps_status_t ps_spectrum_set_progress(ps_spectrum_t *spectrum, ps_progress_fn progress, void *user)
{
    PSI_ENTER(spectrum);
    spectrum->progress = (psi_progress_t){.function = progress, .user = user};
    return PS_OK;
}
