#include "formula/compile/program.h"

#include "formula/compile/emitter.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

psi_back_end_t psi_usable_back_end(void)
{
    const char *choice = getenv("PHYSSIM_JIT");
    psi_back_end_t back_end = {.interpreter = PSI_SELECT_KERNELS(psi_interpreter)};
    back_end.emits = sizeof(void *) == 8 && psi_usable_isa() >= PSI_ISA_AVX2 &&
                     !(choice && strcmp(choice, "0") == 0);
    return back_end;
}

/* The pages are never writable and executable at once.  A system may refuse them. */
static void install(psi_program_t *program, const psi_machine_code_t *code)
{
    void *pages =
        mmap(NULL, code->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return;
    memcpy(pages, code->bytes, code->size);
    if (mprotect(pages, code->size, PROT_READ | PROT_EXEC) != 0) {
        munmap(pages, code->size);
        return;
    }
    free(program->list.items);
    *program = (psi_program_t){.run = (psi_run_fn)pages, .code = pages, .code_size = code->size};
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
        munmap(program->code, program->code_size);
    *program = (psi_program_t){0};
}
