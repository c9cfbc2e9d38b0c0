/* Making, copying and changing a table. */
#ifndef PSI_BILLIARD_API_TABLE_SETUP_H
#define PSI_BILLIARD_API_TABLE_SETUP_H

#include "billiard/table.h"

/* Release a table after either of these, even if it failed.  A copy outlives its original. */
ps_status_t psi_table_create(psi_table_t *table, const ps_shape_t *shape);
ps_status_t psi_table_copy(psi_table_t *table, const psi_table_t *original);
void psi_table_release(psi_table_t *table);

void psi_table_set_rule(psi_table_t *table, size_t wall, psi_rule_t rule);

/* At most one of the two may be other than zero. */
void psi_table_set_force(psi_table_t *table, double omega, psi_point_t gravity);

#endif
