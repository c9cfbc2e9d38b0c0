#include "billiard/api/table_setup.h"

#include "billiard/fast/plan.h"
#include "billiard/motion/gravity.h"
#include "billiard/motion/magnetic.h"
#include "billiard/motion/straight.h"
#include "billiard/walls/holes.h"
#include "billiard/walls/law.h"
#include "core/memory.h"
#include "shape/retain.h"

#include <stdlib.h>

/* All walls are mirrors. */
static ps_status_t begin_table(psi_table_t *table, const ps_shape_t *shape)
{
    *table = (psi_table_t){.summary = psi_shape_summary(shape)};
    PSI_TRY(psi_shape_retain(shape, &table->shape));
    table->rules = psi_allocate(table->summary.wall_count, sizeof *table->rules);
    table->plain = psi_allocate(table->summary.wall_count, sizeof *table->plain);
    if (!table->rules || !table->plain)
        return PS_ENOMEM;
    for (size_t wall = 0; wall < table->summary.wall_count; wall++) {
        table->rules[wall].law = &psi_mirror_law;
        table->plain[wall] = true;
    }
    return PS_OK;
}

ps_status_t psi_table_create(psi_table_t *table, const ps_shape_t *shape)
{
    PSI_TRY(begin_table(table, shape));
    PSI_TRY(psi_shape_check_table(shape));
    PSI_TRY(psi_fast_plan_create(&table->fast, shape));
    psi_table_set_force(table, 0, (psi_point_t){0, 0});
    return PS_OK;
}

ps_status_t psi_table_copy(psi_table_t *table, const psi_table_t *original)
{
    PSI_TRY(begin_table(table, original->shape));
    table->fast = psi_fast_plan_share(original->fast);
    for (size_t i = 0; i < original->hole_count; i++)
        PSI_TRY(psi_add_hole(table, &original->holes[i]));
    psi_table_set_force(table, original->force.omega, original->force.gravity);
    table->seed = original->seed;
    table->first_index = original->first_index;
    for (size_t wall = 0; wall < table->summary.wall_count; wall++)
        psi_table_set_rule(table, wall, original->rules[wall]);
    return PS_OK;
}

void psi_table_release(psi_table_t *table)
{
    psi_fast_plan_destroy(table->fast);
    psi_clear_holes(table);
    free(table->plain);
    free(table->rules);
    ps_shape_destroy(table->shape);
    *table = (psi_table_t){0};
}

void psi_table_set_rule(psi_table_t *table, size_t wall, psi_rule_t rule)
{
    psi_rule_t *old = &table->rules[wall];
    table->other_laws += rule.law != &psi_mirror_law;
    table->other_laws -= old->law != &psi_mirror_law;
    table->callbacks += rule.reflection != NULL;
    table->callbacks -= old->reflection != NULL;
    table->plain[wall] = rule.law == &psi_mirror_law && !rule.has_hole;
    *old = rule;
}

void psi_table_set_force(psi_table_t *table, double omega, psi_point_t gravity)
{
    const psi_flight_t *flight = omega != 0                    ? &psi_magnetic_flight
                                 : psi_magnitude(gravity) != 0 ? &psi_gravity_flight
                                                               : &psi_straight_flight;
    table->force = (psi_force_t){flight, omega, gravity, PSI_TURN / fabs(omega)};
    table->is_fast =
        table->fast && (flight == &psi_straight_flight || table->fast->round_count > 0);
}
