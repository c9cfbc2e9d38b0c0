/* Split the operands' pieces wherever they meet, keep each part that has the result on its left,
 * and join those into loops. */
#include "shape/build/boolean_split.h"

#include "core/memory.h"
#include "core/progress.h"
#include "geometry/intersections.h"
#include "shape/build/boolean_stitch.h"
#include "shape/query/contains.h"

#include <stdlib.h>

typedef struct {
    size_t piece;
    double share;
    psi_point_t point;
} cut_t;

typedef struct {
    ps_shape_t *shape;
    psi_piece_t *pieces; /* of all operands, numbered and directed as in the result */
    uint32_t *owners;
    size_t count;
    cut_t *cuts;
    size_t cut_count, cut_capacity;
    double tolerance;
    size_t judged;
} splitter_t;

static psi_piece_t adopt(const psi_operand_t *operand, const psi_piece_t *source)
{
    psi_piece_t piece = operand->cut ? psi_piece_reversed(source) : *source;
    piece.wall += (int32_t)operand->first_wall;
    if (piece.level_set != PSI_NONE)
        piece.level_set += (int32_t)operand->first_level_set;
    piece.corners[0] = piece.corners[1] = PSI_NONE;
    piece.ends_loop = false;
    return piece;
}

/* A loop that is cut out runs backwards from the same origin. */
static ps_status_t gather_operand(splitter_t *splitter, uint32_t owner)
{
    const psi_operand_t *operand = &splitter->shape->operands.items[owner];
    const ps_shape_t *source = operand->shape;
    if (source->size < PSI_LEAST_OPERAND * splitter->tolerance)
        return psi_fail(PS_EINVAL, "operand %u is too small beside the others: it measures %g",
                        owner, source->size);
    for (size_t first = 0, last = 0; last < source->boundary_count; last++) {
        if (!source->pieces[last].ends_loop)
            continue;
        for (size_t i = first; i <= last; i++) {
            PSI_TRY(psi_poll_round(splitter->count));
            splitter->owners[splitter->count] = owner;
            splitter->pieces[splitter->count++] =
                adopt(operand, &source->pieces[operand->cut ? first + last - i : i]);
        }
        first = last + 1;
    }
    for (size_t i = source->boundary_count; i < source->piece_count; i++) {
        psi_piece_t covered = adopt(operand, &source->pieces[i]);
        if (covered.role == PSI_PIECE_COVERED)
            PSI_TRY(psi_shape_add_piece(splitter->shape, &covered));
    }
    return PS_OK;
}

static ps_status_t gather(splitter_t *splitter)
{
    const psi_operands_t *operands = &splitter->shape->operands;
    size_t count = 0;
    for (size_t i = 0; i < operands->count; i++) {
        count += operands->items[i].shape->boundary_count;
        splitter->tolerance = psi_max(splitter->tolerance, operands->items[i].shape->tolerance);
    }
    PSI_TRY(psi_check_limit("the number of pieces in the boundary", count, PSI_MAX_PIECES));
    splitter->pieces = psi_allocate(count, sizeof *splitter->pieces);
    splitter->owners = psi_allocate(count, sizeof *splitter->owners);
    if (!splitter->pieces || !splitter->owners)
        return PS_ENOMEM;
    for (uint32_t owner = 0; owner < operands->count; owner++)
        PSI_TRY(gather_operand(splitter, owner));
    return PS_OK;
}

static ps_status_t evaluate(const ps_shape_t *shape, const psi_piece_t *piece, psi_point_t point,
                            double *value, psi_point_t *gradient)
{
    if (piece->role == PSI_PIECE_TRACED) {
        PSI_TRY(psi_level_set_value(&shape->level_sets[piece->level_set], point, value));
        return psi_level_set_gradient(&shape->level_sets[piece->level_set], point, gradient);
    }
    *value = psi_piece_value(piece, point);
    *gradient = psi_piece_gradient(piece, point);
    return PS_OK;
}

