/* A uniform grid of the pieces traced so far.  A piece that changes is added again.  Its old
 * entries stay, which is harmless, since a search looks at the pieces themselves. */
#ifndef PSI_SHAPE_IMPLICIT_PIECE_GRID_H
#define PSI_SHAPE_IMPLICIT_PIECE_GRID_H

#include "core/status.h"
#include "geometry/box.h"

typedef struct {
    uint32_t piece, next; /* entries count from 1 */
} psi_grid_entry_t;

typedef struct {
    psi_box_t frame;
    uint32_t *heads; /* the first entry of each cell */
    psi_grid_entry_t *entries;
    size_t count, capacity;
} psi_piece_grid_t;

/* Make a zeroed grid ready, or empty a used one. */
ps_status_t psi_piece_grid_reset(psi_piece_grid_t *grid, psi_box_t frame);
void psi_piece_grid_release(psi_piece_grid_t *grid);

ps_status_t psi_piece_grid_add(psi_piece_grid_t *grid, size_t piece, psi_box_t box);

/* Whether the test holds for any piece whose box may meet this one. */
typedef bool (*psi_piece_test_fn)(const void *context, size_t piece);
bool psi_piece_grid_any(const psi_piece_grid_t *grid, psi_box_t box, psi_piece_test_fn test,
                        const void *context);

#endif
