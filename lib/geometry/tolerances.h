/* Every distance below which geometry stops telling two things apart.
 *
 * A shape's `tolerance` is PSI_ROUNDING times its largest coordinate.  The names that follow are
 * multiples of that, and each leaves room for the errors of the steps before it. */
#ifndef PSI_GEOMETRY_TOLERANCES_H
#define PSI_GEOMETRY_TOLERANCES_H

#include <float.h>

/* The distance that counts as zero, as a share of the largest coordinate. */
#define PSI_ROUNDING (32 * DBL_EPSILON)

/* How far a fitted piece may be from a wall that has no noise, as the same share. */
#define PSI_FIT_ERROR (16 * DBL_EPSILON)

/* The angle between fitted pieces, where the wall is smooth, that rounding accounts for. */
#define PSI_FITTED_KINK 0x1p-33

/* The sine of the angle below which a direction runs along a wall. */
#define PSI_PARALLEL (8 * DBL_EPSILON)

/* A point counts as on a wall when it is only tested against it: half a tolerance, so that the
 * search for the next hit, which allows a whole one, agrees. */
#define PSI_ON_WALL 0.5

/* Two computed points that stand for one: each may be off by a tolerance. */
#define PSI_SAME_POINT 2

/* The least zone of a corner, and the reach of any search around a hit: a hit may be moved to the
 * end of a piece, which is itself one of two points that stand for the corner. */
#define PSI_HIT_RADIUS 4

/* Crossings nearer than this are merged, so that no piece is shorter than the zones at its ends. */
#define PSI_MERGE_RADIUS 8

/* The thinnest strip that has an inside, between two walls with their merged ends; also how much
 * two releases may differ in rounding a shape. */
#define PSI_LEAST_WIDTH 16

/* Loose ends this near are joined at once.  Each may have been moved by several merges. */
#define PSI_JOIN_RADIUS 32

/* How far joining may move a wall, and so how far behind one a particle in a corner may rest. */
#define PSI_WALL_SLACK 64

/* The smallest operand of a composition: several times what joining may move its walls. */
#define PSI_LEAST_OPERAND 256

/* The vector kernels leave hits this near the end of a wall to the general search.  A grazing root
 * is uncertain by about the square root of the rounding, and this is beyond that. */
#define PSI_KERNEL_MARGIN 0x1p22

/* The least radius for those kernels, which leave a particle on an arc only to within the rounding
 * of its flight. */
#define PSI_LEAST_KERNEL_RADIUS 0x1p26

/* The last resort in joining: walls that cross at a small angle put their common point this far
 * apart. */
#define PSI_SHALLOW_JOIN_RADIUS 0x1p28

#endif
