#include "membrane/model/overlap.h"

#include "membrane/model/levels.h"

/* Tell whether any node is beyond the contact, and with `apply` put those on it. */
static bool lift(const psi_engine_t *engine, const psi_attachment_t *item, double height,
                 bool apply)
{
    int side = psi_kinds[item->kind].side;
    double *heights = engine->row;
    bool found = false;
    for (size_t k = 0; k < item->footprint.span_count; k++) {
        const psi_span_t *span = &item->footprint.spans[k];
        if (psi_run_is_heavy(span->run))
            continue;
        psi_engine_read(engine, engine->arrays.current, span->row, span->start, span->count,
                        heights);
        for (size_t i = 0; i < span->count; i++) {
            double z = psi_engine_round(engine, span->values ? height + span->values[i] : height);
            if (side == 0 ? heights[i] != z : side * (z - heights[i]) > 0) {
                heights[i] = z;
                found = true;
            }
        }
        if (apply)
            psi_engine_write(engine, engine->arrays.current, span->row, span->start, span->count,
                             heights);
    }
    return found;
}

/* An input that draws the contact back may do so before it ever touches. */
ps_status_t psi_resolve_overlap(ps_membrane_t *membrane, const psi_attachment_t *item, double input)
{
    int side = psi_kinds[item->kind].side;
    if (side == 0 && input != 0)
        return PS_OK;
    double height = item->value;
    if (membrane->state == PSI_HOLDS_PREVIOUS)
        PSI_TRY(psi_signal_evaluate(&item->signal, item->id, psi_time_after(membrane, 0), &height));
    if (side * input < 0)
        height += input;
    if (!lift(&membrane->engine, item, height, false))
        return PS_OK;
    if (membrane->state == PSI_HOLDS_PREVIOUS) {
        psi_convert_to_velocity(membrane);
        PSI_TRY(psi_refresh_signals(membrane));
    }
    lift(&membrane->engine, item, height, true);
    return PS_OK;
}
