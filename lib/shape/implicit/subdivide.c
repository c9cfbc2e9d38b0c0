/* Once all cells of a quadtree are certified, each loop of the wall separates two corners of some
 * cell (Plantinga and Vegter, Symposium on Geometry Processing, 2004).
 *
 * A singular point leaves a few cells at each level, which are followed down to rounding.  A very
 * thin wall, or a valley whose floor is all but zero, leaves twice as many at each.  So once there
 * are many, those beside a known wall are let go, and a long valley is searched downhill instead.
 */
#include "shape/implicit/subdivide.h"

#include "core/memory.h"
#include "core/progress.h"

#include <stdlib.h>

enum {
    MANY_CELLS = 1 << 12,
    LONG_VALLEY = 1 << 15,
    MOST_CELLS = 1 << 22,
    FIRST_DEEP_LEVEL = 11,
    CELLS_PER_DESCENT = 32
};

/* What counts as beside a wall, as a share of the size. */
static const double beside = 0x1p-10;

typedef struct {
    psi_box_t box;
    double values[4];
} cell_t;

typedef struct {
    cell_t *items;
    size_t count, capacity;
} cells_t;

typedef struct {
    psi_tracer_t *tracer;
    const psi_level_set_t *level_set;
    psi_certify_fn certify;
    const void *context;
    cells_t open, next;   /* the cells that are not certified, of this level and the next */
    size_t earlier_count; /* of the level before */
} quadtree_t;

/* The function is within H d^2 / 8 of its bilinear interpolant, where d is the diagonal.  Each mean
 * slope is within H d / 2 of the derivative at the centre, as any gradient is of the one there. */
bool psi_certify_by_hessian(const void *bound, psi_box_t box, const double values[4])
{
    psi_point_t sides = psi_subtract(box.high, box.low);
    double diagonal = psi_norm(sides), change = *(const double *)bound * diagonal;
    double least = psi_min(psi_min(values[0], values[1]), psi_min(values[2], values[3]));
    double greatest = psi_max(psi_max(values[0], values[1]), psi_max(values[2], values[3]));
    if (least >= change * diagonal / 8 || greatest < -change * diagonal / 8)
        return true;
    psi_point_t slope = {(values[1] - values[0] + values[3] - values[2]) / (2 * sides.x),
                         (values[2] - values[0] + values[3] - values[1]) / (2 * sides.y)};
    return psi_magnitude(slope) > 1.5 * change;
}

static ps_status_t add_cell(cells_t *cells, cell_t cell)
{
    if (cells->count == MOST_CELLS)
        return psi_fail(PS_ELIMIT,
                        "a wall cannot be ruled out near (%g, %g): the function stays too close to "
                        "zero over a whole area, or hessian_bound is far too large",
                        cell.box.low.x, cell.box.low.y);
    cell_t *items = psi_grow(cells->items, &cells->capacity, cells->count + 1, sizeof cell);
    if (!items)
        return PS_ENOMEM;
    cells->items = items;
    items[cells->count++] = cell;
    return PS_OK;
}

/* The nodes of a cell's quarters are numbered 3 row + column. */
static psi_point_t node_of(psi_box_t box, int node)
{
    psi_point_t lines[3] = {box.low, psi_midpoint(box.low, box.high), box.high};
    return (psi_point_t){lines[node % 3].x, lines[node / 3].y};
}

static ps_status_t split(quadtree_t *tree, const cell_t *cell)
{
    static const int edges[12][2] = {{0, 1}, {1, 2}, {3, 4}, {4, 5}, {6, 7}, {7, 8},
                                     {0, 3}, {3, 6}, {1, 4}, {4, 7}, {2, 5}, {5, 8}};
    double values[9] = {
        [0] = cell->values[0], [2] = cell->values[1], [6] = cell->values[2], [8] = cell->values[3]};
    for (int node = 1; node < 8; node++)
        if (node != 2 && node != 6)
            PSI_TRY(psi_level_set_call(tree->level_set, node_of(cell->box, node), &values[node]));
    for (int i = 0; i < 12; i++) {
        psi_point_t ends[2] = {node_of(cell->box, edges[i][0]), node_of(cell->box, edges[i][1])};
        PSI_TRY(psi_tracer_add_crossing(tree->tracer, ends,
                                        (double[]){values[edges[i][0]], values[edges[i][1]]}));
    }
    for (int quarter = 0; quarter < 4; quarter++) {
        int node = quarter + quarter / 2;
        cell_t part = {{node_of(cell->box, node), node_of(cell->box, node + 4)},
                       {values[node], values[node + 1], values[node + 3], values[node + 4]}};
        if (!tree->certify(tree->context, part.box, part.values))
            PSI_TRY(add_cell(&tree->next, part));
    }
    return PS_OK;
}

