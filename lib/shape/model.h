/* What a shape is made of, for lib/shape and lib/billiard.
 *
 * Every shape has its boundary as loops of pieces.  For a shape without callbacks that is all: it
 * is exact, and an operation forgets its operands.  The pieces that follow a callback's wall only
 * approximate it, so a shape with callbacks also keeps them, and the operands that it came from. */
#ifndef PSI_SHAPE_MODEL_H
#define PSI_SHAPE_MODEL_H

#include "geometry/box_tree.h"
#include "geometry/piece.h"
#include "shape/implicit/level_set.h"
#include "shape/query/summary.h"

#include <stdatomic.h>

#define PSI_LARGEST 1e40
#define PSI_SMALLEST 1e-40

enum {
    PSI_MAX_WALLS = 1 << 22,
    PSI_MAX_PIECES = 1 << 24,
    PSI_MAX_FIELDS = 1 << 16,
    PSI_MAX_DEPTH = 256
};

typedef struct {
    psi_point_t point;
    psi_point_t normals[2]; /* of the wall that arrives and the one that leaves */
    psi_point_t bisector;   /* a unit vector into the shape */
    double zone;            /* this near the point, the two walls cannot be told apart */
    bool reentrant;         /* the shape's angle is more than a half turn */
    bool is_spike;          /* a callback's own wall doubles back here, with the shape between */
    int32_t to_twin; /* in the list, to the next corner at the same point, round a ring; or 0 */
} psi_corner_t;

typedef struct {
    ps_shape_t *shape;
    bool cut; /* the result lies outside it, not inside */
    size_t first_field, first_wall;
} psi_operand_t;

/* Operands that are kept come before those that are cut. */
typedef struct {
    psi_operand_t *items;
    size_t count, kept_count;
    psi_index_t cut_index;
    psi_similarity_t to_own; /* from the plane to the operands' coordinates */
    size_t depth;
} psi_operands_t;

struct ps_shape {
    atomic_size_t references;
    psi_piece_t *pieces; /* the boundary in order of arc length, then the other roles */
    size_t boundary_count, piece_count, piece_capacity;
    psi_corner_t *corners;
    size_t corner_count, corner_capacity;
    psi_index_t index;  /* of all pieces */
    psi_index_t chords; /* of the lines between the ends of the boundary's pieces */
    psi_field_t *fields;
    size_t field_count;
    psi_operands_t operands; /* none without fields, nor for a single callback */
    psi_point_t lattice[2];  /* reduced and anticlockwise, or zero */
    psi_box_t bounds;
    double size;      /* the longer side of the bounds */
    double tolerance; /* the distance that counts as zero */
    double area, perimeter;
    size_t wall_count;
    bool open;
};

static inline bool psi_shape_is_periodic(const ps_shape_t *shape)
{
    return psi_magnitude(shape->lattice[0]) > 0;
}

/* Fill a new, zeroed shape with pieces, the number of walls and any fields and lattice.  A shape
 * with fields also needs its bounds. */
typedef ps_status_t (*psi_fill_fn)(ps_shape_t *shape, const void *recipe);

/* All of a constructor: fill a shape and derive the rest of it.  *result is NULL on failure. */
ps_status_t psi_shape_build(ps_shape_t **result, psi_fill_fn fill, const void *recipe);

ps_status_t psi_shape_add_piece(ps_shape_t *shape, const psi_piece_t *piece);

/* A finite number no larger than PSI_LARGEST in size, and a positive one no smaller than
 * PSI_SMALLEST either. */
ps_status_t psi_check_coordinate(const char *name, double value);
ps_status_t psi_check_length(const char *name, double value);
ps_status_t psi_check_center(double x, double y);

/* The limits on a shape's size, and on that size as a share of its distance from (0, 0). */
ps_status_t psi_check_extent(psi_box_t bounds, double least_share);

/* (xmin, ymin, xmax, ymax), checked. */
ps_status_t psi_read_bounds(const double bounds[4], psi_box_t *box);

#endif