/* Newton's method takes a contact with a callback's outline to the true wall.  If it strays, as it
 * may at a tangent, the point stays as it was. */
static ps_status_t polish(const splitter_t *splitter, const psi_piece_t *traced,
                          const psi_piece_t *other, psi_point_t *point)
{
    double reach = splitter->shape->level_sets[traced->level_set].size * 0x1p-14;
    psi_point_t guess = *point;
    for (int attempt = 0; attempt < 8; attempt++) {
        double f, g;
        psi_point_t df, dg;
        PSI_TRY(evaluate(splitter->shape, traced, guess, &f, &df));
        PSI_TRY(evaluate(splitter->shape, other, guess, &g, &dg));
        psi_point_t step =
            psi_scale(1 / psi_cross(df, dg), psi_left(psi_along(psi_scale(f, dg), -g, df)));
        guess = psi_add(guess, step);
        if (!psi_is_near(guess, *point, reach))
            break;
        if (psi_norm(step) <= PSI_CONVERGED_STEP * splitter->tolerance) {
            *point = guess;
            break;
        }
    }
    return PS_OK;
}

static ps_status_t add_cut(splitter_t *splitter, size_t piece, double share, psi_point_t point)
{
    PSI_TRY(psi_check_limit("the number of crossings", splitter->cut_count + 1, PSI_MAX_PIECES));
    cut_t *cuts =
        psi_grow(splitter->cuts, &splitter->cut_capacity, splitter->cut_count + 1, sizeof *cuts);
    if (!cuts)
        return PS_ENOMEM;
    splitter->cuts = cuts;
    cuts[splitter->cut_count++] = (cut_t){piece, share, point};
    return PS_OK;
}

/* A closed piece that is met only at its start needs a second joint, to have two ends there. */
static ps_status_t cut_piece(splitter_t *splitter, size_t number, psi_point_t point)
{
    const psi_piece_t *piece = &splitter->pieces[number];
    if (psi_piece_is_closed(piece) &&
        psi_is_near(point, piece->start, PSI_MERGE_RADIUS * splitter->tolerance))
        return add_cut(splitter, number, 0.5, psi_piece_point(piece, 0.5));
    return add_cut(splitter, number, psi_piece_share(piece, point), point);
}

static ps_status_t take_contact(void *context, size_t first, size_t second, psi_point_t point)
{
    splitter_t *splitter = context;
    const psi_piece_t *a = &splitter->pieces[first], *b = &splitter->pieces[second];
    if (a->role == PSI_PIECE_TRACED)
        PSI_TRY(polish(splitter, a, b, &point));
    else if (b->role == PSI_PIECE_TRACED)
        PSI_TRY(polish(splitter, b, a, &point));
    PSI_TRY(cut_piece(splitter, first, point));
    return cut_piece(splitter, second, point);
}

static int compare_cuts(const void *first, const void *second)
{
    const cut_t *a = first, *b = second;
    double keys[] = {(double)a->piece - (double)b->piece, a->share - b->share,
                     a->point.x - b->point.x, a->point.y - b->point.y};
    for (int i = 0; i < 4; i++)
        if (keys[i] != 0)
            return keys[i] < 0 ? -1 : 1;
    return 0;
}

/* Whether another operand leaves a point of a wall standing.  Of two walls that coincide and face
 * the same way, the earlier operand's stays. */
static ps_status_t spares(const splitter_t *splitter, size_t owner, size_t other,
                          const psi_point_t sides[2], bool *spared)
{
    const psi_operand_t *operand = &splitter->shape->operands.items[other];
    *spared = true;
    for (int side = 0; other != owner && *spared && side < (other < owner ? 2 : 1); side++) {
        PSI_TRY(psi_shape_holds(operand->shape, sides[side], PSI_BOUNDARY_EITHER, spared));
        *spared ^= operand->cut;
    }
    return PS_OK;
}

