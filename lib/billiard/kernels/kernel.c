/* The kernels' table, and those for one particle. */
#include "billiard/kernels/wall_kernels.h"

/* Which search a lone orbit has compiled into its loop, where it stays in registers. */
typedef enum {
    DISCS_IN_BOX,
    FEW_WALLS,
    ANY_SEARCH
} lone_t;

PSI_INLINE lone_t choose_lone(const psi_table_t *table)
{
    if (search_of(table) != PSI_KERNEL_TABLE(psi_search_list) || table->fast->grid.columns > 0)
        return ANY_SEARCH;
    return table->fast->discs_in_box ? DISCS_IN_BOX : FEW_WALLS;
}

PSI_INLINE void arrive_alone(const psi_table_t *table, lone_t lone, const state_t *state,
                             arrival_t *arrival)
{
    if (lone == ANY_SEARCH) {
        search_of(table)(table, 1, state, arrival);
        return;
    }
    search_t search;
    search_alone(table->fast, state, &search, lone == DISCS_IN_BOX);
    arrival->regular =
        reflect(table->fast, state, &search, lone == DISCS_IN_BOX, &arrival->mirrored);
    arrival->strike = search.first;
    arrival->incoming_x = state->vx;
    arrival->incoming_y = state->vy;
}

static bool find_hit(const psi_table_t *table, const psi_particle_t *particle, psi_hit_t *hit)
{
    state_t state = in_every_lane(particle);
    arrival_t arrival;
    arrival.cell_x = arrival.cell_y = psi_broadcast(0);
    if (choose_lone(table) == ANY_SEARCH)
        arrive_alone(table, ANY_SEARCH, &state, &arrival);
    else
        arrive_alone(table, FEW_WALLS, &state, &arrival);
    if (!(psi_mask_bits(arrival.regular) & 1))
        return false;
    lanes_t normal[2];
    unit_normal(&arrival, normal);
    describe_hit(table->fast, &arrival, normal, 0, particle->cell, hit);
    return true;
}

PSI_INLINE void write_row(const psi_rows_t *rows, double time, psi_point_t shift, bool is_periodic,
                          const arrival_t *arrival, int32_t wall)
{
    if (!rows->values)
        return;
    double *row = rows->values + 5 * rows->count;
    row[0] = time;
    row[1] = is_periodic ? arrival->mirrored.x[0] + shift.x : arrival->mirrored.x[0];
    row[2] = is_periodic ? arrival->mirrored.y[0] + shift.y : arrival->mirrored.y[0];
    row[3] = arrival->mirrored.vx[0];
    row[4] = arrival->mirrored.vy[0];
    if (rows->walls)
        rows->walls[rows->count] = wall;
    if (rows->flags)
        rows->flags[rows->count] = 0;
    if (rows->normals) {
        lanes_t normal[2];
        unit_normal(arrival, normal);
        rows->normals[2 * rows->count] = normal[0][0];
        rows->normals[2 * rows->count + 1] = normal[1][0];
    }
}

PSI_INLINE void trace_rows(const psi_table_t *table, psi_particle_t *particle, double until,
                           size_t room, psi_rows_t *rows, lone_t lone)
{
    const psi_fast_plan_t *fast = table->fast;
    bool is_periodic = lone == ANY_SEARCH && fast->summary.is_periodic;
    psi_rows_t list = *rows;
    state_t state = in_every_lane(particle);
    double time = particle->time;
    for (size_t end = list.count + room; list.count < end; list.count++) {
        arrival_t arrival;
        arrive_alone(table, lone, &state, &arrival);
        bool regular = psi_mask_bits(arrival.regular) & 1;
        int32_t wall = regular ? fast->wall_of_piece[(int32_t)arrival.strike.piece[0]] : 0;
        double later = time + arrival.strike.time[0];
        if (!regular || !(later <= until) || !table->plain[wall])
            break;
        state = lone == ANY_SEARCH ? spread_lane(&arrival.mirrored, 0) : arrival.mirrored;
        time = later;
        psi_point_t shift = {0, 0};
        if (is_periodic) {
            particle->cell =
                psi_add(particle->cell, (psi_point_t){arrival.cell_x[0], arrival.cell_y[0]});
            shift = psi_lattice_shift(&fast->summary.lattice, particle->cell);
        }
        write_row(&list, time, shift, is_periodic, &arrival, wall);
    }
    store_lane(&state, 0, particle);
    particle->time = time;
    particle->collisions += list.count - rows->count;
    particle->stalls = list.count > rows->count ? 0 : particle->stalls;
    rows->count = list.count;
}

static void trace(const psi_table_t *table, psi_particle_t *particle, double until, size_t room,
                  psi_rows_t *rows)
{
    lone_t lone = choose_lone(table);
    if (lone == DISCS_IN_BOX)
        trace_rows(table, particle, until, room, rows, DISCS_IN_BOX);
    else if (lone == FEW_WALLS)
        trace_rows(table, particle, until, room, rows, FEW_WALLS);
    else
        trace_rows(table, particle, until, room, rows, ANY_SEARCH);
}

const psi_billiard_kernels_t PSI_KERNEL_TABLE(psi_billiard_kernels) = {
    PSI_KERNEL_TABLE(psi_fly_packet), trace, find_hit};
