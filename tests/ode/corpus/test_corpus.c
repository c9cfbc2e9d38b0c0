/* The first models of the corpus, whose references CVODE gave; see docs/reliability.md. */
#include "ode/corpus/models.h"
#include "ode/systems.h"

#include <stdlib.h>

static const struct {
    ps_ode_method_t method;
    bool with_jacobian;
} settings[] = {{PS_ODE_AUTOMATIC, false},
                {PS_ODE_AUTOMATIC, true},
                {PS_ODE_STIFF, false},
                {PS_ODE_STIFF, true}};

static void check_model(size_t number, const model_t *model, const double *reference, int setting)
{
    for (int digits = 3; digits <= 9; digits += 3) {
        double tolerance = pow(10, -digits), y[MODEL_MAX_SIZE];
        ps_ode_t *ode = start_problem(&model->problem, tolerance, settings[setting].with_jacobian);
        assert_ok(ps_ode_set_method(ode, settings[setting].method));
        assert_ok(ps_ode_advance(ode, model->problem.ends[0]));
        assert_ok(ps_ode_get_state(ode, MODEL_MAX_SIZE, y));
        assert_that(!model_is_wrong(model, tolerance, reference, y),
                    "model %zu, %s, is wrong at %g", number, model->problem.name, tolerance);
        ps_ode_destroy(ode);
    }
}

START_TEST(no_model_ends_wrong_or_fails)
{
    size_t size, count = 0;
    char *text = read_test_file("ode/corpus/reference.tsv", &size), *next = strchr(text, '\n');
    for (; next[1] != '\0'; count++) {
        size_t number = strtoul(next, &next, 10);
        model_t *model = model_create(number);
        double reference[MODEL_MAX_SIZE];
        for (size_t i = 0; i < model->problem.n; i++)
            reference[i] = strtod(next, &next);
        check_model(number, model, reference, _i);
        free(model);
    }
    ck_assert_uint_gt(count, (size_t)10 * MODEL_FAMILIES);
    free(text);
}
END_TEST

REGISTER_LOOPS(slow_corpus, COUNT_OF(settings), no_model_ends_wrong_or_fails)
