#include "membrane/analysis/subspace_iteration.h"

#include "core/memory.h"
#include "core/random.h"
#include "membrane/analysis/dense_modes.h"
#include "membrane/model/levels.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    MAX_PASSES = 300
};

/* A residual below tolerance * lambda + noise has converged.  The noise is that of applying A. */
static const double tolerance = 1e-9, noise = 200 * DBL_EPSILON;

/* In powers of e, for one pass of the filter.  More growth of the lowest component would make the
 * vectors dependent, and more decay would underflow their squares. */
static const double max_growth = 15, max_decay = 250;

/* Vectors that were less independent than this come out of a Ritz step short of orthonormal. */
static const double enough_independence = 1e-3;

void psi_forget_modes(ps_membrane_t *membrane)
{
    psi_subspace_t *space = membrane->subspace;
    if (!space)
        return;
    psi_subspace_release(space);
    free(space);
    membrane->subspace = NULL;
}

/* The polynomials of the first kind start with half a step from zero.  Uses up the image. */
static void load_vector(psi_subspace_t *space, const double *vector, double *image)
{
    psi_filter_t *filter = &space->filter;
    double kept = 2 - filter->engine.scheme.loss;
    for (size_t i = 0; i < space->nodes; i++)
        image[i] = kept * vector[i] - filter->gain * image[i];
    psi_subspace_store(space, filter->engine.arrays.previous, vector, 1);
    psi_subspace_store(space, filter->engine.arrays.current, image, 0.5);
    filter->steps_left = space->degree - 1;
}

static ps_status_t filter_vector(psi_subspace_t *space, size_t index)
{
    double *vector = space->vectors + index * space->stride;
    double *image = space->images + index * space->stride;
    if (space->filter.steps_left == 0)
        load_vector(space, vector, image);
    PSI_TRY(psi_filter_run(&space->filter));
    psi_subspace_fetch(space, vector);
    return psi_subspace_apply(space, vector, image);
}

static double excess_residual(const psi_subspace_t *space, size_t index)
{
    return space->residuals[index] /
           (tolerance * fabs(psi_ritz_value(&space->ritz, index)) + noise);
}

/* Favour the components between `lowest` and `cutoff`. */
static void plan_pass(psi_subspace_t *space, double lowest, double cutoff)
{
    double decay = psi_filter_tune(&space->filter, cutoff);
    double growth = 2 * sqrt((cutoff - lowest) / (space->filter.top - cutoff));
    space->degree = (uint64_t)fmax(fmin(max_growth / growth, max_decay / decay), 2);
    space->filtered = 0;
}

static ps_status_t finish_pass(psi_subspace_t *space)
{
    while (space->filtered < space->count) {
        if (excess_residual(space, space->filtered) > 1)
            PSI_TRY(filter_vector(space, space->filtered));
        space->filtered++;
        PSI_TRY(psi_filter_report(&space->filter));
    }
    return PS_OK;
}

/* Weyl's law for the eigenvalue of the block's last vector, and a lower bound on all of them. */
static double estimate_cutoff(const psi_subspace_t *space, double *least)
{
    const ps_membrane_t *membrane = space->filter.membrane;
    double mass = 0, densest = 1, ratio = membrane->engine.scheme.ratio;
    for (size_t j = 0; j < membrane->grid.rows; j++) {
        const double *inverse_density = psi_read_inverse_density(membrane, j);
        PSI_FOR_EACH_RUN (run, &membrane->grid, j) {
            for (size_t i = run->start; i < run->end; i++) {
                mass += 1 / inverse_density[i];
                densest = fmax(densest, 1 / inverse_density[i]);
            }
        }
    }
    *least = psi_filter_lowest(&space->filter) / densest;
    return fmax(4 * M_PI * (double)space->count * sqrt(ratio) / (1 + ratio) / mass, *least);
}

static ps_status_t draw_vectors(psi_subspace_t *space)
{
    while (space->drawn < space->count) {
        size_t a = space->drawn++;
        double *vector = space->vectors + a * space->stride;
        for (size_t i = 0; i < space->nodes; i++) {
            PSI_TRY(psi_poll_round(i));
            vector[i] = psi_random_uniform(0, a, i) - 0.5;
        }
        PSI_TRY(psi_subspace_apply(space, vector, space->images + a * space->stride));
        space->residuals[a] = INFINITY;
        PSI_TRY(psi_filter_report(&space->filter));
    }
    return PS_OK;
}

static ps_status_t iterate(psi_subspace_t *space)
{
    const psi_ritz_t *ritz = &space->ritz;
    PSI_TRY(draw_vectors(space));
    for (;;) {
        PSI_TRY(finish_pass(space));
        PSI_TRY(psi_rayleigh_ritz(space));
        double worst = 0;
        for (size_t a = 0; a < space->wanted; a++)
            worst = excess_residual(space, a) <= worst ? worst : excess_residual(space, a);
        if (worst <= 1 && ritz->basis.independence > enough_independence)
            return PS_OK;
        if (++space->passes == MAX_PASSES)
            return psi_fail(PS_ECONVERGE,
                            "the modes' residuals stayed %.2g times too large; ask for more modes, "
                            "so that a cluster of nearly equal frequencies is included completely",
                            worst);
        space->filter.fraction = fmax(space->filter.fraction, 1 - log(worst) / -log(tolerance));

        /* The margin keeps it converging where an eigenvalue repeats past the end of the block. */
        double last_wanted = fmax(psi_ritz_value(ritz, space->wanted - 1), space->least);
        plan_pass(space, fmax(psi_ritz_value(ritz, 0) - 2 * space->residuals[0], 0),
                  fmax(psi_ritz_value(ritz, space->count - 1), 1.001 * last_wanted));
    }
}

static ps_status_t begin(ps_membrane_t *membrane, size_t wanted)
{
    psi_forget_modes(membrane);
    psi_subspace_t *space = membrane->subspace = psi_allocate(1, sizeof *space);
    if (!space)
        return PS_ENOMEM;
    PSI_TRY(psi_subspace_create(space, membrane, wanted));
    plan_pass(space, 0, 1.2 * estimate_cutoff(space, &space->least));
    return PS_OK;
}

ps_status_t psi_solve_modes(ps_membrane_t *membrane, size_t wanted)
{
    PSI_WATCH(&membrane->progress, PSI_RESUMABLE);
    const psi_subspace_t *kept = membrane->subspace;
    bool resumes = kept && kept->wanted == wanted && psi_filter_is_current(&kept->filter);
    ps_status_t status = resumes ? PS_OK : begin(membrane, wanted);
    if (status == PS_OK)
        status = (membrane->subspace->matrix ? psi_find_dense_modes : iterate)(membrane->subspace);
    if (status < 0)
        psi_forget_modes(membrane);
    return status;
}
