#include "shape/implicit/trace.h"

#include "core/memory.h"
#include "core/progress.h"

#include <stdlib.h>

enum {
    NOISE_PROBES = 7,
    MOST_PASSES = 16,
    MOST_JUNCTIONS = 4096,
    MOST_CROWDED_CORNERS = 1 << 14
};

/* How far the tip of a cusp can reach beyond its cut, as a share of the size. */
static const double blur = 0x1p-12;

/* No two samples of a piece of eight cells are much more than one cell apart. */
ps_status_t psi_tracer_prepare(psi_tracer_t *tracer, const psi_level_set_t *level_set,
                               double spacing)
{
    *tracer = (psi_tracer_t){
        .chain = {level_set, psi_fitter(psi_level_set_offset, level_set, level_set->frame),
                  .longest = 8 * spacing}};
    return psi_piece_grid_reset(&tracer->grid, level_set->frame);
}

void psi_tracer_release(psi_tracer_t *tracer)
{
    psi_piece_grid_release(&tracer->grid);
    free(tracer->chain.pieces);
    free(tracer->seeds.items);
    free(tracer->junctions.items);
}

static ps_status_t add_point(psi_points_t *points, psi_point_t point)
{
    psi_point_t *items =
        psi_grow(points->items, &points->capacity, points->count + 1, sizeof point);
    if (!items)
        return PS_ENOMEM;
    points->items = items;
    items[points->count++] = point;
    return PS_OK;
}

/* A product of walls that is zero on its bounds is positive again just beyond their corners. */
ps_status_t psi_tracer_add_seed(psi_tracer_t *tracer, psi_point_t seed)
{
    psi_box_t inner =
        psi_box_grown(tracer->chain.level_set->bounds, -tracer->chain.fitter.rounding);
    if ((seed.x < inner.low.x || seed.x > inner.high.x) &&
        (seed.y < inner.low.y || seed.y > inner.high.y))
        return PS_OK;
    PSI_TRY(psi_check_limit("the number of points found on the wall", tracer->seeds.count + 1,
                            PSI_MAX_PIECES));
    return add_point(&tracer->seeds, seed);
}

ps_status_t psi_tracer_add_crossing(psi_tracer_t *tracer, const psi_point_t ends[2],
                                    const double values[2])
{
    if ((values[0] >= 0) == (values[1] >= 0))
        return PS_OK;
    psi_point_t seed;
    PSI_TRY(psi_poll_round(tracer->seeds.count * 16 + 15));
    PSI_TRY(psi_level_set_crossing(tracer->chain.level_set, ends, values, &seed));
    return psi_tracer_add_seed(tracer, seed);
}

/* The lesser error of two short fits.  A small loop or a corner spoils only the longer. */
static ps_status_t measure_noise_at(const psi_chain_t *chain, psi_point_t seed, double *noise)
{
    psi_fitter_t lenient = chain->fitter;
    lenient.tolerance = psi_greatest_noise(&lenient) / 16;
    *noise = INFINITY;
    for (int power = -13; power >= -17 && *noise > chain->fitter.tolerance / 8; power -= 4) {
        psi_point_t start = {seed.x + ldexp(lenient.size, power), seed.y}, next;
        PSI_TRY(psi_level_set_circle(chain->level_set, seed, start, 0.1, 0.1 + PSI_TURN, &next));
        psi_fit_t fit = {.error = INFINITY};
        if (!isnan(next.x))
            PSI_TRY(psi_fit_piece(&lenient, seed, next, NULL, &fit));
        *noise = fit.error < INFINITY && fit.steepness < 8 ? psi_min(*noise, fit.error) : 0;
    }
    return PS_OK;
}

