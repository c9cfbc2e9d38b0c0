/* The end of a flight: straight, on a parabola, or on a circle. */
#include "billiard/motion/next_hit.h"

#include "billiard/fast/kernel_data.h"
#include "geometry/corner.h"
#include "shape/query/contains.h"
#include "shape/raycast/lattice_walk.h"

/* v - 2 (v.n) n, but never into the wall, though rounding may make v.n positive on a graze. */
static psi_point_t mirror(psi_point_t velocity, psi_point_t normal)
{
    return psi_along(velocity, 2 * fabs(psi_dot(velocity, normal)) / psi_dot(normal, normal),
                     normal);
}

/* The way back is open unless the particle started in the corner, or came from very near it.  Then
 * it is mirrored in the wall that blocks it, and failing that sent along the bisector. */
static psi_point_t leave_wedge(const psi_corner_t *corner, psi_point_t back)
{
    if (psi_corner_admits(corner, back) || psi_twin_admits(corner, back))
        return back;
    for (int side = 0; side < 2; side++)
        if (psi_dot(back, corner->normals[side]) < 0)
            back = mirror(back, corner->normals[side]);
    return psi_corner_admits(corner, back) ? back : psi_scale(psi_norm(back), corner->bisector);
}

/* A hit within rounding of the vertex is on it, which keeps a corner-to-corner orbit exact. */
static void turn_back(const ps_shape_t *shape, psi_point_t start, psi_hit_t *hit)
{
    const psi_corner_t *corner = hit->corner;
    bool at_vertex = psi_is_near(hit->site.point, corner->point, 4 * shape->tolerance);
    if (at_vertex)
        hit->site.point = corner->point;
    hit->mirrored = psi_subtract((psi_point_t){0, 0}, hit->incoming);
    if (!corner->reentrant && (at_vertex || psi_is_near(start, corner->point, corner->zone)))
        hit->mirrored = leave_wedge(corner, hit->mirrored);
}

static void arrive(const psi_table_t *table, const psi_particle_t *particle,
                   const psi_landing_t *landing, psi_hit_t *hit)
{
    hit->site = landing->site;
    hit->corner = landing->corner;
    hit->cell = psi_add(particle->cell, landing->cell);
    if (hit->corner)
        turn_back(table->shape, particle->position, hit);
    else
        hit->mirrored = mirror(hit->incoming, hit->site.normal);
}

/* A flight that gets this far from its start has left a bounded table. */
static double escape_distance(const ps_shape_t *shape)
{
    return psi_shape_is_periodic(shape) ? PSI_FURTHEST_CELL * shape->size : 2 * shape->size;
}

/* The curve ends once it has surely escaped: by its speed, or else by falling. */
static psi_curve_t free_fall(const psi_table_t *table, const psi_particle_t *particle)
{
    double distance = escape_distance(table->shape), pull = psi_norm(table->gravity);
    double speed = psi_norm(particle->velocity), end = 2 * distance / speed;
    if (speed * speed < 2 * pull * distance)
        end = (speed + sqrt(speed * speed + 2 * pull * distance)) / pull;
    return (psi_curve_t){particle->position, particle->velocity, psi_scale(0.5, table->gravity),
                         .end = end};
}

static ps_status_t fall_to_wall(const psi_table_t *table, const psi_particle_t *particle,
                                double horizon, psi_memo_t *memo, psi_hit_t *hit)
{
    psi_curve_t curve = free_fall(table, particle);
    psi_landing_t landing;
    PSI_TRY(psi_shape_cast(table->shape, &curve, horizon, memo, &landing));
    hit->lost = landing.outside || (landing.u == INFINITY && !psi_shape_is_periodic(table->shape));
    if (hit->lost || landing.u == INFINITY)
        return PS_OK;
    hit->duration = landing.u;
    hit->incoming = psi_curve_tangent(&curve, landing.u);
    arrive(table, particle, &landing, hit);
    return PS_OK;
}

/* With h = omega u / 2 = tan(angle / 2), the velocity turns by (1 + i h)^2 / (1 + h^2). */
static void arrive_on_circle(double omega, const psi_curve_t *curve, int quarters, double u,
                             psi_hit_t *hit)
{
    double h = omega * u / 2;
    hit->duration =
        quarters * (PSI_PI / 2) / fabs(omega) + (fabs(h) > 0x1p-30 ? u * atan(h) / h : u);
    psi_point_t change = psi_multiply((psi_point_t){-h, 1}, curve->velocity);
    hit->incoming = psi_along(curve->velocity, 2 * h / (1 + h * h), change);
}

