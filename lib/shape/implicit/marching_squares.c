/* Marching squares: sample the callback on a grid over its frame, and follow each change of sign
 * from cell to cell.  A ring of outside nodes on the frame itself closes an open shape there. */
#include "shape/implicit/marching_squares.h"

#include "core/memory.h"
#include "core/progress.h"
#include "shape/implicit/arc_fit.h"

#include <stdlib.h>

enum {
    USUAL_CELLS = 256,
    FEWEST_CELLS = 64,
    MOST_CELLS = 4096,
    INSIDE = 1,  /* marks of a node */
    FOLLOWED = 2 /* the crossing between it and its right neighbour is part of a loop */
};

typedef struct {
    int i, j;
} node_t;

typedef struct {
    ps_shape_t *shape;
    psi_level_set_t *level_set;
    node_t cells;
    node_t bent;        /* the column and row that pass through `summit`, or zero */
    psi_point_t summit; /* the highest point seen */
    double highest, largest;
    uint8_t *marks;
    psi_station_t *stations; /* of the loop in hand */
    size_t station_count, station_capacity;
    ptrdiff_t jump_votes;
} grid_t;

static double grid_line(double low, double high, int line, int cells)
{
    if (line <= 0 || line >= cells)
        return line <= 0 ? low : high;
    return (low + high) / 2 + (high - low) * ((double)line / cells - 0.5);
}

static psi_point_t position(const grid_t *grid, node_t node)
{
    psi_box_t frame = grid->level_set->frame;
    psi_point_t point = {grid_line(frame.low.x, frame.high.x, node.i, grid->cells.i),
                         grid_line(frame.low.y, frame.high.y, node.j, grid->cells.j)};
    if (grid->bent.i > 0 && node.i == grid->bent.i)
        point.x = grid->summit.x;
    if (grid->bent.j > 0 && node.j == grid->bent.j)
        point.y = grid->summit.y;
    return point;
}

static uint8_t *mark(const grid_t *grid, node_t node)
{
    return &grid->marks[(size_t)(node.j + 1) * (size_t)(grid->cells.i + 3) + (size_t)(node.i + 1)];
}

static bool is_inside(const grid_t *grid, node_t node)
{
    return *mark(grid, node) & INSIDE;
}

static bool is_in_ring(const grid_t *grid, node_t node)
{
    return node.i < 0 || node.j < 0 || node.i > grid->cells.i || node.j > grid->cells.j;
}

static ps_status_t look_at(grid_t *grid, psi_point_t point, double *value)
{
    PSI_TRY(psi_level_set_call(grid->level_set, point, value));
    grid->largest = psi_max(grid->largest, fabs(*value));
    if (*value > grid->highest) {
        grid->highest = *value;
        grid->summit = point;
    }
    return PS_OK;
}

/* A product of walls that is zero on its bounds is positive again just beyond their corners. */
static void clear_lone_corners(grid_t *grid)
{
    for (int corner = 0; corner < 4; corner++) {
        node_t node = {corner & 1 ? grid->cells.i : 0, corner & 2 ? grid->cells.j : 0};
        if (!is_inside(grid, (node_t){abs(node.i - 1), node.j}) &&
            !is_inside(grid, (node_t){node.i, abs(node.j - 1)}))
            *mark(grid, node) = 0;
    }
}

static ps_status_t sample(grid_t *grid)
{
    for (node_t node = {0, 0}; node.j <= grid->cells.j; node.j++) {
        for (node.i = 0; node.i <= grid->cells.i; node.i++) {
            double value;
            PSI_TRY(psi_poll_round((size_t)node.j * (size_t)grid->cells.i + (size_t)node.i));
            PSI_TRY(look_at(grid, position(grid, node), &value));
            *mark(grid, node) = value >= 0 ? INSIDE : 0;
        }
    }
    clear_lone_corners(grid);
    return PS_OK;
}

static int nearest_inner_line(double low, double high, double coordinate, int cells)
{
    return (int)psi_min(psi_max(rint((coordinate - low) / (high - low) * cells), 1), cells - 1);
}

/* A shape that slipped between the nodes is sought uphill from the highest, by compass search.
 * Then the nearest row and column are moved to pass through it. */
static ps_status_t seek_thin_shape(grid_t *grid)
{
    psi_box_t frame = grid->level_set->frame;
    double step = grid->level_set->size / USUAL_CELLS, value;
    for (int round = 0; round < 4096 && step > grid->level_set->rounding; round++) {
        psi_point_t from = grid->summit;
        for (int eighth = 0; eighth < 8; eighth++) {
            psi_point_t point = psi_along(from, step, psi_direction_of_turns(eighth / 8.0));
            if (psi_box_holds(psi_box_grown(frame, -grid->level_set->rounding), point))
                PSI_TRY(look_at(grid, point, &value));
        }
        step /= psi_is_same(from, grid->summit) ? 2 : 1;
    }
    if (grid->highest < 0)
        return psi_fail(PS_EINVAL, "the shape is empty: its callback was negative wherever it was "
                                   "tried; check its sign and bounds, or give a finer resolution");
    grid->bent.i = nearest_inner_line(frame.low.x, frame.high.x, grid->summit.x, grid->cells.i);
    grid->bent.j = nearest_inner_line(frame.low.y, frame.high.y, grid->summit.y, grid->cells.j);
    grid->highest = INFINITY; /* the summit stays put */
    return sample(grid);
}

