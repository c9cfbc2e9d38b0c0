#include "billiard/fast/plan.h"

#include "billiard/fast/describe_walls.h"
#include "billiard/fast/disc_grid.h"
#include "billiard/fast/special_outlines.h"
#include "billiard/fast/tree_plan.h"
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_DISCS_WITHOUT_GRID = 10,
    MOST_WALLS_WITHOUT_TREE = 24
};

/* A ray can meet only one of two segments that face opposite ways. */
static bool pair_up(const psi_fast_plan_t *fast, psi_fast_wall_t *listed,
                    const psi_fast_wall_t *wall)
{
    int face = wall->pieces[0] == PSI_NONE;
    if (wall->kind > PSI_FAST_SLANTED || listed->kind != wall->kind ||
        listed->pieces[face] != PSI_NONE || !psi_is_same(listed->normal, wall->normal) ||
        fabs(listed->middle - wall->middle) + fabs(listed->inner - wall->inner) +
                fabs(listed->outer - wall->outer) >
            fast->margin / 2)
        return false;
    listed->pieces[face] = wall->pieces[face];
    listed->offsets[face] = wall->offsets[face];
    return true;
}

static bool add_wall(psi_fast_plan_t *fast, const psi_piece_t *piece)
{
    psi_fast_wall_t wall = psi_describe_wall(fast, piece);
    for (size_t i = 0; i < fast->count; i++)
        if (pair_up(fast, &fast->walls[i], &wall))
            return true;
    if (fast->count == (fast->grid.columns > 0 ? PSI_MOST_FAST_WALLS : MOST_WALLS_WITHOUT_TREE))
        return false;
    fast->walls[fast->count++] = wall;
    return true;
}

static size_t count_pieces(const psi_fast_plan_t *fast, bool (*test)(const psi_piece_t *piece))
{
    size_t count = 0;
    for (size_t i = 0; i < fast->pieces.count; i++)
        count += test(&fast->pieces.items[i]);
    return count;
}

/* The list is left empty if the walls are too many for it. */
static ps_status_t list_walls(psi_fast_plan_t *fast)
{
    size_t discs = count_pieces(fast, psi_piece_is_disc);
    if (discs > MOST_DISCS_WITHOUT_GRID)
        PSI_TRY(psi_disc_grid_create(fast, discs));
    bool fits = true;
    for (size_t i = 0; fits && i < fast->pieces.count; i++)
        if (fast->grid.columns == 0 || !psi_piece_is_disc(&fast->pieces.items[i]))
            fits = add_wall(fast, &fast->pieces.items[i]);
    if (fits) {
        psi_find_special_outline(fast);
        return PS_OK;
    }
    psi_disc_grid_release(&fast->grid);
    fast->count = 0;
    return PS_OK;
}

/* A few walls, of which the kernels cannot take all, are as quick in the general search. */
static ps_status_t choose_method(psi_fast_plan_t *fast, bool *suits)
{
    if (fast->summary.is_periodic) {
        fast->method = PSI_BY_LATTICE;
        *suits = fast->pieces.count == 1 && psi_piece_is_disc(fast->pieces.items);
        return PS_OK;
    }
    bool is_fitted = count_pieces(fast, psi_piece_is_polynomial) > 0, all_suit = !is_fitted;
    for (size_t i = 0; all_suit && i < fast->pieces.count; i++)
        all_suit = psi_suits_kernels(fast, &fast->pieces.items[i]);
    *suits = all_suit || is_fitted || fast->pieces.count > PSI_MOST_FAST_WALLS;
    if (all_suit) {
        psi_describe_round_walls(fast);
        PSI_TRY(list_walls(fast));
    }
    return *suits && fast->count == 0 ? psi_tree_plan_create(fast) : PS_OK;
}

static ps_status_t describe(psi_fast_plan_t *fast, bool *suits)
{
    fast->wall_of_piece = psi_allocate(fast->pieces.count, sizeof *fast->wall_of_piece);
    if (!fast->wall_of_piece)
        return PS_ENOMEM;
    for (size_t i = 0; i < fast->pieces.count; i++)
        fast->wall_of_piece[i] = fast->pieces.items[i].wall;
    return choose_method(fast, suits);
}

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

ps_status_t psi_fast_plan_create(psi_fast_plan_t **fast, const ps_shape_t *shape)
{
    psi_shape_summary_t summary = psi_shape_summary(shape);
    double margin = psi_max(0x1p-22 * summary.size, PSI_KERNEL_MARGIN * summary.tolerance);
    bool suits = margin < summary.size / 256;
    if (!suits)
        return PS_OK;
    *fast = psi_allocate(1, sizeof **fast);
    if (!*fast)
        return PS_ENOMEM;
    (*fast)->references = 1;
    (*fast)->kernels = PSI_SELECT_KERNELS(psi_billiard_kernels);
    (*fast)->shape = shape;
    (*fast)->summary = summary;
    (*fast)->pieces = psi_boundary_pieces(shape);
    (*fast)->margin = margin;
    (*fast)->past_bits = bits_of(-1.25 * margin) + bits_of(1) / 2;
    PSI_TRY(describe(*fast, &suits));
    if (!suits) {
        psi_fast_plan_destroy(*fast);
        *fast = NULL;
    }
    return PS_OK;
}

psi_fast_plan_t *psi_fast_plan_share(psi_fast_plan_t *fast)
{
    if (fast)
        fast->references++;
    return fast;
}

void psi_fast_plan_destroy(psi_fast_plan_t *fast)
{
    if (!fast || --fast->references > 0)
        return;
    psi_tree_plan_release(fast);
    psi_disc_grid_release(&fast->grid);
    free(fast->wall_of_piece);
    free(fast);
}
