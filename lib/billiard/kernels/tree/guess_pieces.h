/* The piece through which each lane's line probably leaves, from the index of single exits. */
#ifndef PSI_BILLIARD_KERNELS_TREE_GUESS_PIECES_H
#define PSI_BILLIARD_KERNELS_TREE_GUESS_PIECES_H

#include "billiard/kernels/tree/line_kernels.h"

PSI_INLINE unsigned negative_bits(psi_floats_t values)
{
#if PSI_VECTOR_BYTES == 64
    return _mm512_movepi32_mask((__m512i)values);
#elif PSI_VECTOR_BYTES == 32
    return (unsigned)_mm256_movemask_ps(values);
#else
    unsigned bits = 0;
    for (int i = 0; i < PSI_FLOAT_LANES; i++)
        bits |= (unsigned)(signbit(values[i]) != 0) << i;
    return bits;
#endif
}

/* The last of the vertices after `start` that are, without a gap, to the right of a lane's line. */
PSI_INLINE uint32_t last_on_right(const lines_t *lines, int lane, psi_vertex_level_t level,
                                  uint32_t start)
{
    unsigned on_right = 0;
    PSI_UNROLL
    for (int i = 0; i < PSI_VERTICES_AT_ONCE; i += PSI_FLOAT_LANES) {
        psi_floats_t x = *(const psi_floats_t *)(level.x + start + 1 + i);
        psi_floats_t y = *(const psi_floats_t *)(level.y + start + 1 + i);
        on_right |= negative_bits((lines->dx[lane] * y + lines->aside[lane]) - lines->dy[lane] * x)
                    << i;
    }
    return start + (uint32_t)__builtin_ctz(~on_right);
}

/* Move a piece on to the last vertex of a level that is to the right of the line, if that is later.
 */
PSI_INLINE uint32_t skip_ahead(const psi_exit_index_t *index, const lines_t *lines, int lane,
                               int level, uint32_t piece)
{
    int shift = PSI_LEVEL_BITS * level;
    uint32_t vertex = last_on_right(lines, lane, index->levels[level], piece >> shift) << shift;
    return level == 0 || vertex > piece ? vertex : piece;
}

PSI_INLINE float side_of(const lines_t *lines, int lane, psi_vertex_level_t level, uint32_t vertex)
{
    return (lines->dx[lane] * level.y[vertex] + lines->aside[lane]) -
           lines->dy[lane] * level.x[vertex];
}

/* Linear interpolation between two vertices of level 1, in place of a search of level 0. */
PSI_INLINE uint32_t interpolate(const psi_exit_index_t *index, const lines_t *lines, int lane,
                                uint32_t piece)
{
    uint32_t vertex = piece >> PSI_LEVEL_BITS;
    float before = side_of(lines, lane, index->levels[1], vertex);
    float share = before / (before - side_of(lines, lane, index->levels[1], vertex + 1));
    float steps = fabsf(share) * PSI_VERTICES_AT_ONCE;
    return (vertex << PSI_LEVEL_BITS) +
           (uint32_t)(int)(steps < PSI_VERTICES_AT_ONCE ? steps : PSI_VERTICES_AT_ONCE);
}

/* `firsts` gets each line's entry in the index.  The search goes level by level, so that the lanes
 * wait for memory together. */
PSI_INLINE void guess_pieces(const psi_exit_index_t *index, const lines_t *lines, int count,
                             int32_t *firsts, uint32_t *pieces)
{
    int top = index->level_count - 1;
    for (int lane = 0; lane < count; lane++) {
        firsts[lane] = index->cells[lines->cells[lane]];
        pieces[lane] = (uint32_t)firsts[lane] & INT32_MAX;
        pieces[lane] = top == 0 ? skip_ahead(index, lines, lane, 0, pieces[lane])
                                : skip_ahead(index, lines, lane, top, pieces[lane]);
    }
    for (int level = top - 1; level > 0; level--)
        for (int lane = 0; lane < count; lane++)
            pieces[lane] = skip_ahead(index, lines, lane, level, pieces[lane]);
    for (int lane = 0; top > 0 && lane < count; lane++)
        pieces[lane] = index->is_even ? interpolate(index, lines, lane, pieces[lane])
                                      : skip_ahead(index, lines, lane, 0, pieces[lane]);
    uint32_t length = (uint32_t)index->piece_count, first = (uint32_t)index->first_piece;
    for (int lane = 0; lane < count; lane++) {
        uint32_t piece = pieces[lane] >= length ? pieces[lane] - length : pieces[lane];
        pieces[lane] = first + (piece < length ? piece : 0);
    }
}

#endif
