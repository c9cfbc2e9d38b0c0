#include "membrane/grid/links.h"

#include "shape/query/contains.h"
#include "shape/query/nearby.h"
#include "shape/raycast/cast.h"

static const psi_point_t directions[PSI_SIDES] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

/* A face that is less open is closed, which bounds the ratio of two masses. */
static const double least_aperture = 1e-6;

typedef struct {
    double distance; /* INFINITY if there is no wall */
    ps_rim_t rim;
} hit_t;

/* The first wall within `reach` along a unit vector. */
static ps_status_t cast(const psi_layout_t *layout, psi_point_t from, psi_point_t direction,
                        double reach, hit_t *hit)
{
    double share = INFINITY;
    psi_site_t site = {0};
    if (reach > layout->tolerance)
        PSI_TRY(psi_shape_find_exit(layout->shape, psi_layout_point(layout, from),
                                    psi_layout_point(layout, psi_along(from, reach, direction)),
                                    &share, &site));
    *hit = (hit_t){INFINITY, PS_RIM_FREE};
    if (share <= 1)
        *hit = (hit_t){share * reach, psi_rim_of_wall(layout->rims, (size_t)site.wall)};
    return PS_OK;
}

static ps_status_t cast_between(const psi_layout_t *layout, psi_point_t from, psi_point_t to,
                                hit_t *hit)
{
    double distance = psi_distance(from, to);
    psi_point_t direction = distance > 0 ? psi_unit(psi_subtract(to, from)) : directions[0];
    return cast(layout, from, direction, distance, hit);
}

/* Inside, and not within rounding of a wall. */
static ps_status_t is_clear(const psi_layout_t *layout, psi_point_t cells, bool *clear)
{
    psi_point_t point = psi_layout_point(layout, cells);
    PSI_TRY(psi_shape_holds(layout->shape, point, PSI_BOUNDARY_OUTSIDE, clear));
    *clear = *clear && !psi_disc_reaches_wall(layout->shape, point,
                                              layout->tolerance * layout->grid->spacing, -1);
    return PS_OK;
}

typedef struct {
    const psi_layout_t *layout;
    psi_point_t point;
    double radius;
    bool found;
} wall_search_t;

static void try_wall(void *context, size_t wall)
{
    wall_search_t *search = context;
    search->found |=
        psi_rim_of_wall(search->layout->rims, wall) == PS_RIM_FIXED &&
        psi_disc_reaches_wall(search->layout->shape, search->point, search->radius, (int64_t)wall);
}

static bool is_on_fixed_wall(const psi_layout_t *layout, psi_point_t position)
{
    wall_search_t search = {layout, psi_layout_point(layout, position),
                            layout->tolerance * layout->grid->spacing, false};
    psi_visit_walls_near(layout->shape, search.point, search.radius, try_wall, &search);
    return search.found;
}

/* For a node that is not clear of the walls, try the middles and the ends of its cell's faces. */
static ps_status_t find_anchor(const psi_layout_t *layout, psi_node_t *node)
{
    static const psi_point_t offsets[] = {{-0.5, 0},    {0.5, 0},    {0, -0.5},   {0, 0.5},
                                          {-0.5, -0.5}, {0.5, -0.5}, {-0.5, 0.5}, {0.5, 0.5}};
    bool clear = false;
    for (size_t k = 0; k < sizeof offsets / sizeof *offsets && !clear; k++) {
        node->anchor = psi_add(node->position, offsets[k]);
        PSI_TRY(is_clear(layout, node->anchor, &clear));
    }
    node->state = PSI_NODE_OUTSIDE;
    if (!clear)
        return PS_OK;
    hit_t hit;
    PSI_TRY(cast_between(layout, node->anchor, node->position, &hit));
    bool fixed = hit.rim == PS_RIM_FIXED || is_on_fixed_wall(layout, node->position);
    node->state = fixed ? PSI_NODE_FIXED : PSI_NODE_FREE;
    return PS_OK;
}

/* How far the anchor is from the node, towards one side. */
static double anchor_offset(const psi_node_t *node, psi_point_t direction)
{
    return psi_dot(psi_subtract(node->anchor, node->position), direction);
}

static ps_status_t find_cuts(const psi_layout_t *layout, psi_node_t *node)
{
    for (int side = 0; side < PSI_SIDES; side++) {
        double offset = anchor_offset(node, directions[side]);
        hit_t hit;
        PSI_TRY(cast(layout, node->anchor, directions[side], 1 + layout->tolerance - offset, &hit));
        if (hit.rim != PS_RIM_FIXED)
            continue;
        double theta = offset + hit.distance;
        node->cuts[side] = theta < 1 - layout->tolerance ? theta : 1;
        if (theta < layout->tolerance / 2)
            node->state = PSI_NODE_FIXED;
    }
    return PS_OK;
}

ps_status_t psi_locate_node(const psi_layout_t *layout, psi_point_t position, psi_node_t *node)
{
    *node = (psi_node_t){.state = PSI_NODE_FIXED, .position = position, .anchor = position};
    bool clear;
    PSI_TRY(is_clear(layout, position, &clear));
    if (clear)
        node->state = PSI_NODE_FREE;
    else if (layout->grid->has_free_rim)
        PSI_TRY(find_anchor(layout, node));
    return node->state == PSI_NODE_FREE ? find_cuts(layout, node) : PS_OK;
}

