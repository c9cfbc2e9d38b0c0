/* Layouts, linear solvers, differences and the check of a user's Jacobian. */
#include "ode/systems.h"

#include <stdlib.h>
#include <sys/resource.h>

enum {
    NODES = 40
};

typedef struct {
    size_t n;
    int layout; /* a problem_layout_t */
    double rate;
} rod_t;

/* The heat equation between two cold ends. */
static int heat(double t, const double *y, double *dydt, void *user)
{
    (void)t;
    const rod_t *rod = user;
    for (size_t i = 0; i < rod->n; i++)
        dydt[i] = rod->rate * ((i > 0 ? y[i - 1] : 0) - 2 * y[i] + (i + 1 < rod->n ? y[i + 1] : 0));
    return 0;
}

/* The band is given one lower diagonal too many, and sparse rows run from right to left. */
static int heat_jacobian(double t, const double *y, double *dfdy, void *user)
{
    (void)t, (void)y;
    const rod_t *rod = user;
    for (size_t i = 0, next = 0; i < rod->n; i++)
        for (size_t j = i + 2; j-- > (i > 0 ? i - 1 : 0);) {
            if (j == rod->n)
                continue;
            size_t places[] = {i * rod->n + j, i * 4 + 2 + j - i, next++};
            dfdy[places[rod->layout]] += rod->rate * (i == j ? -2 : 1);
        }
    return 0;
}

static ps_status_t set_layout(ps_ode_t *ode, const rod_t *rod)
{
    if (rod->layout != PROBLEM_SPARSE)
        return rod->layout == PROBLEM_BANDED ? ps_ode_set_banded(ode, 2, 1) : ps_ode_set_dense(ode);
    size_t starts[NODES + 1] = {0}, columns[3 * NODES], next = 0;
    for (size_t i = 0; i < NODES; starts[++i] = next)
        for (size_t j = i + 2; j-- > (i > 0 ? i - 1 : 0);)
            if (j < NODES)
                columns[next++] = j;
    return ps_ode_set_sparse(ode, NODES, starts, next, columns);
}

static ps_ode_t *start_rod(rod_t *rod, double tolerance)
{
    double *y = calloc(rod->n, sizeof *y);
    for (size_t i = 0; i < rod->n; i++)
        y[i] = sin(M_PI * (i + 1) / (rod->n + 1));
    ps_ode_t *ode = start_system(rod->n, heat, rod, y, tolerance);
    free(y);
    return ode;
}

/* The lowest mode of the discrete rod decays at its own rate. */
static void check_rod(ps_ode_t *ode, const rod_t *rod, double time, double tolerance)
{
    double angle = M_PI / (rod->n + 1), rate = 4 * rod->rate * pow(sin(angle / 2), 2);
    size_t i = rod->n / 3;
    assert_ok(ps_ode_advance(ode, time));
    assert_near(component_of(ode, i), exp(-rate * time) * sin(angle * (i + 1)), tolerance);
}

START_TEST(any_layout_goes_with_any_solver)
{
    rod_t rod = {NODES, _i % 3, 100};
    ps_ode_linear_solver_t solver = (ps_ode_linear_solver_t)(_i / 3);
    bool needs_klu = solver == PS_ODE_SOLVER_SPARSE || (!solver && rod.layout == PROBLEM_SPARSE);
    for (int variant = 0; variant < 4; variant++) {
        ps_ode_t *ode = start_rod(&rod, 1e-8);
        ps_status_t status = ps_ode_set_linear_solver(ode, solver);
        assert_status(status == PS_OK ? set_layout(ode, &rod) : status,
                      needs_klu && !ps_has_feature("klu") ? PS_ENOTSUP : PS_OK);
        if (!needs_klu || ps_has_feature("klu")) {
            assert_ok(ps_ode_set_jacobian(ode, variant % 2 ? heat_jacobian : NULL));
            assert_ok(ps_ode_set_method(ode, variant / 2 ? PS_ODE_RADAU : PS_ODE_RODAS5P));
            check_rod(ode, &rod, 2, 1e-7);
            ck_assert_uint_lt(counter_of(ode, PS_ODE_STEPS), 40);
        }
        ps_ode_destroy(ode);
    }
}
END_TEST

/* One linearised step evaluates f at the start, at the end, once for each group and once to look
 * for noise, if no component is small enough to need a second look. */
