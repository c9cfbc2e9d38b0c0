#include "ode/implicit/coloring.h"

#include "core/memory.h"
#include "core/minmax.h"
#include "core/progress.h"

#include <stdlib.h>

/* Column j has the rows from rows[starts[j]] up to rows[starts[j + 1]].  `starts` has two items
 * more than there are columns, all zero at first. */
static void transpose(const psi_pattern_t *pattern, size_t *starts, size_t *rows)
{
    for (size_t k = 0; k < pattern->entries; k++)
        starts[pattern->columns[k] + 2]++;
    for (size_t j = 0; j < pattern->size; j++)
        starts[j + 2] += starts[j + 1];
    for (size_t i = 0; i < pattern->size; i++)
        for (size_t k = pattern->row_starts[i]; k < pattern->row_starts[i + 1]; k++)
            rows[starts[pattern->columns[k] + 1]++] = i;
}

/* Give each column in turn the first group that none of its neighbours has. */
static ps_status_t color(const psi_pattern_t *pattern, const size_t *starts, const size_t *rows,
                         size_t *taken_for, size_t *groups, size_t *count)
{
    *count = 0;
    for (size_t j = 0, work = 0; j < pattern->size; j++) {
        for (size_t k = starts[j]; k < starts[j + 1]; k++) {
            psi_matrix_row_t row = psi_pattern_row(pattern, rows[k]);
            PSI_TRY(psi_poll_work(&work, row.count));
            for (size_t entry = 0; entry < row.count; entry++)
                if (psi_row_column(&row, entry) < j)
                    taken_for[groups[psi_row_column(&row, entry)]] = j + 1;
        }
        while (taken_for[groups[j]] == j + 1)
            groups[j]++;
        *count += groups[j] == *count;
    }
    return PS_OK;
}

static bool has_crowded_row(const psi_pattern_t *pattern)
{
    for (size_t i = 0; i < pattern->size; i++)
        if (pattern->row_starts[i + 1] - pattern->row_starts[i] > pattern->size * 0.9)
            return true;
    return false;
}

ps_status_t psi_group_columns(const psi_pattern_t *pattern, size_t *count, size_t **groups)
{
    size_t size = pattern->size, width = pattern->lower + 1 + pattern->upper;
    *groups = NULL;
    *count = psi_min_size(width, size);
    if (pattern->layout != PSI_SPARSE)
        return PS_OK;
    *groups = psi_allocate(size, sizeof **groups);
    if (!*groups)
        return PS_ENOMEM;
    if (has_crowded_row(pattern)) { /* colouring would take long and save little */
        for (size_t j = 0; j < size; j++)
            (*groups)[j] = j % *count;
        return PS_OK;
    }
    size_t *starts = psi_allocate(2 * size + 2 + pattern->entries, sizeof *starts);
    if (!starts)
        return PS_ENOMEM;
    size_t *taken_for = starts + size + 2, *rows = taken_for + size;
    transpose(pattern, starts, rows);
    ps_status_t status = color(pattern, starts, rows, taken_for, *groups, count);
    free(starts);
    return status;
}
