/* Finding the supernodes.  Row i of L has its entries on the paths that lead up the elimination
 * tree to i from the entries of the matrix's row (Liu, SIAM J. Matrix Anal. Appl. 11, 1990). */
#include "linalg/sparse/supernodes.h"

#include "core/memory.h"
#include "core/progress.h"

#include <stdlib.h>

/* The strictly lower triangle of the ordered, symmetric pattern, by rows. */
typedef struct {
    size_t size;
    int *ranks, *starts, *columns;
    int *parents; /* 0 for none */
    int *visitors, *heights;
    uint64_t entries; /* of L */
} graph_t;

static void list_lower_triangle(graph_t *graph, const psi_ordered_pattern_t *pattern)
{
    for (size_t k = 0; k < graph->size; k++)
        graph->ranks[pattern->order[k]] = (int)k;
    for (int filling = 0; filling < 2; filling++) {
        for (size_t i = 0; i < graph->size; i++)
            for (int k = pattern->starts[i]; k < pattern->starts[i + 1]; k++) {
                int one = graph->ranks[i], other = graph->ranks[pattern->indices[k]];
                int row = one > other ? one : other;
                if (one != other && filling)
                    graph->columns[graph->starts[row + 1]++] = one + other - row;
                else if (one != other)
                    graph->starts[row + 2]++;
            }
        for (size_t i = 0; !filling && i < graph->size; i++)
            graph->starts[i + 2] += graph->starts[i + 1];
    }
}

/* Grow the tree, and count the entries of each column and of all, up to `most`. */
static ps_status_t count_entries(graph_t *graph, double most)
{
    graph->entries = graph->size;
    for (int i = 0; i < (int)graph->size && graph->entries <= most; i++) {
        PSI_TRY(psi_poll_round((size_t)i));
        graph->visitors[i] = i;
        graph->heights[i] = 1;
        for (int k = graph->starts[i]; k < graph->starts[i + 1]; k++)
            for (int j = graph->columns[k]; graph->visitors[j] != i; j = graph->parents[j]) {
                graph->visitors[j] = i;
                graph->heights[j]++;
                graph->entries++;
                if (graph->parents[j] == 0)
                    graph->parents[j] = i;
            }
    }
    return PS_OK;
}

/* Returns the number of rows in all supernodes. */
static size_t group_columns(psi_supernodes_t *factors, const graph_t *graph)
{
    size_t rows = 0;
    for (size_t j = 0; j < graph->size; j++) {
        if (j == 0 || graph->parents[j - 1] != (int)j ||
            graph->heights[j - 1] != graph->heights[j] + 1) {
            factors->nodes[factors->count++] =
                (psi_supernode_t){.height = (size_t)graph->heights[j], .offset = factors->length};
            rows += (size_t)graph->heights[j];
        }
        psi_supernode_t *node = &factors->nodes[factors->count - 1];
        node->width++;
        factors->length += 2 * node->height;
        factors->owners[j] = (int)factors->count - 1;
    }
    return rows;
}

/* The same walk again, which now lists the rows of each supernode's first column. */
static ps_status_t list_rows(psi_supernodes_t *factors, graph_t *graph)
{
    int *next = factors->all_rows, *listed = graph->heights;
    for (size_t k = 0; k < factors->count; next += factors->nodes[k++].height)
        factors->nodes[k].rows = next;
    for (int i = 0; i < (int)graph->size; i++) {
        PSI_TRY(psi_poll_round((size_t)i));
        bool leads = i == 0 || factors->owners[i - 1] != factors->owners[i];
        graph->visitors[i] = i;
        listed[i] = leads;
        if (leads)
            factors->nodes[factors->owners[i]].rows[0] = i;
        for (int k = graph->starts[i]; k < graph->starts[i + 1]; k++)
            for (int j = graph->columns[k]; graph->visitors[j] != i; j = graph->parents[j]) {
                graph->visitors[j] = i;
                if (listed[j] > 0)
                    factors->nodes[factors->owners[j]].rows[listed[j]++] = i;
            }
    }
    return PS_OK;
}

