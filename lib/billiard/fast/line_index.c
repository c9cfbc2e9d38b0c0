#include "billiard/fast/line_index.h"

#include "core/memory.h"

static size_t count_branches(const psi_capsule_node_t *node)
{
    size_t count = 0;
    while (count < PSI_BRANCHES && !isnan(node->x[count]))
        count++;
    return count;
}

static psi_point_t end_of(const psi_capsule_node_t *node, size_t branch, int end)
{
    return psi_along((psi_point_t){node->x[branch], node->y[branch]}, end ? 1 : -1,
                     (psi_point_t){node->half_x[branch], node->half_y[branch]});
}

static double extent(const psi_capsule_node_t *node)
{
    psi_box_t box = PSI_EMPTY_BOX;
    for (size_t i = 0; i < 2 * count_branches(node); i++)
        box = psi_box_union(box, psi_box_around(end_of(node, i / 2, i % 2), node->radius[i / 2]));
    return psi_box_size(box);
}

/* Replace the largest node by its children while there is room.  One that is about as small as a
 * cell's spread of lines is left whole, since most of them would be listed together. */
static size_t choose_nodes(psi_line_index_t *index, const psi_capsule_tree_t *tree)
{
    size_t count = 1;
    index->nodes[0] = tree->root;
    while (count + PSI_BRANCHES - 1 <= PSI_INDEXED_NODES) {
        size_t largest = count;
        double most = 8.0 / PSI_LINE_OFFSETS;
        for (size_t i = 0; i < count; i++) {
            if (index->nodes[i] >= tree->leaf_count &&
                extent(&tree->nodes[index->nodes[i]]) > most) {
                most = extent(&tree->nodes[index->nodes[i]]);
                largest = i;
            }
        }
        if (largest == count)
            break;
        const psi_capsule_node_t *node = &tree->nodes[index->nodes[largest]];
        index->nodes[largest] = node->children[0];
        for (size_t branch = 1; branch < count_branches(node); branch++)
            index->nodes[count++] = node->children[branch];
    }
    return count;
}

static int clamp_column(double column, int parts)
{
    return (int)psi_min(psi_max(parts * column, 0), parts * PSI_LINE_OFFSETS - 1);
}

void psi_line_row_edges(int row, int parts, psi_point_t directions[2])
{
    const int half = parts * PSI_LINE_DIRECTIONS / 2;
    for (int i = 0; i < 2; i++) {
        double dx = 2.0 * (row % half + i) / half - 1;
        directions[i] = (psi_point_t){dx, (row < half ? 1 : -1) * (1 - fabs(dx))};
    }
}

/* A point's column is a ratio of linear functions of the direction, so the two have its extremes.
 */
void psi_line_columns(const psi_line_index_t *index, const psi_point_t directions[2],
                      const psi_capsule_t *capsule, int parts, int columns[2])
{
    double low = INFINITY, high = -INFINITY, radius = capsule->radius;
    for (int i = 0; i < 2; i++) {
        double start = psi_cross(directions[i], capsule->ends[0]);
        double end = psi_cross(directions[i], capsule->ends[1]);
        low = psi_min(low, psi_line_column(index, directions[i], psi_min(start, end) - radius));
        high = psi_max(high, psi_line_column(index, directions[i], psi_max(start, end) + radius));
    }
    columns[0] = clamp_column(low, parts);
    columns[1] = clamp_column(high, parts);
}

/* Mark the lines that may leave through a branch, for the directions between two. */
static void mark_branch(const psi_line_index_t *index, const psi_capsule_node_t *node,
                        size_t branch, const psi_point_t directions[2], uint64_t bit, uint64_t *row)
{
    psi_point_t half = {node->half_x[branch], node->half_y[branch]};
    if (!(psi_max(psi_cross(directions[0], half), psi_cross(directions[1], half)) >
          node->least_rise[branch]))
        return;
    psi_capsule_t capsule = {{end_of(node, branch, 0), end_of(node, branch, 1)},
                             .radius = node->radius[branch]};
    int columns[2];
    psi_line_columns(index, directions, &capsule, 1, columns);
    for (int column = columns[0]; column <= columns[1]; column++)
        row[column] |= bit;
}

static void fill_row(psi_line_index_t *index, const psi_capsule_tree_t *tree, size_t count, int row)
{
    psi_point_t directions[2];
    psi_line_row_edges(row, 1, directions);
    for (size_t i = 0; i < count; i++) {
        const psi_capsule_node_t *node = &tree->nodes[index->nodes[i]];
        for (size_t branch = 0, branches = count_branches(node); branch < branches; branch++)
            mark_branch(index, node, branch, directions, UINT64_C(1) << i,
                        index->cells + (size_t)row * PSI_LINE_OFFSETS);
    }
}

ps_status_t psi_line_index_build(psi_line_index_t *index, const psi_capsule_tree_t *tree,
                                 psi_box_t bounds)
{
    index->reach = psi_scale(tree->scale / 2, psi_subtract(bounds.high, bounds.low));
    index->cells =
        psi_allocate((size_t)PSI_LINE_DIRECTIONS * PSI_LINE_OFFSETS, sizeof *index->cells);
    if (!index->cells)
        return PS_ENOMEM;
    size_t count = choose_nodes(index, tree);
    for (int row = 0; row < PSI_LINE_DIRECTIONS; row++)
        fill_row(index, tree, count, row);
    return PS_OK;
}
