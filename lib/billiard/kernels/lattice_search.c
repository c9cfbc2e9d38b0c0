/* Straight flight through a lattice of discs, a row at a time.
 *
 * The rows run along whichever vector of the reduced basis lies more across the ray.  Seen from
 * the ray, their discs are then over a radius apart, so only the two beside it can be hit.  Discs
 * that do not overlap are met in the order of their centres, which leaves one square root. */
#include "billiard/kernels/lanes.h"

/* A longer flight is quicker in the general search, whose strides double. */
enum {
    MOST_ROWS = 256
};

/* The disc k along row j is at k `along` + j `across`, and the ray goes towards larger j. */
typedef struct {
    psi_mask_t swapped; /* the rows run along the second vector of the basis */
    lanes_t along_x, along_y, across_x, across_y;
    lanes_t sense; /* `across` is the other vector times this */
    lanes_t first;
} rows_t;

typedef struct {
    lanes_t ahead, k, j; /* `ahead` is v.(centre - start) */
} disc_t;

/* To the nearest whole number, for sizes below 2^51. */
PSI_INLINE lanes_t rounded(lanes_t a)
{
    return (a + 0x1.8p52) - 0x1.8p52;
}

PSI_INLINE rows_t choose_rows(const psi_point_t basis[2], double radius, const state_t *ray)
{
    lanes_t ax = psi_broadcast(basis[0].x), ay = psi_broadcast(basis[0].y);
    lanes_t bx = psi_broadcast(basis[1].x), by = psi_broadcast(basis[1].y);
    lanes_t by_a = cross(ax, ay, ray->vx, ray->vy), by_b = cross(ray->vx, ray->vy, bx, by);
    psi_mask_t swapped = psi_absolute(by_b) > psi_absolute(by_a);
    lanes_t sense = times_sign(psi_broadcast(1), psi_select(swapped, by_b, by_a));
    lanes_t height =
        psi_select(swapped, cross(ray->x, ray->y, bx, by), cross(ax, ay, ray->x, ray->y));
    lanes_t reach = psi_select(swapped, psi_broadcast(radius * psi_norm(basis[1])),
                               psi_broadcast(radius * psi_norm(basis[0])));
    lanes_t behind = (sense * height - reach) * (1 / psi_cross(basis[0], basis[1]));
    return (rows_t){swapped,
                    psi_select(swapped, bx, ax),
                    psi_select(swapped, by, ay),
                    sense * psi_select(swapped, ax, bx),
                    sense * psi_select(swapped, ay, by),
                    sense,
                    rounded(behind + 0.499)};
}

/* Where rows overlap, the one after the first hit may hold an earlier one. */
PSI_INLINE disc_t find_disc(const rows_t *rows, const state_t *ray, lanes_t width, bool overlap,
                            unsigned active)
{
    lanes_t spacing = cross(ray->vx, ray->vy, rows->along_x, rows->along_y), inverse = 1 / spacing;
    lanes_t drift = cross(ray->vx, ray->vy, rows->across_x, rows->across_y) * inverse;
    lanes_t place = cross(ray->vx, ray->vy, ray->x, ray->y) * inverse - 0.5;
    lanes_t per_disc = dot(ray->vx, ray->vy, rows->along_x, rows->along_y);
    lanes_t per_row = dot(ray->vx, ray->vy, rows->across_x, rows->across_y);
    lanes_t start = dot(ray->vx, ray->vy, ray->x, ray->y), j = rows->first;
    width *= psi_absolute(inverse);
    disc_t best = {psi_broadcast(INFINITY), psi_broadcast(0), psi_broadcast(0)};
    psi_mask_t done = {0};
    for (int row = 0; row < MOST_ROWS && (active & ~psi_mask_bits(done)); row++, j += 1) {
        psi_mask_t had = best.ahead < INFINITY;
        lanes_t exact = psi_fused(-j, drift, place), k = rounded(exact);
        lanes_t base = psi_fused(j, per_row, -start);
        for (int side = 0; side < 2; side++, k += 1) {
            lanes_t ahead = psi_fused(k, per_disc, base);
            psi_mask_t hits =
                (psi_absolute(k - 0.5 - exact) < width) & (ahead > 0) & (ahead < best.ahead);
            best = (disc_t){psi_select(hits, ahead, best.ahead), psi_select(hits, k, best.k),
                            psi_select(hits, j, best.j)};
        }
        done = had;
        if (!overlap)
            done = best.ahead < INFINITY;
    }
    best.ahead = nan_where(~done, best.ahead);
    return best;
}

/* The point is built from the centre, so it is on the disc however long the flight. */
PSI_INLINE void land(const psi_piece_t *piece, const rows_t *rows, const disc_t *disc,
                     const state_t *ray, search_t *search, arrival_t *arrival)
{
    lanes_t x = ray->x - dot(disc->k, disc->j, rows->along_x, rows->across_x);
    lanes_t y = ray->y - dot(disc->k, disc->j, rows->along_y, rows->across_y);
    lanes_t aside = cross(ray->vx, ray->vy, x, y);
    lanes_t root = psi_square_root(
        psi_fused(-aside, aside, piece->radii[0] * piece->radii[0] * search->square));
    search->first =
        (strike_t){(disc->ahead - root) * search->inverse,
                   -dot(root, aside, ray->vx, ray->vy) * search->inverse,
                   -cross(root, aside, ray->vx, ray->vy) * search->inverse, psi_broadcast(0)};
    state_t state = {piece->anchor.x + search->first.nx, piece->anchor.y + search->first.ny,
                     ray->vx, ray->vy};
    arrive(search, state, arrival);
    arrival->cell_x = psi_select(rows->swapped, rows->sense * disc->j, disc->k) + 0.0;
    arrival->cell_y = psi_select(rows->swapped, disc->k, rows->sense * disc->j) + 0.0;
}

void PSI_KERNEL_TABLE(psi_search_lattice)(const psi_table_t *table, uint32_t active,
                                          const state_t *states, arrival_t *arrivals)
{
    const psi_fast_plan_t *fast = table->fast;
    const psi_piece_t *piece = fast->pieces.items;
    const psi_point_t *basis = fast->summary.lattice.basis;
    double radius = piece->radii[0];
    bool overlap = 2 * radius * psi_norm(basis[1]) > psi_cross(basis[0], basis[1]);
    int vectors = count_vectors(active);
    state_t rays[VECTORS];
    search_t searches[VECTORS];
    rows_t rows[VECTORS];
    disc_t discs[VECTORS];
    for (int i = 0; i < vectors; i++) {
        rays[i] = (state_t){states[i].x - piece->anchor.x, states[i].y - piece->anchor.y,
                            states[i].vx, states[i].vy};
        begin_search(fast->past_bits, &rays[i], &searches[i]);
        rows[i] = choose_rows(basis, radius, &rays[i]);
    }
    for (int i = 0; i < vectors; i++)
        discs[i] = find_disc(&rows[i], &rays[i], radius * psi_square_root(searches[i].square),
                             overlap, active >> i * PSI_DOUBLE_LANES & ALL_LANES);
    for (int i = 0; i < vectors; i++)
        land(piece, &rows[i], &discs[i], &rays[i], &searches[i], &arrivals[i]);
}
