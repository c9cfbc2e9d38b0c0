/* The boundary of a composed shape. */
#ifndef PSI_SHAPE_BUILD_BOOLEAN_SPLIT_H
#define PSI_SHAPE_BUILD_BOOLEAN_SPLIT_H

#include "shape/build/operands.h"

/* Give a shape the parts of the operands' boundaries that remain, joined into loops. */
ps_status_t psi_shape_split_operands(ps_shape_t *shape, const psi_operands_t *operands);

#endif
