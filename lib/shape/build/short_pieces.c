#include "shape/build/short_pieces.h"

static bool is_short(const psi_piece_t *piece, double tolerance)
{
    return psi_is_near(piece->start, piece->end, PSI_MERGE_RADIUS * tolerance);
}

static bool can_merge(const psi_piece_t *before, const psi_piece_t *after)
{
    return !before->ends_loop && psi_piece_is_fitted(before) && psi_piece_is_fitted(after) &&
           before->two_sided == after->two_sided && !psi_is_same(before->start, after->end);
}

/* A run of short pieces becomes one chord, which may still be short. */
static psi_piece_t merged(const psi_piece_t *before, const psi_piece_t *after, double tolerance)
{
    psi_piece_t piece =
        is_short(after, tolerance) && !is_short(before, tolerance) ? *before : *after;
    if (is_short(&piece, tolerance))
        piece = psi_piece_straightened(&piece, before->start, after->end);
    else
        piece = psi_piece_stretched(&piece, before->start, after->end);
    piece.ends_loop = after->ends_loop;
    return piece;
}

size_t psi_merge_short_pieces(size_t count, psi_piece_t *pieces, double tolerance)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && can_merge(&pieces[kept - 1], &pieces[i]) &&
            is_short(&pieces[kept - 1], tolerance))
            pieces[kept - 1] = merged(&pieces[kept - 1], &pieces[i], tolerance);
        else
            pieces[kept++] = pieces[i];
        psi_piece_t *last = &pieces[kept - 1];
        bool is_stranded = last->ends_loop || i + 1 == count || !can_merge(last, &pieces[i + 1]);
        if (kept > 1 && is_stranded && can_merge(last - 1, last) && is_short(last, tolerance)) {
            last[-1] = merged(last - 1, last, tolerance);
            kept--;
        }
    }
    return kept;
}
