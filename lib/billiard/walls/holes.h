/* Stretches of wall that absorb. */
#ifndef PSI_BILLIARD_WALLS_HOLES_H
#define PSI_BILLIARD_WALLS_HOLES_H

#include "billiard/table.h"

bool psi_is_in_hole(const psi_table_t *table, const psi_site_t *site);

#endif
