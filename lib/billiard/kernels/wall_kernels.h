/* Straight flight to the first of a short list of walls, for each lane of some vectors.
 *
 * The work on one wall is a short chain around a division or a square root.  It is done for all
 * the vectors before the next wall, so that the processor overlaps several such chains. */
#ifndef PSI_BILLIARD_KERNELS_WALL_KERNELS_H
#define PSI_BILLIARD_KERNELS_WALL_KERNELS_H

#include "billiard/kernels/lanes.h"

/* The signed distance to whichever of two parallel segments the ray is flying at. */
PSI_INLINE lanes_t gap_to_pair(const psi_fast_wall_t *wall, lanes_t across, lanes_t speed,
                               lanes_t *piece)
{
    /* By the sign bit, so that a parallel ray takes an infinite time. */
    psi_mask_t against = (psi_mask_t)speed < 0;
    *piece = psi_select(against, psi_broadcast(wall->pieces[0]), psi_broadcast(wall->pieces[1]));
    lanes_t offset =
        psi_select(against, psi_broadcast(wall->offsets[0]), psi_broadcast(wall->offsets[1]));
    return offset - across;
}

PSI_INLINE psi_mask_t strike_segments(const psi_fast_wall_t *wall, psi_fast_kind_t kind,
                                      const state_t *state, strike_t *strike)
{
    state_t turned = *state; /* x across the wall, and y along it */
    if (kind == PSI_FAST_HORIZONTAL)
        turned = (state_t){state->y, state->x, state->vy, state->vx};
    if (kind == PSI_FAST_SLANTED)
        turned = (state_t){dot_with(wall->normal, state->x, state->y),
                           dot_with(wall->guard, state->x, state->y),
                           dot_with(wall->normal, state->vx, state->vy),
                           dot_with(wall->guard, state->vx, state->vy)};
    strike->time = gap_to_pair(wall, turned.x, turned.vx, &strike->piece) / turned.vx;
    lanes_t along = psi_absolute(psi_fused(strike->time, turned.vy, turned.y - wall->middle));
    strike->nx = nan_where(along >= wall->inner, psi_broadcast(wall->normal.x));
    strike->ny = psi_broadcast(wall->normal.y);
    return along < wall->outer;
}

/* The four sides of the table's bounds.  A ray always meets one, so only the corners need a test,
 * which can wait.  The sign of across / vx - up / vy is found without dividing. */
PSI_INLINE void strike_box(const psi_fast_wall_t sides[2], const state_t *state, strike_t *strike)
{
    lanes_t pieces[2];
    lanes_t across = gap_to_pair(&sides[0], state->x, state->vx, &pieces[0]);
    lanes_t up = gap_to_pair(&sides[1], state->y, state->vy, &pieces[1]);
    psi_mask_t sideways = ((psi_mask_t)cross(across, up, state->vx, state->vy) ^
                           ((psi_mask_t)state->vx ^ (psi_mask_t)state->vy)) < 0;
    strike->time = psi_select(sideways, across, up) / psi_select(sideways, state->vx, state->vy);
    strike->piece = psi_select(sideways, pieces[0], pieces[1]);
    strike->nx = psi_select(sideways, psi_broadcast(1), psi_broadcast(0));
    strike->ny = 1 - strike->nx;
}

PSI_INLINE psi_mask_t is_clear_of_box_corners(const psi_fast_wall_t sides[2], const state_t *state)
{
    return (psi_absolute(state->x - sides[1].middle) < sides[1].inner) |
           (psi_absolute(state->y - sides[0].middle) < sides[0].inner);
}

/* An outline of a horizontal pair and its left and right caps.  Where the ray leaves the strip
 * between the pair tells which cap it can meet, so one square root serves, and there are no
 * corners. */
PSI_INLINE void strike_stadium(const psi_fast_wall_t outline[3], const state_t *state,
                               const search_t *search, strike_t *strike)
{
    lanes_t piece, flat_time = gap_to_pair(outline, state->y, state->vy, &piece) / state->vy;
    lanes_t y = state->y - outline[1].center.y, rise = psi_absolute(state->vy);
    lanes_t gap =
        outline[1].radius - (lanes_t)((psi_mask_t)y ^ ((psi_mask_t)state->vy & INT64_MIN));
    lanes_t reached = dot(gap, state->x - outline->middle, state->vx, rise); /* times `rise` */
    psi_mask_t leftward = reached < 0,
               flat = psi_absolute(reached) < (outline[2].center.x - outline->middle) * rise;
    lanes_t x =
        psi_select(leftward, state->x - outline[1].center.x, state->x - outline[2].center.x);
    lanes_t aside = cross(x, y, state->vx, state->vy);
    lanes_t root = psi_square_root(psi_fused(-aside, aside, outline[1].square * search->square));
    lanes_t time =
        psi_fused(root, search->inverse, -(dot(x, y, state->vx, state->vy) * search->inverse));
    lanes_t cap = psi_select(leftward, psi_broadcast(outline[1].pieces[0]),
                             psi_broadcast(outline[2].pieces[0]));
    *strike = (strike_t){psi_select(flat, flat_time, time),
                         (lanes_t)(~flat & (psi_mask_t)psi_fused(time, state->vx, x)),
                         psi_select(flat, psi_broadcast(1), psi_fused(time, state->vy, y)),
                         psi_select(flat, piece, cap)};
}

