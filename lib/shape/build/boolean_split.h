/* The boundary of a composed shape. */
#ifndef PSI_SHAPE_BUILD_BOOLEAN_SPLIT_H
#define PSI_SHAPE_BUILD_BOOLEAN_SPLIT_H

#include "shape/model.h"

/* Give a shape that has its operands and level sets the parts of their boundaries that remain. */
ps_status_t psi_shape_split_operands(ps_shape_t *shape);

#endif
