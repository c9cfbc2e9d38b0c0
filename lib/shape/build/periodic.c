/* Obstacles that are repeated on a lattice. */
#include "core/memory.h"
#include "core/progress.h"
#include "shape/build/boolean_split.h"
#include "shape/build/compose.h"
#include "shape/build/finish.h"

#include <stdlib.h>

enum {
    MOST_COPIES = 1 << 20,
    MOST_CELLS = 1 << 12 /* that the obstacles reach into */
};

static const double largest_aspect = 1e4;

static ps_status_t set_lattice(ps_shape_t *shape, const psi_point_t basis[2])
{
    PSI_TRY(psi_check_length("the length of lattice vector a", psi_norm(basis[0])));
    PSI_TRY(psi_check_length("the length of lattice vector b", psi_norm(basis[1])));
    if (!(fabs(psi_cross(psi_unit(basis[0]), psi_unit(basis[1]))) > 1e-10))
        return psi_fail(PS_EINVAL, "the lattice vectors are parallel");
    shape->lattice.basis[0] = basis[0];
    shape->lattice.basis[1] = basis[1];
    psi_reduce_basis(shape->lattice.basis);
    return PS_OK;
}

static ps_status_t check_cell(const psi_lattice_t *lattice, double radius)
{
    double spacing = psi_norm(lattice->basis[0]), longer = psi_norm(lattice->basis[1]);
    if (longer > largest_aspect * spacing || radius < 1e-6 * longer)
        return psi_fail(PS_ELIMIT,
                        "a cell of length %g is more than %g times its width, %g, or 1e6 times the "
                        "radius, %g",
                        longer, largest_aspect, spacing, radius);
    return PS_OK;
}

typedef struct {
    double radius;
    psi_point_t basis[2];
} gas_t;

static ps_status_t fill_gas(ps_shape_t *shape, const void *recipe)
{
    const gas_t *gas = recipe;
    PSI_TRY(psi_check_length("the radius", gas->radius));
    PSI_TRY(set_lattice(shape, gas->basis));
    double spacing = psi_norm(shape->lattice.basis[0]);
    if (!(spacing - 2 * gas->radius > 1e-9 * spacing))
        return psi_fail(PS_EINVAL, "discs of radius %g touch or overlap: the nearest are %g apart",
                        gas->radius, spacing);
    PSI_TRY(check_cell(&shape->lattice, gas->radius));
    psi_piece_t circle = psi_ellipse((psi_point_t){0, 0}, gas->radius, gas->radius);
    psi_piece_t disc = psi_piece_reversed(&circle);
    disc.ends_loop = true;
    shape->wall_count = 1;
    return psi_shape_add_piece(shape, &disc);
}

ps_status_t ps_shape_create_lorentz_gas(ps_shape_t **shape, double radius, double a_x, double a_y,
                                        double b_x, double b_y)
{
    return psi_shape_build(shape, fill_gas, &(gas_t){radius, {{a_x, a_y}, {b_x, b_y}}});
}

typedef struct {
    size_t count;
    const ps_shape_t *const *obstacles;
    psi_point_t basis[2];
} cell_t;

/* The patch's corners in lattice coordinates, off the lines that walls tend to lie on. */
static const psi_box_t patch_range = {{-0.9863, -0.9709}, {1.0137, 1.0291}};

/* The copy of an obstacle that is listed: itself, unless it is more than a cell away. */
static psi_point_t home_of(psi_box_t range)
{
    psi_point_t middle = psi_midpoint(range.low, range.high);
    return (psi_point_t){-trunc(middle.x), -trunc(middle.y)};
}

/* The lattice coordinates that the patch and the listed copies cover. */
static ps_status_t find_range(ps_shape_t *shape, const cell_t *cell, psi_box_t *range)
{
    *range = patch_range;
    double largest = 0;
    for (size_t i = 0; i < cell->count; i++) {
        const ps_shape_t *obstacle = cell->obstacles[i];
        PSI_TRY(psi_check_operand(obstacle, i));
        psi_box_t own = psi_lattice_range(&shape->lattice, psi_shape_wall_box(obstacle));
        psi_point_t home = home_of(own);
        *range =
            psi_box_union(*range, (psi_box_t){psi_add(own.low, home), psi_add(own.high, home)});
        largest = psi_max(largest, obstacle->size);
    }
    psi_point_t sides = psi_subtract(range->high, range->low);
    if (!(sides.x * sides.y <= MOST_CELLS))
        return psi_fail(PS_ELIMIT, "the obstacles reach into more than %d cells", MOST_CELLS);
    return check_cell(&shape->lattice, largest / 2);
}

typedef struct {
    psi_operands_t operands;
    ps_shape_t **shapes;
    size_t capacities[2];
} copies_t;

