/* Blocks of members in vector lanes, on one thread.  They start with the Taylor method, if it is
 * planned, and go on by Runge-Kutta if a series fails.  Those that prove stiff go on in the
 * implicit lanes.  A lane is refilled when its member ends. */
#ifndef PSI_ODE_ENSEMBLE_LANE_SWEEP_H
#define PSI_ODE_ENSEMBLE_LANE_SWEEP_H

#include "core/time_slice.h"
#include "ode/ensemble/lanes.h"
#include "ode/ensemble/members.h"

enum {
    PSI_LANE_BLOCK = 512 /* the most members in a block */
};

/* The lanes that a member waits for. */
typedef enum {
    PSI_TAYLOR_LANES,
    PSI_EXPLICIT_LANES,
    PSI_IMPLICIT_LANES,
    PSI_NO_LANES /* it has ended, or is left to the scalar solver */
} psi_lane_stage_t;

/* What the threads share. */
typedef struct {
    const psi_lane_method_t *methods[PSI_NO_LANES]; /* NULL for a stage that is left out */
    psi_lane_method_t taylor;                       /* at the order that suits the tolerance */
    psi_batch_programs_t programs;
} psi_lane_plan_t;

typedef struct {
    psi_lane_stage_t stage;
    double time, length, attempts;
    size_t outputs_done;
} psi_lane_member_t;

typedef struct {
    const psi_sweep_t *sweep;
    const psi_lane_control_t *control;
    psi_lanes_t *lanes[PSI_NO_LANES];

    /* The block.  Members count from its first. */
    size_t first, count;
    psi_lane_member_t *members;
    double *saved; /* for each, its state and then the two ends of its ranges */
    psi_lane_stage_t stage;
    size_t next;   /* to be considered for this stage */
    unsigned busy; /* the lanes that hold a member */
    size_t held[PSI_LANES];
} psi_lane_sweep_t;

/* The plan has no method if the sweep needs something that the lanes lack.  It may be freed
 * whatever the status. */
ps_status_t psi_plan_lanes(psi_lane_plan_t *plan, const psi_sweep_t *sweep);

static inline bool psi_uses_lanes(const psi_lane_plan_t *plan)
{
    return plan->methods[PSI_EXPLICIT_LANES] || plan->methods[PSI_IMPLICIT_LANES];
}

/* It starts zeroed, and may be freed whatever the status. */
ps_status_t psi_start_lane_sweep(psi_lane_sweep_t *worker, const psi_sweep_t *sweep,
                                 const psi_lane_plan_t *plan);
void psi_free_lane_sweep(psi_lane_sweep_t *worker);

void psi_begin_lane_block(psi_lane_sweep_t *worker, size_t first, size_t end);

/* Returns false if the slice ended first.  Members that end get PS_OK, and the others are left as
 * they were but for their outputs. */
bool psi_continue_lane_block(psi_lane_sweep_t *worker, psi_time_slice_t *slice);

#endif
