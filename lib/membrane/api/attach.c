/* The public calls on attachments.  A load is part of the link between the velocity and the
 * previous height, so the membrane turns to the velocity before a load comes or goes. */
#include "membrane/api/attach.h"

#include "membrane/api/inputs.h"
#include "membrane/attachments/point_weights.h"
#include "membrane/model/levels.h"

#include <inttypes.h>

/* Give an attachment its footprint, and make room for it in the list. */
static ps_status_t place(ps_membrane_t *membrane, psi_attachment_t *item, ps_profile_fn profile,
                         void *user)
{
    PSI_TRY(psi_check_attachment(membrane, item));
    item->change = psi_is_contact(item->kind) ? PSI_PLACED : PSI_STEADY;
    psi_footprint_t *footprint = &item->footprint;
    PSI_TRY(psi_footprint_create(footprint, &membrane->grid, item, profile != NULL));
    ps_status_t status = PS_OK;
    if (profile)
        status = psi_evaluate_profile(membrane, profile, user, footprint->values);
    if (status == PS_OK)
        status = psi_attachments_reserve(&membrane->attachments, &membrane->grid, footprint);
    if (status != PS_OK)
        psi_footprint_release(footprint);
    else if (psi_is_load(item->kind))
        psi_convert_to_velocity(membrane);
    return status;
}

ps_status_t psi_attach(ps_membrane_t *membrane, psi_attachment_t item, ps_profile_fn profile,
                       void *user, uint64_t *id)
{
    psi_attachments_t *list = &membrane->attachments;
    if (psi_has_signal(item.kind))
        PSI_TRY(psi_check_finite(psi_kinds[item.kind].signal_name, item.value));
    PSI_TRY(psi_check_limit("the number of attachments", list->count + 1, PSI_MAX_ATTACHMENTS));
    PSI_TRY(place(membrane, &item, profile, user));
    item.id = list->last_id + 1;
    item.signal.offset = item.value;
    psi_attachments_append(list, &item);
    if (id)
        *id = item.id;
    return PS_OK;
}

ps_status_t ps_membrane_add_rod(ps_membrane_t *membrane, ps_attachment_t kind, double x, double y,
                                double radius, double height, uint64_t *id)
{
    PSI_ENTER(membrane);
    if ((unsigned)kind > PS_ATTACHMENT_ROD_HOLDING)
        return psi_fail(PS_EINVAL, "kind is %d, which is not a kind of rod", (int)kind);
    psi_attachment_t rod = {.kind = kind, .x = x, .y = y, .radius = radius, .value = height};
    return psi_attach(membrane, rod, NULL, NULL, id);
}

ps_status_t ps_membrane_add_floor(ps_membrane_t *membrane, double height, ps_profile_fn relief,
                                  void *user, uint64_t *id)
{
    PSI_ENTER(membrane);
    psi_attachment_t surface = {.kind = PS_ATTACHMENT_FLOOR, .value = height};
    return psi_attach(membrane, surface, relief, user, id);
}

ps_status_t ps_membrane_add_ceiling(ps_membrane_t *membrane, double height, ps_profile_fn relief,
                                    void *user, uint64_t *id)
{
    PSI_ENTER(membrane);
    psi_attachment_t surface = {.kind = PS_ATTACHMENT_CEILING, .value = height};
    return psi_attach(membrane, surface, relief, user, id);
}

ps_status_t ps_membrane_add_force(ps_membrane_t *membrane, double x, double y, double radius,
                                  double force, uint64_t *id)
{
    PSI_ENTER(membrane);
    psi_attachment_t load = {
        .kind = PS_ATTACHMENT_FORCE, .x = x, .y = y, .radius = radius, .value = force};
    return psi_attach(membrane, load, NULL, NULL, id);
}

ps_status_t ps_membrane_add_pressure(ps_membrane_t *membrane, double amplitude,
                                     ps_profile_fn profile, void *user, uint64_t *id)
{
    PSI_ENTER(membrane);
    psi_attachment_t load = {.kind = PS_ATTACHMENT_PRESSURE, .value = amplitude};
    return psi_attach(membrane, load, profile, user, id);
}

