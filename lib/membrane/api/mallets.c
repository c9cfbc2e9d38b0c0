/* The public calls on mallets. */
#include "membrane/api/attach.h"
#include "membrane/api/inputs.h"

#include <inttypes.h>

ps_status_t ps_membrane_add_mallet(ps_membrane_t *membrane, double x, double y, double radius,
                                   double mass, double stiffness, double exponent, double height,
                                   double velocity, uint64_t *id)
{
    PSI_ENTER(membrane);
    psi_attachment_t item = {.kind = PS_ATTACHMENT_MALLET,
                             .x = x,
                             .y = y,
                             .radius = radius,
                             .mallet = {.mass = mass,
                                        .stiffness = stiffness,
                                        .exponent = exponent,
                                        .thrown_height = height,
                                        .thrown_velocity = velocity}};
    psi_mallet_restart(&item.mallet);
    return psi_attach(membrane, item, NULL, NULL, id);
}

ps_status_t ps_membrane_throw_mallet(ps_membrane_t *membrane, uint64_t id, double x, double y,
                                     double height, double velocity)
{
    PSI_ENTER(membrane);
    psi_attachment_t *item;
    PSI_TRY(psi_attachments_find(&membrane->attachments, id, &item));
    if (!psi_is_mallet(item->kind))
        return psi_fail(PS_EINVAL, "attachment %" PRIu64 " is %s, not a mallet", id,
                        psi_kinds[item->kind].name);
    PSI_TRY(psi_check_finite("height", height));
    PSI_TRY(psi_check_finite("velocity", velocity));
    PSI_TRY(psi_check_inside(membrane, "a mallet", x, y));
    if (x != item->x || y != item->y)
        psi_attachments_shift(&membrane->attachments, &membrane->grid, item, x, y);
    item->mallet.thrown_height = height;
    item->mallet.thrown_velocity = velocity;
    item->reading = 0;
    psi_mallet_restart(&item->mallet);
    return PS_OK;
}
