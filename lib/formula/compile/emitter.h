/* Machine code for x86-64 with AVX2 and FMA, in the System V calling convention. */
#ifndef PSI_FORMULA_COMPILE_EMITTER_H
#define PSI_FORMULA_COMPILE_EMITTER_H

#include "formula/compile/instructions.h"
#include "formula/compile/x86.h"

/* A psi_run_fn in the System V convention, which may lie at any address.  `vector_lanes` is 4, or 8
 * for AVX-512.  The caller frees the bytes, whatever the status. */
ps_status_t psi_emit(psi_machine_code_t *code, const psi_instructions_t *list, size_t lanes,
                     size_t vector_lanes);

#endif
