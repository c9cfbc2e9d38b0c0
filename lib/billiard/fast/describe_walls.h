/* Segments and arcs as the kernels see them. */
#ifndef PSI_BILLIARD_FAST_DESCRIBE_WALLS_H
#define PSI_BILLIARD_FAST_DESCRIBE_WALLS_H

#include "billiard/fast/kernel_data.h"

/* Whether the kernels can take a segment or a part of a conic. */
bool psi_suits_kernels(const psi_fast_plan_t *fast, const psi_piece_t *piece);

psi_fast_wall_t psi_describe_wall(const psi_fast_plan_t *fast, const psi_piece_t *piece);

/* Fill the plan's list for curved flights, if the shape suits that. */
void psi_describe_round_walls(psi_fast_plan_t *fast);

#endif
