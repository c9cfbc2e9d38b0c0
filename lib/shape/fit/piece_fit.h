/* Fitting one polynomial piece to a wall that can be sampled. */
#ifndef PSI_SHAPE_FIT_PIECE_FIT_H
#define PSI_SHAPE_FIT_PIECE_FIT_H

#include "shape/model.h"

/* How far the wall is from `guess` along a unit normal, or NaN if it is not within `reach`.  It is
 * expected within `step`. */
typedef ps_status_t (*psi_offset_fn)(const void *wall, psi_point_t guess, psi_point_t normal,
                                     double step, double reach, double *offset);

typedef struct {
    psi_offset_fn offset;
    const void *wall;
    double size, rounding;
    /* The error allowed.  It rises above the least where the wall's own function is noisy. */
    double tolerance, least_tolerance;
} psi_fitter_t;

/* For a wall within this box. */
psi_fitter_t psi_fitter(psi_offset_fn offset, const void *wall, psi_box_t box);

/* The length below which a piece has no use. */
static inline double psi_shortest_piece(const psi_fitter_t *fitter)
{
    return psi_max(PSI_LEAST_WIDTH * fitter->rounding, 32 * fitter->tolerance);
}

/* Anything rougher than this is the wall's own form, and not noise. */
static inline double psi_greatest_noise(const psi_fitter_t *fitter)
{
    return 0x1p-18 * fitter->size;
}

typedef struct {
    psi_piece_t piece;
    int degree;       /* the least that would do */
    double error;     /* INFINITY if the wall was not found everywhere */
    double steepness; /* its slope, as a share of the limit */
    double misfit;    /* at most 1 for a good piece; it grows as the eighth power of the length */
    double excess;    /* the same, but for the far smaller error that the steps aim at */
} psi_fit_t;

/* Between two points of the wall.  `guide`, which may be NULL, is a piece that predicts it. */
ps_status_t psi_fit_piece(const psi_fitter_t *fitter, psi_point_t start, psi_point_t end,
                          const psi_piece_t *guide, psi_fit_t *fit);

/* A straight piece that is taken on trust. */
psi_piece_t psi_fit_chord(const psi_fitter_t *fitter, psi_point_t start, psi_point_t end);

/* By how much the next piece can be longer, or the next try must be shorter. */
double psi_fit_growth(const psi_fit_t *fit);

/* If noise spoiled a fit, raise the tolerance and fit again. */
ps_status_t psi_fit_allow_noise(psi_fitter_t *fitter, psi_fit_t *fit);

/* Let the tolerance sink back, once for each piece. */
void psi_fit_forget_noise(psi_fitter_t *fitter);

/* Add a piece to a shape, or lengthen the one before it if both lie on one line. */
ps_status_t psi_shape_add_fitted(ps_shape_t *shape, const psi_piece_t *piece);

#endif
