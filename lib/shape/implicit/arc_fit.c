#include "shape/implicit/arc_fit.h"

#include "core/progress.h"

/* The shortest arc that is split, as a share of the level set's size. */
static const double shortest_arc = 0x1p-24;

/* A wall as rough as noise would be split without end. */
enum {
    MOST_REFINED_PIECES = 1 << 17
};

/* The arc turns twice as much as its two chords do. */
psi_piece_t psi_traced_arc(psi_point_t start, psi_point_t middle, psi_point_t end)
{
    psi_point_t first = psi_subtract(middle, start), second = psi_subtract(end, middle);
    psi_piece_t arc =
        psi_arc(start, end, 2 * psi_angle(psi_multiply(psi_conjugate(first), second)));
    arc.role = PSI_PIECE_TRACED;
    arc.level_set = 0;
    return arc;
}

static ps_status_t add_segment(ps_shape_t *shape, psi_point_t start, psi_point_t end,
                               psi_role_t role)
{
    psi_piece_t segment = psi_segment(start, end);
    segment.role = role;
    segment.level_set = 0;
    return psi_shape_add_piece(shape, &segment);
}

/* Does the wall pass within the allowed error of the arc's two quarter points? */
static ps_status_t follows_wall(const psi_level_set_t *level_set, const psi_piece_t *arc,
                                bool *follows)
{
    double error = psi_max(PSI_TRACING_ERROR * level_set->size, level_set->rounding);
    *follows = arc->span < 0.25;
    for (int sampler = 0; sampler < 4 && *follows; sampler++) {
        psi_point_t point = psi_piece_point(arc, sampler & 2 ? 0.75 : 0.25);
        double value, side = sampler & 1 ? error : -error;
        PSI_TRY(psi_level_set_call(level_set, psi_along(point, side, psi_piece_normal(arc, point)),
                                   &value));
        *follows = (value >= 0) == (side > 0);
    }
    return PS_OK;
}

/* Halving closes in on a kink, where no arc fits.  `depth` ends it if the halves do not shrink. */
static ps_status_t fit(ps_shape_t *shape, psi_point_t start, psi_point_t end, int depth)
{
    PSI_TRY(psi_poll());
    const psi_level_set_t *level_set = shape->level_sets;
    double chord = psi_distance(start, end);
    psi_point_t middle = psi_midpoint(start, end);
    bool found = false, follows;
    if (depth < 24 && chord > psi_max(shortest_arc * level_set->size, 64 * level_set->rounding) &&
        shape->piece_count < MOST_REFINED_PIECES)
        PSI_TRY(psi_level_set_project(level_set, psi_left(psi_unit(psi_subtract(end, start))),
                                      chord, &middle, &found));
    if (!found)
        return add_segment(shape, start, end, PSI_PIECE_TRACED);
    psi_piece_t arc = psi_traced_arc(start, middle, end);
    PSI_TRY(follows_wall(level_set, &arc, &follows));
    if (follows)
        return psi_shape_add_piece(shape, &arc);
    PSI_TRY(fit(shape, start, middle, depth + 1));
    return fit(shape, middle, end, depth + 1);
}

/* A wall through a node of the grid is met there on more than one edge. */
static size_t merge_repeats(size_t count, psi_station_t *stations, double distance)
{
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (!psi_is_near(stations[i].point, stations[kept - 1].point, distance))
            stations[kept++] = stations[i];
    while (kept > 1 && psi_is_near(stations[kept - 1].point, stations[0].point, distance))
        stations[0].along_frame = stations[--kept].along_frame;
    return kept;
}

ps_status_t psi_shape_fit_loop(ps_shape_t *shape, size_t count, psi_station_t *stations)
{
    count = merge_repeats(count, stations, 8 * shape->level_sets->rounding);
    if (count < 3)
        return PS_OK;
    for (size_t i = 0; i < count; i++) {
        const psi_station_t *next = &stations[(i + 1) % count];
        PSI_TRY(next->along_frame
                    ? add_segment(shape, stations[i].point, next->point, PSI_PIECE_OPEN)
                    : fit(shape, stations[i].point, next->point, 0));
    }
    shape->pieces[shape->piece_count - 1].ends_loop = true;
    return PS_OK;
}
