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

/* A piece, moved from where it is listed by a whole number of cells. */
typedef struct {
    size_t number;
    psi_point_t cell;
    double merit;
} choice_t;

static psi_point_t cell_of(const ps_shape_t *shape, psi_point_t point)
{
    if (!psi_shape_is_periodic(shape))
        return (psi_point_t){0, 0};
    psi_point_t exact = psi_lattice_coordinates(&shape->lattice, point);
    return (psi_point_t){rint(exact.x), rint(exact.y)};
}

static psi_point_t folded(const ps_shape_t *shape, psi_point_t point, psi_point_t cell)
{
    return psi_subtract(point, psi_lattice_shift(&shape->lattice, cell));
}

static psi_box_t start_box(const void *context, size_t item)
{
    const ps_shape_t *shape = context;
    psi_point_t start = shape->pieces[item].start;
    return psi_box_around(folded(shape, start, cell_of(shape, start)), 0);
}

static psi_piece_t chosen(const ps_shape_t *shape, choice_t choice)
{
    if (psi_magnitude(choice.cell) == 0)
        return shape->pieces[choice.number];
    psi_similarity_t move = {.to = psi_lattice_shift(&shape->lattice, choice.cell),
                             .factor = {1, 0}};
    return psi_piece_mapped(&shape->pieces[choice.number], &move);
}

/* In a cusp a fitted wall comes within rounding of itself, but still knows how it goes on. */
static bool is_short_cut(const ps_shape_t *shape, size_t from, size_t to)
{
    const psi_piece_t *piece = &shape->pieces[from];
    return psi_piece_is_fitted(piece) && to != from + 1 && from + 1 < shape->piece_count &&
           piece[1].wall == piece->wall && shape->pieces[to].wall == piece->wall &&
           psi_is_same(piece[1].start, piece->end) && !psi_shape_is_periodic(shape);
}

/* Where walls touch, several pieces start.  The sharpest left turn is the one that bounds the same
 * wedge of the shape.  Failing that, the nearest start within `reach` will have to do. */
static choice_t find_next(const joiner_t *joiner, size_t last, size_t first, double reach)
{
    const ps_shape_t *shape = joiner->shape;
    const psi_piece_t *piece = &joiner->ordered[joiner->count - 1];
    choice_t best = {.merit = -INFINITY};
    for (int k = 0; k < (psi_shape_is_periodic(shape) ? 9 : 1); k++) {
        int column = (k + 1) % 3 - 1, row = (k / 3 + 1) % 3 - 1;
        psi_point_t cell = psi_add(cell_of(shape, piece->end), (psi_point_t){column, row});
        psi_search_t search = {.box = psi_box_around(folded(shape, piece->end, cell), reach)};
        for (size_t i; psi_search_next(&joiner->starts, &search, &i);) {
            if ((joiner->used[i] && i != first) ||
                (is_short_cut(shape, last, i) && !joiner->used[last + 1]))
                continue;
            choice_t choice = {i, psi_subtract(cell, cell_of(shape, shape->pieces[i].start)), 0};
            psi_piece_t candidate = chosen(shape, choice);
            double gap = psi_distance(piece->end, candidate.start) / joiner->tolerance;
            choice.merit = gap <= 4 ? psi_joint_turn(piece, &candidate) : -gap;
            best = choice.merit > best.merit ? choice : best;
        }
    }
    return best;
}

/* Walls that cross at a small angle put the same point in slightly different places. */
static bool find_next_leniently(const joiner_t *joiner, size_t first, choice_t *choice)
{
    size_t last = choice->number;
    *choice = find_next(joiner, last, first, PSI_JOIN_RADIUS * joiner->tolerance);
    if (choice->merit == -INFINITY)
        *choice = find_next(joiner, last, first, PSI_SHALLOW_JOIN_RADIUS * joiner->tolerance);
    return choice->merit > -INFINITY;
}

