/* The fast path: straight flight among a few segments and arcs, and any number of whole discs.
 *
 * It takes only regular collisions: well away from any end of a wall, not grazing, and after a
 * flight that is not tiny.  It sees each wall a margin longer than it is, so it never overlooks the
 * others, and leaves them to psi_shape_cast().  Which path a collision takes depends on the
 * particle alone, so the result is the same in an ensemble and in a single orbit. */
#ifndef PSI_BILLIARD_FAST_KERNEL_DATA_H
#define PSI_BILLIARD_FAST_KERNEL_DATA_H

#include "billiard/motion/hit.h"
#include "core/time_slice.h"
#include "simd/dispatch.h"

enum {
    PSI_MOST_FAST_WALLS = 48,
    PSI_MOST_LANES = 32,  /* that a kernel keeps in flight */
    PSI_DISCS_AT_ONCE = 8 /* that it tries, reading on past the end of a cell */
};

typedef enum {
    PSI_FAST_BOX,      /* a vertical pair that, with the next wall, makes the sides of the bounds */
    PSI_FAST_STADIUM,  /* a horizontal pair that, with the next two walls, makes a stadium */
    PSI_FAST_VERTICAL, /* segments; two that face opposite ways, side by side, count as one */
    PSI_FAST_HORIZONTAL,
    PSI_FAST_SLANTED,
    PSI_FAST_DISC, /* a whole circle, seen from outside */
    PSI_FAST_ARC,
    PSI_FAST_ELLIPTIC
} psi_fast_kind_t;

/* A point p of a segment's line is regular if |guard.p - middle| is below `inner`, and a miss if it
 * is above `outer`.  On an arc, made round and centred, guard.p is above `inner` or below `outer`.
 */
typedef struct {
    psi_fast_kind_t kind;
    int32_t pieces[2]; /* met against the normal and along it; an arc has only the first */
    psi_point_t normal;
    double offsets[2]; /* normal.p on each of those segments, or NaN */
    psi_point_t center;
    psi_point_t rows[2];   /* of the matrix that makes an ellipse the unit circle */
    double radius, square; /* 1 for an ellipse */
    double side;           /* 1 if the table is inside the circle, or -1 */
    double slack; /* a ray still counts if R^2 - (its distance from the centre)^2 exceeds this */
    psi_point_t guard;
    double middle, inner, outer;
} psi_fast_wall_t;

/* Square cells, row by row.  Cell c lists the discs that may reach it, from starts[c]. */
typedef struct {
    psi_point_t low;
    double side, inverse_side;
    int32_t columns, rows;
    uint32_t *starts;
    double *x, *y, *squares;
    int32_t *pieces;
} psi_disc_grid_t;

/* The rows of ps_billiard_trace(). */
typedef struct {
    double *values;
    int64_t *walls;
    uint8_t *flags;
    size_t count;
} psi_rows_t;

typedef struct {
    /* Fly particles *first to end - 1 to a time, as a psi_block_fn does. */
    ps_status_t (*advance)(const psi_table_t *table, psi_particle_t *particles, size_t *first,
                           size_t end, double until, psi_time_slice_t *slice);
    /* Add up to `room` rows, for as long as the collisions are regular and with plain mirrors. */
    void (*trace)(const psi_table_t *table, psi_particle_t *particle, double until, size_t room,
                  psi_rows_t *rows);
    /* Whether the next collision is regular.  Only then is the hit filled in. */
    bool (*find_hit)(const psi_fast_plan_t *fast, const psi_particle_t *particle, psi_hit_t *hit);
} psi_billiard_kernels_t;

PSI_DECLARE_KERNELS(psi_billiard_kernels_t, psi_billiard_kernels);

struct psi_fast_plan {
    const psi_billiard_kernels_t *kernels;
    const ps_shape_t *shape;
    psi_shape_summary_t summary;
    psi_pieces_t pieces;
    int32_t *wall_of_piece;
    double margin;
    uint64_t past_bits;   /* less half the bits of v^2, those of about -margin / |v| */
    psi_disc_grid_t grid; /* has no columns if the discs are few, and listed with the walls */
    bool discs_in_box;    /* and no other walls */
    size_t count;
    psi_fast_wall_t walls[PSI_MOST_FAST_WALLS];
};

#endif