static size_t place_of(const psi_supernodes_t *factors, int row, int column)
{
    int near = row < column ? row : column, far = row + column - near;
    const psi_supernode_t *node = &factors->nodes[factors->owners[near]];
    size_t low = 0, high = node->height - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (node->rows[middle] < far)
            low = middle + 1;
        else
            high = middle;
    }
    size_t panel_column = (size_t)(near - node->rows[0]) + (row < column ? node->width : 0);
    return node->offset + panel_column * node->height + low;
}

static psi_split_complex_t take_planes(double **next, size_t length, bool is_complex)
{
    psi_split_complex_t planes = {*next, is_complex ? *next + length : NULL};
    *next += is_complex ? 2 * length : length;
    return planes;
}

static ps_status_t allocate_numbers(psi_supernodes_t *factors, bool is_complex)
{
    size_t vector = factors->size + PSI_PANEL_SLACK, panels = factors->length + PSI_PANEL_SLACK;
    double *next = psi_allocate(panels + 4 * vector, (is_complex ? 2 : 1) * sizeof(double));
    if (!next)
        return PS_ENOMEM;
    factors->panels = take_planes(&next, panels, is_complex);
    factors->reciprocals = take_planes(&next, vector, is_complex);
    factors->column = take_planes(&next, vector, is_complex);
    factors->multipliers = take_planes(&next, vector, is_complex);
    factors->headroom = next;
    return PS_OK;
}

static ps_status_t lay_out(psi_supernodes_t *factors, graph_t *graph,
                           const psi_ordered_pattern_t *pattern)
{
    size_t size = factors->size = graph->size;
    factors->entries = (size_t)pattern->starts[size];
    factors->order = pattern->order;
    factors->nodes = psi_allocate(size, sizeof *factors->nodes);
    factors->owners = psi_allocate(size, 2 * sizeof(int));
    factors->places = psi_allocate(factors->entries, sizeof *factors->places);
    if (!factors->nodes || !factors->owners || !factors->places)
        return PS_ENOMEM;
    factors->relative = factors->owners + size;
    factors->all_rows = psi_allocate(group_columns(factors, graph), sizeof(int));
    if (!factors->all_rows)
        return PS_ENOMEM;
    PSI_TRY(list_rows(factors, graph));
    for (size_t i = 0; i < size; i++)
        for (int k = pattern->starts[i]; k < pattern->starts[i + 1]; k++)
            factors->places[k] =
                place_of(factors, graph->ranks[i], graph->ranks[pattern->indices[k]]);
    return PS_OK;
}

ps_status_t psi_create_supernodes(psi_supernodes_t **factors, const psi_ordered_pattern_t *pattern,
                                  double most_entries, bool is_complex)
{
    size_t size = pattern->size;
    int *block = psi_allocate(5 * size + 2 + (size_t)pattern->starts[size], sizeof *block);
    if (!block)
        return PS_ENOMEM;
    graph_t graph = {.size = size,
                     .ranks = block,
                     .parents = block + size,
                     .visitors = block + 2 * size,
                     .heights = block + 3 * size,
                     .starts = block + 4 * size,
                     .columns = block + 5 * size + 2};
    list_lower_triangle(&graph, pattern);
    ps_status_t status = count_entries(&graph, most_entries);
    if (status == PS_OK && graph.entries <= most_entries) {
        *factors = psi_allocate(1, sizeof **factors);
        status = *factors ? lay_out(*factors, &graph, pattern) : PS_ENOMEM;
    }
    free(block);
    return status == PS_OK && *factors ? allocate_numbers(*factors, is_complex) : status;
}

void psi_destroy_supernodes(psi_supernodes_t *factors)
{
    if (!factors)
        return;
    free(factors->nodes);
    free(factors->owners);
    free(factors->places);
    free(factors->all_rows);
    free(factors->panels.real);
    free(factors);
}