ps_status_t ps_membrane_add_probe(ps_membrane_t *membrane, double x, double y, uint64_t *id)
{
    PSI_ENTER(membrane);
    psi_attachment_t probe = {.kind = PS_ATTACHMENT_PROBE, .x = x, .y = y};
    return psi_attach(membrane, probe, NULL, NULL, id);
}

ps_status_t ps_membrane_move(ps_membrane_t *membrane, uint64_t id, double x, double y)
{
    PSI_ENTER(membrane);
    psi_attachments_t *list = &membrane->attachments;
    psi_attachment_t *item;
    PSI_TRY(psi_attachments_find(list, id, &item));
    if (!psi_has_position(item->kind))
        return psi_fail(PS_EINVAL, "attachment %" PRIu64 " is %s, which has no position", id,
                        psi_kinds[item->kind].name);
    psi_attachment_t moved = *item;
    moved.x = x;
    moved.y = y;
    ptrdiff_t index = item - list->items; /* making room may move the list */
    PSI_TRY(place(membrane, &moved, NULL, NULL));
    psi_attachments_replace(list, &list->items[index], &moved);
    return PS_OK;
}

ps_status_t ps_membrane_remove(ps_membrane_t *membrane, uint64_t id)
{
    PSI_ENTER(membrane);
    psi_attachment_t *item;
    PSI_TRY(psi_attachments_find(&membrane->attachments, id, &item));
    if (psi_is_load(item->kind))
        psi_convert_to_velocity(membrane);
    psi_attachments_remove(&membrane->attachments, item);
    return PS_OK;
}

/* Supplying the callback that a restore left missing is no change, and leaves the bits alone. */
static bool is_change(const psi_signal_t *old, const psi_signal_t *signal)
{
    if (old->is_callback != signal->is_callback)
        return true;
    if (old->is_callback)
        return old->function && (old->function != signal->function || old->user != signal->user);
    return old->offset != signal->offset || old->amplitude != signal->amplitude ||
           old->omega != signal->omega || old->phase != signal->phase;
}

/* The next step allows for a jump in a load, so that setting one costs nothing.  Only a callback's
 * first value is not known in time for that. */
static void note_jump(ps_membrane_t *membrane, psi_attachment_t *item, const psi_signal_t *signal)
{
    bool is_load = psi_is_load(item->kind);
    if (is_load && signal->is_callback) {
        psi_convert_to_velocity(membrane);
        item->change = PSI_STEADY;
    } else if (item->change == PSI_STEADY || is_load) {
        item->change = PSI_JUMPED;
    } else if (item->change == PSI_JUST_JUMPED) {
        item->change = PSI_STEERED;
    }
}

static ps_status_t set_signal(ps_membrane_t *membrane, uint64_t id, psi_signal_t signal)
{
    psi_attachment_t *item;
    PSI_TRY(psi_attachments_find(&membrane->attachments, id, &item));
    if (!psi_has_signal(item->kind))
        return psi_fail(PS_EINVAL, "attachment %" PRIu64 " is %s, which has no signal", id,
                        psi_kinds[item->kind].name);
    if (is_change(&item->signal, &signal))
        note_jump(membrane, item, &signal);
    item->signal = signal;
    return PS_OK;
}

ps_status_t ps_membrane_set_constant(ps_membrane_t *membrane, uint64_t id, double value)
{
    PSI_ENTER(membrane);
    PSI_TRY(psi_check_finite("value", value));
    return set_signal(membrane, id, (psi_signal_t){.offset = value});
}

ps_status_t ps_membrane_set_sinusoid(ps_membrane_t *membrane, uint64_t id, double offset,
                                     double amplitude, double omega, double phase)
{
    PSI_ENTER(membrane);
    PSI_TRY(psi_check_finite("offset", offset));
    PSI_TRY(psi_check_finite("amplitude", amplitude));
    PSI_TRY(psi_check_finite("omega", omega));
    PSI_TRY(psi_check_finite("phase", phase));
    psi_signal_t signal = {
        .offset = offset, .amplitude = amplitude, .omega = omega, .phase = phase};
    return set_signal(membrane, id, signal);
}