/* With d from the centre, the roots are (-d.v +- sqrt(R^2 v^2 - (d x v)^2)) / v^2.  This form keeps
 * a small, distant circle accurate.  An ellipse is first stretched into the unit circle. */
PSI_INLINE psi_mask_t strike_arc(const psi_fast_wall_t *wall, psi_fast_kind_t kind,
                                 const state_t *state, const search_t *search, strike_t *strike)
{
    state_t ray = {state->x - wall->center.x, state->y - wall->center.y, state->vx, state->vy};
    lanes_t square = search->square, inverse = search->inverse;
    if (kind == PSI_FAST_ELLIPTIC) {
        ray = (state_t){
            dot_with(wall->rows[0], ray.x, ray.y), dot_with(wall->rows[1], ray.x, ray.y),
            dot_with(wall->rows[0], ray.vx, ray.vy), dot_with(wall->rows[1], ray.vx, ray.vy)};
        square = dot(ray.vx, ray.vy, ray.vx, ray.vy);
        inverse = 1 / square;
    }
    lanes_t aside = cross(ray.x, ray.y, ray.vx, ray.vy);
    lanes_t room = psi_fused(-aside, aside, wall->square * square), root = psi_square_root(room);
    if (kind != PSI_FAST_DISC)
        root = psi_square_root(psi_absolute(room));
    lanes_t middle = dot(ray.x, ray.y, ray.vx, ray.vy) * inverse;
    strike->time = psi_fused(root, (kind == PSI_FAST_DISC ? -1 : wall->side) * inverse, -middle);
    lanes_t x = psi_fused(strike->time, ray.vx, ray.x), y = psi_fused(strike->time, ray.vy, ray.y);
    *strike = (strike_t){strike->time, x, y, psi_broadcast(wall->pieces[0])};
    if (kind == PSI_FAST_DISC)
        return ~(psi_mask_t){0}; /* a miss gave NaN */
    if (kind == PSI_FAST_ELLIPTIC) {
        strike->nx = dot_with((psi_point_t){wall->rows[0].x, wall->rows[1].x}, x, y);
        strike->ny = dot_with((psi_point_t){wall->rows[0].y, wall->rows[1].y}, x, y);
    }
    lanes_t height = psi_fused(strike->time, dot_with(wall->guard, ray.vx, ray.vy),
                               dot_with(wall->guard, ray.x, ray.y));
    strike->nx = nan_where(height <= wall->inner, strike->nx);
    return (room > wall->slack * square) & (height > wall->outer);
}

/* Whether a ray, the same in all lanes, surely misses a disc or has left it behind.  A lone orbit
 * has nothing to do while it waits for a square root, so it is worth a branch to avoid one. */
PSI_INLINE bool passes_disc(const psi_fast_wall_t *disc, const state_t *state,
                            const search_t *search)
{
    lanes_t x = state->x - disc->center.x, y = state->y - disc->center.y;
    lanes_t aside = cross(x, y, state->vx, state->vy);
    psi_mask_t misses = psi_fused(-aside, aside, disc->square * search->square) < 0;
    psi_mask_t behind = dot(x, y, state->vx, state->vy) > -2 * search->past * search->square;
    return psi_mask_bits(misses | behind) != 0;
}

/* A hit slightly in the past is kept too: it may be a start just behind the wall. */
PSI_INLINE void keep_earlier(search_t *search, psi_mask_t hits, const strike_t *strike, bool opens,
                             bool with_pieces)
{
    strike_t *first = &search->first;
    hits &= strike->time > search->past;
    if (opens) {
        first->time = psi_select(hits, strike->time, psi_broadcast(INFINITY));
        first->nx = nan_where(~hits, strike->nx);
        first->ny = strike->ny;
    } else {
        hits &= strike->time < first->time;
        first->time = psi_select(hits, strike->time, first->time);
        first->nx = psi_select(hits, strike->nx, first->nx);
        first->ny = psi_select(hits, strike->ny, first->ny);
    }
    if (with_pieces)
        first->piece = opens ? strike->piece : psi_select(hits, strike->piece, first->piece);
}

