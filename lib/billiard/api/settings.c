/* The handle's life and its settings. */
#include "billiard/handle.h"

#include "billiard/api/table_setup.h"
#include "billiard/run/advance.h"
#include "billiard/walls/law.h"
#include "core/memory.h"
#include "shape/query/nearby.h"

#include <inttypes.h>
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
        return psi_fail(PS_EINVAL, "%s is %g, but must be 0 or at least %g in size", name, value,
                        PSI_SMALLEST * PSI_SMALLEST);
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

/* The walls range[0] to range[1] - 1 that a number stands for. */
static ps_status_t select_walls(const psi_table_t *table, int64_t wall, size_t range[2])
{
    size_t count = table->summary.wall_count;
    if (wall != PS_ALL_WALLS && (wall < 0 || (uint64_t)wall >= count))
        return psi_fail(PS_EINVAL, "there is no wall %" PRId64 ": the table has walls 0 to %zu",
                        wall, count - 1);
    range[0] = wall == PS_ALL_WALLS ? 0 : (size_t)wall;
    range[1] = wall == PS_ALL_WALLS ? count : range[0] + 1;
    return PS_OK;
}

static ps_status_t set_rule(ps_billiard_t *billiard, int64_t wall, psi_rule_t rule)
{
    psi_table_t *table = &billiard->table;
    size_t range[2];
    PSI_TRY(select_walls(table, wall, range));
    PSI_TRY(psi_billiard_catch_up(billiard));
    for (size_t i = range[0]; i < range[1]; i++) {
        rule.has_hole = table->rules[i].has_hole;
        table->rules[i] = rule;
    }
    psi_table_review_rules(table, range[0], range[1]);
    return PS_OK;
}

ps_status_t ps_billiard_set_wall_law(ps_billiard_t *billiard, int64_t wall, ps_wall_law_t law)
{
    PSI_ENTER(billiard);
    static const psi_wall_law_t *const laws[] = {[PS_WALL_MIRROR] = &psi_mirror_law,
                                                 [PS_WALL_ABSORBING] = &psi_absorbing_law,
                                                 [PS_WALL_DIFFUSE] = &psi_diffuse_law};
    if ((unsigned)law >= sizeof laws / sizeof laws[0])
        return psi_fail(PS_EINVAL, "there is no wall law %d", (int)law);
    return set_rule(billiard, wall, (psi_rule_t){.law = laws[law]});
}

ps_status_t ps_billiard_set_reflection(ps_billiard_t *billiard, int64_t wall,
                                       ps_reflection_fn reflection, void *user)
{
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(reflection);
    return set_rule(billiard, wall,
                    (psi_rule_t){.law = &psi_callback_law, .reflection = reflection, .user = user});
}

static ps_status_t check_hole(const ps_shape_t *shape, const psi_hole_t *hole)
{
    PSI_TRY(psi_check_coordinate("the hole's x", hole->center.x));
    PSI_TRY(psi_check_coordinate("the hole's y", hole->center.y));
    PSI_TRY(psi_check_length("the hole's width", hole->width));
    if (psi_disc_reaches_wall(shape, hole->center, hole->width / 2, hole->wall))
        return PS_OK;
    return psi_fail(PS_EINVAL, "the hole of width %g at (%g, %g) does not reach %s wall",
                    hole->width, hole->center.x, hole->center.y,
                    hole->wall == PS_ALL_WALLS ? "any" : "its");
}

/* The kernels go on taking the walls that the newest hole does not reach. */
static void mark_hole(void *context, size_t wall)
{
    psi_table_t *table = context;
    int64_t holed = table->holes[table->hole_count - 1].wall;
    table->rules[wall].has_hole |= holed == PS_ALL_WALLS || holed == (int64_t)wall;
    psi_table_review_rules(table, wall, wall + 1);
}

ps_status_t ps_billiard_add_hole(ps_billiard_t *billiard, int64_t wall, double x, double y,
                                 double width)
{
    PSI_ENTER(billiard);
    psi_table_t *table = &billiard->table;
    psi_hole_t hole = {wall, {x, y}, width};
    size_t range[2];
    PSI_TRY(select_walls(table, wall, range));
    PSI_TRY(check_hole(table->shape, &hole));
    PSI_TRY(psi_check_limit("the number of holes", table->hole_count + 1, PSI_MAX_HOLES));
    PSI_TRY(psi_billiard_catch_up(billiard));
    psi_hole_t *holes =
        psi_grow(table->holes, &table->hole_capacity, table->hole_count + 1, sizeof *holes);
    if (!holes)
        return PS_ENOMEM;
    table->holes = holes;
    holes[table->hole_count++] = hole;
    psi_visit_walls_near(table->shape, hole.center, width / 2, mark_hole, table);
    return PS_OK;
}

ps_status_t ps_billiard_clear_holes(ps_billiard_t *billiard)
{
    PSI_ENTER(billiard);
    PSI_TRY(psi_billiard_catch_up(billiard));
    psi_table_t *table = &billiard->table;
    table->hole_count = 0;
    for (size_t wall = 0; wall < table->summary.wall_count; wall++)
        table->rules[wall].has_hole = false;
    psi_table_review_rules(table, 0, table->summary.wall_count);
    return PS_OK;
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
