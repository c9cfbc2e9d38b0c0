/* What the step kernel sees: arrays, a plan of the vectors to update, and what touches each row. */
#ifndef PSI_MEMBRANE_STEPPER_KERNEL_H
#define PSI_MEMBRANE_STEPPER_KERNEL_H

#include "membrane/attachments/kinds.h"
#include "membrane/model/operator.h"
#include "simd/dispatch.h"

#include <physsim/membrane.h>

enum {
    PSI_GROUP_ROWS = 6,          /* rows that are updated together, and share their loads */
    PSI_MAX_WAVEFRONT_STEPS = 32 /* steps in one sweep of the wavefront */
};

/* A place in the pool of weights has a vector for each plane.  There is only the first while every
 * link is fully coupled, and no last one unless the rim absorbs. */
enum {
    PSI_PLANE_WEIGHT,   /* the sum of the couplings over the diagonal */
    PSI_PLANE_LOAD,     /* the area over the mass */
    PSI_PLANE_CLOSURES, /* for each side, 1 less its coupling over the mean one */
    PSI_PLANE_ABSORPTION = PSI_PLANE_CLOSURES + PSI_SIDES,
    PSI_PLANES
};

/* Part of a group of rows, counted in vectors from column 1: `plain` vectors of interior nodes,
 * then one whose rows take their weights from these vectors of the pool. */
typedef struct {
    uint32_t start, plain;
    uint32_t weights[PSI_GROUP_ROWS];
} psi_patch_t;

/* The patches of the group that starts at some row. */
typedef struct {
    uint32_t first, end;
} psi_group_t;

/* Nodes of one run on which an attachment acts. */
typedef struct {
    const psi_run_t *run;
    const double *values; /* a weight or a relief for each node, or NULL if it is uniform */
    uint32_t row, start, count;
    uint32_t owner; /* the attachment's place in its list */
    ps_attachment_t kind;
} psi_span_t;

/* All the spans by row, and within a row in the order of their actions. */
typedef struct {
    psi_span_t *spans;
    size_t *row_first; /* rows + 1 of them */
    size_t span_count, owner_count;
    /* [step * owner_count + owner]: a contact's height, what a load adds to f at weight 1, or
     * the force that a mallet exerted. */
    double *drives;
    /* [step * span_count + span]: the f that a contact exerted, or a probe's partial sum. */
    double *partial_sums;
    size_t span_capacity, drive_capacity, sum_capacity;
} psi_schedule_t;

/* Node (i, j) is item j * pitch + i of an array of floats or doubles.  Column 1 is aligned. */
typedef struct {
    void *current, *previous;
    void *inverse_density; /* r, or NULL where it is 1 throughout */
    void *drag;            /* over the greatest, or NULL in the same way */
    void *curvature;       /* of the previous height, for the viscosity */
    size_t pitch, planes;
    psi_group_t *groups;
    psi_patch_t *patches;
    void *weights;
} psi_arrays_t;

/* At step k of a sweep, the rows from low + k low_slope up to high + k high_slope. */
typedef struct {
    ptrdiff_t low, low_slope, high, high_slope;
} psi_region_t;

typedef struct {
    const psi_arrays_t *arrays;
    const psi_scheme_t *scheme;
    const psi_schedule_t *schedule; /* may be NULL */
    size_t depth;
} psi_wavefront_t;

typedef struct {
    size_t lanes;
    /* Take a region through all the steps of a sweep.  Returns false if it ends not finite. */
    bool (*sweep_region)(const psi_wavefront_t *sweep, psi_region_t region);
    /* The two parts of one step of a sweep, for rows `low` to `high`: up to the loads, and from the
     * contacts on.  Mallets act between them. */
    void (*begin_step)(const psi_wavefront_t *sweep, size_t step, size_t low, size_t high);
    bool (*end_step)(const psi_wavefront_t *sweep, size_t step, size_t low, size_t high);
    /* Turn rows of the second level into velocities or back, as if nothing were attached. */
    bool (*convert)(const psi_arrays_t *arrays, const psi_scheme_t *scheme, double step,
                    bool gives_velocity, size_t low, size_t high);
    void (*find_curvature)(const psi_arrays_t *arrays, const psi_scheme_t *scheme, size_t low,
                           size_t high);
} psi_step_kernels_t;

PSI_DECLARE_KERNELS(psi_step_kernels_t, psi_step_float_kernels);
PSI_DECLARE_KERNELS(psi_step_kernels_t, psi_step_double_kernels);

#endif
