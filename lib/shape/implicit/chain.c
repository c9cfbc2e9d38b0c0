#include "shape/implicit/chain.h"

#include "core/memory.h"

/* A wedge that opens by less than this angle is taken for a cusp. */
static const double sharpest = 0x1p-14;

static double length_of(const psi_piece_t *piece)
{
    return psi_distance(piece->start, piece->end);
}

static ps_status_t append(psi_chain_t *chain, psi_piece_t piece)
{
    if (chain->count == PSI_MAX_FITTED_PIECES)
        return psi_fail(PS_ELIMIT, "the wall is too long or too rough: it needs over %d pieces",
                        PSI_MAX_FITTED_PIECES);
    psi_piece_t *pieces = psi_grow(chain->pieces, &chain->capacity, chain->count + 1, sizeof piece);
    if (!pieces)
        return PS_ENOMEM;
    chain->pieces = pieces;
    pieces[chain->count++] = piece;
    return PS_OK;
}

/* The inside and the outside must both be as wide as the shortest piece. */
ps_status_t psi_chain_begin(psi_chain_t *chain, psi_point_t seed, bool *begun)
{
    chain->fitter.tolerance = chain->fitter.least_tolerance;
    double width = psi_shortest_piece(&chain->fitter), left, right;
    psi_point_t next;
    PSI_TRY(psi_level_set_circle(chain->level_set, seed, (psi_point_t){seed.x + 8 * width, seed.y},
                                 0.1, 0.1 + PSI_TURN, &next));
    *begun = false;
    if (isnan(next.x))
        return PS_OK;
    psi_piece_t piece = psi_fit_chord(&chain->fitter, seed, next);
    PSI_TRY(psi_level_set_value(chain->level_set, psi_along(next, width, piece.linear), &left));
    PSI_TRY(psi_level_set_value(chain->level_set, psi_along(next, -width, piece.linear), &right));
    *begun = left >= 0 && right < 0;
    chain->first = chain->count;
    chain->step = 16 * width;
    chain->crowded_corners = 0;
    chain->stuck = false;
    return *begun ? append(chain, piece) : PS_OK;
}

/* The point of a piece's own curve that is about this far beyond its end. */
static psi_point_t extrapolate(const psi_piece_t *piece, double distance)
{
    psi_point_t axis = psi_right(piece->linear), point = psi_along(piece->end, distance, axis);
    return psi_along(point, -psi_piece_value(piece, point), piece->linear);
}

/* Lengthen the last piece to `end`, if the longer one fits too and keeps to the shorter. */
static ps_status_t lengthen(psi_chain_t *chain, psi_point_t end, double excess, bool *done)
{
    psi_piece_t *last = psi_chain_last(chain);
    psi_fit_t fit = {.misfit = INFINITY};
    if (psi_is_near(last->start, end, 1.25 * chain->longest))
        PSI_TRY(psi_fit_piece(&chain->fitter, last->start, end, last, &fit));
    *done = fit.misfit <= 2 && fit.excess <= excess &&
            fabs(psi_piece_value(&fit.piece, last->end)) <= 4 * chain->fitter.tolerance;
    if (*done)
        *last = fit.piece;
    return PS_OK;
}

static ps_status_t accept(psi_chain_t *chain, const psi_fit_t *fit)
{
    bool joined = false;
    if (fit->degree < 6 || length_of(&fit->piece) < length_of(psi_chain_last(chain)) / 2)
        PSI_TRY(lengthen(chain, fit->piece.end, 2, &joined));
    if (!joined)
        PSI_TRY(append(chain, fit->piece));
    if (length_of(&fit->piece) >
        psi_max(64 * psi_shortest_piece(&chain->fitter), psi_greatest_noise(&chain->fitter)))
        chain->crowded_corners = 0;
    if (!joined && chain->crowded_corners == 0)
        psi_fit_forget_noise(&chain->fitter);
    return PS_OK;
}

