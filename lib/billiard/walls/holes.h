/* The holes in a table's walls, sorted into a grid over its bounds. */
#ifndef PSI_BILLIARD_WALLS_HOLES_H
#define PSI_BILLIARD_WALLS_HOLES_H

#include "billiard/number.h"
#include "billiard/table.h"

/* On failure nothing has changed. */
ps_status_t psi_add_hole(psi_table_t *table, const psi_hole_t *hole);
void psi_clear_holes(psi_table_t *table);

/* The table must have a hole.  In a periodic table every cell has the same ones. */
bool psi_is_in_hole(const psi_table_t *table, psi_point_t point, int32_t wall);

/* The column or row of a coordinate, before it is rounded down.  Those at the edges reach on for
 * ever, and NaN gives 0. */
static inline psi_number_t psi_hole_line(psi_number_t coordinate, double low, double scale,
                                         int lines)
{
    psi_number_t zero = {0}, line = psi_number_max((coordinate - low) * scale, zero);
    return -psi_number_max(-line, zero + (1 - lines));
}

#endif
