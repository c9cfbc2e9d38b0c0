/* The equations and the settings.  Integrators only read them, so a sweep's can share one. */
#ifndef PSI_ODE_PROBLEM_H
#define PSI_ODE_PROBLEM_H

#include "linalg/solver.h"

#include <physsim/ode.h>

#include <float.h>

enum {
    PSI_MAX_EQUATIONS = 100000000,
    PSI_MAX_EVENTS = 10000,
    PSI_MAX_EVENT_SAMPLES = 1000000,
    PSI_MAX_ROWS = 1000000000,
    PSI_METHOD_COUNT = PS_ODE_BDF + 1,
    PSI_COUNTER_COUNT = PS_ODE_LINEAR_ITERATIONS + 1
};

/* No relative error below this can be asked for. */
#define PSI_FINEST_TOLERANCE (10 * DBL_EPSILON)

typedef struct {
    ps_ode_event_fn function;
    void *user;
    ps_ode_direction_t direction;
    uint64_t stop_every;
} psi_event_t;

typedef struct psi_stepper psi_stepper_t;
struct psi_integrator;

typedef struct {
    size_t equations, size, stride; /* n, the length of the state, and that length padded */
    ps_ode_rhs_fn rhs;              /* exactly one of these two is set */
    ps_ode_force_fn force;
    void *user;

    ps_ode_jacobian_fn jacobian; /* at most one of these three is set */
    ps_ode_force_jacobian_fn force_jacobian;
    double *constant_jacobian;
    bool jacobian_is_approximate; /* so that no choice falls on a method that relies on it */
    bool mends_jacobian;          /* one with an entry of NaN or Inf is replaced by differences */
    bool autonomous;
    ps_ode_rhs_fn time_derivative;
    psi_pattern_t pattern;
    ps_ode_linear_solver_t solver;
    /* Makes the direct solvers of a system with a structure of its own; or NULL. */
    ps_status_t (*create_solver)(psi_linear_solver_t **solver,
                                 const struct psi_integrator *integrator, bool is_complex);
    ps_ode_jacobian_product_fn jacobian_product;
    ps_ode_preconditioner_setup_fn preconditioner_setup;
    ps_ode_preconditioner_fn preconditioner;

    psi_matrix_t mass;
    bool may_be_algebraic; /* the mass is anything but a diagonal without zeros */
    size_t *indices;       /* of each component; NULL unless one is above 1 */

    ps_ode_method_t method;
    const psi_stepper_t *steppers[PSI_METHOD_COUNT]; /* NULL for a choice among methods */
    double *relative, *absolute;                     /* padded; `absolute` is never quite zero */
    double precision;                                /* one relative tolerance to stand for all */
    bool may_exceed_rounding;
    double fixed_step, first_step, largest_step;
    uint64_t step_limit;
    size_t nonnegative_count, *nonnegative;
    size_t break_count;
    double *breaks; /* ascending */

    psi_event_t *events;
    size_t event_count, event_capacity, event_samples;
} psi_problem_t;

static inline bool psi_has_jacobian(const psi_problem_t *problem)
{
    return problem->jacobian || problem->force_jacobian || problem->constant_jacobian;
}

/* Where the n equations with M and f start: after q' = v in a second-order system. */
static inline size_t psi_first_equation(const psi_problem_t *problem)
{
    return problem->size - problem->equations;
}

/* The entry of a diagonal M for this component of the state. */
static inline double psi_diagonal_mass(const psi_problem_t *problem, size_t component)
{
    size_t first = psi_first_equation(problem);
    return problem->mass.values && component >= first ? problem->mass.values[component - first] : 1;
}

/* The values of df/dy, or of df/dq and df/dv together. */
static inline uint64_t psi_jacobian_length(const psi_problem_t *problem)
{
    return problem->pattern.entries * (problem->force ? 2 : 1);
}

#endif
