/* What a shape is made of, for lib/shape alone.
 *
 * Every shape is its boundary, as loops of pieces.  Walls that come from a function or a curve are
 * fitted by the constructor, and an operation forgets its operands. */
#ifndef PSI_SHAPE_MODEL_H
#define PSI_SHAPE_MODEL_H

#include "geometry/box_tree.h"
#include "geometry/corner.h"
#include "geometry/lattice.h"
#include "geometry/piece.h"
#include "shape/limits.h"
#include "shape/retain.h"

#include <stdatomic.h>

enum {
    PSI_MAX_WALLS = 1 << 22,
    PSI_MAX_PIECES = 1 << 24,
    PSI_MAX_FITTED_PIECES = 1 << 21 /* of one function or curve */
};

struct ps_shape {
    atomic_size_t references;
    psi_piece_t *pieces; /* the boundary in order of arc length, then the plugs */
    size_t boundary_count, piece_count, piece_capacity;
    psi_corner_t *corners;
    size_t corner_count, corner_capacity;
    psi_box_tree_t index;  /* of all pieces */
    psi_box_tree_t chords; /* of the lines between the ends of the boundary's pieces */
    int32_t *walls_behind; /* of each wall, or NULL if none is two-sided */
    /* A periodic shape lists one copy of each wall.  Unless that is a lone disc, it also keeps two
     * by two cells about the lattice's origin as an ordinary shape, to tell what is inside. */
    psi_lattice_t lattice;
    ps_shape_t *patch;
    psi_box_t bounds;
    double size;      /* the longer side of the bounds */
    double tolerance; /* the distance that counts as zero */
    double area, perimeter;
    size_t wall_count;
    bool open, is_fitted;
    bool has_given_bounds; /* they come from those of a function, and need not be tight */
};

static inline bool psi_shape_is_periodic(const ps_shape_t *shape)
{
    return psi_magnitude(shape->lattice.basis[0]) > 0;
}

/* The box of the listed pieces, with some roundings to spare. */
static inline psi_box_t psi_shape_wall_box(const ps_shape_t *shape)
{
    return shape->index.nodes[0].box;
}

ps_status_t psi_shape_add_piece(ps_shape_t *shape, const psi_piece_t *piece);

/* The corner of a piece whose zone holds the point, or NULL. */
static inline const psi_corner_t *psi_corner_at(const ps_shape_t *shape, const psi_piece_t *piece,
                                                psi_point_t point)
{
    for (int end = 0; end < 2; end++) {
        if (piece->corners[end] == PSI_NONE)
            continue;
        const psi_corner_t *corner = &shape->corners[piece->corners[end]];
        if (psi_is_near(point, corner->point, corner->zone))
            return corner;
    }
    return NULL;
}

#endif
