/* A bounding volume hierarchy of capsules: all points within a radius of a segment.  Unlike a box,
 * a capsule fits a slanted wall, or many that lie side by side. */
#ifndef PSI_BILLIARD_FAST_CAPSULE_TREE_H
#define PSI_BILLIARD_FAST_CAPSULE_TREE_H

#include "core/status.h"
#include "geometry/box.h"

#include <stdint.h>

enum {
    PSI_BRANCHES = 8,
    PSI_DEEPEST_TREE = 17 /* as 2^23 loops beside one of 2^23 pieces need */
};

typedef struct {
    psi_point_t ends[2];
    double radius;
    double slope; /* bounds that of its walls, seen from the first end to the second; or INFINITY */
    bool ends_loop; /* the next piece does not follow on */
    bool is_convex; /* its walls turn only left, also at the joint where they start */
} psi_capsule_t;

/* A capsule for each branch, in the tree's coordinates: its middle, which is NaN if there is none,
 * and the step from there to its second end.  A ray cannot leave through its walls unless that step
 * goes further to the ray's left than `least_rise`, which is negative. */
typedef struct {
    _Alignas(64) float x[PSI_BRANCHES];
    float y[PSI_BRANCHES], half_x[PSI_BRANCHES], half_y[PSI_BRANCHES];
    float radius[PSI_BRANCHES], least_rise[PSI_BRANCHES];
    int32_t children[PSI_BRANCHES]; /* a leaf's are pieces */
} psi_capsule_node_t;

/* Its coordinates are (p - center) scale, and lie within 1/2 of zero. */
typedef struct {
    psi_capsule_node_t *nodes; /* to be freed; the leaves come first */
    int32_t leaf_count, count, root;
    psi_point_t center;
    double scale;
    float slack; /* by which every capsule has been widened */
} psi_capsule_tree_t;

/* The number of pieces up to the end of the first loop. */
size_t psi_loop_length(size_t count, const psi_capsule_t *pieces);

/* A capsule around some others.  `scale` is about 1 / their size, and keeps squares in range. */
psi_capsule_t psi_capsule_around(size_t count, const psi_capsule_t *capsules, double scale);

/* The pieces lie within `bounds`, and a ray that passes within `margin` of one must find it. */
ps_status_t psi_capsule_tree_build(psi_capsule_tree_t *tree, size_t count,
                                   const psi_capsule_t *pieces, psi_box_t bounds, double margin);

#endif
