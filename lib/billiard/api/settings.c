/* The handle's life and its settings. */
#include "billiard/handle.h"

#include "billiard/api/table_setup.h"
#include "billiard/run/advance.h"
#include "core/memory.h"

#include <stdlib.h>

ps_status_t ps_billiard_create(ps_billiard_t **billiard, const ps_shape_t *shape)
{
    PSI_REQUIRE_POINTER(billiard);
    *billiard = NULL;
    PSI_REQUIRE_POINTER(shape);
    PSI_FLOAT_SCOPE(PSI_KEEP_SUBNORMALS);
    PSI_WATCH_THREAD();
    ps_billiard_t *created = psi_allocate(1, sizeof *created);
    if (!created)
        return PS_ENOMEM;
    ps_status_t status = psi_table_create(&created->table, shape);
    if (status == PS_OK)
        *billiard = created;
    else
        ps_billiard_destroy(created);
    return status;
}

ps_status_t ps_billiard_destroy(ps_billiard_t *billiard)
{
    PSI_ENTER_DESTROY(billiard);
    psi_pool_destroy(billiard->pool);
    psi_table_release(&billiard->table);
    free(billiard->particles);
    free(billiard);
    return PS_OK;
}

static ps_status_t check_force(const char *name, double value)
{
    PSI_TRY(psi_check_coordinate(name, value));
    if (value != 0 && fabs(value) < PSI_SMALLEST * PSI_SMALLEST)
        return psi_fail(PS_EINVAL, "%s is %g, but must be 0 or at least %g in magnitude", name,
                        value, PSI_SMALLEST * PSI_SMALLEST);
    return PS_OK;
}

/* A flight is derived from its start, so each one starts anew under the new force. */
static ps_status_t set_force(ps_billiard_t *billiard, double omega, psi_point_t gravity)
{
    psi_table_t *table = &billiard->table;
    if (omega != 0 && psi_magnitude(gravity) != 0)
        return psi_fail(PS_EINVAL, "a magnetic field and gravity cannot act together; set the "
                                   "other one to zero first");
    if (omega == table->force.omega && psi_is_same(gravity, table->force.gravity))
        return PS_OK;
    PSI_TRY(psi_billiard_catch_up(billiard));
    for (size_t i = 0; i < billiard->count; i++) {
        psi_particle_move(table, &billiard->particles[i], billiard->time);
        billiard->fastest = psi_max(billiard->fastest, psi_norm(billiard->particles[i].velocity));
    }
    psi_table_set_force(table, omega, gravity);
    return PS_OK;
}

ps_status_t ps_billiard_set_magnetic_field(ps_billiard_t *billiard, double omega)
{
    PSI_ENTER(billiard);
    PSI_TRY(check_force("omega", omega));
    return set_force(billiard, omega, billiard->table.force.gravity);
}

ps_status_t ps_billiard_set_gravity(ps_billiard_t *billiard, double gravity_x, double gravity_y)
{
    PSI_ENTER(billiard);
    psi_point_t gravity = {gravity_x, gravity_y};
    PSI_TRY(psi_check_coordinate("gravity_x", gravity_x));
    PSI_TRY(psi_check_coordinate("gravity_y", gravity_y));
    PSI_TRY(check_force("gravity", psi_magnitude(gravity)));
    return set_force(billiard, billiard->table.force.omega, gravity);
}

ps_status_t ps_billiard_set_seed(ps_billiard_t *billiard, uint64_t seed, uint64_t first_index)
{
    PSI_ENTER(billiard);
    PSI_TRY(psi_billiard_catch_up(billiard));
    billiard->table.seed = seed;
    billiard->table.first_index = first_index;
    return PS_OK;
}

ps_status_t ps_billiard_get_seed(const ps_billiard_t *billiard, uint64_t *seed,
                                 uint64_t *first_index)
{
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(seed);
    PSI_REQUIRE_POINTER(first_index);
    *seed = billiard->table.seed;
    *first_index = billiard->table.first_index;
    return PS_OK;
}

ps_status_t ps_billiard_set_threads(ps_billiard_t *billiard, size_t threads)
{
    PSI_ENTER(billiard);
    return psi_pool_resize(&billiard->pool, threads);
}

size_t ps_billiard_threads(const ps_billiard_t *billiard)
{
    return billiard ? psi_pool_threads(billiard->pool) : 0;
}

ps_status_t ps_billiard_set_progress(ps_billiard_t *billiard, ps_progress_fn progress, void *user)
{
    PSI_ENTER(billiard);
    billiard->progress = (psi_progress_t){.function = progress, .user = user};
    return PS_OK;
}
