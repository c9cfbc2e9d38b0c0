/* It dispatches once for each run of like operations. */
#include "formula/compile/interpreter.h"

#include "core/minmax.h"
#include "simd/vector.h"

#include <string.h>

/* The cases of run(), where a, b and c are the operands. */
#define RUN_OF(code, value)                                                                 \
    case code:                                                                              \
        do {                                                                                \
            double results[PSI_LANES];                                                      \
            for (size_t lane = 0; lane < lanes; lane++) {                                   \
                __attribute__((unused)) double a = frame[next->operands[0] * lanes + lane], \
                                               b = frame[next->operands[1] * lanes + lane], \
                                               c = frame[next->operands[2] * lanes + lane]; \
                results[lane] = (value);                                                    \
            }                                                                               \
            memcpy(frame + next->target * lanes, results, lanes * sizeof *frame);           \
        } while ((++next)->operation == operation);                                         \
        break

/* The outputs come last, so they end the loops before theirs. */
PSI_INLINE int run(const psi_instructions_t *list, const double *inputs, double *outputs,
                   double *frame, size_t lanes)
{
    const psi_instruction_t *next = list->items, *end = next + list->count;
    if (next == end)
        return 0;
    for (; next->operation == PSI_INPUT; next++)
        memcpy(frame + next->target * lanes, inputs + next->operands[0] * lanes,
               lanes * sizeof *frame);
    while (next->operation != PSI_OUTPUT) {
        psi_operation_t operation = next->operation;
        switch (operation) {
            RUN_OF(PSI_NEGATE, -a);
            RUN_OF(PSI_ABS, fabs(a));
            RUN_OF(PSI_SQRT, sqrt(a));
            RUN_OF(PSI_ADD, a + b);
            RUN_OF(PSI_SUBTRACT, a - b);
            RUN_OF(PSI_MULTIPLY, a * b);
            RUN_OF(PSI_DIVIDE, a / b);
            RUN_OF(PSI_MIN, psi_min(a, b));
            RUN_OF(PSI_MAX, psi_max(a, b));
            RUN_OF(PSI_LESS, a < b ? 1. : 0.);
            RUN_OF(PSI_MULTIPLY_ADD, fma(a, b, c));
            RUN_OF(PSI_MULTIPLY_SUBTRACT, fma(a, b, -c));
            RUN_OF(PSI_NEGATE_MULTIPLY_ADD, fma(-a, b, c));
        default:
            RUN_OF(PSI_WHERE, psi_apply(operation, a, b, c));
        }
    }
    for (; next < end; next++)
        memcpy(outputs + next->target * lanes, frame + next->operands[0] * lanes,
               lanes * sizeof *frame);
    return 0;
}

static int run_scalar(const psi_instructions_t *list, const double *inputs, double *outputs,
                      double *frame)
{
    return run(list, inputs, outputs, frame, 1);
}

static int run_lanes(const psi_instructions_t *list, const double *inputs, double *outputs,
                     double *frame)
{
    return run(list, inputs, outputs, frame, PSI_LANES);
}

const psi_interpreter_t PSI_KERNEL_TABLE(psi_interpreter) = {
    .scalar = run_scalar,
    .lanes = run_lanes,
#if defined(PSI_X86) || defined(__aarch64__)
    .fuses = true,
#endif
#ifdef __AVX512F__
    .vector_lanes = 8,
#else
    .vector_lanes = 4,
#endif
};
