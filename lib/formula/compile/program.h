/* Some nodes of a graph, compiled for repeated evaluation.  Running changes only the frame, so
 * threads that have a frame each may share a program. */
#ifndef PSI_FORMULA_COMPILE_PROGRAM_H
#define PSI_FORMULA_COMPILE_PROGRAM_H

#include "formula/compile/frame.h"
#include "formula/compile/interpreter.h"

typedef struct {
    const psi_interpreter_t *interpreter;
    bool emits;
} psi_back_end_t;

typedef struct {
    psi_run_fn run;          /* NULL if there is no program */
    psi_instructions_t list; /* if it is interpreted */
    void *code;              /* if it is not */
    size_t code_size;
} psi_program_t;

/* Machine code where the processor has AVX2, unless PHYSSIM_JIT is 0. */
psi_back_end_t psi_usable_back_end(void);

/* `lanes` is 1 or PSI_LANES.  The program may be freed whatever the status. */
ps_status_t psi_compile(psi_program_t *program, psi_back_end_t back_end, const psi_graph_t *graph,
                        size_t count, const psi_node_id_t *outputs, size_t lanes);
void psi_free_program(psi_program_t *program);

/* The caller puts the time into the frame.  It returns 0. */
static inline int psi_run_program(const psi_program_t *program, const double *inputs,
                                  double *outputs, const psi_frame_t *frame)
{
    return program->run(&program->list, inputs, outputs, frame->values);
}

#endif
