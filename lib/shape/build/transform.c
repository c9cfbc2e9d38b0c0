/* Moving, rotating and scaling a shape. */
#include "shape/build/finish.h"
#include "shape/build/short_pieces.h"

static psi_box_t mapped_box(psi_box_t box, const psi_similarity_t *map)
{
    psi_box_t mapped = PSI_EMPTY_BOX;
    for (int corner = 0; corner < 4; corner++)
        mapped = psi_box_with(mapped, psi_map(map, psi_box_corner(box, corner)));
    return mapped;
}

static ps_status_t map_pieces(ps_shape_t *shape, const ps_shape_t *original,
                              const psi_similarity_t *map)
{
    double tolerance = 0;
    for (size_t i = 0; i < original->boundary_count; i++) {
        psi_piece_t piece = psi_piece_mapped(&original->pieces[i], map);
        tolerance = psi_max(tolerance, piece.rounding);
        PSI_TRY(psi_shape_add_piece(shape, &piece));
    }
    shape->piece_count = psi_merge_short_pieces(shape->piece_count, shape->pieces, tolerance);
    shape->boundary_count = shape->piece_count;
    for (size_t i = 0; i < shape->piece_count; i++) {
        const psi_piece_t *piece = &shape->pieces[i];
        double chord = psi_distance(piece->start, piece->end);
        if (psi_max(chord, piece->span > PSI_PI ? piece->radii[0] : 0) < piece->rounding)
            return psi_fail(PS_EINVAL,
                            "wall %d would be too small to distinguish from rounding error",
                            piece->wall);
    }
    return PS_OK;
}

static ps_status_t fill_mapped(ps_shape_t *shape, const ps_shape_t *original,
                               const psi_similarity_t *map)
{
    PSI_REQUIRE_POINTER(original);
    shape->bounds = mapped_box(original->bounds, map);
    shape->has_given_bounds = original->has_given_bounds;
    PSI_TRY(psi_check_extent(shape->bounds, original->is_fitted ? 1e-8 : 1e-11));
    shape->wall_count = original->wall_count;
    for (int i = 0; i < 2; i++)
        shape->lattice.basis[i] = psi_multiply(map->factor, original->lattice.basis[i]);
    if (original->patch)
        shape->lattice.origin = psi_map(map, original->lattice.origin);
    return map_pieces(shape, original, map);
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
    PSI_TRY(fill_mapped(shape, recipe->original, &map));
    recipe_t of_patch = *recipe;
    of_patch.original = recipe->original->patch;
    return of_patch.original ? psi_shape_build(&shape->patch, fill_transformed, &of_patch) : PS_OK;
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
