#include "shape/model.h"
#include "core/memory.h"
#include "core/progress.h"

#include <stdlib.h>

ps_status_t psi_shape_add_piece(ps_shape_t *shape, const psi_piece_t *piece)
{
    PSI_TRY(psi_check_limit("the number of pieces in the boundary", shape->piece_count + 1,
                            PSI_MAX_PIECES));
    PSI_TRY(psi_poll_round(shape->piece_count));
    /* A lone piece, as of each of many discs, fits exactly. */
    size_t capacity = shape->piece_capacity;
    psi_piece_t *pieces =
        capacity == 0 ? psi_allocate(++capacity, sizeof *pieces)
                      : psi_grow(shape->pieces, &capacity, shape->piece_count + 1, sizeof *pieces);
    if (!pieces)
        return PS_ENOMEM;
    shape->pieces = pieces;
    shape->piece_capacity = capacity;
    pieces[shape->piece_count++] = *piece;
    shape->boundary_count += piece->role < PSI_PIECE_PLUG;
    return PS_OK;
}

ps_status_t psi_shape_retain(const ps_shape_t *shape, ps_shape_t **reference)
{
    PSI_REQUIRE_POINTER(shape);
    *reference = (ps_shape_t *)shape;
    atomic_fetch_add(&(*reference)->references, 1);
    return PS_OK;
}

ps_status_t ps_shape_destroy(ps_shape_t *shape)
{
    if (!shape || atomic_fetch_sub(&shape->references, 1) > 1)
        return PS_OK;
    ps_shape_destroy(shape->patch);
    free(shape->walls_behind);
    psi_box_tree_release(&shape->chords);
    psi_box_tree_release(&shape->index);
    free(shape->corners);
    free(shape->pieces);
    free(shape);
    return PS_OK;
}
