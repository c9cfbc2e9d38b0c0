#include "shape/build/boolean_stitch.h"

#include "core/memory.h"
#include "core/progress.h"
#include "shape/build/find_corners.h"

#include <stdlib.h>

typedef struct {
    const ps_shape_t *shape;
    double tolerance;
    psi_box_tree_t starts;
    bool *used;
    psi_piece_t *ordered;
    size_t count;
} joiner_t;

static psi_box_t start_box(const void *context, size_t item)
{
    const psi_piece_t *piece = &((const ps_shape_t *)context)->pieces[item];
    return piece->role < PSI_PIECE_PLUG ? (psi_box_t){piece->start, piece->start} : PSI_EMPTY_BOX;
}

/* Where walls touch, several pieces start.  The sharpest left turn is the one that bounds the same
 * wedge of the shape.  Failing that, the nearest start within `reach` will have to do. */
static bool find_next(const joiner_t *joiner, const psi_piece_t *piece, size_t first, double reach,
                      size_t *next)
{
    double best = -INFINITY;
    psi_search_t search = {.box = psi_box_around(piece->end, reach)};
    for (size_t i; psi_search_next(&joiner->starts, &search, &i);) {
        const psi_piece_t *candidate = &joiner->shape->pieces[i];
        if (joiner->used[i] && i != first)
            continue;
        double gap = psi_distance(piece->end, candidate->start) / joiner->tolerance;
        double merit = gap <= 4 ? psi_joint_turn(piece, candidate) : -gap;
        if (merit > best) {
            best = merit;
            *next = i;
        }
    }
    return best > -INFINITY;
}

/* Walls that cross at a small angle put the same point in slightly different places. */
static bool find_next_leniently(const joiner_t *joiner, const psi_piece_t *piece, size_t first,
                                size_t *next)
{
    const ps_shape_t *shape = joiner->shape;
    double reach = shape->level_set_count > 0 ? psi_box_size(shape->bounds) / 64
                                              : PSI_SHALLOW_JOIN_RADIUS * joiner->tolerance;
    return find_next(joiner, piece, first, PSI_JOIN_RADIUS * joiner->tolerance, next) ||
           find_next(joiner, piece, first, reach, next);
}

static ps_status_t refuse(const psi_piece_t *piece)
{
    return psi_fail(PS_EINVAL,
                    "walls almost coincide near (%.17g, %.17g), and rounding hides which is "
                    "inside; move them together or apart",
                    piece->end.x, piece->end.y);
}

static double stray(const psi_piece_t *piece, psi_point_t point)
{
    return fabs(psi_piece_value(piece, point)) / psi_norm(psi_piece_gradient(piece, point));
}

/* An arc whose end has been moved back past its start would stand for the rest of its circle. */
static psi_piece_t with_end(const psi_piece_t *piece, psi_point_t end)
{
    if (piece->span > PSI_PI / 2 ||
        psi_dot(psi_subtract(end, piece->start), psi_subtract(piece->end, piece->start)) >= 0)
        return psi_piece_part(piece, piece->start, end, 1);
    psi_piece_t segment = psi_segment(piece->start, end);
    segment.rounding = piece->rounding;
    segment.wall = piece->wall;
    segment.level_set = piece->level_set;
    segment.role = piece->role;
    segment.ends_loop = piece->ends_loop;
    return segment;
}

/* Move the end of a piece to the next one's start.  A built-in wall is exact where an outline is
 * not, so it keeps its own end then. */
static ps_status_t close_gap(const joiner_t *joiner, psi_piece_t *piece, psi_piece_t *next)
{
    PSI_TRY(psi_poll_round(joiner->count));
    if (piece->role == PSI_PIECE_WALL && next->role != PSI_PIECE_WALL) {
        if (!psi_is_same(piece->end, next->end))
            *next = psi_piece_part(next, piece->end, next->end, 1);
        return PS_OK;
    }
    bool is_exact = piece->role == PSI_PIECE_WALL;
    double error = is_exact ? psi_max(stray(piece, next->start), stray(next, next->start)) : 0;
    if (error > PSI_WALL_SLACK * joiner->tolerance ||
        (psi_is_same(piece->start, next->start) && !psi_piece_is_closed(piece)))
        return joiner->shape->level_set_count > 0 ? PS_OK : refuse(piece);
    *piece = with_end(piece, next->start);
    piece->rounding = psi_max(piece->rounding, 2 * error);
    return PS_OK;
}

/* A callback's outline may have missed something, and then a loop stays open.  That does no harm,
 * since particles meet the callback itself. */
static ps_status_t add_loop(joiner_t *joiner, size_t first)
{
    psi_piece_t *head = &joiner->ordered[joiner->count++], *tail = head;
    *head = joiner->shape->pieces[first];
    joiner->used[first] = true;
    size_t next = SIZE_MAX;
    while (find_next_leniently(joiner, tail, first, &next) && next != first) {
        joiner->used[next] = true;
        joiner->ordered[joiner->count++] = joiner->shape->pieces[next];
        PSI_TRY(close_gap(joiner, tail, tail + 1));
        tail++;
    }
    tail->ends_loop = true;
    if (next == first)
        return close_gap(joiner, tail, head);
    return joiner->shape->level_set_count > 0 ? PS_OK : refuse(tail);
}

static ps_status_t join(joiner_t *joiner)
{
    const ps_shape_t *shape = joiner->shape;
    joiner->used = psi_allocate(shape->piece_count, sizeof *joiner->used);
    joiner->ordered = psi_allocate(shape->piece_count + 1, sizeof *joiner->ordered);
    if (!joiner->used || !joiner->ordered)
        return PS_ENOMEM;
    PSI_TRY(psi_box_tree_build(&joiner->starts, shape->piece_count, start_box, shape));
    for (size_t i = 0; i < shape->piece_count; i++)
        if (!joiner->used[i] && shape->pieces[i].role < PSI_PIECE_PLUG)
            PSI_TRY(add_loop(joiner, i));
    for (size_t i = 0; i < shape->piece_count; i++)
        if (!joiner->used[i])
            joiner->ordered[joiner->count++] = shape->pieces[i];
    return PS_OK;
}

ps_status_t psi_shape_stitch_loops(ps_shape_t *shape, double tolerance)
{
    joiner_t joiner = {.shape = shape, .tolerance = tolerance};
    ps_status_t status = join(&joiner);
    free(joiner.starts.nodes);
    free(joiner.used);
    free(shape->pieces);
    shape->pieces = joiner.ordered;
    shape->piece_capacity = shape->piece_count + 1;
    return status;
}
