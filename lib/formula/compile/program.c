#include "formula/compile/program.h"

#include "core/system/system.h"
#include "formula/compile/emitter.h"

#include <stdlib.h>

psi_back_end_t psi_usable_back_end(void)
{
    psi_back_end_t back_end = {.interpreter = PSI_SELECT_KERNELS(psi_interpreter)};
    back_end.emits = sizeof(void *) == 8 && psi_usable_isa() >= PSI_ISA_AVX2 &&
                     !psi_environment_is("PHYSSIM_JIT", "0");
    return back_end;
}

#if defined(_WIN32) && defined(__x86_64__)
/* The code follows the System V convention.  The list is that of a program, which leads to it. */
static int run_system_v_code(const psi_instructions_t *list, const double *inputs, double *outputs,
                             double *frame)
{
    typedef
        __attribute__((sysv_abi)) int (*code_fn)(const void *, const double *, double *, double *);
    const psi_program_t *program =
        (const void *)((const char *)list - offsetof(psi_program_t, list));
    return ((code_fn)program->code)(list, inputs, outputs, frame);
}
#define ENTRY_POINT(pages) run_system_v_code
#else
#define ENTRY_POINT(pages) ((psi_run_fn)(pages))
#endif

/* If the system refuses, the program is interpreted. */
static void install(psi_program_t *program, const psi_machine_code_t *code)
{
    void *pages = psi_map_code(code->bytes, code->size);
    if (!pages)
        return;
    free(program->list.items);
    *program = (psi_program_t){.run = ENTRY_POINT(pages), .code = pages, .code_size = code->size};
}

ps_status_t psi_compile(psi_program_t *program, psi_back_end_t back_end, const psi_graph_t *graph,
                        size_t count, const psi_node_id_t *outputs, size_t lanes)
{
    const psi_interpreter_t *interpreter = back_end.interpreter;
    *program = (psi_program_t){.run = lanes == 1 ? interpreter->scalar : interpreter->lanes};
    PSI_TRY(psi_list_instructions(&program->list, graph, count, outputs, interpreter->fuses));
    if (back_end.emits) {
        psi_machine_code_t code = {0};
        ps_status_t status = psi_emit(&code, &program->list, lanes, interpreter->vector_lanes);
        if (status == PS_OK)
            install(program, &code);
        free(code.bytes);
        PSI_TRY(status);
    }
    return program->code ? PS_OK : psi_group_instructions(&program->list);
}

void psi_free_program(psi_program_t *program)
{
    free(program->list.items);
    if (program->code)
        psi_unmap_code(program->code, program->code_size);
    *program = (psi_program_t){0};
}
