/* Machine code against the interpreter, and both against the graph, on seeded random models. */
#include "formula/compile/program.h"
#include "formula/random_formula.h"
#include "formula/text/formula.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SIZE = 24, /* so many shared values that registers run out */
    VALUES = SIZE * PSI_LANES
};

static void write_model(char *text, uint64_t *seed)
{
    char storage[2 * SIZE][8];
    const char *names[2 * SIZE + 3] = {"t", "p"};
    text = stpcpy(text, "param p = 1\n");
    for (int k = 0; k < 2 * SIZE; k++) {
        snprintf(storage[k], sizeof storage[k], "%c%d", k < SIZE ? 'y' : 'v', k % SIZE);
        if (k >= SIZE) {
            text += sprintf(text, "\n%s = ", storage[k]);
            text = write_random_formula(text, seed, 1, names);
        }
        names[2 + k] = storage[k];
    }
    for (int k = 0; k < SIZE; k++) {
        text += sprintf(text, "\ny%d' = ", k);
        text = write_random_formula(text, seed, k % 4, names);
    }
}

/* Lane k has the time k / 8 and the parameter k / 4.  A scalar program takes them in turn. */
static void evaluate(const psi_formula_t *formula, psi_back_end_t back_end, size_t lanes,
                     const double *y, double *f)
{
    psi_program_t program;
    psi_frame_t frame;
    assert_ok(psi_compile(&program, back_end, &formula->graph, SIZE, formula->outputs, lanes));
    assert_ok(psi_create_frame(&frame, &formula->graph, lanes));
    assert_that(!program.code == !back_end.emits, "the system refused executable pages");
    for (size_t lane = 0; lane < PSI_LANES; lane++) {
        double inputs[SIZE], outputs[SIZE];
        psi_set_frame_parameters(&frame, &formula->graph, lane % lanes, &(double){lane / 4.});
        frame.values[formula->time * lanes + lane % lanes] = lane / 8.;
        if (lanes > 1)
            continue;
        for (size_t i = 0; i < SIZE; i++)
            inputs[i] = y[i * PSI_LANES + lane];
        psi_run_program(&program, inputs, outputs, &frame);
        for (size_t i = 0; i < SIZE; i++)
            f[i * PSI_LANES + lane] = outputs[i];
    }
    if (lanes > 1)
        psi_run_program(&program, y, f, &frame);
    psi_free_program(&program);
    psi_free_frame(&frame);
}

/* Lane 0 has a time and a parameter of zero. */
static int count_agreements(const psi_formula_t *formula, const double *y, const double *f)
{
    double *values = calloc(formula->graph.count, sizeof *values);
    for (size_t id = 0; id < formula->graph.count; id++) {
        const psi_node_t *node = &formula->graph.nodes[id];
        values[id] = node->operation == PSI_CONSTANT   ? node->value
                     : node->operation == PSI_INPUT    ? y[node->index * PSI_LANES]
                     : psi_arity(node->operation) == 0 ? 0
                                                       : psi_node_value(node, values);
    }
    int count = 0;
    for (size_t i = 0; i < SIZE; i++) {
        double value = values[formula->outputs[i]], found = f[i * PSI_LANES];
        count += isfinite(value) ? fabs(found - value) <= 1e-9 * fabs(value) : !isfinite(found);
    }
    free(values);
    return count;
}

START_TEST(every_back_end_gives_the_same_bits)
{
    enum {
        MODELS = 300
    };
    cap_instruction_set(_i);
    psi_back_end_t best = psi_usable_back_end(), interpreted = {best.interpreter, false};
    uint64_t seed = 3;
    int agreements = 0;
    char *text = malloc((size_t)SIZE * FORMULA_ROOM);
    for (int trial = 0; trial < MODELS; trial++) {
        psi_formula_t formula;
        double y[VALUES], reference[VALUES], f[VALUES];
        write_model(text, &seed);
        assert_ok(psi_read_model(&formula, text));
        for (size_t k = 0; k < VALUES; k++)
            y[k] = 3 * next_uniform(&seed) - 1;
        evaluate(&formula, interpreted, 1, y, reference);
        agreements += count_agreements(&formula, y, reference);
        for (int way = 1; way < 4; way++) {
            evaluate(&formula, way / 2 ? best : interpreted, way % 2 ? PSI_LANES : 1, y, f);
            for (size_t k = 0; k < VALUES; k++)
                assert_that(isnan(f[k])
                                ? isnan(reference[k])
                                : f[k] == reference[k] && !signbit(f[k]) == !signbit(reference[k]),
                            "way %d, y%zu' is %a, not %a", way, k / PSI_LANES, f[k], reference[k]);
        }
        psi_free_formula(&formula);
    }
    free(text);
    ck_assert_int_ge(agreements, 0.999 * MODELS * SIZE); /* fusing may show after a cancellation */
}
END_TEST

REGISTER_UNLESS(lacks_instruction_set, programs, INSTRUCTION_SETS,
                every_back_end_gives_the_same_bits)
