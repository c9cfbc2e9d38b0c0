/* A line leaves the shape where the boundary passes from its right to its left.  Along a stretch of
 * boundary it does so at most once if all of the stretch heads to the left of the line, or if the
 * stretch is convex and no part of it heads wholly to the right. */
#include "billiard/fast/exit_index.h"

#include "core/memory.h"
#include "geometry/tolerances.h"

#include <stdlib.h>

enum {
    ROWS = PSI_EXIT_PARTS * PSI_LINE_DIRECTIONS,
    COLUMNS = PSI_EXIT_PARTS * PSI_LINE_OFFSETS,
    GROUPS_IN_LOOP = 512, /* at most; finer ones would be lost in a cell's spread of lines */
    MOST_GROUPS = 4096
};

/* With joints below a right angle, groups this flat cannot hide half a turn between them. */
static const double steepest_convex_group = 0.25;

/* The share of the lines that the index must serve, and of those whose guess may miss. */
static const double least_served = 1.0 / 3, most_missed = 0.01;

/* Consecutive pieces of a loop, in the tree's coordinates. */
typedef struct {
    psi_capsule_t capsule;
    double spread;      /* bounds how far its walls head aside from the capsule's own step */
    int32_t first, end; /* the pieces, counted from the start of the loop */
} group_t;

typedef struct {
    const psi_line_index_t *lines;
    group_t *groups; /* those of the longest loop come first */
    size_t count, in_loop;
    size_t met, needs[PSI_MOST_LEVELS]; /* cells that meet a wall; those served, by their levels */
} builder_t;

/* The groups through which the lines of a cell may leave, and those between them. */
typedef struct {
    int32_t first, end;
    bool is_met, is_single;
    size_t first_step; /* of the walk round the loop */
} stretch_t;

static group_t make_group(const psi_capsule_tree_t *tree, const psi_capsule_t *loop, size_t first,
                          size_t end)
{
    psi_capsule_t capsule = psi_capsule_around(end - first, loop + first, tree->scale);
    for (int i = 0; i < 2; i++)
        capsule.ends[i] = psi_scale(tree->scale, psi_subtract(capsule.ends[i], tree->center));
    capsule.radius = capsule.radius * tree->scale + tree->slack;
    capsule.is_convex = capsule.slope < steepest_convex_group;
    for (size_t i = first; i < end; i++)
        capsule.is_convex &= loop[i].is_convex;
    double length = psi_distance(capsule.ends[0], capsule.ends[1]);
    double spread = capsule.slope < 1e6 ? capsule.slope * length + PSI_ROUNDING : INFINITY;
    return (group_t){capsule, spread, (int32_t)first, (int32_t)end};
}

static bool add_groups(builder_t *builder, const psi_capsule_tree_t *tree, size_t length,
                       const psi_capsule_t *loop, size_t size)
{
    for (size_t first = 0; first < length; first += size) {
        if (builder->count == MOST_GROUPS)
            return false;
        builder->groups[builder->count++] =
            make_group(tree, loop, first, psi_min_size(first + size, length));
    }
    return true;
}

/* Whether there was room for all. */
static bool make_groups(builder_t *builder, psi_exit_index_t *index, const psi_capsule_tree_t *tree,
                        size_t count, const psi_capsule_t *pieces)
{
    size_t start = 0, longest = 0;
    for (size_t first = 0, length; first < count; first += length) {
        length = psi_loop_length(count - first, pieces + first);
        start = length > longest ? first : start;
        longest = psi_max_size(length, longest);
    }
    index->first_piece = (int32_t)start;
    index->piece_count = (int32_t)longest;
    size_t size = longest / GROUPS_IN_LOOP + 1;
    bool fits = add_groups(builder, tree, longest, pieces + start, size);
    builder->in_loop = builder->count;
    for (size_t first = 0, length; fits && first < count; first += length) {
        length = psi_loop_length(count - first, pieces + first);
        fits = first == start || add_groups(builder, tree, length, pieces + first, size);
    }
    return fits;
}

/* 1 if all of the group heads to the left of the directions, -1 if to the right, and otherwise 0.
 */
static int heading(const group_t *group, const psi_point_t directions[2])
{
    psi_point_t step = psi_subtract(group->capsule.ends[1], group->capsule.ends[0]);
    double first = psi_cross(directions[0], step), second = psi_cross(directions[1], step);
    return (psi_min(first, second) > group->spread) - (psi_max(first, second) < -group->spread);
}

/* No stretch runs through a group that heads to the right, so a walk round the loop starts at one.
 */
static size_t find_start(const builder_t *builder, const psi_point_t directions[2])
{
    size_t start = 0;
    while (start + 1 < builder->in_loop && heading(&builder->groups[start], directions) >= 0)
        start++;
    return start;
}

static void walk_groups(const builder_t *builder, const psi_point_t directions[2],
                        stretch_t *stretches)
{
    size_t start = find_start(builder, directions);
    size_t left_since = 0, convex_since = 0; /* the steps from which each has held */
    for (size_t step = 0; step < builder->count; step++) {
        bool in_loop = step < builder->in_loop;
        const group_t *group = &builder->groups[in_loop ? (start + step) % builder->in_loop : step];
        int side = heading(group, directions), columns[2];
        left_since = in_loop && side > 0 ? left_since : step + 1;
        convex_since = in_loop && side >= 0 && group->capsule.is_convex ? convex_since : step + 1;
        if (side < 0)
            continue;
        psi_line_columns(builder->lines, directions, &group->capsule, PSI_EXIT_PARTS, columns);
        for (stretch_t *stretch = stretches + columns[0]; stretch <= stretches + columns[1];
             stretch++) {
            if (!stretch->is_met)
                *stretch = (stretch_t){.first = group->first, .is_met = true, .first_step = step};
            stretch->end = group->end;
            stretch->is_single = stretch->first_step >= psi_min_size(left_since, convex_since);
        }
    }
}

