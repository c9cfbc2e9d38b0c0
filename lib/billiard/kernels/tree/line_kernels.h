/* The lines on which the lanes fly, in the tree's coordinates and in single precision. */
#ifndef PSI_BILLIARD_KERNELS_TREE_LINE_KERNELS_H
#define PSI_BILLIARD_KERNELS_TREE_LINE_KERNELS_H

#include "billiard/kernels/lanes.h"

typedef float narrow_t __attribute__((vector_size(4 * PSI_DOUBLE_LANES), aligned(4), may_alias));

/* The direction d, with |dx| + |dy| = 1, and minus d x p and d.p of the start. */
typedef struct {
    _Alignas(64) float dx[PSI_MOST_LANES];
    float dy[PSI_MOST_LANES], aside[PSI_MOST_LANES], ahead[PSI_MOST_LANES];
    int32_t cells[PSI_MOST_LANES];
} lines_t;

/* The cells are those of the index of lines, with each side cut into `parts`. */
PSI_INLINE void describe_lines(const psi_fast_plan_t *fast, const state_t *state, int first,
                               int parts, lines_t *lines)
{
    const double half = parts * PSI_LINE_DIRECTIONS / 2.0;
    const int columns = parts * PSI_LINE_OFFSETS;
    lanes_t x = (state->x - fast->tree.center.x) * fast->tree.scale;
    lanes_t y = (state->y - fast->tree.center.y) * fast->tree.scale;
    lanes_t inverse = 1 / (psi_absolute(state->vx) + psi_absolute(state->vy));
    lanes_t dx = state->vx * inverse, dy = state->vy * inverse;
    lanes_t aside = cross(dx, dy, x, y), zero = {0};
    lanes_t row = clamped(parts * psi_line_row(dx), zero, psi_broadcast(half - 1)) +
                  psi_masked(psi_broadcast(half), dy < 0);
    lanes_t column = clamped(parts * psi_line_column(&fast->lines, (psi_pair_t){dx, dy}, aside),
                             zero, psi_broadcast(columns - 1));
    *(narrow_t *)&lines->dx[first] = __builtin_convertvector(dx, narrow_t);
    *(narrow_t *)&lines->dy[first] = __builtin_convertvector(dy, narrow_t);
    *(narrow_t *)&lines->aside[first] = __builtin_convertvector(-aside, narrow_t);
    *(narrow_t *)&lines->ahead[first] = __builtin_convertvector(-dot(dx, dy, x, y), narrow_t);
    *(numbers_t *)&lines->cells[first] = __builtin_convertvector(row, numbers_t) * columns +
                                         __builtin_convertvector(column, numbers_t);
}

#endif
