/* Members of a sweep that step side by side with one method, each with its own time and step.
 * No operation mixes lanes, so a member's bits do not depend on the others. */
#ifndef PSI_ODE_ENSEMBLE_LANES_H
#define PSI_ODE_ENSEMBLE_LANES_H

#include "ode/ensemble/batch.h"

#include <math.h>

enum {
    PSI_MOST_LANE_EQUATIONS = 128,
    PSI_MOST_STIFF_LANE_EQUATIONS = 32 /* whose dense factors fit the cache */
};

/* A value for each lane.  A vector is a row for each component.  A set of lanes is either a mask,
 * of all ones or all zeros in each, or the bits of an unsigned. */
typedef double psi_lane_row_t[PSI_LANES];
typedef int64_t psi_lane_mask_t[PSI_LANES];

typedef struct psi_lane_method psi_lane_method_t;

/* Two rows that were exchanged in some lanes. */
typedef struct {
    psi_lane_mask_t lanes;
    size_t first, second;
} psi_lane_exchange_t;

typedef struct {
    _Alignas(64) psi_lane_row_t time;
    psi_lane_row_t length, ideal_length; /* as in psi_history_t */
    psi_lane_row_t attempts, rejections; /* in all, and in a row */
    psi_lane_row_t blocks;               /* steps refused at a level since the last was crossed */
    psi_lane_row_t stiffness_counter, next_output;
    psi_lane_mask_t active; /* an idle lane repeats one attempt, on sound values */

    /* The attempt, as in psi_attempt_t. */
    psi_lane_row_t step, end, error, stiffness;
    psi_lane_row_t change; /* the squared norm of y1 - y0, if the method is explicit */
    psi_lane_row_t stage_time;
    psi_lane_mask_t interpolates;              /* an output lies within the step */
    unsigned leavers[PSI_MOST_LANE_EQUATIONS]; /* the lanes where a component left its range */

    const psi_problem_t *problem;
    const psi_lane_method_t *method;
    psi_batch_t batch;
    double final_time, direction;
    double accuracy_boundary; /* as in driver/method_switch.c */
    bool may_switch;          /* to an implicit method */
    bool has_derivative;

    /* Vectors, one after another. */
    psi_lane_row_t *state, *derivative, *trial, *trial_derivative;
    psi_lane_row_t *lower, *upper; /* how far it may go without crossing a level */
    psi_lane_row_t *argument;      /* scratch */
    psi_lane_row_t *value;         /* scratch */
    psi_lane_row_t *coefficients;  /* of the interpolant, from x^1 on */
    psi_lane_row_t *work;          /* the method's own */
    psi_lane_row_t *matrix;        /* n vectors, if the method is implicit */
    psi_lane_exchange_t *exchanges;
    size_t exchange_count;
} psi_lanes_t;

struct psi_lane_method {
    bool is_implicit;
    size_t vectors, terms;
    double error_order, safety, stability_boundary;
    /* Revise the lengths before the steps are planned; or NULL. */
    void (*prepare)(psi_lanes_t *lanes);
    /* Fill the trial, its derivative, the error and the stiffness. */
    void (*attempt)(psi_lanes_t *lanes);
    /* Fill the coefficients, and raise the error where they are needed but not good enough. */
    void (*interpolate)(psi_lanes_t *lanes);
};

/* What the lanes' members need after a step. */
typedef struct {
    unsigned finished, stiff, failing;
} psi_lane_events_t;

typedef struct {
    /* Try a step in each lane, and return those where it is good and reaches an output. */
    unsigned (*try_steps)(psi_lanes_t *lanes);
    /* Make the good steps the state, and choose the next. */
    psi_lane_events_t (*commit_steps)(psi_lanes_t *lanes);
} psi_lane_control_t;

PSI_DECLARE_KERNELS(psi_lane_method_t, psi_lane_taylor);
PSI_DECLARE_KERNELS(psi_lane_method_t, psi_lane_tsit5);
PSI_DECLARE_KERNELS(psi_lane_method_t, psi_lane_dop853);
PSI_DECLARE_KERNELS(psi_lane_method_t, psi_lane_rodas5p);
PSI_DECLARE_KERNELS(psi_lane_control_t, psi_lane_control);

/* A solution passes 0 or 1 only where f lets it; see driver/barriers.c.  Within its tolerance of a
 * level, a component may be on either side. */
static inline void psi_find_range(const psi_problem_t *problem, size_t i, double y, double *lower,
                                  double *upper)
{
    double at_zero = problem->absolute[i], at_one = at_zero + problem->relative[i];
    *lower = y > 1 ? 1 - at_one : y >= 0 ? -at_zero : -INFINITY;
    *upper = y > 1 ? INFINITY : y >= 0 ? 1 + at_one : at_zero;
}

/* The lanes may be destroyed whatever the status. */
ps_status_t psi_create_lanes(psi_lanes_t **lanes, const psi_problem_t *problem,
                             const psi_batch_programs_t *programs, const psi_lane_method_t *method);
void psi_destroy_lanes(psi_lanes_t *lanes);

#endif