static int compare_numbers(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* A function that works in single precision has a staircase for a wall, whose steps must not be
 * taken for corners.  Some seeds, spread by the golden ratio, tell their height.  A wall along an
 * axis has no steps, so it is taken from the second noisiest. */
static ps_status_t measure_noise(psi_tracer_t *tracer)
{
    psi_fitter_t *fitter = &tracer->chain.fitter;
    double noise[NOISE_PROBES];
    for (int i = 0; i < NOISE_PROBES; i++) {
        size_t seed = (size_t)(fmod(0.6180339887 * (i + 1), 1) * (double)tracer->seeds.count);
        PSI_TRY(measure_noise_at(&tracer->chain, tracer->seeds.items[seed], &noise[i]));
    }
    qsort(noise, NOISE_PROBES, sizeof *noise, compare_numbers);
    fitter->least_tolerance = psi_max(
        fitter->least_tolerance, psi_min(8 * noise[NOISE_PROBES - 2], psi_greatest_noise(fitter)));
    return PS_OK;
}

typedef struct {
    const psi_chain_t *chain;
    psi_point_t point, normal;
    double distance;
} question_t;

static bool is_near(const void *context, size_t number)
{
    const question_t *question = context;
    if (number >= question->chain->count)
        return false;
    const psi_piece_t *piece = &question->chain->pieces[number];
    return psi_piece_touches(piece, question->point, question->distance + 32 * piece->error);
}

bool psi_tracer_has_wall_near(const psi_tracer_t *tracer, psi_point_t point, double distance)
{
    question_t question = {&tracer->chain, point, .distance = distance};
    return psi_piece_grid_any(&tracer->grid, psi_box_around(point, distance), is_near, &question);
}

static bool is_near_noise(const void *context, size_t number)
{
    const question_t *question = context;
    const psi_chain_t *chain = question->chain;
    if (number >= chain->count)
        return false;
    const psi_piece_t *piece = &chain->pieces[number];
    return piece->error > 16 * chain->fitter.least_tolerance &&
           psi_piece_distance(piece, question->point) <= question->distance;
}

/* Round a cusp that noise has blurred, the sign changes at random. */
static bool is_known(const psi_tracer_t *tracer, psi_point_t seed)
{
    const psi_fitter_t *fitter = &tracer->chain.fitter;
    question_t question = {&tracer->chain, seed, .distance = blur * fitter->size};
    psi_box_t box = psi_box_around(seed, question.distance);
    return psi_tracer_has_wall_near(tracer, seed, 2 * PSI_LEAST_WIDTH * fitter->rounding) ||
           psi_piece_grid_any(&tracer->grid, box, is_near_noise, &question);
}

/* The loop's first piece is met when it closes. */
static bool is_retraced(const void *context, size_t number)
{
    const question_t *question = context;
    const psi_chain_t *chain = question->chain;
    return number + 2 < chain->count && number != chain->first &&
           psi_piece_runs_through(&chain->pieces[number], question->point, question->normal);
}

static bool has_run_into_wall(const psi_tracer_t *tracer)
{
    const psi_piece_t *last = psi_chain_last(&tracer->chain);
    question_t question = {&tracer->chain, psi_piece_point(last, 0.5), last->linear, 0};
    return psi_piece_grid_any(&tracer->grid, psi_box_around(question.point, 0), is_retraced,
                              &question);
}

static ps_status_t index_last_piece(psi_tracer_t *tracer)
{
    const psi_piece_t *last = psi_chain_last(&tracer->chain);
    psi_box_t box = psi_box_with((psi_box_t){last->start, last->start}, last->end);
    return psi_piece_grid_add(&tracer->grid, tracer->chain.count - 1,
                              psi_box_grown(box, last->half / 16 + 32 * last->error));
}

/* Steps that halve towards a junction cannot pass over the mouth beside it. */
static double step_limit(const psi_tracer_t *tracer, size_t junctions)
{
    psi_point_t end = psi_chain_last(&tracer->chain)->end;
    double nearest = INFINITY;
    for (size_t i = 0; i < junctions; i++)
        nearest = psi_min(nearest, psi_distance(end, tracer->junctions.items[i]));
    return nearest / 2;
}

static ps_status_t refuse(psi_point_t point)
{
    return psi_fail(PS_EINVAL,
                    "the wall cannot be followed near (%.9g, %.9g): it is too rough there, or the "
                    "function does not always give the same value",
                    point.x, point.y);
}

/* A seed may lie in a speck of noise, or in the tip that was cut off a cusp.  Its chain then gets
 * nowhere, or runs at once into a wall that was already traced with care there. */
static bool is_false_start(const psi_tracer_t *tracer, psi_point_t seed, size_t junctions)
{
    const psi_chain_t *chain = &tracer->chain;
    double reach = blur * chain->fitter.size;
    for (size_t i = chain->first; i < chain->count; i++)
        if (!psi_is_near(chain->pieces[i].start, seed, reach))
            return false;
    return chain->stuck || step_limit(tracer, junctions) < reach + psi_chain_last(chain)->half;
}

/* Rounding can put a loop round an isolated zero.  It is hardly larger than its own error, or is a
 * polygon about the square root of rounding across. */
static bool is_speck(const psi_chain_t *chain)
{
    double length = 0, error = 0;
    for (size_t i = chain->first; i < chain->count; i++) {
        length += psi_distance(chain->pieces[i].start, chain->pieces[i].end);
        error = psi_max(error, chain->pieces[i].error);
    }
    if (chain->count - chain->first < 64 && length < 0x1p-24 * chain->fitter.size)
        return true;
    return error > 4 * chain->fitter.least_tolerance && length < 0x1p14 * error &&
           length < blur * chain->fitter.size;
}

/* `junctions` counts those of earlier passes. */
static ps_status_t follow_loop(psi_tracer_t *tracer, size_t junctions)
{
    psi_chain_t *chain = &tracer->chain;
    const psi_piece_t beginning = *psi_chain_last(chain);
    while (!psi_chain_has_returned(chain, &beginning)) {
        PSI_TRY(psi_poll());
        PSI_TRY(index_last_piece(tracer));
        const psi_piece_t *last = psi_chain_last(chain);
        if (chain->crowded_corners > MOST_CROWDED_CORNERS ||
            tracer->junctions.count > MOST_JUNCTIONS)
            return refuse(last->end);
        if (chain->stuck || has_run_into_wall(tracer)) {
            if (!is_false_start(tracer, beginning.start, junctions))
                return chain->stuck ? refuse(last->end)
                                    : add_point(&tracer->junctions, last->start);
            chain->count = chain->first;
            return PS_OK;
        }
        PSI_TRY(psi_chain_advance(chain, step_limit(tracer, junctions)));
    }
    PSI_TRY(psi_chain_close(chain, &beginning));
    PSI_TRY(index_last_piece(tracer));
    if (is_speck(chain))
        chain->count = chain->first;
    return PS_OK;
}

static ps_status_t follow_new_seeds(psi_tracer_t *tracer, size_t junctions)
{
    for (; tracer->next_seed < tracer->seeds.count; tracer->next_seed++) {
        psi_point_t seed = tracer->seeds.items[tracer->next_seed];
        bool begun = false;
        PSI_TRY(psi_poll_round(tracer->next_seed));
        if (!is_known(tracer, seed))
            PSI_TRY(psi_chain_begin(&tracer->chain, seed, &begun));
        if (begun)
            PSI_TRY(follow_loop(tracer, junctions));
    }
    return PS_OK;
}

/* A pass that finds new junctions has left out a part, and all is traced again. */
ps_status_t psi_tracer_follow_seeds(psi_tracer_t *tracer)
{
    if (tracer->next_seed == 0 && tracer->seeds.count > 0)
        PSI_TRY(measure_noise(tracer));
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        size_t junctions = tracer->junctions.count;
        PSI_TRY(follow_new_seeds(tracer, junctions));
        if (tracer->junctions.count == junctions)
            return PS_OK;
        tracer->next_seed = tracer->chain.count = 0;
        PSI_TRY(psi_piece_grid_reset(&tracer->grid, tracer->chain.level_set->frame));
    }
    return refuse(tracer->junctions.items[tracer->junctions.count - 1]);
}

/* Whether the function is still >= 0 beyond a piece on the frame. */
static ps_status_t find_role(const psi_level_set_t *level_set, psi_piece_t *piece)
{
    psi_point_t beyond = psi_along(psi_piece_point(piece, 0.5), -4 * piece->error, piece->linear);
    double value = -1;
    if (psi_piece_is_straight(piece) && !psi_box_holds(level_set->frame, beyond))
        PSI_TRY(psi_level_set_call(level_set, beyond, &value));
    piece->role = value >= 0 ? PSI_PIECE_OPEN : PSI_PIECE_WALL;
    return PS_OK;
}

ps_status_t psi_tracer_finish(const psi_tracer_t *tracer, ps_shape_t *shape)
{
    if (tracer->chain.count == 0)
        return psi_fail(PS_EINVAL,
                        "the shape is empty: its function was negative at every point sampled; "
                        "check its sign and bounds, or give a finer resolution");
    for (size_t i = 0; i < tracer->chain.count; i++) {
        psi_piece_t piece = tracer->chain.pieces[i];
        PSI_TRY(find_role(tracer->chain.level_set, &piece));
        PSI_TRY(psi_shape_add_fitted(shape, &piece));
    }
    return PS_OK;
}
