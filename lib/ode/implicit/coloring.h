/* Groups of columns that share no row, so that one difference of f gives them all (Curtis, Powell
 * and Reid, 1974).  A sparse pattern lists each column's group; otherwise it is column % count. */
#ifndef PSI_ODE_IMPLICIT_COLORING_H
#define PSI_ODE_IMPLICIT_COLORING_H

#include "linalg/matrix.h"

/* *groups is NULL unless the pattern is sparse.  The caller frees it, even after a failure. */
ps_status_t psi_group_columns(const psi_pattern_t *pattern, size_t *count, size_t **groups);

/* The first column of this group from `column` on, or at least `size` if there is none. */
static inline size_t psi_next_in_group(size_t count, const size_t *groups, size_t size,
                                       size_t group, size_t column)
{
    if (!groups)
        return column <= group ? group : group + (column - group + count - 1) / count * count;
    while (column < size && groups[column] != group)
        column++;
    return column;
}

/* The row's entry in this group, or at least row->count if it has none. */
static inline size_t psi_entry_in_group(size_t count, const size_t *groups, size_t group,
                                        const psi_matrix_row_t *row)
{
    if (!groups)
        return psi_next_in_group(count, NULL, 0, group, row->first_column) - row->first_column;
    size_t entry = 0;
    while (entry < row->count && groups[psi_row_column(row, entry)] != group)
        entry++;
    return entry;
}

#endif
