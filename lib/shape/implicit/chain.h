/* Continuation along a level set's wall, with the inside on the left.  Each piece predicts the
 * next, so the chain keeps to its own wall however near another one comes. */
#ifndef PSI_SHAPE_IMPLICIT_CHAIN_H
#define PSI_SHAPE_IMPLICIT_CHAIN_H

#include "shape/fit/piece_fit.h"
#include "shape/implicit/level_set.h"

typedef struct {
    const psi_level_set_t *level_set;
    psi_fitter_t fitter;
    psi_piece_t *pieces; /* of all loops so far */
    size_t count, capacity;
    size_t first;         /* piece of the loop in hand */
    double step, longest; /* the lengths of the next piece, and of any */
    int crowded_corners;  /* in a row, with next to nothing between them */
    bool stuck;           /* no way on was found */
} psi_chain_t;

static inline psi_piece_t *psi_chain_last(const psi_chain_t *chain)
{
    return &chain->pieces[chain->count - 1];
}

/* Begin a loop with a short piece, unless the wall at the seed is too thin to follow. */
ps_status_t psi_chain_begin(psi_chain_t *chain, psi_point_t seed, bool *begun);

/* Try to add or lengthen a piece, going at most `limit` further. */
ps_status_t psi_chain_advance(psi_chain_t *chain, double limit);

/* Whether it has come round to a point of its first piece, and ending it there at its start. */
bool psi_chain_has_returned(const psi_chain_t *chain, const psi_piece_t *beginning);
ps_status_t psi_chain_close(psi_chain_t *chain, const psi_piece_t *beginning);

/* Whether a piece runs through a point, and the way that this unit normal says. */
bool psi_piece_runs_through(const psi_piece_t *piece, psi_point_t point, psi_point_t normal);

#endif