/* The open part of a cell's width, on the line through a point that is `offset` from its middle.
 * A fixed wall does not narrow it, since the cuts account for that. */
static ps_status_t measure_opening(const psi_layout_t *layout, psi_point_t point,
                                   psi_point_t across, double offset, double *aperture)
{
    *aperture = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        double reach = 0.5 - sign * offset;
        hit_t hit;
        PSI_TRY(cast(layout, point, psi_scale(sign, across), reach, &hit));
        bool narrows = hit.rim != PS_RIM_FIXED && hit.distance < reach - layout->tolerance;
        *aperture += narrows ? hit.distance : reach;
    }
    if (*aperture < least_aperture)
        *aperture = 0;
    return PS_OK;
}

/* Of the face between two nodes: the opening around a point of it that both anchors can see. */
static ps_status_t measure_face(const psi_layout_t *layout, const psi_node_t *first,
                                const psi_node_t *second, psi_point_t across, double *aperture)
{
    static const double offsets[] = {0, -0.25, 0.25, -0.5, 0.5};
    psi_point_t middle = psi_midpoint(first->position, second->position);
    *aperture = 0;
    for (size_t k = 0; k < sizeof offsets / sizeof *offsets; k++) {
        psi_point_t point = psi_along(middle, offsets[k], across);
        bool clear;
        PSI_TRY(is_clear(layout, point, &clear));
        if (!clear)
            continue;
        hit_t hits[2];
        PSI_TRY(cast_between(layout, point, first->anchor, &hits[0]));
        PSI_TRY(cast_between(layout, point, second->anchor, &hits[1]));
        if (isinf(hits[0].distance) && isinf(hits[1].distance))
            return measure_opening(layout, point, across, offsets[k], aperture);
    }
    return PS_OK;
}

static ps_status_t find_aperture(const psi_layout_t *layout, const psi_node_t *node,
                                 const psi_node_t *neighbor, int side, double *aperture)
{
    psi_point_t across = directions[side <= PSI_EAST ? PSI_NORTH : PSI_EAST];
    *aperture = layout->grid->has_free_rim ? 0 : 1;
    if (!layout->grid->has_free_rim)
        return PS_OK;
    if (node->cuts[side] > 0) { /* the face may be behind the wall, so look half way to that */
        double distance = (node->cuts[side] - anchor_offset(node, directions[side])) / 2;
        return measure_opening(layout, psi_along(node->anchor, distance, directions[side]), across,
                               anchor_offset(node, across), aperture);
    }
    if (neighbor->state == PSI_NODE_OUTSIDE)
        return PS_OK;
    return measure_face(layout, node, neighbor, across, aperture);
}

/* Whether the wall that closes a cell along an axis absorbs.  One that runs nearly along the axis
 * is looked for along its normal instead. */
static ps_status_t is_absorbing(const psi_layout_t *layout, const psi_node_t *node,
                                psi_point_t along_axis, psi_point_t normal, bool *absorbing)
{
    *absorbing = false;
    if (psi_magnitude(along_axis) < least_aperture)
        return PS_OK;
    hit_t hit;
    PSI_TRY(cast(layout, node->anchor, psi_unit(along_axis), 1.5, &hit));
    if (isinf(hit.distance) || hit.rim == PS_RIM_FIXED)
        PSI_TRY(cast(layout, node->anchor, psi_unit(normal), 2, &hit));
    *absorbing = hit.rim == PS_RIM_ABSORBING;
    return PS_OK;
}

/* By the divergence theorem, the differences of the apertures are the rim's length times its
 * outward normal. */
static ps_status_t find_absorption(const psi_layout_t *layout, const psi_node_t *node,
                                   const double *apertures, psi_run_t *run)
{
    psi_point_t normal = {apertures[PSI_WEST] - apertures[PSI_EAST],
                          apertures[PSI_SOUTH] - apertures[PSI_NORTH]};
    bool along_x, along_y;
    PSI_TRY(is_absorbing(layout, node, (psi_point_t){normal.x, 0}, normal, &along_x));
    PSI_TRY(is_absorbing(layout, node, (psi_point_t){0, normal.y}, normal, &along_y));
    run->absorbing_x = along_x ? fabs(normal.x) : 0;
    run->absorbing_y = along_y ? fabs(normal.y) : 0;
    return PS_OK;
}

ps_status_t psi_link_node(const psi_layout_t *layout, const psi_node_t *node,
                          const psi_node_t *const neighbors[PSI_SIDES], psi_run_t *run)
{
    double apertures[PSI_SIDES], links[PSI_SIDES];
    for (int side = 0; side < PSI_SIDES; side++) {
        const psi_node_t *neighbor = neighbors[side];
        PSI_TRY(find_aperture(layout, node, neighbor, side, &apertures[side]));
        bool is_cut = node->cuts[side] > 0 || neighbor->cuts[side ^ 1] > 0;
        links[side] = apertures[side] / (node->cuts[side] > 0 ? node->cuts[side] : 1);
        run->couplings[side] = is_cut && neighbor->state == PSI_NODE_FREE ? 0 : apertures[side];
    }
    run->links_x = links[PSI_WEST] + links[PSI_EAST];
    run->links_y = links[PSI_SOUTH] + links[PSI_NORTH];
    run->apertures_x = apertures[PSI_WEST] + apertures[PSI_EAST];
    run->apertures_y = apertures[PSI_SOUTH] + apertures[PSI_NORTH];
    return find_absorption(layout, node, apertures, run);
}