typedef struct {
    int vectors;
    const state_t *restrict states;
    search_t *restrict searches;
    bool with_pieces, is_lone;
    uint64_t past_bits;
} batch_t;

/* The wall that `opens` the search has nothing to compare with. */
PSI_INLINE void try_wall(const batch_t *batch, const psi_fast_wall_t *walls, psi_fast_kind_t kind,
                         bool opens)
{
    for (int i = 0; i < batch->vectors; i++) {
        state_t state = batch->states[i];
        search_t *search = &batch->searches[i];
        strike_t strike;
        if (opens)
            begin_search(batch->past_bits, &state, search);
        if (kind == PSI_FAST_BOX || kind == PSI_FAST_STADIUM) {
            if (kind == PSI_FAST_BOX)
                strike_box(walls, &state, &strike);
            else
                strike_stadium(walls, &state, search, &strike);
            search->first.time = strike.time;
            search->first.nx = strike.nx;
            search->first.ny = strike.ny;
            if (batch->with_pieces)
                search->first.piece = strike.piece;
            continue;
        }
        if (kind == PSI_FAST_DISC && batch->is_lone && !opens && passes_disc(walls, &state, search))
            continue;
        psi_mask_t hits = kind <= PSI_FAST_SLANTED
                              ? strike_segments(walls, kind, &state, &strike)
                              : strike_arc(walls, kind, &state, search, &strike);
        keep_earlier(search, hits, &strike, opens, batch->with_pieces);
    }
}

/* Each kind of wall gets code of its own. */
PSI_INLINE const psi_fast_wall_t *try_any_wall(const batch_t *batch, const psi_fast_wall_t *wall,
                                               bool opens)
{
    if (opens && wall->kind == PSI_FAST_BOX) {
        try_wall(batch, wall, PSI_FAST_BOX, true);
        return wall + 2;
    }
    if (opens && wall->kind == PSI_FAST_STADIUM) {
        try_wall(batch, wall, PSI_FAST_STADIUM, true);
        return wall + 3;
    }
    if (wall->kind == PSI_FAST_DISC)
        try_wall(batch, wall, PSI_FAST_DISC, opens);
    else if (wall->kind == PSI_FAST_ARC)
        try_wall(batch, wall, PSI_FAST_ARC, opens);
    else if (wall->kind == PSI_FAST_HORIZONTAL)
        try_wall(batch, wall, PSI_FAST_HORIZONTAL, opens);
    else if (wall->kind == PSI_FAST_VERTICAL)
        try_wall(batch, wall, PSI_FAST_VERTICAL, opens);
    else if (wall->kind == PSI_FAST_SLANTED)
        try_wall(batch, wall, PSI_FAST_SLANTED, opens);
    else
        try_wall(batch, wall, PSI_FAST_ELLIPTIC, opens);
    return wall + 1;
}

/* With `discs_in_box` known when it is compiled, a single orbit stays in registers. */
PSI_INLINE void search_walls(const psi_fast_plan_t *fast, batch_t batch, bool discs_in_box)
{
    const psi_fast_wall_t *wall = fast->walls, *end = fast->walls + fast->count;
    if (discs_in_box) {
        try_wall(&batch, wall, PSI_FAST_BOX, true);
        for (wall += 2; wall < end; wall++)
            try_wall(&batch, wall, PSI_FAST_DISC, false);
        return;
    }
    for (wall = try_any_wall(&batch, wall, true); wall < end;)
        wall = try_any_wall(&batch, wall, false);
}

PSI_INLINE void search_alone(const psi_fast_plan_t *fast, const state_t *state, search_t *search,
                             bool discs_in_box)
{
    search_walls(fast, (batch_t){1, state, search, true, true, fast->past_bits}, discs_in_box);
}

/* Move to the first hit and reflect.  The result holds for the lanes that are returned. */
PSI_INLINE psi_mask_t reflect(const psi_fast_plan_t *fast, const state_t *state,
                              const search_t *search, bool has_branched, state_t *next)
{
    *next = flown_straight(state, search->first.time);
    psi_mask_t regular = mirror(search, has_branched, next);
    if (fast->walls->kind == PSI_FAST_BOX)
        regular &= is_clear_of_box_corners(fast->walls, next);
    return regular;
}

#endif