/* An edge runs from an inside node to an outside one. */
static ps_status_t add_station(grid_t *grid, const node_t edge[2], bool along_frame)
{
    psi_point_t ends[2] = {position(grid, edge[0]), position(grid, edge[1])};
    psi_station_t station = {ends[0], along_frame};
    double values[2];
    PSI_TRY(psi_level_set_call(grid->level_set, ends[0], &values[0]));
    PSI_TRY(psi_level_set_call(grid->level_set, ends[1], &values[1]));
    if (values[0] >= 0 && values[1] < 0) {
        bool jumps;
        PSI_TRY(psi_level_set_crossing(grid->level_set, ends, values, &station.point, &jumps));
        grid->jump_votes += jumps ? 1 : -1;
    }
    psi_station_t *stations = psi_grow(grid->stations, &grid->station_capacity,
                                       grid->station_count + 1, sizeof *stations);
    if (!stations)
        return PS_ENOMEM;
    grid->stations = stations;
    stations[grid->station_count++] = station;
    return PS_OK;
}

/* Cross the cell that lies ahead with the inside on the left.  At a saddle its centre decides. */
static ps_status_t cross_cell(const grid_t *grid, node_t edge[2], bool *along_frame)
{
    node_t ahead = {edge[0].j - edge[1].j, edge[1].i - edge[0].i};
    node_t left = {edge[0].i + ahead.i, edge[0].j + ahead.j};
    node_t right = {edge[1].i + ahead.i, edge[1].j + ahead.j};
    *along_frame = is_in_ring(grid, edge[1]) || is_in_ring(grid, left) || is_in_ring(grid, right);
    bool turns_right = is_inside(grid, right);
    if (turns_right && !is_inside(grid, left)) {
        double value;
        psi_point_t center = psi_midpoint(position(grid, edge[0]), position(grid, right));
        PSI_TRY(psi_level_set_call(grid->level_set, center, &value));
        turns_right = value >= 0;
    }
    if (turns_right) {
        edge[0] = right;
    } else if (is_inside(grid, left)) {
        edge[0] = left;
        edge[1] = right;
    } else {
        edge[1] = left;
    }
    return PS_OK;
}

/* Mark a horizontal edge, and tell whether it was marked before. */
static bool revisits(const grid_t *grid, const node_t edge[2])
{
    if (edge[0].j != edge[1].j)
        return false;
    uint8_t *marks = mark(grid, edge[edge[1].i < edge[0].i]);
    bool followed = *marks & FOLLOWED;
    *marks |= FOLLOWED;
    return followed;
}

static ps_status_t follow_loop(grid_t *grid, node_t edge[2])
{
    bool along_frame = false;
    grid->station_count = 0;
    while (!revisits(grid, edge)) {
        PSI_TRY(psi_poll());
        PSI_TRY(add_station(grid, edge, along_frame));
        PSI_TRY(cross_cell(grid, edge, &along_frame));
    }
    if (grid->station_count == 0)
        return PS_OK;
    grid->stations[0].along_frame = along_frame;
    return psi_shape_fit_loop(grid->shape, grid->station_count, grid->stations);
}

static ps_status_t follow_row(grid_t *grid, int j)
{
    for (int i = grid->cells.i; i >= -1; i--) {
        node_t pair[2] = {{i, j}, {i + 1, j}};
        bool inside = is_inside(grid, pair[0]);
        if (inside != is_inside(grid, pair[1]))
            PSI_TRY(follow_loop(grid, (node_t[]){pair[!inside], pair[inside]}));
    }
    return PS_OK;
}

static ps_status_t trace(grid_t *grid)
{
    PSI_TRY(sample(grid));
    if (grid->highest < 0)
        PSI_TRY(seek_thin_shape(grid));
    int exponent = ilogb(psi_max(grid->largest, DBL_MIN));
    grid->level_set->weight = ldexp(1, exponent > 1000 ? -1000 : -exponent);
    PSI_TRY(follow_row(grid, grid->cells.j / 2));
    for (int j = 0; j <= grid->cells.j; j++)
        PSI_TRY(follow_row(grid, j));
    grid->level_set->jumps = grid->jump_votes > 0;
    return PS_OK;
}

/* An even number, so that a line runs through the middle. */
static int count_cells(double side, double spacing)
{
    return 2 * (int)ceil(psi_min(psi_max(side / spacing, FEWEST_CELLS), MOST_CELLS) / 2);
}

ps_status_t psi_shape_trace_level_set(ps_shape_t *shape)
{
    psi_level_set_t *level_set = shape->level_sets;
    psi_point_t sides = psi_subtract(level_set->frame.high, level_set->frame.low);
    double spacing = psi_min(level_set->size / USUAL_CELLS, level_set->resolution);
    spacing = psi_max(spacing, level_set->size / MOST_CELLS);
    grid_t grid = {.shape = shape,
                   .level_set = level_set,
                   .cells = {count_cells(sides.x, spacing), count_cells(sides.y, spacing)},
                   .highest = -INFINITY};
    grid.marks = psi_allocate((size_t)grid.cells.i + 3, (size_t)grid.cells.j + 3);
    ps_status_t status = grid.marks ? trace(&grid) : PS_ENOMEM;
    free(grid.marks);
    free(grid.stations);
    return status;
}
