/* The vector kernel against the scalar statement of the operator, with every term of the scheme. */
#include "membrane/handle.h"
#include "membrane/model/levels.h"
#include "membrane/stepper/bands.h"
#include "support/support.h"

#include <float.h>
#include <stdlib.h>

static double noise(double x, double y, void *seed)
{
    (void)x, (void)y;
    return 0.5 + next_uniform(seed);
}

static ps_membrane_t *rough_drum(ps_precision_t precision, bool uniform)
{
    uint64_t seed = 1;
    ps_shape_t *shape;
    ps_membrane_t *drum;
    assert_ok(ps_shape_create_mushroom(&shape, 1, 0.7, 0.8, 0, 0));
    assert_ok(ps_membrane_create(&drum, shape, 0.031, precision));
    ps_shape_destroy(shape);
    assert_ok(ps_membrane_set_tension(drum, 1, 1.7));
    assert_ok(ps_membrane_set_gravity(drum, 300));
    assert_ok(ps_membrane_set_drag(drum, 9));
    if (!uniform)
        assert_ok(ps_membrane_fill_field(drum, PS_FIELD_DENSITY, noise, &seed));
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, noise, &seed));
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_PREVIOUS_HEIGHT, noise, &seed));
    drum->engine.scheme.loss = 0.03;
    return drum;
}

static void step_by_definition(const ps_membrane_t *drum, double *next)
{
    const psi_scratch_t *rows = &drum->scratch;
    for (size_t j = 1; j + 1 < drum->grid.rows; j++) {
        const double *previous = psi_read_row(drum, PS_FIELD_PREVIOUS_HEIGHT, j);
        const double *r = psi_read_inverse_density(drum, j);
        psi_read_neighborhood(drum, j);
        PSI_FOR_EACH_RUN (run, &drum->grid, j)
            for (size_t i = run->start; i < run->end; i++)
                next[j * drum->grid.columns + i] = psi_next_height(
                    &drum->engine.scheme, run, r[i],
                    psi_neighborhood(rows->below, rows->here, rows->above, i), previous[i]);
    }
}

START_TEST(a_step_of_the_kernel_is_a_step_of_the_operator)
{
    cap_instruction_set(_i % INSTRUCTION_SETS);
    int variant = _i / INSTRUCTION_SETS;
    ps_membrane_t *drum = rough_drum(variant % 2 ? PS_FLOAT32 : PS_FLOAT64, variant / 2);
    size_t count = psi_grid_size(&drum->grid);
    double *expected = calloc(2 * count, sizeof *expected), *found = expected + count;
    step_by_definition(drum, expected);
    ck_assert(psi_engine_sweep(&drum->engine, NULL, NULL, 1));
    assert_ok(ps_membrane_get_field(drum, PS_FIELD_HEIGHT, count, found));
    for (size_t k = 0; k < count; k++)
        assert_near(found[k], expected[k], 16 * (variant % 2 ? FLT_EPSILON : DBL_EPSILON));
    free(expected);
    ps_membrane_destroy(drum);
}
END_TEST

REGISTER_UNLESS(lacks_instruction_set, kernel, 4 * INSTRUCTION_SETS,
                a_step_of_the_kernel_is_a_step_of_the_operator)