static ps_status_t try_step(psi_chain_t *chain, double step, psi_fit_t *fit)
{
    const psi_piece_t *last = psi_chain_last(chain);
    psi_point_t guess = extrapolate(last, step);
    double offset = NAN;
    *fit = (psi_fit_t){.misfit = INFINITY};
    if (psi_is_near(guess, last->end, 1.125 * step))
        PSI_TRY(psi_level_set_offset(chain->level_set, guess, last->linear,
                                     8 * chain->fitter.tolerance, step / 8, &offset));
    if (isnan(offset))
        return PS_OK;
    PSI_TRY(psi_fit_piece(&chain->fitter, last->end, psi_along(guess, offset, last->linear), last,
                          fit));
    return fit->misfit > 1 ? psi_fit_allow_noise(&chain->fitter, fit) : PS_OK;
}

static ps_status_t wall_follows(const psi_chain_t *chain, double distance, bool *follows)
{
    const psi_piece_t *last = psi_chain_last(chain);
    psi_point_t point = extrapolate(last, distance);
    *follows = true;
    for (int side = -1; side <= 1 && *follows; side += 2) {
        double value, gap = side * chain->fitter.tolerance;
        PSI_TRY(psi_level_set_value(chain->level_set, psi_along(point, gap, last->linear), &value));
        *follows = (value >= 0) == (side > 0);
    }
    return PS_OK;
}

/* How far, up to *distance, the wall keeps to the last piece's own curve.  At a corner of any angle
 * that ends within the tolerance of both walls. */
static ps_status_t find_break(const psi_chain_t *chain, double *distance, bool *found)
{
    bool follows;
    PSI_TRY(wall_follows(chain, *distance, &follows));
    *found = !follows;
    double good = 0, bad = *distance;
    while (*found && bad - good > chain->fitter.tolerance / 8) {
        double middle = (good + bad) / 2;
        PSI_TRY(wall_follows(chain, middle, &follows));
        *(follows ? &good : &bad) = middle;
    }
    *distance = good;
    return PS_OK;
}

/* The point this far back along the chain, and its piece.  False if the chain is shorter. */
static bool look_back(const psi_chain_t *chain, double distance, size_t *piece, psi_point_t *point)
{
    for (*piece = chain->count; (*piece)-- > chain->first;) {
        double length = length_of(&chain->pieces[*piece]);
        *point = psi_piece_point(&chain->pieces[*piece], 1 - distance / length);
        if (distance <= length)
            return true;
        distance -= length;
    }
    return false;
}

/* Towards its tip a cusp is thinner than rounding, so it is cut off where it can still be followed.
 */
static ps_status_t cut_tip(psi_chain_t *chain, size_t number, psi_point_t behind, psi_point_t ahead)
{
    psi_piece_t *piece = &chain->pieces[number];
    bool remains = !psi_is_near(piece->start, behind, psi_shortest_piece(&chain->fitter));
    if (remains)
        *piece = psi_piece_part(piece, piece->start, behind, 1);
    chain->count = number + remains;
    chain->step = 0;
    return append(chain, psi_fit_chord(&chain->fitter, remains ? behind : piece->start, ahead));
}

/* A small circle about the end leads from the wall that arrives, through the inside, to the wall
 * that leaves.  In a narrow wedge it grows until the two are apart. */
