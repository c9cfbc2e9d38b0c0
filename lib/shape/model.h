/* What a shape is made of, for lib/shape alone.
 *
 * Every shape has its boundary as loops of pieces.  For a shape without callbacks that is all: it
 * is exact, and an operation forgets its operands.  The pieces that follow a callback's wall only
 * approximate it, so a shape with callbacks also keeps them, and the operands that it came from. */
#ifndef PSI_SHAPE_MODEL_H
#define PSI_SHAPE_MODEL_H

#include "geometry/box_tree.h"
#include "geometry/corner.h"
#include "geometry/lattice.h"
#include "geometry/piece.h"
#include "shape/implicit/level_set.h"
#include "shape/limits.h"
#include "shape/retain.h"

#include <stdatomic.h>

enum {
    PSI_MAX_WALLS = 1 << 22,
    PSI_MAX_PIECES = 1 << 24,
    PSI_MAX_LEVEL_SETS = 1 << 16,
    PSI_MAX_NESTING = 256
};

typedef struct {
    ps_shape_t *shape;
    bool cut; /* the result lies outside it, not inside */
    size_t first_level_set, first_wall;
} psi_operand_t;

/* Operands that are kept come before those that are cut. */
typedef struct {
    psi_operand_t *items;
    size_t count, kept_count;
    psi_box_tree_t cut_index;
    psi_similarity_t to_own; /* from the plane to the operands' coordinates */
    size_t depth;
} psi_operands_t;

struct ps_shape {
    atomic_size_t references;
    psi_piece_t *pieces; /* the boundary in order of arc length, then the other roles */
    size_t boundary_count, piece_count, piece_capacity;
    psi_corner_t *corners;
    size_t corner_count, corner_capacity;
    psi_box_tree_t index;  /* of all pieces */
    psi_box_tree_t chords; /* of the lines between the ends of the boundary's pieces */
    psi_level_set_t *level_sets;
    size_t level_set_count;
    psi_operands_t operands; /* none without level sets, nor for a single callback */
    psi_lattice_t lattice;   /* of a periodic shape, whose one piece is a disc about its origin */
    psi_box_t bounds;
    double size;      /* the longer side of the bounds */
    double tolerance; /* the distance that counts as zero */
    double area, perimeter;
    size_t wall_count;
    bool open;
};

static inline bool psi_shape_is_periodic(const ps_shape_t *shape)
{
    return psi_magnitude(shape->lattice.basis[0]) > 0;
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
