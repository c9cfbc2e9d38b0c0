/* Setting the walls' laws and holes. */
#include "billiard/api/table_setup.h"
#include "billiard/run/advance.h"
#include "billiard/walls/holes.h"
#include "billiard/walls/law.h"
#include "shape/query/nearby.h"

#include <inttypes.h>

static const double largest_index = 1e6;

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

static void replace_law(psi_table_t *table, size_t wall, psi_rule_t rule)
{
    rule.has_hole = table->rules[wall].has_hole;
    psi_table_set_rule(table, wall, rule);
}

static ps_status_t set_rule(ps_billiard_t *billiard, int64_t wall, psi_rule_t rule)
{
    size_t range[2];
    PSI_TRY(select_walls(&billiard->table, wall, range));
    PSI_TRY(psi_billiard_catch_up(billiard));
    for (size_t i = range[0]; i < range[1]; i++)
        replace_law(&billiard->table, i, rule);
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

ps_status_t ps_billiard_set_ray_splitting(ps_billiard_t *billiard, int64_t wall,
                                          ps_reflection_fn splitting, void *user)
{
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(splitting);
    return set_rule(billiard, wall,
                    (psi_rule_t){.law = &psi_splitting_law, .reflection = splitting, .user = user});
}

ps_status_t ps_billiard_set_restitution(ps_billiard_t *billiard, int64_t wall, double restitution)
{
    PSI_ENTER(billiard);
    if (!(restitution >= 0 && restitution <= 1))
        return psi_fail(PS_EINVAL, "the coefficient of restitution is %g, but must be from 0 to 1",
                        restitution);
    return set_rule(billiard, wall,
                    (psi_rule_t){.law = &psi_restitution_law, .parameter = restitution});
}

/* Of two faces, the one with the lower number looks inwards. */
ps_status_t ps_billiard_set_dielectric(ps_billiard_t *billiard, int64_t wall, double index,
                                       ps_polarization_t polarization)
{
    PSI_ENTER(billiard);
    psi_table_t *table = &billiard->table;
    if (!(index >= 1 / largest_index && index <= largest_index))
        return psi_fail(PS_EINVAL, "the refractive index is %g, but must be from %g to %g", index,
                        1 / largest_index, largest_index);
    if ((unsigned)polarization > PS_POLARIZATION_TE)
        return psi_fail(PS_EINVAL, "there is no polarization %d", (int)polarization);
    size_t range[2];
    PSI_TRY(select_walls(table, wall, range));
    PSI_TRY(psi_billiard_catch_up(billiard));
    const psi_wall_law_t *law = &psi_dielectric_laws[polarization];
    for (size_t i = range[0]; i < range[1]; i++) {
        int32_t behind = psi_wall_behind(table->shape, (int32_t)i);
        size_t other = behind == PSI_NONE ? i : (size_t)behind;
        replace_law(table, psi_max_size(i, other), (psi_rule_t){law, .parameter = 1 / index});
        replace_law(table, psi_min_size(i, other), (psi_rule_t){law, .parameter = index});
    }
    return PS_OK;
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

static void set_has_hole(psi_table_t *table, size_t wall, bool has_hole)
{
    psi_rule_t rule = table->rules[wall];
    rule.has_hole = has_hole;
    psi_table_set_rule(table, wall, rule);
}

/* The walls that the newest hole does not reach need no test for it. */
static void mark_hole(void *context, size_t wall)
{
    psi_table_t *table = context;
    int64_t holed = table->holes[table->hole_count - 1].wall;
    if (holed == PS_ALL_WALLS || holed == (int64_t)wall)
        set_has_hole(table, wall, true);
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
    PSI_TRY(psi_add_hole(table, &hole));
    psi_visit_walls_near(table->shape, hole.center, width / 2, mark_hole, table);
    return PS_OK;
}

ps_status_t ps_billiard_clear_holes(ps_billiard_t *billiard)
{
    PSI_ENTER(billiard);
    PSI_TRY(psi_billiard_catch_up(billiard));
    psi_table_t *table = &billiard->table;
    psi_clear_holes(table);
    for (size_t wall = 0; wall < table->summary.wall_count; wall++)
        set_has_hole(table, wall, false);
    return PS_OK;
}