/* Neighbours are mostly listed together, so this starts at least once in every cluster of cells. */
static ps_status_t search_downhill(quadtree_t *tree)
{
    psi_point_t latest = {INFINITY, INFINITY};
    for (size_t i = 0; i < tree->open.count; i++) {
        const cell_t *cell = &tree->open.items[i];
        psi_point_t ends[2] = {cell->box.low};
        double values[2] = {cell->values[0]}, size = psi_box_size(cell->box);
        if (i % CELLS_PER_DESCENT != 0 && psi_is_near(ends[0], latest, CELLS_PER_DESCENT * size))
            continue;
        latest = ends[0];
        bool crossed;
        PSI_TRY(psi_poll());
        PSI_TRY(psi_level_set_descend(tree->level_set, (psi_point_t){0, 0}, size, ends, values,
                                      &crossed));
        if (crossed)
            PSI_TRY(psi_tracer_add_crossing(tree->tracer, ends, values));
    }
    tree->open.count = 0;
    return PS_OK;
}

static ps_status_t drop_cells_beside_walls(quadtree_t *tree)
{
    size_t kept = 0;
    for (size_t i = 0; i < tree->open.count; i++) {
        PSI_TRY(psi_poll_round(i));
        psi_box_t box = tree->open.items[i].box;
        if (!psi_tracer_has_wall_near(tree->tracer, psi_midpoint(box.low, box.high),
                                      beside * tree->level_set->size))
            tree->open.items[kept++] = tree->open.items[i];
    }
    tree->open.count = kept;
    return PS_OK;
}

/* Cells that fill an area, as under a loose bound, grow four times in number. */
static ps_status_t split_level(quadtree_t *tree, int level)
{
    if (level >= FIRST_DEEP_LEVEL && tree->open.count > MANY_CELLS)
        PSI_TRY(drop_cells_beside_walls(tree));
    size_t count = tree->open.count;
    if (level > FIRST_DEEP_LEVEL && count > LONG_VALLEY && count < 3 * tree->earlier_count)
        PSI_TRY(search_downhill(tree));
    tree->earlier_count = count;
    tree->next.count = 0;
    for (size_t i = 0; i < tree->open.count; i++) {
        PSI_TRY(psi_poll_round(i));
        PSI_TRY(split(tree, &tree->open.items[i]));
    }
    cells_t used = tree->open;
    tree->open = tree->next;
    tree->next = used;
    return psi_tracer_follow_seeds(tree->tracer);
}

static ps_status_t search(quadtree_t *tree)
{
    cell_t root = {.box = tree->level_set->frame};
    for (int corner = 0; corner < 4; corner++)
        PSI_TRY(psi_level_set_call(tree->level_set, psi_box_corner(root.box, corner),
                                   &root.values[corner]));
    PSI_TRY(add_cell(&tree->open, root));
    psi_fitter_t quiet = tree->tracer->chain.fitter;
    quiet.tolerance = quiet.least_tolerance;
    for (int level = 0; ldexp(tree->level_set->size, -level) > psi_shortest_piece(&quiet); level++)
        PSI_TRY(split_level(tree, level));
    return PS_OK;
}

ps_status_t psi_subdivide(psi_tracer_t *tracer, psi_certify_fn certify, const void *context)
{
    quadtree_t tree = {tracer, tracer->chain.level_set, certify, .context = context};
    ps_status_t status = search(&tree);
    free(tree.open.items);
    free(tree.next.items);
    return status;
}
