#include "billiard/api/table_setup.h"

#include "billiard/fast/plan.h"
#include "billiard/motion/gravity.h"
#include "billiard/motion/magnetic.h"
#include "billiard/motion/straight.h"
#include "billiard/walls/law.h"
#include "core/memory.h"
#include "shape/retain.h"

#include <stdlib.h>
#include <string.h>

ps_status_t psi_table_create(psi_table_t *table, const ps_shape_t *shape)
{
    *table = (psi_table_t){.summary = psi_shape_summary(shape)};
    PSI_TRY(psi_shape_retain(shape, &table->shape));
    PSI_TRY(psi_shape_check_table(shape));
    table->rules = psi_allocate(table->summary.wall_count, sizeof *table->rules);
    table->plain = psi_allocate(table->summary.wall_count, sizeof *table->plain);
    if (!table->rules || !table->plain)
        return PS_ENOMEM;
    for (size_t wall = 0; wall < table->summary.wall_count; wall++)
        table->rules[wall].law = &psi_mirror_law;
    table->special_walls = table->summary.wall_count;
    PSI_TRY(psi_fast_plan_create(&table->fast, shape));
    psi_table_set_force(table, 0, (psi_point_t){0, 0});
    psi_table_review_rules(table, 0, table->summary.wall_count);
    return PS_OK;
}

ps_status_t psi_table_copy(psi_table_t *table, const psi_table_t *original)
{
    PSI_TRY(psi_table_create(table, original->shape));
    table->holes = psi_duplicate(original->holes, original->hole_count, sizeof *table->holes);
    if (!table->holes)
        return PS_ENOMEM;
    table->hole_count = table->hole_capacity = original->hole_count;
    psi_table_set_force(table, original->force.omega, original->force.gravity);
    table->seed = original->seed;
    table->first_index = original->first_index;
    memcpy(table->rules, original->rules, table->summary.wall_count * sizeof *table->rules);
    psi_table_review_rules(table, 0, table->summary.wall_count);
    return PS_OK;
}

void psi_table_release(psi_table_t *table)
{
    psi_fast_plan_destroy(table->fast);
    free(table->plain);
    free(table->holes);
    free(table->rules);
    ps_shape_destroy(table->shape);
    *table = (psi_table_t){0};
}

/* `calls_back` only makes long calls look at the clock more often, so it may stay set. */
void psi_table_review_rules(psi_table_t *table, size_t first, size_t end)
{
    if (end - first == table->summary.wall_count)
        table->calls_back = false;
    for (size_t wall = first; wall < end; wall++) {
        const psi_rule_t *rule = &table->rules[wall];
        table->special_walls += table->plain[wall];
        table->plain[wall] = rule->law == &psi_mirror_law && !rule->has_hole;
        table->special_walls -= table->plain[wall];
        table->calls_back |= rule->reflection != NULL;
    }
}

void psi_table_set_force(psi_table_t *table, double omega, psi_point_t gravity)
{
    const psi_flight_t *flight = omega != 0                    ? &psi_magnetic_flight
                                 : psi_magnitude(gravity) != 0 ? &psi_gravity_flight
                                                               : &psi_straight_flight;
    table->force = (psi_force_t){flight, omega, gravity, PSI_TURN / fabs(omega)};
    table->is_fast = table->fast && flight == &psi_straight_flight;
}
