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

static double strong_noise(double x, double y, void *seed)
{
    return 90 * (noise(x, y, seed) - 0.5);
}

/* The bits of a variant. */
enum {
    SINGLE = 1,
    DENSITY = 2,
    DRAG = 4,
    VISCOUS = 8,
    RIMS = 16, /* times 0 for a fixed rim, 1 for free and fixed walls, and 2 for all three kinds */
    VARIANTS = 3 * RIMS
};

static void randomize(ps_membrane_t *drum, ps_field_t field, ps_profile_fn profile, uint64_t *seed)
{
    size_t count = psi_grid_size(&drum->grid);
    double *values = calloc(count, sizeof *values);
    for (size_t k = 0; k < count; k++)
        values[k] = profile(0, 0, seed);
    assert_ok(ps_membrane_set_field(drum, field, count, values));
    free(values);
}

static ps_membrane_t *rough_drum(int variant)
{
    uint64_t seed = 1;
    ps_shape_t *shape;
    ps_membrane_t *drum;
    ps_rim_t rims[8];
    assert_ok(ps_shape_create_mushroom(&shape, 1, 0.7, 0.8, 0, 0));
    size_t walls = ps_shape_wall_count(shape);
    for (size_t wall = 0; wall < walls; wall++)
        rims[wall] =
            (ps_rim_t)((wall + 1) * (size_t)(variant / RIMS) % (size_t)(variant / RIMS + 1));
    assert_ok(ps_membrane_create_with_rim(&drum, shape, 0.047, variant & SINGLE, walls, rims));
    ps_shape_destroy(shape);
    assert_ok(ps_membrane_set_tension(drum, 1, 1.7));
    assert_ok(ps_membrane_set_gravity(drum, 300));
    assert_ok(ps_membrane_set_drag(drum, 9));
    assert_ok(ps_membrane_set_viscosity(drum, variant & VISCOUS ? 0.004 : 0));
    if (variant & DENSITY)
        randomize(drum, PS_FIELD_DENSITY, noise, &seed);
    if (variant & DRAG)
        randomize(drum, PS_FIELD_DRAG, strong_noise, &seed);
    randomize(drum, PS_FIELD_HEIGHT, noise, &seed);
    randomize(drum, PS_FIELD_PREVIOUS_HEIGHT, noise, &seed);
    drum->engine.scheme.loss = 0.03;
    return drum;
}

static double *field_of(const ps_membrane_t *drum, ps_field_t field)
{
    double *values = calloc(psi_grid_size(&drum->grid), sizeof *values);
    assert_ok(ps_membrane_get_field(drum, field, psi_grid_size(&drum->grid), values));
    return values;
}

static double increment_of(const ps_membrane_t *drum, const psi_run_t *run, const double *heights,
                           size_t row, size_t column)
{
    const double *here = heights + row * drum->grid.columns;
    return psi_increment(
        &drum->engine.scheme, run, psi_engine_medium(&drum->engine, row, column).inverse_density,
        psi_neighborhood(here - drum->grid.columns, here, here + drum->grid.columns, column));
}

/* Check the velocity before a step, and the height after it. */
static void check_step(ps_membrane_t *drum, double tolerance)
{
    const psi_scheme_t *scheme = &drum->engine.scheme;
    double *now = field_of(drum, PS_FIELD_HEIGHT),
           *before = field_of(drum, PS_FIELD_PREVIOUS_HEIGHT);
    double *velocity = field_of(drum, PS_FIELD_VELOCITY),
           *strained = field_of(drum, PS_FIELD_HEIGHT);
    for (size_t k = 0; k < psi_grid_size(&drum->grid); k++)
        strained[k] += scheme->viscosity * (now[k] - before[k]);
    ck_assert(psi_engine_sweep(&drum->engine, NULL, NULL, 1));
    double *after = field_of(drum, PS_FIELD_HEIGHT);
    for (size_t j = 0; j < drum->grid.rows; j++) {
        PSI_FOR_EACH_RUN (run, &drum->grid, j) {
            for (size_t i = run->start, k = j * drum->grid.columns + i; i < run->end; i++, k++) {
                psi_damping_t damping =
                    psi_damping(scheme, run->absorption, psi_engine_medium(&drum->engine, j, i));
                psi_start_t start = psi_start(damping, drum->parameters.step);
                assert_near(after[k],
                            psi_next_height(scheme, damping,
                                            increment_of(drum, run, strained, j, i), now[k],
                                            before[k]),
                            tolerance);
                assert_near(before[k],
                            now[k] - start.lag * velocity[k] +
                                start.share * increment_of(drum, run, now, j, i),
                            8 * tolerance);
            }
        }
    }
    free(now);
    free(before);
    free(velocity);
    free(strained);
    free(after);
}

/* The second step takes the curvature that the first has left. */
START_TEST(a_step_of_the_kernel_is_a_step_of_the_operator)
{
    cap_instruction_set(_i % INSTRUCTION_SETS);
    int variant = _i / INSTRUCTION_SETS;
    ps_membrane_t *drum = rough_drum(variant);
    for (int step = 0; step < 2; step++)
        check_step(drum, 16 * (variant & SINGLE ? FLT_EPSILON : DBL_EPSILON));
    ps_membrane_destroy(drum);
}
END_TEST

REGISTER_UNLESS(lacks_instruction_set, kernel, VARIANTS *INSTRUCTION_SETS,
                a_step_of_the_kernel_is_a_step_of_the_operator)
