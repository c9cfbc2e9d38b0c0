/* The meth, cost and rang sections, and the new kinds of problem.  All have exact solutions. */
#include "compatibility/setups_1_1.h"

#include <math.h>
#include <stdbool.h>

enum {
    SHORT_ROD = 16,
    LONG_ROD = 256
};

typedef double (*solution_fn)(double t, size_t component, size_t size);

static ps_ode_t *started(ps_ode_t *ode, ps_ode_method_t method, solution_fn solution)
{
    double y[LONG_ROD];
    size_t size = ps_ode_size(ode);
    for (size_t i = 0; i < size; i++)
        y[i] = solution(0, i, size);
    bool failed = ps_ode_set_method(ode, method) || ps_ode_set_tolerances(ode, 1e-8, 1e-8) ||
                  ps_ode_set_state(ode, 0, size, y);
    return failed ? NULL : ode;
}

static ps_ode_t *model(const char *text, ps_ode_method_t method, solution_fn solution)
{
    ps_ode_t *ode;
    return ps_ode_create_formula(&ode, text) ? NULL : started(ode, method, solution);
}

/* cos t and its derivatives. */
static double cosine(double t, size_t component, size_t size)
{
    (void)size;
    return (double[]){cos(t), -sin(t), -cos(t)}[component];
}

/* It is stiff, and has an occurrence of its event in the log. */
static ps_ode_t *formula(void)
{
    ps_ode_t *ode =
        model("param k = 1; x' = v; v' = -k*(v + sin(t)) - x", PS_ODE_AUTOMATIC, cosine);
    bool failed = ps_ode_set_parameters(ode, 1, &(double){1e5}) ||
                  ps_ode_add_formula_event(ode, "x < 0.5", PS_ODE_RISING, 0);
    return failed ? NULL : ode;
}

/* x = cos(w t) and its velocity, then their derivatives with respect to w, at w = 1. */
static double cosine_and_sensitivity(double t, size_t component, size_t size)
{
    (void)size;
    return (double[]){cos(t), -sin(t), -t * sin(t), -sin(t) - t * cos(t)}[component];
}

static ps_ode_t *sensitivity(void)
{
    ps_ode_t *extended, *ode = model("param w = 1; x' = v; v' = -w^2*x", PS_ODE_RADAU, cosine);
    ps_ode_create_sensitivity(&extended, ode, 1, NULL, 0, NULL, 0);
    ps_ode_destroy(ode);
    return extended;
}

/* Unit doses at the rate 1024, from t = 1 and from t = 3.5, decay as exp(-t). */
static double dosed(double t, size_t component, size_t size)
{
    (void)component, (void)size;
    return 1024 * expm1(0x1p-10) * ((t > 1) * exp(1 - t) + (t > 3.5) * exp(3.5 - t));
}

static ps_ode_t *breaks(void)
{
    ps_ode_t *ode = model("w = 1/1024; x' = (1 < t < 1 + w | 3.5 < t < 3.5 + w) / w - x",
                          PS_ODE_AUTOMATIC, dosed);
    return ps_ode_set_breaks(ode, 4, (double[]){1, 1 + 0x1p-10, 3.5, 3.5 + 0x1p-10}) ? NULL : ode;
}

static ps_ode_t *index_3(void)
{
    ps_ode_t *ode = model("x' = v; v' = a; a' = x - cos(t)", PS_ODE_AUTOMATIC, cosine);
    bool failed = ps_ode_set_diagonal_mass(ode, 3, (double[]){1, 1, 0}) ||
                  ps_ode_set_index(ode, 3, (size_t[]){1, 2, 3});
    return failed ? NULL : ode;
}

static double fast_decay(double t, size_t component, size_t size)
{
    (void)size;
    return exp(-50 * t * (double)(component + 1));
}

/* Once they are below their tolerance, some components take the wrong sign. */
static ps_ode_t *ranges(void)
{
    ps_ode_t *ode = model("a' = -50*a; b' = -100*b; c' = -150*c", PS_ODE_RODAS5P, fast_decay);
    return ps_ode_set_largest_step(ode, 0.5) ? NULL : ode;
}

/* Heat in a rod with cold ends, by second differences. */
static double diffusivity(size_t size)
{
    return (double)(size * size) / 32;
}

static int heat(double t, const double *u, double *dudt, void *user)
{
    (void)t;
    size_t size = *(const size_t *)user;
    for (size_t i = 0; i < size; i++)
        dudt[i] =
            diffusivity(size) * ((i > 0 ? u[i - 1] : 0) - 2 * u[i] + (i + 1 < size ? u[i + 1] : 0));
    return 0;
}

static double heat_mode(double t, size_t component, size_t size, size_t mode)
{
    double angle = acos(-1) * (double)mode / (double)(size + 1);
    return sin(angle * (double)(component + 1)) * exp(2 * diffusivity(size) * (cos(angle) - 1) * t);
}

static double cooling(double t, size_t component, size_t size)
{
    return heat_mode(t, component, size, 1) + heat_mode(t, component, size, size) / 4;
}

static ps_ode_t *rod(bool is_long, ps_ode_method_t method, ps_ode_linear_solver_t solver)
{
    static size_t sizes[] = {SHORT_ROD, LONG_ROD};
    ps_ode_t *ode;
    bool failed = ps_ode_create(&ode, sizes[is_long], heat, &sizes[is_long]) ||
                  ps_ode_set_linear_solver(ode, solver);
    return failed ? NULL : started(ode, method, cooling);
}

static ps_ode_t *rkc(void)
{
    return rod(false, PS_ODE_RKC, PS_ODE_SOLVER_AUTOMATIC);
}

static ps_ode_t *bdf(void)
{
    return rod(false, PS_ODE_BDF, PS_ODE_SOLVER_DENSE);
}

static ps_ode_t *krylov(void)
{
    return rod(false, PS_ODE_BDF, PS_ODE_SOLVER_KRYLOV);
}

/* Large enough for the automatic choice to weigh costs. */
static ps_ode_t *large(void)
{
    return rod(true, PS_ODE_AUTOMATIC, PS_ODE_SOLVER_AUTOMATIC);
}

/* Verlet's history has moved to a section of its own. */
static ps_ode_t *verlet(void)
{
    return set_up_ode(SAVED_ODES - 1);
}

/* The errors are 100 tolerances, but more at order 2, and for a multiplier of index 3. */
const ode_setup_t odes_1_1[] = {{"ode-formula", formula, cosine, 1e-6},
                                {"ode-sensitivity", sensitivity, cosine_and_sensitivity, 1e-6},
                                {"ode-breaks", breaks, dosed, 1e-6},
                                {"ode-index-3", index_3, cosine, 1e-4},
                                {"ode-ranges", ranges, fast_decay, 1e-6},
                                {"ode-rkc", rkc, cooling, 1e-5},
                                {"ode-bdf", bdf, cooling, 1e-6},
                                {"ode-krylov", krylov, cooling, 1e-6},
                                {"ode-large", large, cooling, 1e-6},
                                {"ode-verlet-history", verlet, cosine, 1e-4}};
