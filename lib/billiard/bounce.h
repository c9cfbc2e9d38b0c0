/* One regular collision for each lane of a few vectors.  Only kernel.c includes this. */
#ifndef PSI_BILLIARD_BOUNCE_H
#define PSI_BILLIARD_BOUNCE_H

#include "billiard/quick.h"
#include "core/vector.h"

typedef psi_doubles_t lanes_t;

typedef struct {
    lanes_t x, y, vx, vy;
} state_t;

/* The search for the nearest wall, and then the collision with it. */
typedef struct {
    lanes_t square, inverse; /* of the speed: v^2 and 1 / v^2 */
    lanes_t instant;         /* at least the time that it takes to fly the margin */
    lanes_t time, clearance;
    lanes_t nx, ny; /* along the normal, of any length and either sign */
    lanes_t piece;  /* kept only on request */
} search_t;

PSI_INLINE lanes_t absolute(lanes_t a)
{
    return (lanes_t)((psi_mask_t)a & INT64_MAX);
}

PSI_INLINE lanes_t dot(lanes_t ax, lanes_t ay, lanes_t bx, lanes_t by)
{
    return psi_fused(ax, bx, ay * by);
}

PSI_INLINE lanes_t dot_with(psi_point_t a, lanes_t x, lanes_t y)
{
    return dot(psi_broadcast(a.x), psi_broadcast(a.y), x, y);
}

PSI_INLINE void begin_search(const psi_quick_t *quick, const state_t *state, search_t *search)
{
    search->square = dot(state->vx, state->vy, state->vx, state->vy);
    search->inverse = 1 / search->square;
    search->instant = quick->margin * (absolute(state->vx) + absolute(state->vy)) * search->inverse;
    search->time = psi_broadcast(INFINITY);
    search->clearance = search->nx = search->ny = search->piece = psi_broadcast(0);
}

/* A hit slightly in the past is kept too: it may be a start just behind the wall. */
PSI_INLINE void offer(search_t *search, psi_mask_t hits, const search_t *hit, bool with_pieces)
{
    psi_mask_t nearer = hits & (hit->time > -search->instant) & (hit->time < search->time);
    search->time = psi_select(nearer, hit->time, search->time);
    search->clearance = psi_select(nearer, hit->clearance, search->clearance);
    search->nx = psi_select(nearer, hit->nx, search->nx);
    search->ny = psi_select(nearer, hit->ny, search->ny);
    if (with_pieces)
        search->piece = psi_select(nearer, hit->piece, search->piece);
}

PSI_INLINE void try_segments(const psi_quick_wall_t *wall, psi_quick_kind_t kind,
                             const state_t *state, search_t *search, bool with_pieces)
{
    state_t turned = *state; /* x across the wall, and y along it */
    if (kind == PSI_QUICK_HORIZONTAL)
        turned = (state_t){state->y, state->x, state->vy, state->vx};
    if (kind == PSI_QUICK_SLANTED)
        turned = (state_t){dot_with(wall->normal, state->x, state->y),
                           dot_with(wall->guard, state->x, state->y),
                           dot_with(wall->normal, state->vx, state->vy),
                           dot_with(wall->guard, state->vx, state->vy)};
    psi_mask_t against = turned.vx < 0;
    lanes_t offset =
        psi_select(against, psi_broadcast(wall->offsets[0]), psi_broadcast(wall->offsets[1]));
    search_t hit;
    hit.time = (offset - turned.x) / turned.vx;
    hit.clearance = wall->half - absolute(psi_fused(hit.time, turned.vy, turned.y - wall->middle));
    hit.nx = psi_broadcast(wall->normal.x);
    hit.ny = psi_broadcast(wall->normal.y);
    hit.piece = psi_select(against, psi_broadcast(wall->pieces[0]), psi_broadcast(wall->pieces[1]));
    offer(search, hit.clearance > wall->beyond, &hit, with_pieces);
}

/* With d from the centre, the roots are (-d.v +- sqrt(R^2 v^2 - (d x v)^2)) / v^2.  This form keeps
 * a small, distant circle accurate.  An ellipse is first stretched into the unit circle. */