START_TEST(differences_share_evaluations_between_columns)
{
    const uint64_t groups[] = {NODES, 4, 3};
    for (rod_t rod = {NODES, 0, 100}; rod.layout < 3; rod.layout++) {
        double y[NODES];
        for (size_t i = 0; i < NODES; i++)
            y[i] = 2 + sin(i);
        ps_ode_t *ode = start_system(NODES, heat, &rod, y, 1e-8);
        assert_ok(ps_ode_set_linear_solver(ode, PS_ODE_SOLVER_BANDED));
        assert_ok(set_layout(ode, &rod));
        assert_ok(ps_ode_set_method(ode, PS_ODE_LINEARIZED_EULER));
        assert_ok(ps_ode_set_fixed_step(ode, 1));
        assert_ok(ps_ode_step(ode, 9));
        ck_assert_uint_eq(counter_of(ode, PS_ODE_EVALUATIONS), 3 + groups[rod.layout]);
        ps_ode_destroy(ode);
    }
}
END_TEST

/* From (0, 1) with h = 1, (3, -1; -1, 3) y1 = y0 has the solution (1/8, 3/8). */
START_TEST(a_zero_component_gets_an_accurate_column)
{
    rod_t rod = {2, PROBLEM_DENSE, 1};
    ps_ode_t *ode = start_system(2, heat, &rod, (double[]){0, 1}, 1e-6);
    assert_ok(ps_ode_set_tolerances(ode, 1e-6, 1e-9));
    assert_ok(ps_ode_set_method(ode, PS_ODE_LINEARIZED_EULER));
    assert_ok(ps_ode_set_fixed_step(ode, 1));
    assert_ok(ps_ode_advance(ode, 1));
    assert_near(component_of(ode, 0), 0.125, 1e-7);
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(a_constant_jacobian_serves)
{
    rod_t rod = {NODES, PROBLEM_BANDED, 100};
    double values[4 * NODES] = {NAN};
    heat_jacobian(0, NULL, values, &rod);
    ps_ode_t *ode = start_rod(&rod, 1e-8);
    assert_fails(ps_ode_set_constant_jacobian(ode, COUNT_OF(values), values), PS_EINVAL,
                 "needs 1600");
    assert_ok(set_layout(ode, &rod));
    assert_ok(ps_ode_set_constant_jacobian(ode, COUNT_OF(values), values));
    assert_ok(ps_ode_set_method(ode, PS_ODE_RODAS5P));
    assert_ok(ps_ode_set_autonomous(ode, 1));
    check_rod(ode, &rod, 2, 1e-7);
    ps_ode_destroy(ode);
}
END_TEST

static int prothero_time_derivative(double t, const double *y, double *dfdt, void *user)
{
    (void)y, (void)user;
    dfdt[0] = 1e6 * cos(t) - sin(t);
    return 0;
}

/* Rodas5P needs f itself nine times a step, and once more if it must difference it in time. */
START_TEST(a_given_time_derivative_saves_its_evaluation)
{
    for (int given = 0; given < 2; given++) {
        ps_ode_t *ode = start_problem(problem_named("prothero"), 1e-8, true);
        assert_ok(ps_ode_set_method(ode, PS_ODE_RODAS5P));
        assert_ok(ps_ode_set_time_derivative(ode, given ? prothero_time_derivative : NULL));
        assert_ok(ps_ode_advance(ode, 10));
        assert_near(component_of(ode, 0), sin(10), 1e-8);
        double attempts = counter_of(ode, PS_ODE_STEPS) + counter_of(ode, PS_ODE_REJECTED_STEPS);
        assert_near(counter_of(ode, PS_ODE_EVALUATIONS) / attempts, 10 - given, 0.3);
        ps_ode_destroy(ode);
    }
}
END_TEST

static int rober_in_floats(double t, const double *y, double *dydt, void *user)
{
    const problem_t *problem = user;
    problem->rhs(t, (double[]){(float)y[0], (float)y[1], (float)y[2]}, dydt, user);
    for (size_t i = 0; i < 3; i++)
        dydt[i] = (float)dydt[i];
    return 0;
}

START_TEST(differences_cope_with_single_precision)
{
    problem_t problem = *problem_named("rober");
    ps_ode_t *ode = start_system(3, rober_in_floats, &problem, (double[]){1, 0, 0}, 1e-4);
    assert_ok(ps_ode_set_tolerances(ode, 1e-4, 1e-7));
    assert_ok(ps_ode_advance(ode, 40));
    assert_that(digits_of(ode, &problem) >= 3, "%.2f digits", digits_of(ode, &problem));
    ck_assert_uint_lt(counter_of(ode, PS_ODE_STEPS), 100);
    ps_ode_destroy(ode);
}
END_TEST

/* y2 ends at 1e-13.  A difference on the scale of the tolerance would misjudge its square. */
START_TEST(differences_resolve_a_component_far_below_its_tolerance)
{
    for (int digits = 3; digits <= 6; digits++) {
        ps_ode_t *ode = start_problem(problem_named("rober"), 1e-4, false);
        assert_ok(ps_ode_set_tolerances(ode, pow(10, -digits), 1e-6));
        assert_ok(ps_ode_advance(ode, 1e11));
        assert_near(component_of(ode, 0), 2.0833401497012941e-08, 1e-6);
        ps_ode_destroy(ode);
    }
}
END_TEST

START_TEST(right_jacobians_pass_the_check)
{
    for (const problem_t *problem = problems; problem < problems + PROBLEM_COUNT; problem++) {
        if (problem->layout == PROBLEM_SPARSE && !ps_has_feature("klu"))
            continue;
        ps_ode_t *ode = start_problem(problem, 1e-6, true);
        assert_ok(ps_ode_check_jacobian(ode, 1e-6, NULL, NULL, NULL));
        assert_ok(ps_ode_advance(
            ode, problem->n > 100 ? 1e-4 : problem->ends[problem->end_count - 1] / 2));
        assert_ok(ps_ode_check_jacobian(ode, 1e-6, NULL, NULL, NULL));
        ps_ode_destroy(ode);
    }
}
END_TEST

START_TEST(the_check_names_a_wrong_or_missing_entry)
{
    size_t row, column;
    double error;
    ps_ode_t *ode = start_system(2, rotation, NULL, (double[]){0, 1}, 1e-6);
    assert_fails(ps_ode_check_jacobian(ode, 1e-4, NULL, NULL, NULL), PS_EINVAL, "none to check");
    assert_ok(ps_ode_set_constant_jacobian(ode, 4, (double[]){0, 1.001, -0.9, 0}));
    assert_fails(ps_ode_check_jacobian(ode, 1e-4, &row, &column, &error), PS_EINVAL,
                 "entry (1, 0) of the Jacobian is -0.9, but differences give -1");
    assert_that(row == 1 && column == 0, "the wrong entry is named");
    assert_near(error, 0.1, 1e-6);
    assert_ok(ps_ode_set_banded(ode, 1, 0));
    assert_ok(ps_ode_set_constant_jacobian(ode, 4, (double[]){0, 0, -1, 0}));
    assert_fails(ps_ode_check_jacobian(ode, 1e-4, NULL, NULL, NULL), PS_EINVAL, "entry (0, 1)");
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(a_dense_jacobian_is_needed_only_by_direct_solves)
{
    rod_t rod = {20001, PROBLEM_DENSE, 1};
    ps_ode_t *ode = start_rod(&rod, 1e-6);
    check_rod(ode, &rod, 20, 1e-5);
    assert_ok(ps_ode_set_method(ode, PS_ODE_RADAU));
    assert_fails(ps_ode_advance(ode, 30), PS_ELIMIT, "banded or sparse");
    ps_ode_destroy(ode);
}
END_TEST

/* The bound is 250 doubles an equation, which leaves room for a sanitiser's shadow. */
START_TEST(a_million_banded_equations_fit_in_linear_memory)
{
    rod_t rod = {1000000, PROBLEM_BANDED, 1e10};
    ps_ode_t *ode = start_rod(&rod, 1e-4);
    assert_ok(ps_ode_set_banded(ode, 1, 1));
    assert_ok(ps_ode_set_method(ode, PS_ODE_STIFF));
    assert_ok(ps_ode_set_first_step(ode, 1));
    check_rod(ode, &rod, 2, 1e-4);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
#ifdef __linux__ /* where the unit is the kilobyte */
    ck_assert_int_lt(usage.ru_maxrss, 250L * 8 * 1000);
#endif
    ps_ode_destroy(ode);
}
END_TEST

REGISTER_LOOPS(layouts, 12, any_layout_goes_with_any_solver)
REGISTER_TESTS(jacobian, differences_share_evaluations_between_columns,
               a_zero_component_gets_an_accurate_column, a_constant_jacobian_serves,
               a_given_time_derivative_saves_its_evaluation, differences_cope_with_single_precision,
               differences_resolve_a_component_far_below_its_tolerance,
               right_jacobians_pass_the_check, the_check_names_a_wrong_or_missing_entry,
               a_dense_jacobian_is_needed_only_by_direct_solves)
REGISTER_TESTS(slow_memory, a_million_banded_equations_fit_in_linear_memory)