/* A quarter turn at a time, after which the velocity has turned exactly. */
static ps_status_t circle_to_wall(const psi_table_t *table, const psi_particle_t *particle,
                                  double horizon, psi_memo_t *memo, psi_hit_t *hit)
{
    double omega = table->omega, quarter = 2 / fabs(omega);
    double escape = 2 * escape_distance(table->shape) / psi_norm(particle->velocity);
    psi_curve_t curve = {particle->position, particle->velocity, .closure = omega * omega / 4,
                         .end = psi_min(quarter, escape), .circular = true};
    for (int quarters = 0; quarters < 4; quarters++) {
        psi_point_t leftward = psi_left(curve.velocity);
        curve.bend = psi_scale(omega / 2, leftward);
        psi_landing_t landing; /* within a quarter turn, u is at most 4 / pi times the time */
        PSI_TRY(psi_shape_cast(table->shape, &curve, 1.3 * horizon, memo, &landing));
        if (landing.u < INFINITY && !landing.outside) {
            arrive_on_circle(omega, &curve, quarters, landing.u, hit);
            arrive(table, particle, &landing, hit);
            return PS_OK;
        }
        if (landing.outside || escape < quarter || 1.3 * horizon < quarter) {
            hit->lost = !psi_shape_is_periodic(table->shape);
            return PS_OK;
        }
        curve.origin = psi_curve_point(&curve, quarter);
        curve.velocity = psi_scale(copysign(1, omega), leftward);
    }
    return PS_OK;
}

/* A built-in wall within some roundings of the point, or a piece with its corner there; or NULL. */
static const psi_piece_t *find_piece_at(const ps_shape_t *shape, psi_point_t point)
{
    psi_search_t search = {.box = psi_box_around(point, 64 * shape->tolerance)};
    for (size_t i; psi_search_next(&shape->index, &search, &i);) {
        const psi_piece_t *piece = &shape->pieces[i];
        bool is_built_in = piece->role == PSI_PIECE_WALL || piece->role == PSI_PIECE_COVERED;
        if (is_built_in ? psi_piece_touches(piece, point, 64 * shape->tolerance)
                        : psi_corner_at(shape, piece, point) != NULL)
            return piece;
    }
    return NULL;
}

/* Whether a flight is outside the table a short way from its start. */
static ps_status_t sets_out_outside(const psi_table_t *table, const psi_particle_t *particle,
                                    const psi_hit_t *hit, bool *outside)
{
    const ps_shape_t *shape = table->shape;
    psi_curve_t curve = free_fall(table, particle);
    double elapsed = psi_curve_stride(&curve, 0, 0x1p-16 * shape->size), row[4];
    psi_particle_state(table, particle, elapsed, row);
    psi_point_t ahead = {row[0], row[1]};
    bool inside = true;
    if (hit->lost)
        PSI_TRY(psi_shape_holds(shape, ahead, PSI_RIM_OUTSIDE, &inside));
    else if (hit->duration > 2 * elapsed)
        PSI_TRY(psi_shape_admits(shape, ahead, &inside));
    *outside = !inside;
    return PS_OK;
}

/* Where walls lie within some roundings of each other, each can let a particle out because of the
 * others.  One that starts in such a pinch, and is outside at once, has hit a corner there. */
static ps_status_t catch_in_pinch(const psi_table_t *table, const psi_particle_t *particle,
                                  psi_hit_t *hit)
{
    static const psi_corner_t pinch;
    psi_point_t start = particle->position;
    const psi_piece_t *piece = find_piece_at(table->shape, start);
    bool outside = false;
    if (piece)
        PSI_TRY(sets_out_outside(table, particle, hit, &outside));
    if (outside)
        *hit = (psi_hit_t){.site = {start, psi_piece_normal(piece, start), piece->wall,
                                    (int32_t)(piece - table->shape->pieces), PSI_NONE},
                           .corner = &pinch,
                           .incoming = particle->velocity,
                           .mirrored = psi_subtract((psi_point_t){0, 0}, particle->velocity)};
    return PS_OK;
}

ps_status_t psi_find_hit(const psi_table_t *table, const psi_particle_t *particle, double until,
                         psi_memo_t *memo, psi_hit_t *hit)
{
    if (psi_table_is_quick(table) && table->quick->kernels->find_hit(table->quick, particle, hit))
        return PS_OK;
    *hit = (psi_hit_t){.duration = INFINITY, .site = {.wall = PS_NO_WALL}};
    if (!psi_table_has_gravity(table) && psi_magnitude(particle->velocity) < PSI_SMALLEST / 4)
        return PS_OK; /* it was at rest when gravity was switched off */
    /* With room for the rounding of the clock. */
    double horizon = (until - particle->time) * 1.001 + 2 * DBL_EPSILON * fabs(until);
    if (!psi_shape_is_periodic(table->shape))
        horizon = INFINITY;
    PSI_TRY(table->omega != 0 ? circle_to_wall(table, particle, horizon, memo, hit)
                              : fall_to_wall(table, particle, horizon, memo, hit));
    if (hit->lost)
        hit->duration = 0;
    /* The wall of a callback among operands runs on outside, and can stop a particle there. */
    bool may_have_left = hit->lost || table->shape->operands.count > 0;
    return may_have_left ? catch_in_pinch(table, particle, hit) : PS_OK;
}

ps_status_t psi_particle_step(const psi_table_t *table, psi_particle_t *particle, size_t index,
                              double until, psi_memo_t *memo, bool *moved)
{
    psi_hit_t hit;
    *moved = false;
    if (particle->fate != PS_FLYING)
        return PS_OK;
    PSI_TRY(psi_find_hit(table, particle, until, memo, &hit));
    *moved = psi_hit_is_due(particle, &hit, until);
    return *moved ? psi_collide(table, particle, index, &hit) : PS_OK;
}
