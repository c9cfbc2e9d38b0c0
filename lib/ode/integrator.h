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
    PSI_MAX_FACTORS = 4,
    PSI_MOST_FALSE_ALARMS = 10
};

/* y(t) = sum_k coefficients_k ((t - start) / step)^k, where each coefficient is a vector. */
typedef struct {
    double start, step;
    size_t terms; /* 0 if it has not been worked out */
    double *coefficients;
} psi_segment_t;

/* All that later steps depend on, besides the state, the anchor and the last segment. */
typedef struct {
    ps_ode_method_t method; /* of the next step; PS_ODE_AUTOMATIC until one is chosen */
    double direction;       /* 1 or -1; 0 until a first step is chosen */
    double step;            /* the length to try next */
    double ideal_step;      /* that which would just have met the tolerance last time, or 0 */
    bool rejected;          /* the latest attempt */
    bool consistent;
    bool can_extrapolate; /* the last segment leads up to the state, and is an implicit method's */
    bool anchored;        /* the Jacobian at the anchor is still good */
    double anchor_time;
    double newton_rate;    /* a recent ratio of successive corrections, or 0 */
    uint64_t method_age;   /* steps since the method changed */
    uint64_t kind_age;     /* steps since it changed between explicit and implicit */
    double doubt;          /* the evidence, in steps, that the other kind would be cheaper */
    uint64_t false_alarms; /* switches to an implicit method in a row that did not last */
} psi_history_t;

typedef struct {
    ps_ode_rhs_fn call;
    void *context;
} psi_function_t;

/* The linear algebra of the implicit methods. */
typedef struct {
    double *jacobian;                        /* NULL until they are set up */
    bool has_jacobian;                       /* it holds the values at the anchor */
    psi_factors_t *factors[PSI_MAX_FACTORS]; /* one real, then complex ones */
    psi_complex_t shifts[PSI_MAX_FACTORS];   /* what each holds; a real part of 0 for nothing */
    size_t group_count, *groups;             /* for differences; see groups.h */
    double tolerable_rate; /* Newton may converge this slowly before a new Jacobian pays */
    double hold_ratio;     /* a step must grow by more than this before new factors pay */
} psi_system_t;

/* One event function as seen at some time.  It has no sign while |value| <= dead_band. */
typedef struct {
    double value, dead_band;
    uint64_t occurrences;
} psi_watch_t;

typedef struct {
    size_t event;
    double time;
} psi_crossing_t;

typedef struct {
    psi_watch_t *watches, *trial_watches;
    psi_crossing_t *crossings;
    size_t capacity;
    bool at_start;   /* no step has been taken since a start at a new time */
    size_t stopping; /* SIZE_MAX if none */
    /* Rows from `log_first` up to `log_count`: the event's number, the time and the state. */
    double *log;
    size_t log_first, log_count, log_capacity;
} psi_events_t;

typedef struct {
    const psi_problem_t *problem;
    size_t stride;
    void *user;
    psi_function_t rhs, slope; /* f and M^-1 f, for the system written in first order */

    bool has_state;
    double time, *state, *trial;
    double origin; /* fixed steps are at origin + level step */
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
    double *anchor;                        /* the state at which the Jacobian is taken */
    double *scratch;                       /* for any function that calls no other user of it */
    double *work;                          /* the stepper's own */
    psi_segment_t segment, trial_segment;
    psi_system_t system;
    psi_factors_t *mass_factors;
} psi_integrator_t;

ps_status_t psi_create_integrator(psi_integrator_t **integrator, const psi_problem_t *problem);
void psi_destroy_integrator(psi_integrator_t *integrator);

/* Start afresh, as ps_ode_set_state does. */
void psi_start(psi_integrator_t *integrator, double time, const double *y, void *user);

/* Forget the history, after the state has jumped.  The method is kept. */
void psi_restart(psi_integrator_t *integrator);

/* Forget the method too, after a change of settings. */
void psi_reconsider(psi_integrator_t *integrator);

/* Check that the settings suit each other, and allocate the workspace if there is none. */
ps_status_t psi_prepare(psi_integrator_t *integrator);
void psi_release_workspace(psi_integrator_t *integrator);

/* Put the zeros back into the padding, which arithmetic with NaN or Inf spoils. */
void psi_clean_padding(psi_integrator_t *integrator);

#endif
