#include "billiard/walls/holes.h"

/* In a periodic table every cell has the same holes. */
bool psi_is_in_hole(const psi_table_t *table, const psi_site_t *site)
{
    for (size_t i = 0; i < table->hole_count; i++) {
        const psi_hole_t *hole = &table->holes[i];
        if ((hole->wall == site->wall || hole->wall == PS_ALL_WALLS) &&
            psi_is_near(site->point, hole->center, hole->width / 2))
            return true;
    }
    return false;
}