static ps_status_t add_copy(copies_t *copies, psi_operand_t operand, psi_point_t shift)
{
    size_t count = copies->operands.count;
    PSI_TRY(psi_poll());
    PSI_TRY(psi_check_limit("the number of copies near a cell", count + 1, MOST_COPIES));
    psi_operand_t *items =
        psi_grow(copies->operands.items, &copies->capacities[0], count + 1, sizeof *items);
    if (!items)
        return PS_ENOMEM;
    copies->operands.items = items;
    ps_shape_t **shapes =
        psi_grow(copies->shapes, &copies->capacities[1], count + 1, sizeof(ps_shape_t *));
    if (!shapes)
        return PS_ENOMEM;
    copies->shapes = shapes;
    PSI_TRY(ps_shape_create_translated(&shapes[count], operand.shape, shift.x, shift.y));
    operand.shape = shapes[count];
    items[copies->operands.count++] = operand;
    return PS_OK;
}

/* Their order is the same from every cell, so of two walls that coincide just one is listed. */
static ps_status_t add_copies(ps_shape_t *shape, const ps_shape_t *obstacle, psi_box_t range,
                              copies_t *copies)
{
    psi_box_t own = psi_lattice_range(&shape->lattice, psi_shape_wall_box(obstacle));
    psi_point_t first = {ceil(range.low.x - own.high.x), ceil(range.low.y - own.high.y)};
    for (int j = 0; j <= MOST_CELLS && first.y + j + own.low.y <= range.high.y; j++) {
        for (int i = 0; i <= MOST_CELLS && first.x + i + own.low.x <= range.high.x; i++) {
            psi_point_t cell = {first.x + i, first.y + j};
            psi_operand_t operand = {obstacle, PSI_CUT, (int32_t)shape->wall_count,
                                     !psi_is_same(cell, home_of(own))};
            PSI_TRY(add_copy(copies, operand, psi_lattice_shift(&shape->lattice, cell)));
        }
    }
    shape->wall_count += obstacle->wall_count;
    return psi_check_limit("the number of walls", shape->wall_count, PSI_MAX_WALLS);
}

static ps_status_t make_patch(ps_shape_t *shape, const copies_t *copies)
{
    double vertices[8];
    for (size_t i = 0; i < 4; i++) {
        psi_point_t corner = {i == 1 || i == 2 ? patch_range.high.x : patch_range.low.x,
                              i >= 2 ? patch_range.high.y : patch_range.low.y};
        corner = psi_lattice_shift(&shape->lattice, corner);
        vertices[2 * i] = corner.x;
        vertices[2 * i + 1] = corner.y;
    }
    ps_shape_t *cells;
    PSI_TRY(ps_shape_create_polygon(&cells, 4, vertices));
    ps_status_t status = ps_shape_create_with_obstacles(
        &shape->patch, cells, copies->operands.count, (const ps_shape_t **)copies->shapes);
    ps_shape_destroy(cells);
    return status;
}

static ps_status_t cut_copies(ps_shape_t *shape, const cell_t *cell, copies_t *copies)
{
    psi_box_t range;
    PSI_TRY(find_range(shape, cell, &range));
    for (size_t i = 0; i < cell->count; i++)
        PSI_TRY(add_copies(shape, cell->obstacles[i], range, copies));
    PSI_TRY(psi_operands_prepare(&copies->operands));
    PSI_TRY(psi_shape_split_operands(shape, &copies->operands));
    bool is_gas = shape->piece_count == 1 && psi_piece_is_disc(shape->pieces);
    return is_gas ? PS_OK : make_patch(shape, copies);
}

static ps_status_t fill_periodic(ps_shape_t *shape, const void *recipe)
{
    const cell_t *cell = recipe;
    if (!cell->obstacles || cell->count == 0)
        return psi_fail(PS_EINVAL, "a periodic shape needs an obstacle, but %s",
                        cell->obstacles ? "there is none" : "obstacles is NULL");
    PSI_TRY(psi_check_limit("the number of obstacles", cell->count, MOST_COPIES));
    PSI_TRY(set_lattice(shape, cell->basis));
    copies_t copies = {0};
    ps_status_t status = cut_copies(shape, cell, &copies);
    for (size_t i = 0; i < copies.operands.count; i++)
        ps_shape_destroy(copies.shapes[i]);
    free(copies.shapes);
    psi_operands_release(&copies.operands);
    return status;
}

ps_status_t ps_shape_create_periodic(ps_shape_t **shape, size_t count,
                                     const ps_shape_t *const *obstacles, double a_x, double a_y,
                                     double b_x, double b_y)
{
    return psi_shape_build(shape, fill_periodic,
                           &(cell_t){count, obstacles, {{a_x, a_y}, {b_x, b_y}}});
}
