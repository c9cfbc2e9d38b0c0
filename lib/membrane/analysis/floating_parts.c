/* Union-find over the grid.  Node 0 is never free, and stands for all the fixed walls. */
#include "membrane/analysis/floating_parts.h"

#include "core/memory.h"
#include "core/minmax.h"
#include "core/progress.h"
#include "membrane/analysis/stiffness.h"

#include <stdlib.h>

/* A smaller share of a diagonal is the rounding of the links' sum. */
static const double least_anchor = 1e-12;

static size_t find_root(size_t *parents, size_t node)
{
    while (parents[node] != node)
        node = parents[node] = parents[parents[node]];
    return node;
}

static void unite(size_t *parents, size_t first, size_t second)
{
    size_t a = find_root(parents, first), b = find_root(parents, second);
    parents[psi_max_size(a, b)] = psi_min_size(a, b);
}

static ps_status_t count_roots(const psi_stiffness_t *stiffness, size_t *parents, size_t *count)
{
    size_t columns = stiffness->columns, size = columns * stiffness->rows, work = 0;
    for (size_t i = columns; i < size; i++) {
        PSI_TRY(psi_poll_work(&work, 8));
        if (stiffness->diagonal[i] == 0)
            continue;
        parents[i] = i;
        if (psi_stiffness_anchor(stiffness, i) > least_anchor * stiffness->diagonal[i])
            unite(parents, i, 0);
        if (stiffness->east[i - 1] > 0)
            unite(parents, i, i - 1);
        if (stiffness->north[i - columns] > 0)
            unite(parents, i, i - columns);
    }
    for (size_t i = 1; i < size; i++)
        *count += parents[i] == i;
    return PS_OK;
}

ps_status_t psi_count_floating_parts(const psi_grid_t *grid, size_t *count)
{
    *count = 0;
    if (!grid->has_free_rim)
        return PS_OK;
    psi_stiffness_t stiffness;
    size_t *parents = NULL;
    ps_status_t status = psi_stiffness_create(&stiffness, grid, 1, 1);
    if (status == PS_OK) {
        parents = psi_allocate(psi_grid_size(grid), sizeof *parents);
        status = parents ? count_roots(&stiffness, parents, count) : PS_ENOMEM;
    }
    free(parents);
    psi_stiffness_release(&stiffness);
    return status;
}