PSI_INLINE void try_arc(const psi_quick_wall_t *wall, psi_quick_kind_t kind, const state_t *state,
                        search_t *search, bool with_pieces)
{
    state_t ray = {state->x - wall->center.x, state->y - wall->center.y, state->vx, state->vy},
            round = ray;
    lanes_t square = search->square, inverse = search->inverse;
    if (kind >= PSI_QUICK_ELLIPSE) {
        round = (state_t){
            dot_with(wall->rows[0], ray.x, ray.y), dot_with(wall->rows[1], ray.x, ray.y),
            dot_with(wall->rows[0], ray.vx, ray.vy), dot_with(wall->rows[1], ray.vx, ray.vy)};
        square = dot(round.vx, round.vy, round.vx, round.vy);
        inverse = 1 / square;
    }
    lanes_t aside = dot(round.x, -round.y, round.vy, round.vx), reach = wall->square * square;
    lanes_t room = psi_fused(-aside, aside, reach);
    lanes_t middle = dot(round.x, round.y, round.vx, round.vy) * inverse;
    search_t hit;
    hit.time = psi_fused(psi_square_root(absolute(room)), wall->side * inverse, -middle);
    lanes_t x = psi_fused(hit.time, round.vx, round.x), y = psi_fused(hit.time, round.vy, round.y);
    hit.nx = x;
    hit.ny = y;
    if (kind >= PSI_QUICK_ELLIPSE) {
        hit.nx = dot_with((psi_point_t){wall->rows[0].x, wall->rows[1].x}, x, y);
        hit.ny = dot_with((psi_point_t){wall->rows[0].y, wall->rows[1].y}, x, y);
        x = psi_fused(hit.time, ray.vx, ray.x);
        y = psi_fused(hit.time, ray.vy, ray.y);
    }
    psi_mask_t hits = room > -wall->slack * square;
    hit.clearance = psi_broadcast(1);
    hit.piece = psi_broadcast(wall->pieces[0]);
    if (kind == PSI_QUICK_ARC || kind == PSI_QUICK_ELLIPTIC_ARC) {
        hit.clearance =
            psi_fused(psi_broadcast(wall->guard.x), x,
                      psi_fused(psi_broadcast(wall->guard.y), y, psi_broadcast(-wall->middle)));
        hits &= hit.clearance > wall->beyond;
    }
    offer(search, hits, &hit, with_pieces);
}

PSI_INLINE void try_wall_of_kind(const psi_quick_wall_t *wall, psi_quick_kind_t kind, int vectors,
                                 const state_t *states, search_t *searches, bool with_pieces)
{
    for (int i = 0; i < vectors; i++) {
        if (kind <= PSI_QUICK_SLANTED)
            try_segments(wall, kind, &states[i], &searches[i], with_pieces);
        else
            try_arc(wall, kind, &states[i], &searches[i], with_pieces);
    }
}

/* Each kind gets code of its own, in which the vectors hide each other's latency. */
PSI_INLINE void try_wall(const psi_quick_wall_t *wall, int vectors, const state_t *states,
                         search_t *searches, bool with_pieces)
{
#define TRY_KIND(kind)                                                        \
    case kind:                                                                \
        try_wall_of_kind(wall, kind, vectors, states, searches, with_pieces); \
        break
    switch (wall->kind) {
        TRY_KIND(PSI_QUICK_VERTICAL);
        TRY_KIND(PSI_QUICK_HORIZONTAL);
        TRY_KIND(PSI_QUICK_SLANTED);
        TRY_KIND(PSI_QUICK_CIRCLE);
        TRY_KIND(PSI_QUICK_ARC);
        TRY_KIND(PSI_QUICK_ELLIPSE);
        TRY_KIND(PSI_QUICK_ELLIPTIC_ARC);
    }
#undef TRY_KIND
}

/* Move to the nearest hit and reflect.  The result holds for the lanes that are returned. */
PSI_INLINE psi_mask_t reflect(const state_t *state, const search_t *search, state_t *next)
{
    const double least_sine = 0x1p-10;
    lanes_t length = dot(search->nx, search->ny, search->nx, search->ny);
    lanes_t approach = dot(search->nx, search->ny, state->vx, state->vy), share = approach / length;
    *next = (state_t){
        psi_fused(search->time, state->vx, state->x), psi_fused(search->time, state->vy, state->y),
        psi_fused(share, -2 * search->nx, state->vx), psi_fused(share, -2 * search->ny, state->vy)};
    return (search->clearance > 0) & (search->time > search->instant) &
           (share * approach > least_sine * least_sine * search->square);
}

#endif
