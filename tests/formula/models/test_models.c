/* Models from text and from batch callbacks, solved one at a time. */
#include "formula/models/models.h"

#include <stdio.h>
#include <stdlib.h>

START_TEST(parameters_have_defaults_names_and_an_order)
{
    ps_ode_t *ode = model_of("\u03b8\u2019 = -rate\r\nrate = k*\u03b8\r\ndy/dt = \u03b8' + c\r\n"
                             "param k = 2\r\nparam c = 0",
                             1e-10, 1e-12);
    double y[] = {1, 1}, values[2];
    char name[8];
    size_t size;
    ck_assert_uint_eq(ps_ode_parameter_count(ode), 2);
    assert_ok(ps_ode_get_parameters(ode, 2, values));
    assert_same_bits(values, ((double[]){2, 0}), sizeof values);
    assert_ok(ps_ode_get_parameter_name(ode, 1, sizeof name, name, &size));
    ck_assert_str_eq(name, "c");
    assert_ok(ps_ode_get_component_name(ode, 0, 0, NULL, &size));
    assert_ok(ps_ode_get_component_name(ode, 0, size, name, &size));
    ck_assert_str_eq(name, "\u03b8");
    assert_fails(ps_ode_get_component_name(ode, 2, 8, name, &size), PS_EINVAL, "only 2");
    solve_to(ode, 1, y);
    assert_ok(ps_ode_set_parameters(ode, 2, (double[]){1, 3}));
    assert_fails(ps_ode_set_parameters(ode, 1, values), PS_EINVAL, "needs 2");
    assert_ok(ps_ode_advance(ode, 2));
    assert_ok(ps_ode_get_state(ode, 2, y));
    assert_near(y[0], exp(-3), 1e-10);
    assert_near(y[1], exp(-3) + 3, 1e-9);
    assert_ok(ps_ode_evaluate(ode, 0, 2, (double[]){5, 0}, values));
    assert_same_bits(values, ((double[]){-5, -2}), sizeof values);
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(a_faulty_model_is_refused_with_its_place)
{
    const char *cases[][2] = {{"param k = 1", "expected an equation"},
                              {"x' = -k*x", "line 1, column 7: unknown name 'k'"},
                              {"x' = 1\nx' = 2", "line 2, column 1: 'x' is already defined"},
                              {"x'' = -x", "first order"},
                              {"x' = 1\nx(0) = 1", "line 2, column 1: expected \"x' = ...\""},
                              {"t' = 1", "'t' is already a variable"},
                              {"x' = y'; y' = x'", "in terms of itself"},
                              {"param a = 1, b = 2*a; x' = b", "expected a constant"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        ps_ode_t *ode;
        assert_fails(ps_ode_create_formula(&ode, cases[k][0]), PS_EINVAL, cases[k][1]);
        ck_assert_ptr_null(ode);
    }
}
END_TEST

START_TEST(the_interpreter_and_machine_code_give_one_solution)
{
    double y[2][3] = {{1, 0, 0}, {1, 0, 0}};
    for (int emits = 0; emits < 2; emits++) {
        setenv("PHYSSIM_JIT", emits ? "1" : "0", 1);
        ps_ode_t *ode = model_of(robertson_text, 1e-8, 1e-12);
        ck_assert_int_eq(ps_ode_is_compiled(ode),
                         emits && strcmp(ps_instruction_set(), "generic") != 0);
        solve_to(ode, 40, y[emits]);
        assert_ok(ps_ode_check_jacobian(ode, 1e-6, NULL, NULL, NULL));
        ps_ode_destroy(ode);
    }
    assert_same_bits(y[0], y[1], sizeof y[0]);
    for (size_t i = 0; i < 3; i++)
        assert_near(y[0][i], robertson_at_40[i], 1e-7 * robertson_at_40[i]);
}
END_TEST

START_TEST(a_batch_callback_serves_one_solution_too)
{
    ps_ode_t *ode;
    double y[] = {1, 0, 0};
    assert_ok(ps_ode_create_batch(&ode, 3, 3, robertson_batch, robertson_batch_jacobian, NULL));
    assert_ok(ps_ode_set_parameters(ode, 3, (double[]){0.04, 3e7, 1e4}));
    solve_to(ode, 40, y);
    assert_near(y[0], robertson_at_40[0], 1e-5);
    assert_ok(ps_ode_check_jacobian(ode, 1e-6, NULL, NULL, NULL));
    assert_fails(ps_ode_add_formula_event(ode, "t", PS_ODE_EITHER, 0), PS_EINVAL, "formula");
    ps_ode_destroy(ode);
}
END_TEST

/* Prothero and Robinson's problem, whose solution is sin t.  Rodas5P is only of first order without
 * df/dt, and then needs thousands of steps. */
START_TEST(the_time_derivative_is_derived)
{
    ps_ode_t *ode = model_of("y' = -1000*(y - sin(t)) + cos(t)", 1e-6, 1e-6);
    double y = 0;
    assert_ok(ps_ode_set_method(ode, PS_ODE_RODAS5P));
    solve_to(ode, 3, &y);
    assert_near(y, sin(3), 1e-6);
    ck_assert_uint_lt(count_of(ode, PS_ODE_STEPS), 100);
    ps_ode_destroy(ode);
}
END_TEST

/* A tank fills from empty, h' = 1 - sqrt h, so t = -2 (sqrt h + log(1 - sqrt h)).  A body falls
 * from rest, so v = tanh t. */
START_TEST(an_infinite_derivative_does_not_fail_the_solve)
{
    const ps_ode_method_t methods[] = {PS_ODE_RODAS5P, PS_ODE_RADAU, PS_ODE_AUTOMATIC};
    for (size_t k = 0; k < COUNT_OF(methods); k++) {
        ps_ode_t *ode =
            model_of("h' = 1 - sqrt(h); v' = 1 - v*sqrt(v^2); s' = sqrt(t)", 1e-8, 1e-9);
        double y[3] = {0}, end = -2 * (0.5 + log(0.5));
        assert_ok(ps_ode_set_method(ode, methods[k]));
        solve_to(ode, end, y);
        assert_near(y[0], 0.25, 1e-6);
        assert_near(y[1], tanh(end), 1e-6);
        assert_near(y[2], 2 * pow(end, 1.5) / 3, 1e-6);
        ps_ode_destroy(ode);
    }
}
END_TEST

/* Heat on a ring, or on a rod with cold ends: a sinusoid of wavenumber q decays at the rate
 * 4 sin^2(q / 2).  A dense Jacobian of this size would be refused. */
START_TEST(a_large_model_gets_a_banded_or_sparse_layout)
{
    enum {
        SIZE = 21000
    };
    bool is_ring = _i == 1;
    double wavenumber = is_ring ? 2 * M_PI / SIZE : M_PI / (SIZE + 1);
    char *text = malloc((size_t)64 * SIZE), *end = text;
    double *y = malloc(SIZE * sizeof *y);
    end += sprintf(end, "ring = %d; u0 = ring*u%d; u%d = ring*u1", is_ring, SIZE, SIZE + 1);
    for (int i = 1; i <= SIZE; i++) {
        end += sprintf(end, "\nu%d' = u%d - 2*u%d + u%d", i, i - 1, i, i + 1);
        y[i - 1] = sin(wavenumber * i);
    }
    ps_ode_t *ode = model_of(text, 1e-5, 1e-5);
    assert_ok(ps_ode_set_method(ode, PS_ODE_RODAS5P));
    solve_to(ode, 0.25 / pow(sin(wavenumber / 2), 2), y);
    assert_near(y[SIZE / 4 - 1], exp(-1) * sin(wavenumber * SIZE / 4), 1e-4);
    ps_ode_destroy(ode);
    free(text);
    free(y);
}
END_TEST

START_TEST(any_layout_that_holds_the_jacobian_may_be_set)
{
    ps_ode_t *ode = model_of(robertson_text, 1e-6, 1e-10);
    assert_ok(ps_ode_set_state(ode, 0, 3, robertson_at_40));
    assert_fails(ps_ode_set_banded(ode, 1, 1), PS_EINVAL, "leaves out entry (0, 2)");
    assert_ok(ps_ode_set_banded(ode, 1, 2));
    assert_ok(ps_ode_check_jacobian(ode, 1e-6, NULL, NULL, NULL));
    assert_ok(ps_ode_set_linear_solver(ode, PS_ODE_SOLVER_DENSE));
    size_t starts[] = {0, 3, 6, 7}, columns[] = {2, 0, 1, 1, 2, 0, 2};
    assert_fails(ps_ode_set_sparse(ode, 3, starts, 7, columns), PS_EINVAL, "entry (2, 1)");
    columns[6] = 1;
    assert_ok(ps_ode_set_sparse(ode, 3, starts, 7, columns));
    assert_ok(ps_ode_check_jacobian(ode, 1e-6, NULL, NULL, NULL));
    ps_ode_destroy(ode);
}
END_TEST

/* Every component feels the mean of all, so the Jacobian is too large to derive. */
START_TEST(dense_coupling_is_left_to_differences)
{
    enum {
        SIZE = 4000
    };
    char *text = malloc((size_t)40 * SIZE), *end = stpcpy(text, "sum = 0");
    static double y[SIZE] = {SIZE};
    for (int i = 0; i < SIZE; i++)
        end += sprintf(end, " + x%d", i);
    for (int i = 0; i < SIZE; i++)
        end += sprintf(end, "\nx%d' = sum/%d - x%d", i, SIZE, i);
    ps_ode_t *ode = model_of(text, 1e-8, 1e-8);
    solve_to(ode, 1, y);
    assert_near(y[1], 1 - exp(-1), 1e-6);
    ps_ode_destroy(ode);
    free(text);
}
END_TEST

START_TEST(an_event_is_a_formula_in_the_names_of_the_model)
{
    ps_ode_t *ode = model_of("param g = 10, ground = 0; h' = v; v' = -g", 1e-10, 1e-10);
    double times[2];
    size_t count;
    assert_fails(ps_ode_add_formula_event(ode, "h - grond", PS_ODE_EITHER, 1), PS_EINVAL,
                 "did you mean 'ground'");
    assert_ok(ps_ode_add_formula_event(ode, "h' ", PS_ODE_FALLING, 0));
    assert_ok(ps_ode_add_formula_event(ode, "h < 2*ground\n", PS_ODE_RISING, 1));
    assert_ok(ps_ode_set_parameters(ode, 2, (double[]){2, -1.5}));
    assert_ok(ps_ode_set_state(ode, 0, 2, (double[]){0, 2}));
    assert_status(ps_ode_advance(ode, 10), PS_EVENT);
    assert_ok(ps_ode_take_events(ode, 2, NULL, times, NULL, &count));
    assert_near(times[0], 1, 1e-12);
    assert_near(times[1], 3, 1e-12);
    ps_ode_destroy(ode);
}
END_TEST

static const char *lacks_for_ring(int index)
{
    return index == 1 ? lacks_klu(index) : NULL;
}

REGISTER_TESTS(models, parameters_have_defaults_names_and_an_order,
               a_faulty_model_is_refused_with_its_place,
               the_interpreter_and_machine_code_give_one_solution,
               a_batch_callback_serves_one_solution_too, the_time_derivative_is_derived,
               an_infinite_derivative_does_not_fail_the_solve,
               any_layout_that_holds_the_jacobian_may_be_set, dense_coupling_is_left_to_differences,
               an_event_is_a_formula_in_the_names_of_the_model)
REGISTER_UNLESS(lacks_for_ring, slow_layouts, 2, a_large_model_gets_a_banded_or_sparse_layout)