static int levels_for(int32_t pieces)
{
    int levels = 1;
    while (levels < PSI_MOST_LEVELS && pieces > 1 << PSI_LEVEL_BITS * levels)
        levels++;
    return levels;
}

static void fill_row(builder_t *builder, psi_exit_index_t *index, int row)
{
    psi_point_t directions[2];
    stretch_t stretches[COLUMNS] = {0};
    psi_line_row_edges(row, PSI_EXIT_PARTS, directions);
    walk_groups(builder, directions, stretches);
    for (int column = 0; column < COLUMNS; column++) {
        stretch_t stretch = stretches[column];
        int32_t pieces = stretch.end - stretch.first;
        index->cells[row * COLUMNS + column] = stretch.is_single ? stretch.first : INT32_MIN;
        builder->met += stretch.is_met;
        builder->needs[levels_for(pieces > 0 ? pieces : pieces + index->piece_count) - 1] +=
            stretch.is_single;
    }
}

/* 0 if the index is of little use. */
static int count_levels(const builder_t *builder)
{
    size_t served = 0;
    for (int level = 0; level < PSI_MOST_LEVELS; level++)
        served += builder->needs[level];
    if (!((double)served > least_served * (double)builder->met))
        return 0;
    int levels = 0;
    for (size_t outrun = served; (double)outrun > most_missed * (double)served; levels++)
        outrun -= builder->needs[levels];
    return levels;
}

/* A search starts within the loop, and goes on by at most 16 vertices of each level. */
static ps_status_t list_vertices(psi_exit_index_t *index, const psi_capsule_tree_t *tree,
                                 const psi_capsule_t *loop, int level)
{
    size_t pieces = (size_t)index->piece_count, shift = (size_t)PSI_LEVEL_BITS * level;
    size_t reach = pieces + ((size_t)2 << PSI_LEVEL_BITS * index->level_count);
    size_t count = (reach >> shift) + 1;
    float *x = psi_allocate(2 * count, sizeof *x);
    if (!x)
        return PS_ENOMEM;
    index->levels[level] = (psi_vertex_level_t){x, x + count};
    for (size_t i = 0; i < count; i++) {
        psi_point_t vertex = psi_subtract(loop[(i << shift) % pieces].ends[0], tree->center);
        x[i] = (float)(vertex.x * tree->scale);
        x[count + i] = (float)(vertex.y * tree->scale);
    }
    return PS_OK;
}

/* Whether a guess by interpolation would miss few lines.  They are in proportion to the distances
 * of the vertices from their even places, as all lines are to the length of the loop. */
static bool is_even(const psi_capsule_t *loop, size_t count)
{
    double stray = 0, length = 0;
    for (size_t i = 0; i < count; i++) {
        size_t first = i - i % PSI_VERTICES_AT_ONCE;
        psi_point_t from = loop[first].ends[0];
        psi_point_t step = psi_subtract(loop[(first + PSI_VERTICES_AT_ONCE) % count].ends[0], from);
        stray += psi_distance(loop[i].ends[0],
                              psi_along(from, (double)(i - first) / PSI_VERTICES_AT_ONCE, step));
        length += psi_distance(loop[i].ends[0], loop[i].ends[1]);
    }
    return stray < most_missed * length;
}

static ps_status_t fill_cells(builder_t *builder, psi_exit_index_t *index)
{
    index->cells = psi_allocate((size_t)ROWS * COLUMNS, sizeof *index->cells);
    if (!index->cells)
        return PS_ENOMEM;
    for (int row = 0; row < ROWS; row++)
        fill_row(builder, index, row);
    index->level_count = count_levels(builder);
    if (index->level_count == 0)
        psi_exit_index_release(index);
    return PS_OK;
}

ps_status_t psi_exit_index_build(psi_exit_index_t *index, const psi_line_index_t *lines,
                                 const psi_capsule_tree_t *tree, size_t count,
                                 const psi_capsule_t *pieces)
{
    builder_t builder = {lines,
                         .groups = psi_allocate(psi_min_size(count, MOST_GROUPS), sizeof(group_t))};
    if (!builder.groups)
        return PS_ENOMEM;
    bool fits = make_groups(&builder, index, tree, count, pieces);
    ps_status_t status = fits ? fill_cells(&builder, index) : PS_OK;
    free(builder.groups);
    index->is_even =
        index->level_count > 1 && is_even(pieces + index->first_piece, (size_t)index->piece_count);
    for (int level = 0; status == PS_OK && level < index->level_count; level++)
        status = list_vertices(index, tree, pieces + index->first_piece, level);
    return status;
}

void psi_exit_index_release(psi_exit_index_t *index)
{
    free(index->cells);
    for (int level = 0; level < index->level_count; level++)
        free(index->levels[level].x);
    *index = (psi_exit_index_t){0};
}
