/* The calls that turn each row of one array into a row of another. */
#include "billiard/handle.h"
#include "billiard/measure/birkhoff.h"
#include "billiard/measure/tangent_map.h"
#include "billiard/motion/next_hit.h"
#include "billiard/walls/law.h"
#include "core/parallel_for.h"
#include "shape/query/nearby.h"

#include <physsim/billiard_measure.h>

static const uint64_t most_rows = UINT64_C(1) << 40;

typedef struct conversion conversion_t;

struct conversion {
    ps_status_t (*convert)(const conversion_t *conversion, size_t row);
    const double *input;
    double *output;
    double speed;
    const psi_table_t *table;
};

static ps_status_t convert_block(void *context, psi_block_t *block, psi_time_slice_t *slice)
{
    const conversion_t *conversion = context;
    for (; block->first < block->end && !slice->over; block->first++) {
        ps_status_t status = conversion->convert(conversion, block->first);
        if (status != PS_OK)
            return psi_fail(status, "row %zu: %s", block->first, ps_last_error());
        psi_slice_spend(slice, slice->step_cost);
    }
    return PS_OK;
}

static ps_status_t convert_rows(ps_billiard_t *billiard, conversion_t *conversion, size_t count,
                                size_t *done)
{
    PSI_TRY(psi_check_limit("the number of rows", count, most_rows));
    conversion->table = &billiard->table;
    PSI_WATCH(&billiard->progress, PSI_RESUMABLE);
    psi_parallel_for_t loop = {.pool = billiard->pool,
                               .progress = &billiard->progress,
                               .to = 1,
                               .count = count,
                               .least_block = 8,
                               .step_cost = psi_collision_cost(conversion->table),
                               .reports_early = true,
                               .work = convert_block,
                               .context = conversion};
    ps_status_t status = psi_parallel_for(&loop);
    if (done)
        *done = loop.done;
    return status;
}

static ps_status_t read_particle(const conversion_t *conversion, size_t row, psi_site_t *site,
                                 psi_point_t *velocity)
{
    const double *particle = conversion->input + 4 * row;
    *velocity = (psi_point_t){particle[2], particle[3]};
    PSI_TRY(psi_check_coordinate("x", particle[0]));
    PSI_TRY(psi_check_coordinate("y", particle[1]));
    PSI_TRY(psi_check_length("the speed", psi_norm(*velocity)));
    return psi_shape_locate(conversion->table->shape, particle, site);
}

static ps_status_t to_birkhoff(const conversion_t *conversion, size_t row)
{
    psi_site_t site;
    psi_point_t velocity;
    PSI_TRY(read_particle(conversion, row, &site, &velocity));
    const psi_table_t *table = conversion->table;
    psi_birkhoff_t place = psi_birkhoff_at(psi_boundary_length(table->shape, &site),
                                           table->summary.perimeter, site.normal, velocity);
    conversion->output[2 * row] = place.s;
    conversion->output[2 * row + 1] = place.p;
    return PS_OK;
}

static ps_status_t from_birkhoff(const conversion_t *conversion, size_t row)
{
    psi_birkhoff_t place = {conversion->input[2 * row], conversion->input[2 * row + 1]};
    PSI_TRY(psi_check_finite("s", place.s));
    if (!(fabs(place.p) <= 1))
        return psi_fail(PS_EINVAL, "p is %.17g, but must be from -1 to 1", place.p);
    return psi_birkhoff_particle(conversion->table->shape, place, conversion->speed,
                                 conversion->output + 4 * row);
}

static ps_status_t tangent_map(const conversion_t *conversion, size_t row)
{
    const psi_table_t *table = conversion->table;
    psi_site_t site;
    psi_point_t velocity;
    PSI_TRY(read_particle(conversion, row, &site, &velocity));
    if (psi_dot(velocity, site.normal) < -0x1p-40 * psi_norm(velocity))
        return psi_fail(PS_EINVAL,
                        "the velocity (%g, %g) points into the wall; give the outgoing one",
                        velocity.x, velocity.y);
    psi_particle_t particle;
    psi_hit_t hit;
    PSI_TRY(psi_particle_start(table, conversion->input + 4 * row, 0, &particle));
    PSI_TRY(psi_find_hit(table, &particle, INFINITY, &hit));
    double *matrix = conversion->output + 4 * row;
    if (hit.duration < INFINITY && !hit.lost && !hit.corner &&
        table->rules[hit.site.wall].law->has_tangent_map)
        return psi_flight_derivative(table, &site, velocity, &hit, matrix);
    matrix[0] = matrix[1] = matrix[2] = matrix[3] = NAN;
    return PS_OK;
}

ps_status_t ps_billiard_to_birkhoff(ps_billiard_t *billiard, size_t count, const double *particles,
                                    double *coordinates, size_t *done)
{
    if (done)
        *done = 0;
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(particles);
    PSI_REQUIRE_POINTER(coordinates);
    conversion_t conversion = {.convert = to_birkhoff, .input = particles, .output = coordinates};
    return convert_rows(billiard, &conversion, count, done);
}

ps_status_t ps_billiard_from_birkhoff(ps_billiard_t *billiard, size_t count,
                                      const double *coordinates, double speed, double *particles,
                                      size_t *done)
{
    if (done)
        *done = 0;
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(coordinates);
    PSI_REQUIRE_POINTER(particles);
    PSI_TRY(psi_check_length("the speed", speed));
    conversion_t conversion = {from_birkhoff, coordinates, particles, .speed = speed};
    return convert_rows(billiard, &conversion, count, done);
}

ps_status_t ps_billiard_tangent_maps(ps_billiard_t *billiard, size_t count, const double *particles,
                                     double *matrices, size_t *done)
{
    if (done)
        *done = 0;
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(particles);
    PSI_REQUIRE_POINTER(matrices);
    conversion_t conversion = {.convert = tangent_map, .input = particles, .output = matrices};
    return convert_rows(billiard, &conversion, count, done);
}

static size_t list_joints(const ps_shape_t *shape, double *lengths)
{
    psi_pieces_t pieces = psi_boundary_pieces(shape);
    size_t count = 0;
    for (const psi_piece_t *piece = pieces.items; piece < pieces.items + pieces.boundary_count;
         piece++) {
        if (piece > pieces.items && !piece[-1].ends_loop && piece[-1].wall == piece->wall &&
            piece->corners[0] == PSI_NONE)
            continue;
        if (lengths)
            lengths[count] = piece->offset;
        count++;
    }
    return count;
}

ps_status_t ps_billiard_get_joints(const ps_billiard_t *billiard, size_t capacity, double *lengths,
                                   size_t *count)
{
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(count);
    *count = list_joints(billiard->table.shape, NULL);
    if (capacity == 0 && !lengths)
        return PS_OK;
    PSI_REQUIRE_POINTER(lengths);
    PSI_TRY(psi_check_capacity("lengths", capacity, *count));
    list_joints(billiard->table.shape, lengths);
    return PS_OK;
}
