/* A bounding volume hierarchy: a binary tree of boxes, laid out so that a search needs no stack. */
#ifndef PSI_GEOMETRY_BOX_TREE_H
#define PSI_GEOMETRY_BOX_TREE_H

#include "core/status.h"
#include "geometry/box.h"

typedef struct {
    psi_box_t box;
    uint32_t after; /* the first node that is not below this one */
    int32_t item;   /* negative unless this is a leaf */
} psi_box_node_t;

typedef struct {
    psi_box_node_t *nodes;
    psi_hull_t *hulls; /* of the nodes, or NULL if their boxes will do */
    size_t count;
} psi_box_tree_t;

/* The box of an item.  An empty one leaves the item out. */
typedef psi_box_t (*psi_box_fn)(const void *context, size_t item);

ps_status_t psi_box_tree_build(psi_box_tree_t *index, size_t count, psi_box_fn box,
                               const void *context);

/* The same from hulls.  The tree keeps those only if the items' boxes overlap many times, as those
 * of a star's edges or of slanted slats do. */
typedef psi_hull_t (*psi_hull_fn)(const void *context, size_t item);

ps_status_t psi_hull_tree_build(psi_box_tree_t *index, size_t count, psi_hull_fn hull,
                                const void *context);

void psi_box_tree_release(psi_box_tree_t *index);

/* A search for the items that meet a box and the strip |normal.(p - through)| <= width.  With only
 * the box set, the strip is the whole plane. */
typedef struct {
    psi_box_t box;
    psi_point_t normal, through;
    double width;
    size_t next;
} psi_search_t;

/* All that is within `width` of a segment. */
psi_search_t psi_search_along(psi_point_t from, psi_point_t to, double width);

static inline bool psi_search_meets(const psi_search_t *search, psi_box_t box)
{
    if (!psi_boxes_meet(search->box, box))
        return false;
    psi_point_t low = psi_subtract(box.low, search->through), normal = search->normal;
    psi_point_t high = psi_subtract(box.high, search->through);
    double middle = psi_dot(normal, psi_add(low, high));
    double spread = fabs(normal.x) * (high.x - low.x) + fabs(normal.y) * (high.y - low.y);
    return fabs(middle) <= spread + 2 * search->width;
}

bool psi_search_meets_hull(const psi_search_t *search, const psi_hull_t *hull);

/* Find one more item, in no particular order. */
static inline bool psi_search_next(const psi_box_tree_t *index, psi_search_t *search, size_t *item)
{
    while (search->next < index->count) {
        const psi_box_node_t *node = &index->nodes[search->next];
        bool meets = psi_search_meets(search, node->box) &&
                     (!index->hulls || psi_search_meets_hull(search, &index->hulls[search->next]));
        search->next = meets ? search->next + 1 : node->after;
        if (meets && node->item >= 0) {
            *item = (size_t)node->item;
            return true;
        }
    }
    return false;
}

#endif