static ps_status_t refuse(const psi_piece_t *piece)
{
    return psi_fail(PS_EINVAL,
                    "walls almost coincide near (%.17g, %.17g), so that rounding error decides "
                    "which is inside; make them coincide, or move them apart",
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
    return psi_piece_straightened(piece, piece->start, end);
}

/* Move the end of a piece to the next one's start. */
static ps_status_t close_gap(const joiner_t *joiner, psi_piece_t *piece, const psi_piece_t *next)
{
    PSI_TRY(psi_poll_round(joiner->count));
    double error = psi_max(stray(piece, next->start), stray(next, next->start));
    if (error > PSI_WALL_SLACK * joiner->tolerance ||
        (psi_is_same(piece->start, next->start) && !psi_piece_is_closed(piece)))
        return refuse(piece);
    *piece = with_end(piece, next->start);
    piece->rounding = psi_max(piece->rounding, 2 * error);
    return PS_OK;
}

/* A corner is in one cell, so a loop that would end at one in another begins half a piece later. */
static ps_status_t close_loop(joiner_t *joiner, psi_piece_t *head, choice_t choice)
{
    psi_piece_t *tail = &joiner->ordered[joiner->count - 1];
    psi_piece_t copy = chosen(joiner->shape, choice);
    PSI_TRY(close_gap(joiner, tail, &copy));
    if (psi_magnitude(choice.cell) > 0 && psi_joint_turn(tail, &copy) != 0) {
        joiner->count++;
        *++tail = psi_piece_part(&copy, copy.start, psi_piece_point(&copy, 0.5), 0.5);
        *head = psi_piece_part(head, psi_piece_point(head, 0.5), head->end, 0.5);
    }
    tail->ends_loop = true;
    return PS_OK;
}

static ps_status_t add_loop(joiner_t *joiner, size_t first)
{
    psi_piece_t *head = &joiner->ordered[joiner->count++], *tail = head;
    *head = joiner->shape->pieces[first];
    joiner->used[first] = true;
    for (choice_t next = {.number = first}; find_next_leniently(joiner, first, &next); tail++) {
        if (next.number == first)
            return close_loop(joiner, head, next);
        joiner->used[next.number] = true;
        joiner->ordered[joiner->count++] = chosen(joiner->shape, next);
        PSI_TRY(close_gap(joiner, tail, tail + 1));
    }
    return refuse(tail);
}

/* In a cusp two walls can lie within rounding of a third, and a short stretch is then left over. */
static bool is_left_over(const joiner_t *joiner, size_t head)
{
    for (size_t i = head; i < joiner->count; i++)
        if (!psi_is_near(joiner->ordered[i].end, joiner->ordered[head].start,
                         PSI_SHALLOW_JOIN_RADIUS * joiner->tolerance))
            return false;
    return true;
}

static ps_status_t join(joiner_t *joiner, size_t capacity)
{
    const ps_shape_t *shape = joiner->shape;
    joiner->used = psi_allocate(shape->piece_count, sizeof *joiner->used);
    joiner->ordered = psi_allocate(capacity, sizeof *joiner->ordered);
    if (!joiner->used || !joiner->ordered)
        return PS_ENOMEM;
    PSI_TRY(psi_box_tree_build(&joiner->starts, shape->piece_count, start_box, shape));
    for (size_t i = 0; i < shape->piece_count; i++) {
        size_t head = joiner->count;
        ps_status_t status = joiner->used[i] ? PS_OK : add_loop(joiner, i);
        if (status == PS_EINVAL && is_left_over(joiner, head))
            joiner->count = head;
        else
            PSI_TRY(status);
    }
    return PS_OK;
}

ps_status_t psi_shape_stitch_loops(ps_shape_t *shape, double tolerance)
{
    joiner_t joiner = {.shape = shape, .tolerance = tolerance};
    size_t capacity = (psi_shape_is_periodic(shape) ? 2 : 1) * shape->piece_count + 1;
    ps_status_t status = join(&joiner, capacity);
    psi_box_tree_release(&joiner.starts);
    free(joiner.used);
    free(shape->pieces);
    shape->pieces = joiner.ordered;
    shape->piece_capacity = capacity;
    shape->piece_count = shape->boundary_count = joiner.count;
    return status;
}