ps_status_t ps_membrane_set_signal(ps_membrane_t *membrane, uint64_t id, ps_signal_fn signal,
                                   void *user)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(signal);
    return set_signal(membrane, id,
                      (psi_signal_t){.is_callback = true, .function = signal, .user = user});
}

ps_status_t ps_membrane_get_attachments(const ps_membrane_t *membrane, size_t capacity,
                                        uint64_t *ids, size_t *count)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(count);
    *count = membrane->attachments.count;
    if (!ids && capacity == 0)
        return PS_OK;
    PSI_REQUIRE_POINTER(ids);
    PSI_TRY(psi_check_capacity("ids", capacity, *count));
    for (size_t i = 0; i < *count; i++)
        ids[i] = membrane->attachments.items[i].id;
    return PS_OK;
}

static ps_status_t read_value(const ps_membrane_t *membrane, const psi_attachment_t *item,
                              double *value)
{
    if (psi_has_signal(item->kind))
        return psi_signal_evaluate(&item->signal, item->id, psi_time_after(membrane, 0), value);
    PSI_TRY(psi_check_not_overflowed(membrane));
    *value = item->mallet.height;
    if (psi_is_mallet(item->kind))
        return PS_OK;
    psi_point_weights_t weights = psi_weights_spread(&membrane->grid, item->x, item->y, 0);
    *value = psi_weights_average(&weights, &membrane->engine);
    return PS_OK;
}

/* To be of second order, it takes half of the coming step's force, as the last one predicts it. */
static double velocity_of(const psi_attachment_t *item, double step)
{
    if (!psi_is_mallet(item->kind))
        return 0;
    return item->mallet.velocity - step / 2 * item->reading / item->mallet.mass;
}

ps_status_t ps_membrane_get_property(const ps_membrane_t *membrane, uint64_t id,
                                     ps_property_t property, double *value)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(value);
    psi_attachment_t *item;
    PSI_TRY(psi_attachments_find(&membrane->attachments, id, &item));
    if ((unsigned)property > PS_PROPERTY_EXPONENT)
        return psi_fail(PS_EINVAL, "property is %d, which is not a valid ps_property_t",
                        (int)property);
    if (property == PS_PROPERTY_VALUE)
        return read_value(membrane, item, value);
    if (property == PS_PROPERTY_FORCE || property == PS_PROPERTY_IMPULSE ||
        property == PS_PROPERTY_VELOCITY || property == PS_PROPERTY_ENERGY)
        PSI_TRY(psi_check_not_overflowed(membrane));
    const double values[] = {[PS_PROPERTY_KIND] = item->kind,
                             [PS_PROPERTY_X] = item->x,
                             [PS_PROPERTY_Y] = item->y,
                             [PS_PROPERTY_RADIUS] = item->radius,
                             [PS_PROPERTY_FORCE] = psi_reads_force(item->kind) ? item->reading : 0,
                             [PS_PROPERTY_IMPULSE] = item->impulse,
                             [PS_PROPERTY_HAS_CALLBACK] = item->signal.is_callback,
                             [PS_PROPERTY_VELOCITY] = velocity_of(item, membrane->parameters.step),
                             [PS_PROPERTY_ENERGY] =
                                 psi_mallet_energy(&item->mallet, membrane->parameters.gravity),
                             [PS_PROPERTY_MASS] = item->mallet.mass,
                             [PS_PROPERTY_STIFFNESS] = item->mallet.stiffness,
                             [PS_PROPERTY_EXPONENT] = item->mallet.exponent};
    if (!isfinite(values[property]))
        return psi_fail(PS_EOVERFLOW,
                        "that property of attachment %" PRIu64 " is too large for a double", id);
    *value = values[property];
    return PS_OK;
}
