/* The fast path: straight flight among any walls or through a lattice of discs, and curved flight
 * among a few segments and circular arcs.
 *
 * It takes only regular collisions: well away from any end of a wall, not grazing, and after a
 * flight that is not tiny.  It sees each wall a margin longer than it is, so it never overlooks the
 * others, and leaves them to psi_shape_cast().  Which path a collision takes depends on the
 * particle alone, so the result is the same in an ensemble and in a single orbit. */
#ifndef PSI_BILLIARD_FAST_KERNEL_DATA_H
#define PSI_BILLIARD_FAST_KERNEL_DATA_H

#include "billiard/fast/exit_index.h"
#include "billiard/measure/flights.h"
#include "billiard/measure/tracer.h"
#include "core/time_slice.h"
#include "simd/dispatch.h"

#include <stdatomic.h>

enum {
    PSI_MOST_FAST_WALLS = 48,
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
    PSI_FAST_ELLIPTIC,
    PSI_FAST_IRREGULAR /* an arc that the kernels cannot take */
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

/* A segment or a circular arc, for curved flights.  It lies on level + linear.d - bend d^2 / 2 = 0,
 * with d = p - anchor, and a point of that is regular if guard.d is between the inner bounds and a
 * miss if it is beyond the outer ones. */
typedef struct {
    psi_point_t anchor, linear, guard;
    double level, bend, radius;
    double inner[2], outer[2];
    int32_t piece;
} psi_round_wall_t;

/* A polynomial piece's height over its chord, in half chords, from -1 to 1. */
typedef struct {
    double terms[PSI_PIECE_TERMS]; /* by ascending power */
    double ends[2];
    double rest;      /* bounds the terms beyond the square, and their slope */
    double convexity; /* the sign of the second derivative if that has no zero, and otherwise 0 */
} psi_height_t;

/* A piece as the search of the tree sees it. */
typedef struct {
    _Alignas(64) psi_point_t middle; /* of its chord */
    psi_point_t axis;                /* the unit vector along that */
    double scale;                    /* 2 / the length of the chord */
    double inner; /* a hit within this many half chords of the middle is regular */
    double slack; /* a ray that passes this many from an end may touch it */
    int32_t arc;  /* in the list of arcs, if it is a part of a conic; otherwise PSI_NONE */
} psi_chord_t;

/* The rows of ps_billiard_trace_detailed().  Any of the arrays may be NULL. */
typedef struct {
    double *values;
    int64_t *walls;
    uint8_t *flags;
    double *normals;
    size_t count;
} psi_rows_t;

/* Particles for the kernels to fly to a time.  They are a survey's if `tracers` is set. */
typedef struct {
    const psi_table_t *table;
    psi_particle_t *particles;
    psi_tracer_t *tracers;
    double until;
    bool tangents;

    /* Take a collision that the kernels leave.  `hit` is NULL unless they have found it. */
    ps_status_t (*step)(void *context, size_t index, const psi_hit_t *hit, psi_time_slice_t *slice,
                        bool *goes_on);
    /* For a survey: whether a tracer goes on, and how many collisions the kernels may take. */
    bool (*allows)(void *context, size_t index, uint64_t *collisions);
    psi_flights_fn watch; /* or NULL */
    void *context;
    const void *watcher;
} psi_job_t;

typedef struct {
    /* Fly particles *first to end - 1, as a psi_block_fn does. */
    ps_status_t (*fly)(const psi_job_t *job, size_t *first, size_t end, psi_time_slice_t *slice);
    /* Add up to `room` rows, for as long as the collisions are regular and with plain mirrors. */
    void (*trace)(const psi_table_t *table, psi_particle_t *particle, double until, size_t room,
                  psi_rows_t *rows);
    /* Whether the next collision is regular.  Only then is the hit filled in. */
    bool (*find_hit)(const psi_table_t *table, const psi_particle_t *particle, psi_hit_t *hit);
} psi_billiard_kernels_t;

PSI_DECLARE_KERNELS(psi_billiard_kernels_t, psi_billiard_kernels);

/* How a straight flight finds its wall. */
typedef enum {
    PSI_BY_LIST,   /* of a few walls, and perhaps a grid of discs */
    PSI_BY_TREE,   /* of any number of pieces */
    PSI_BY_EXITS,  /* the index of single exits, and otherwise the tree */
    PSI_BY_LATTICE /* of one disc */
} psi_fast_method_t;

/* A segment or a circular arc. */
static inline bool psi_piece_is_round(const psi_piece_t *piece)
{
    return piece->bend[0] == piece->bend[1] && !psi_piece_is_polynomial(piece);
}

/* It never changes, so a table shares it with its copies. */
struct psi_fast_plan {
    atomic_size_t references;
    const psi_billiard_kernels_t *kernels;
    const ps_shape_t *shape;
    psi_shape_summary_t summary;
    psi_pieces_t pieces;
    int32_t *wall_of_piece;
    double margin;
    uint64_t past_bits; /* less half the bits of v^2, those of about -margin / |v| */
    psi_fast_method_t method;

    psi_disc_grid_t grid; /* has no columns if the discs are few, and listed with the walls */
    bool discs_in_box;    /* and no other walls */
    size_t count;
    psi_fast_wall_t walls[PSI_MOST_FAST_WALLS];

    psi_capsule_tree_t tree;
    psi_line_index_t lines; /* has no cells if a line meets too many walls */
    psi_exit_index_t exits; /* has no cells if few lines have a single exit */
    psi_chord_t *chords;
    psi_height_t *heights; /* zero for a segment; NULL if no piece is a polynomial */
    psi_fast_wall_t *arcs;
    size_t arc_count;
    psi_point_t
        *vertices;   /* of a polygon that samples a curve finely, and the first again; or NULL */
    double end_zone; /* a hit this far from all of those is regular */

    size_t round_count; /* 0 if curved flights cannot use the kernels */
    psi_round_wall_t round_walls[PSI_MOST_FAST_WALLS];
};

#endif
