/* Going between the velocity and the previous height, and reading rows of either. */
#ifndef PSI_MEMBRANE_MODEL_LEVELS_H
#define PSI_MEMBRANE_MODEL_LEVELS_H

#include "membrane/handle.h"

static inline bool psi_is_medium(ps_field_t field)
{
    return field == PS_FIELD_DENSITY || field == PS_FIELD_DRAG;
}

ps_status_t psi_check_field(ps_field_t field);
ps_status_t psi_check_not_overflowed(const ps_membrane_t *membrane);

/* Convert the second level.  The way to the previous height needs the signals refreshed. */
void psi_convert_to_velocity(ps_membrane_t *membrane);
ps_status_t psi_convert_to_previous(ps_membrane_t *membrane);

/* Set every attachment's value for the present time. */
ps_status_t psi_refresh_signals(ps_membrane_t *membrane);

/* Call this before reading a field's rows.  It changes only what the handle caches. */
ps_status_t psi_prepare_reading(const ps_membrane_t *membrane, ps_field_t field);

/* A full row of any field, valid until the next use of the scratch rows. */
const double *psi_read_row(const ps_membrane_t *membrane, ps_field_t field, size_t row);

/* Fill the scratch rows `below`, `here` and `above` with heights. */
void psi_read_neighborhood(const ps_membrane_t *membrane, size_t row);

/* A row of the least density over the density, in the scratch row of that name. */
const double *psi_read_inverse_density(const ps_membrane_t *membrane, size_t row);

/* Data that do not vanish at the rim would give a heavy node an energy of the order of its mass.
 * So put it where its neighbours hold it, which for smooth data is where it already is. */
void psi_settle_node(const ps_membrane_t *membrane, void *array, const psi_run_t *run,
                     size_t column, size_t row);

/* Each free node's mass, where an interior node of the least density has the mass `unit`. */
void psi_find_masses(const ps_membrane_t *membrane, double unit, double *masses);

#endif