static ps_status_t survives_at(const splitter_t *splitter, size_t owner, const psi_piece_t *part,
                               double share, bool *survives)
{
    psi_point_t point = psi_piece_point(part, share), normal = psi_piece_normal(part, point);
    if (part->role == PSI_PIECE_TRACED) {
        const psi_level_set_t *level_set = &splitter->shape->level_sets[part->level_set];
        PSI_TRY(psi_level_set_project(level_set, normal, level_set->size * 0x1p-18, &point, NULL));
    }
    psi_point_t sides[2] = {psi_along(point, splitter->tolerance, normal),
                            psi_along(point, -splitter->tolerance, normal)};
    const psi_operands_t *operands = &splitter->shape->operands;
    *survives = true;
    for (size_t other = 0; *survives && other < operands->kept_count; other++)
        PSI_TRY(spares(splitter, owner, other, sides, survives));
    psi_search_t search = {.box = psi_box_around(point, splitter->tolerance)};
    for (size_t other; *survives && psi_search_next(&operands->cut_index, &search, &other);)
        PSI_TRY(spares(splitter, owner, other, sides, survives));
    return PS_OK;
}

/* A callback may have a thin feature that its outline missed, so three points vote.  They avoid the
 * simple fractions at which a symmetric shape would put one. */
static ps_status_t judge(splitter_t *splitter, size_t owner, psi_piece_t part)
{
    static const double shares[3] = {0.4871, 0.2309, 0.7853};
    PSI_TRY(psi_poll_round(splitter->judged++));
    int voters = splitter->shape->level_set_count > 0 ? 3 : 1, votes = 0;
    for (int i = 0; i < voters; i++) {
        bool survives;
        PSI_TRY(survives_at(splitter, owner, &part, shares[i], &survives));
        votes += survives;
    }
    if (2 * votes < voters) {
        if (part.role != PSI_PIECE_WALL || splitter->shape->level_set_count == 0)
            return PS_OK;
        part.role = PSI_PIECE_COVERED;
    }
    return psi_shape_add_piece(splitter->shape, &part);
}

static ps_status_t split(splitter_t *splitter, size_t number, size_t *next_cut)
{
    const psi_piece_t *piece = &splitter->pieces[number];
    double merging = PSI_MERGE_RADIUS * splitter->tolerance;
    cut_t from = {number, 0, piece->start};
    for (; *next_cut < splitter->cut_count && splitter->cuts[*next_cut].piece == number;
         ++*next_cut) {
        cut_t to = splitter->cuts[*next_cut];
        if (to.share <= from.share || to.share >= 1 || psi_is_near(to.point, from.point, merging) ||
            psi_is_near(to.point, piece->end, merging))
            continue;
        PSI_TRY(judge(splitter, splitter->owners[number],
                      psi_piece_part(piece, from.point, to.point, to.share - from.share)));
        from = to;
    }
    return judge(splitter, splitter->owners[number],
                 psi_piece_part(piece, from.point, piece->end, 1 - from.share));
}

static ps_status_t trim(splitter_t *splitter)
{
    PSI_TRY(gather(splitter));
    PSI_TRY(psi_find_intersections(splitter->count, splitter->pieces, splitter->owners,
                                   splitter->tolerance, take_contact, splitter));
    if (splitter->cut_count > 0)
        qsort(splitter->cuts, splitter->cut_count, sizeof *splitter->cuts, compare_cuts);
    for (size_t number = 0, next_cut = 0; number < splitter->count; number++)
        PSI_TRY(split(splitter, number, &next_cut));
    return PS_OK;
}

ps_status_t psi_shape_split_operands(ps_shape_t *shape)
{
    splitter_t splitter = {.shape = shape};
    ps_status_t status = trim(&splitter);
    free(splitter.pieces);
    free(splitter.owners);
    free(splitter.cuts);
    return status == PS_OK ? psi_shape_stitch_loops(shape, splitter.tolerance) : status;
}
