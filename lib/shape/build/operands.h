/* The operands of a composition, and which points of their walls remain in it. */
#ifndef PSI_SHAPE_BUILD_OPERANDS_H
#define PSI_SHAPE_BUILD_OPERANDS_H

#include "shape/model.h"

typedef enum {
    PSI_KEEP,  /* the result lies inside it */
    PSI_CUT,   /* the result lies outside it */
    PSI_UNITE, /* it lies inside the result; then all operands do */
    PSI_INSERT /* its walls become two-sided, within the one operand before it */
} psi_use_t;

typedef struct {
    const ps_shape_t *shape; /* of a barrier, only the pieces and the measures of its extent */
    psi_use_t use;
    int32_t first_wall;
    bool is_copy; /* in another cell of a lattice: it cuts others, but its own walls are not listed
                   */
} psi_operand_t;

/* Those that are kept come first. */
typedef struct {
    psi_operand_t *items;
    size_t count;
    psi_box_tree_t index; /* of those that are cut or united */
    double tolerance;
} psi_operands_t;

/* Set the index and the tolerance. */
ps_status_t psi_operands_prepare(psi_operands_t *operands);
void psi_operands_release(psi_operands_t *operands);

/* Whether the other operands leave standing a part that they do not cross.  It is directed as in
 * the result. */
ps_status_t psi_operands_spare(const psi_operands_t *operands, size_t owner,
                               const psi_piece_t *part, bool *spared);

#endif
