/* What the other public calls need of the settings. */
#ifndef PSI_MEMBRANE_API_SETTINGS_H
#define PSI_MEMBRANE_API_SETTINGS_H

#include "membrane/handle.h"

/* Take on resolved parameters, leaving the levels as they are. */
void psi_adopt_parameters(ps_membrane_t *membrane, const psi_parameters_t *parameters);

/* Check the parameters and take them on, keeping the height and the velocity. */
ps_status_t psi_change_parameters(ps_membrane_t *membrane, psi_parameters_t wanted);

#endif