static ps_status_t turn_corner(psi_chain_t *chain)
{
    psi_fitter_t *fitter = &chain->fitter;
    if (++chain->crowded_corners > 8)
        fitter->tolerance = psi_min(2 * fitter->tolerance, psi_greatest_noise(fitter));
    psi_point_t corner = psi_chain_last(chain)->end, behind, ahead;
    double width = psi_shortest_piece(fitter), radius = width;
    double least_angle = fitter->tolerance > 4 * fitter->least_tolerance ? 0.125 : sharpest;
    for (size_t number; look_back(chain, radius, &number, &behind) && radius < chain->longest;) {
        double margin = psi_min(4 * fitter->tolerance / psi_distance(corner, behind), 0.5);
        PSI_TRY(psi_level_set_circle(chain->level_set, corner, behind, margin, PSI_TURN - margin,
                                     &ahead));
        double gap = psi_distance(ahead, behind);
        if (gap >= width / 2 && gap >= least_angle * radius &&
            !psi_is_near(ahead, corner, width / 2)) {
            chain->step = 2 * radius;
            return append(chain, psi_fit_chord(fitter, corner, ahead));
        }
        if (gap >= 2 * width)
            return cut_tip(chain, number, behind, ahead);
        radius *= 2;
    }
    chain->stuck = true;
    return PS_OK;
}

/* Go on to a break.  That improves the prediction, so the break is sought again before it is taken
 * for a corner. */
static ps_status_t approach(psi_chain_t *chain, double distance)
{
    psi_piece_t *last = psi_chain_last(chain);
    psi_point_t end = extrapolate(last, distance);
    chain->step = psi_shortest_piece(&chain->fitter);
    if (distance < chain->step) {
        if (distance > 0)
            *last = psi_piece_part(last, last->start, end, 1);
        return turn_corner(chain);
    }
    bool done;
    PSI_TRY(lengthen(chain, end, INFINITY, &done));
    if (done)
        return PS_OK;
    psi_fit_t fit;
    PSI_TRY(psi_fit_piece(&chain->fitter, last->end, end, last, &fit));
    return fit.misfit <= 2 ? append(chain, fit.piece) : turn_corner(chain);
}

ps_status_t psi_chain_advance(psi_chain_t *chain, double limit)
{
    if (chain->step == 0)
        return turn_corner(chain);
    double shortest = psi_shortest_piece(&chain->fitter);
    double step = psi_max(psi_min(chain->step, psi_min(limit, chain->longest)), shortest);
    psi_fit_t fit;
    PSI_TRY(try_step(chain, step, &fit));
    chain->step = step * psi_fit_growth(&fit);
    if (fit.misfit <= 1)
        return accept(chain, &fit);
    if (step > shortest && step > length_of(psi_chain_last(chain)) / 16)
        return PS_OK;
    double distance = step;
    bool found;
    PSI_TRY(find_break(chain, &distance, &found));
    if (found)
        return approach(chain, distance);
    return step > shortest ? PS_OK : turn_corner(chain);
}

bool psi_piece_runs_through(const psi_piece_t *piece, psi_point_t point, psi_point_t normal)
{
    return psi_piece_spans(piece, point) && psi_dot(piece->linear, normal) > 0.9 &&
           fabs(psi_piece_value(piece, point)) <= psi_max(piece->rounding, 16 * piece->error);
}

bool psi_chain_has_returned(const psi_chain_t *chain, const psi_piece_t *beginning)
{
    return chain->count - chain->first > 2 &&
           psi_piece_runs_through(psi_chain_last(chain), beginning->end, beginning->linear);
}

/* The start may be a corner, which the chain has then turned once more. */
ps_status_t psi_chain_close(psi_chain_t *chain, const psi_piece_t *beginning)
{
    psi_point_t home = beginning->start;
    while (chain->count - chain->first > 2 &&
           psi_is_near(psi_chain_last(chain)->start, home, 1.125 * length_of(beginning)))
        chain->count--;
    psi_piece_t *last = psi_chain_last(chain);
    psi_fit_t fit;
    PSI_TRY(psi_fit_piece(&chain->fitter, last->start, home, last, &fit));
    if (fit.misfit <= 2) {
        *last = fit.piece;
    } else {
        psi_point_t end = psi_piece_point(last, psi_piece_share(last, home));
        *last =
            psi_piece_part(last, last->start, psi_is_same(end, last->start) ? last->end : end, 1);
        *last = psi_piece_stretched(last, last->start, home);
    }
    last->ends_loop = true;
    return PS_OK;
}
