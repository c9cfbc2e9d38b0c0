/* Moving, rotating and scaling a shape. */
#include "shape/build/transform.h"

#include "core/memory.h"
#include "shape/build/finish.h"

static psi_similarity_t inverse(const psi_similarity_t *map)
{
    double square = psi_dot(map->factor, map->factor);
    return (psi_similarity_t){
        map->to, map->from, {map->factor.x / square, -map->factor.y / square}};
}

/* Undo `map`, then apply `to_own`. */
static psi_similarity_t pulled_back(const psi_similarity_t *to_own, const psi_similarity_t *map)
{
    return (psi_similarity_t){psi_map(map, to_own->from), to_own->to,
                              psi_multiply(to_own->factor, inverse(map).factor)};
}

static psi_box_t mapped_box(psi_box_t box, const psi_similarity_t *map)
{
    psi_box_t mapped = PSI_EMPTY_BOX;
    for (int corner = 0; corner < 4; corner++) {
        psi_point_t point = {corner & 1 ? box.high.x : box.low.x,
                             corner & 2 ? box.high.y : box.low.y};
        mapped = psi_box_with(mapped, psi_map(map, point));
    }
    return mapped;
}

/* A callback's own rounding is not known, so it is given some thousands of units of it. */
ps_status_t psi_level_set_place(psi_level_set_t *level_set)
{
    psi_similarity_t to_plane = inverse(&level_set->to_own);
    double factor = psi_norm(to_plane.factor);
    level_set->box = mapped_box(level_set->frame, &to_plane);
    level_set->size = factor * psi_box_size(level_set->frame);
    double magnitude =
        psi_max(psi_box_magnitude(level_set->box), factor * psi_box_magnitude(level_set->frame));
    magnitude = psi_max(magnitude, psi_magnitude(level_set->to_own.from));
    level_set->rounding = 0x1p-41 * level_set->size + 4 * PSI_ROUNDING * magnitude;
    return psi_check_extent(level_set->box, 1e-8);
}

static ps_status_t map_level_sets(ps_shape_t *shape, const ps_shape_t *original,
                                  const psi_similarity_t *map)
{
    shape->level_sets =
        psi_duplicate(original->level_sets, original->level_set_count, sizeof *shape->level_sets);
    if (!shape->level_sets)
        return PS_ENOMEM;
    shape->level_set_count = original->level_set_count;
    shape->bounds = mapped_box(original->bounds, map);
    double factor = psi_norm(map->factor);
    for (size_t i = 0; i < shape->level_set_count; i++) {
        psi_level_set_t *level_set = &shape->level_sets[i];
        level_set->to_own = pulled_back(&level_set->to_own, map);
        level_set->resolution *= factor;
        level_set->hessian_bound /= factor * factor;
        PSI_TRY(psi_level_set_place(level_set));
    }
    return PS_OK;
}

/* The operands stay where they are, and points are mapped back to them. */
static ps_status_t share_operands(psi_operands_t *operands, const psi_operands_t *original,
                                  const psi_similarity_t *map)
{
    operands->items = psi_duplicate(original->items, original->count, sizeof *operands->items);
    operands->cut_index.nodes =
        psi_duplicate(original->cut_index.nodes, original->cut_index.count, sizeof(psi_node_t));
    if (!operands->items || !operands->cut_index.nodes)
        return PS_ENOMEM;
    operands->cut_index.count = original->cut_index.count;
    operands->kept_count = original->kept_count;
    operands->depth = original->depth;
    operands->to_own = pulled_back(&original->to_own, map);
    for (; operands->count < original->count; operands->count++)
        PSI_TRY(psi_shape_retain(original->items[operands->count].shape,
                                 &operands->items[operands->count].shape));
    return PS_OK;
}

static ps_status_t fill_mapped(ps_shape_t *shape, const ps_shape_t *original,
                               const psi_similarity_t *map)
{
    PSI_REQUIRE_POINTER(original);
    PSI_TRY(psi_check_extent(mapped_box(original->bounds, map), 1e-11));
    shape->wall_count = original->wall_count;
    for (int i = 0; i < 2; i++)
        shape->lattice.basis[i] = psi_multiply(map->factor, original->lattice.basis[i]);
    for (size_t i = 0; i < original->piece_count; i++) {
        const psi_piece_t *source = &original->pieces[i];
        psi_piece_t piece = psi_piece_mapped(source, map);
        double chord = psi_distance(piece.start, piece.end);
        if (piece.role == PSI_PIECE_WALL &&
            psi_max(chord, piece.span > PSI_PI ? piece.radii[0] : 0) < piece.rounding)
            return psi_fail(PS_EINVAL, "wall %d would be too small to tell from rounding",
                            piece.wall);
        if (piece.role != PSI_PIECE_PLUG)
            PSI_TRY(psi_shape_add_piece(shape, &piece));
    }
    if (original->level_set_count > 0)
        PSI_TRY(map_level_sets(shape, original, map));
    if (original->operands.count > 0)
        PSI_TRY(share_operands(&shape->operands, &original->operands, map));
    return PS_OK;
}

typedef struct {
    const ps_shape_t *original;
    psi_point_t shift, center;
    double angle, factor;
} recipe_t;

static ps_status_t fill_transformed(ps_shape_t *shape, const void *context)
{
    const recipe_t *recipe = context;
    PSI_TRY(psi_check_coordinate("shift_x", recipe->shift.x));
    PSI_TRY(psi_check_coordinate("shift_y", recipe->shift.y));
    PSI_TRY(psi_check_center(recipe->center.x, recipe->center.y));
    PSI_TRY(psi_check_coordinate("the angle", recipe->angle));
    PSI_TRY(psi_check_length("the factor", recipe->factor));
    psi_similarity_t map = {recipe->center, psi_add(recipe->center, recipe->shift),
                            psi_scale(recipe->factor, psi_direction(recipe->angle))};
    return fill_mapped(shape, recipe->original, &map);
}

ps_status_t ps_shape_create_translated(ps_shape_t **shape, const ps_shape_t *original,
                                       double shift_x, double shift_y)
{
    recipe_t recipe = {original, .shift = {shift_x, shift_y}, .factor = 1};
    return psi_shape_build(shape, fill_transformed, &recipe);
}

ps_status_t ps_shape_create_rotated(ps_shape_t **shape, const ps_shape_t *original, double angle,
                                    double center_x, double center_y)
{
    recipe_t recipe = {original, .center = {center_x, center_y}, .angle = angle, .factor = 1};
    return psi_shape_build(shape, fill_transformed, &recipe);
}

ps_status_t ps_shape_create_scaled(ps_shape_t **shape, const ps_shape_t *original, double factor,
                                   double center_x, double center_y)
{
    recipe_t recipe = {original, .center = {center_x, center_y}, .factor = factor};
    return psi_shape_build(shape, fill_transformed, &recipe);
}
