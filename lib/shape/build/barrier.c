/* Walls of no thickness. */
#include "shape/build/compose.h"
#include "shape/build/finish.h"
#include "shape/build/polygon_path.h"

#include <stdlib.h>

typedef struct {
    const ps_shape_t *base;
    size_t count;
    const double *vertices;
} recipe_t;

static ps_status_t read_polyline(const recipe_t *recipe, ps_shape_t *line)
{
    PSI_TRY(psi_read_points("vertices", recipe->count, recipe->vertices, &line->bounds));
    line->size = psi_box_size(line->bounds);
    line->tolerance = PSI_ROUNDING * psi_box_magnitude(line->bounds);
    line->wall_count = 1;
    for (size_t from = 0, i = 1; i < recipe->count; i++) {
        psi_point_t start = psi_row(recipe->vertices, from), end = psi_row(recipe->vertices, i);
        if (psi_is_near(start, end, PSI_MERGE_RADIUS * line->tolerance))
            continue;
        psi_piece_t segment = psi_segment(start, end);
        PSI_TRY(psi_shape_add_piece(line, &segment));
        from = i;
    }
    if (line->piece_count == 0)
        return psi_fail(PS_EINVAL, "a barrier needs at least two different vertices");
    line->pieces[line->piece_count - 1].ends_loop = true;
    return psi_check_extent(line->bounds, 1e-11);
}

static ps_status_t insert(ps_shape_t *shape, const ps_shape_t *base, const ps_shape_t *walls,
                          const char *name)
{
    PSI_TRY(psi_fill_composition(shape, &(psi_composition_t){base, 1, &walls, PSI_INSERT}));
    for (size_t i = 0; i < shape->piece_count; i++)
        if ((size_t)shape->pieces[i].wall >= base->wall_count)
            return PS_OK;
    return psi_fail(PS_EINVAL, "no part of the %s lies inside the shape", name);
}

static ps_status_t fill_with_barrier(ps_shape_t *shape, const void *context)
{
    const recipe_t *recipe = context;
    ps_shape_t line = {0};
    ps_status_t status = read_polyline(recipe, &line);
    if (status == PS_OK)
        status = insert(shape, recipe->base, &line, "barrier");
    free(line.pieces);
    return status;
}

ps_status_t ps_shape_create_with_barrier(ps_shape_t **shape, const ps_shape_t *base, size_t count,
                                         const double *vertices)
{
    return psi_shape_build(shape, fill_with_barrier, &(recipe_t){base, count, vertices});
}

static ps_status_t fill_with_interface(ps_shape_t *shape, const void *context)
{
    const ps_shape_t *const *operands = context;
    return insert(shape, operands[0], operands[1], "interface");
}

ps_status_t ps_shape_create_with_interface(ps_shape_t **shape, const ps_shape_t *base,
                                           const ps_shape_t *inner)
{
    return psi_shape_build(shape, fill_with_interface, (const ps_shape_t *[]){base, inner});
}
