/* Running instructions one by one.  It is the reference for machine code. */
#ifndef PSI_FORMULA_COMPILE_INTERPRETER_H
#define PSI_FORMULA_COMPILE_INTERPRETER_H

#include "formula/compile/instructions.h"
#include "simd/dispatch.h"

/* Inputs and outputs are laid out as the frame's values are.  Machine code has this type too, and
 * ignores the list.  It returns 0, so that a callback can end with it. */
typedef int (*psi_run_fn)(const psi_instructions_t *list, const double *inputs, double *outputs,
                          double *frame);

typedef struct {
    psi_run_fn scalar, lanes;
    bool fuses;          /* the processor has a fused multiply-add */
    size_t vector_lanes; /* the doubles in a register of machine code */
} psi_interpreter_t;

PSI_DECLARE_KERNELS(psi_interpreter_t, psi_interpreter);

#endif
