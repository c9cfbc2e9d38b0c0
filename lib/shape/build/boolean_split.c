/* Split the operands' pieces wherever they meet, keep each part that has the result on its left,
 * and join those into loops. */
#include "shape/build/boolean_split.h"

#include "core/memory.h"
#include "core/progress.h"
#include "geometry/intersections.h"
#include "shape/build/boolean_stitch.h"
#include "shape/build/short_pieces.h"

#include <stdlib.h>

typedef struct {
    size_t piece;
    double share;
    psi_point_t point;
} cut_t;

typedef struct {
    ps_shape_t *shape;
    const psi_operands_t *operands;
    psi_piece_t *pieces; /* of all operands, numbered and directed as in the result */
    uint32_t *owners, *groups;
    size_t count;
    cut_t *cuts;
    size_t cut_count, cut_capacity;
    double tolerance;
    size_t judged;
} splitter_t;

/* Of an inserted wall this is one face.  The other is added once it has been cut. */
static psi_piece_t adopt(const psi_operand_t *operand, const psi_piece_t *source)
{
    psi_piece_t piece = operand->use == PSI_CUT ? psi_piece_reversed(source) : *source;
    piece.wall += operand->first_wall;
    piece.wall_behind += operand->first_wall;
    if (operand->use == PSI_INSERT) {
        piece.two_sided = true;
        piece.wall_behind = piece.wall + (int32_t)operand->shape->wall_count;
    }
    piece.corners[0] = piece.corners[1] = PSI_NONE;
    piece.ends_loop = false;
    return piece;
}

/* A loop that is cut out runs backwards from the same origin. */
static ps_status_t gather_loop(splitter_t *splitter, uint32_t owner, size_t first, size_t last)
{
    const psi_operand_t *operand = &splitter->operands->items[owner];
    psi_piece_t *loop = &splitter->pieces[splitter->count];
    size_t count = 0;
    for (size_t i = first; i <= last; i++) {
        PSI_TRY(psi_poll_round(splitter->count + count));
        const psi_piece_t *source =
            &operand->shape->pieces[operand->use == PSI_CUT ? first + last - i : i];
        if (!source->two_sided || operand->use == PSI_KEEP || operand->use == PSI_UNITE)
            loop[count++] = adopt(operand, source);
    }
    for (count = psi_merge_short_pieces(count, loop, splitter->tolerance); count > 0; count--) {
        bool may_cross_itself = operand->use == PSI_INSERT && operand->shape->area == 0;
        splitter->groups[splitter->count] =
            owner + (may_cross_itself ? (uint32_t)splitter->count : 0);
        splitter->owners[splitter->count++] = owner;
    }
    return PS_OK;
}

static ps_status_t gather(splitter_t *splitter)
{
    const psi_operands_t *operands = splitter->operands;
    size_t count = 0;
    for (size_t i = 0; i < operands->count; i++)
        count += operands->items[i].shape->boundary_count;
    PSI_TRY(psi_check_limit("the number of pieces in the boundary", count, PSI_MAX_PIECES));
    splitter->pieces = psi_allocate(count, sizeof *splitter->pieces);
    splitter->owners = psi_allocate(count, sizeof *splitter->owners);
    splitter->groups = psi_allocate(count, sizeof *splitter->groups);
    if (!splitter->pieces || !splitter->owners || !splitter->groups)
        return PS_ENOMEM;
    for (uint32_t owner = 0; owner < operands->count; owner++) {
        const ps_shape_t *source = operands->items[owner].shape;
        for (size_t first = 0, last = 0; last < source->boundary_count; last++) {
            if (!source->pieces[last].ends_loop)
                continue;
            PSI_TRY(gather_loop(splitter, owner, first, last));
            first = last + 1;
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

static ps_status_t judge(splitter_t *splitter, size_t owner, psi_piece_t part)
{
    const psi_operand_t *operand = &splitter->operands->items[owner];
    bool spared = false;
    PSI_TRY(psi_poll_round(splitter->judged++));
    if (!operand->is_copy)
        PSI_TRY(psi_operands_spare(splitter->operands, owner, &part, &spared));
    if (!spared)
        return PS_OK;
    PSI_TRY(psi_shape_add_piece(splitter->shape, &part));
    if (operand->use != PSI_INSERT)
        return PS_OK;
    psi_piece_t back = psi_piece_reversed(&part);
    back.wall = part.wall_behind;
    back.wall_behind = part.wall;
    return psi_shape_add_piece(splitter->shape, &back);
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
    PSI_TRY(psi_find_intersections(splitter->count, splitter->pieces, splitter->groups,
                                   splitter->tolerance, take_contact, splitter));
    if (splitter->cut_count > 0)
        qsort(splitter->cuts, splitter->cut_count, sizeof *splitter->cuts, compare_cuts);
    for (size_t number = 0, next_cut = 0; number < splitter->count; number++)
        PSI_TRY(split(splitter, number, &next_cut));
    return PS_OK;
}

ps_status_t psi_shape_split_operands(ps_shape_t *shape, const psi_operands_t *operands)
{
    splitter_t splitter = {shape, operands, .tolerance = operands->tolerance};
    ps_status_t status = trim(&splitter);
    free(splitter.pieces);
    free(splitter.owners);
    free(splitter.groups);
    free(splitter.cuts);
    return status == PS_OK ? psi_shape_stitch_loops(shape, splitter.tolerance) : status;
}
