/* One solution in progress: its state, its history and its workspace.
 *
 * Every vector has the problem's stride, with zeros in its padding.  A step is worked out in the
 * `trial` members, and only replaces the others once nothing more can fail. */
#ifndef PSI_ODE_INTEGRATOR_H
#define PSI_ODE_INTEGRATOR_H

#include "ode/problem.h"

enum {
    PSI_TERMS = 8, /* of the longest interpolant */
    PSI_SCRATCH_VECTORS = 4,
    PSI_MAX_SOLVERS = 4,
    PSI_MAX_FAILED_SWITCHES = 10
};

/* y(t) = sum_k coefficients_k ((t - start) / step)^k, where each coefficient is a vector. */
typedef struct {
    double start, step;
    size_t terms; /* 0 if it has not been worked out */
    double *coefficients;
} psi_interpolant_t;

/* The costs by which a large system's method is chosen, in evaluations of f. */
typedef struct {
    double pending;         /* by the attempts since the last step */
    double spent;           /* since the problem turned stiff */
    double excess;          /* recently, beyond what direct solves would have needed */
    double recent, covered; /* decaying sums of the work, and of the time that it covered */
    double struggle;        /* 1 when a Krylov solve has just failed, and fading from there */
    bool knows_fill;        /* the true fill has taken the place of a guess */
} psi_account_t;

/* All that later steps depend on, besides the state, the Jacobian's state and the last interpolant.
 */
typedef struct {
    ps_ode_method_t method; /* of the next step; PS_ODE_AUTOMATIC until one is chosen */
    double direction;       /* 1 or -1; 0 until a first step is chosen */
    double step;            /* the length to try next */
    double ideal_step;      /* that which would just have met the tolerance last time, or 0 */
    bool rejected;          /* the latest attempt */
    bool consistent;
    bool method_started;  /* it has been reset, or restored */
    bool can_extrapolate; /* the last interpolant leads up to the state, and is an implicit method's
                           */
    bool reuses_jacobian; /* the Jacobian at the Jacobian's state is still good */
    double jacobian_time;
    double newton_rate;          /* a recent ratio of successive corrections, or 0 */
    uint64_t steps_with_method;  /* steps since the method changed */
    uint64_t steps_since_switch; /* between explicit and implicit methods */
    double stiffness_counter;    /* steps that suggest a switch would pay */
    uint64_t failed_switches;    /* switches to an implicit method in a row that did not last */
    bool matrix_free;            /* BDF solves its systems by iteration */
    double radius;               /* the spectral radius as last estimated from f, or 0 */
    uint64_t steps_with_radius;  /* of RKC since then */
    psi_account_t account;
} psi_history_t;

typedef struct {
    ps_ode_rhs_fn call;
    void *context;
} psi_function_t;

/* The linear algebra of the implicit methods. */
typedef struct {
    double *jacobian;                              /* NULL until they are set up */
    bool has_jacobian;                             /* it holds the values at the Jacobian's state */
    psi_linear_solver_t *solvers[PSI_MAX_SOLVERS]; /* one real, then complex ones */
    psi_complex_t shifts[PSI_MAX_SOLVERS]; /* what each holds; a real part of 0 for nothing */
    psi_fill_t fill;                       /* of sparse factors; zero until it is needed */
    size_t group_count, *groups;           /* for differences; see coloring.h */
    double tolerable_rate; /* Newton may converge this slowly before a new Jacobian pays */
    double hold_ratio;     /* a step must grow by more than this before new factors pay */
} psi_system_t;

/* One event function as seen at some time.  It has no sign while |value| <= dead_band. */
typedef struct {
    double value, dead_band;
    uint64_t occurrences;
} psi_event_state_t;

typedef struct {
    size_t event;
    double time;
} psi_event_root_t;

typedef struct {
    psi_event_state_t *states, *trial_states;
    psi_event_root_t *crossings;
    size_t capacity;
    bool at_start;   /* no step has been taken since a start at a new time */
    size_t stopping; /* SIZE_MAX if none */
    /* Rows from `log_first` up to `log_count`: the event's number, the time and the state. */
    double *log;
    size_t log_first, log_count, log_capacity;
} psi_events_t;

typedef struct psi_integrator {
    const psi_problem_t *problem;
    size_t stride;
    void *user;
    psi_function_t rhs, slope; /* f and M^-1 f, for the system written in first order */

    bool has_state;
    double time, *state, *trial;
    unsigned char *ranges;   /* that which each component belongs to; see barriers.h */
    double earliest, latest; /* callbacks get times in this range, which is between two breaks */
    double origin;           /* fixed steps are at origin + level step */
    int64_t level;
    ps_ode_method_t last_method; /* PS_ODE_AUTOMATIC before any step */
    double last_step;
    uint64_t counters[PSI_COUNTER_COUNT];
    psi_history_t history;
    psi_events_t events;

    void *state_block, *work_block; /* the second is NULL until the first run after a change */
    size_t work_vectors;
    bool has_derivative;
    double *derivative, *trial_derivative; /* `rhs` for an implicit method, else `slope` */
    double *relative, *absolute; /* the tolerances of the attempt, widened for a higher index */
    double *jacobian_state;      /* the state at which the Jacobian is taken */
    double *scratch;             /* for any function that calls no other user of it */
    double *work;                /* the method's own, as is the next */
    void *method_state;
    psi_interpolant_t interpolant, trial_interpolant;
    psi_system_t system;
    psi_linear_solver_t *mass_solver;
} psi_integrator_t;

#endif
