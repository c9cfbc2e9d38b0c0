/* Let g(u) be the callback along the curve, and B >= |g''|.  From any sample a parabola then bounds
 * g, and with it the distance to the nearest root.  The march takes bolder steps than that, and
 * samples between two points until the safe distances from both overlap, or g is known to cross
 * once only.  With no bound, or on a step too short to split, a cubic is tested for a dip. */
#include "shape/raycast/implicit_march.h"

#include "core/progress.h"
#include "geometry/conic_roots.h"
#include "shape/model.h"
#include "shape/query/contains.h"
#include "shape/raycast/hit_rules.h"
#include "shape/raycast/implicit_refine.h"

typedef struct {
    psi_sampler_t sampler;
    const ps_shape_t *shape;
    psi_memo_t *memo;
    psi_landing_t *landing;
    psi_sample_t start; /* of the stretch in hand */
    double bound, shortest_step;
    bool done;
} march_t;

/* How far g keeps the sample's side, forwards (direction 1) or backwards (-1). */
static double safe_distance(const psi_sample_t *sample, double direction, double bound)
{
    double side = sample->behind ? -1 : 1;
    double value = psi_max(side * sample->value, 0), slope = side * direction * sample->slope;
    if (bound == INFINITY)
        return 0;
    double root = sqrt(slope * slope + 2 * bound * value);
    if (slope < 0)
        return 2 * value / (root - slope);
    return bound > 0 ? (slope + root) / bound : INFINITY;
}

static const psi_corner_t *find_corner(const march_t *march, psi_point_t point)
{
    const ps_shape_t *shape = march->shape;
    psi_search_t search = {.box = psi_box_around(point, march->sampler.level_set->size * 0x1p-20)};
    for (size_t i;
         march->sampler.level_set->has_corners && psi_search_next(&shape->index, &search, &i);) {
        const psi_corner_t *corner = psi_corner_at(shape, &shape->pieces[i], point);
        if (corner)
            return corner;
    }
    return NULL;
}

/* A level set's wall may run on through the inside, where it belongs to a part that was cut away.
 * The second look, just beyond, catches a shot at a corner where that part begins. */
static ps_status_t is_real(const march_t *march, const psi_sample_t *root, bool *real)
{
    const ps_shape_t *shape = march->shape;
    size_t level_set = (size_t)(march->sampler.level_set - shape->level_sets);
    bool inside = false;
    if (shape->operands.count > 0)
        PSI_TRY(psi_shape_holds_behind(shape, level_set, root->point, &inside));
    psi_point_t heading = psi_curve_tangent(march->sampler.curve, root->u);
    if (inside && psi_norm(heading) > 0)
        PSI_TRY(psi_shape_holds_behind(shape, level_set,
                                       psi_along(root->point, shape->tolerance, psi_unit(heading)),
                                       &inside));
    *real = !inside;
    return PS_OK;
}

/* Where the gradient vanishes, the particle is sent back. */
static psi_point_t normal_at(const psi_curve_t *curve, const psi_sample_t *root)
{
    if (root->steepness > 0)
        return psi_unit(root->gradient);
    psi_point_t heading = psi_curve_tangent(curve, root->u);
    return psi_scale(-1, psi_unit(psi_norm(heading) > 0 ? heading : curve->bend));
}

static ps_status_t land(march_t *march, const psi_sample_t *root)
{
    const psi_level_set_t *level_set = march->sampler.level_set;
    const psi_corner_t *corner = find_corner(march, root->point);
    psi_site_t site = {root->point, normal_at(march->sampler.curve, root), level_set->wall,
                       PSI_NONE, (int32_t)(level_set - march->shape->level_sets)};
    bool passes = psi_clears_corner(corner, site.normal, march->sampler.curve, root->u);
    if (root->u == 0 && !corner)
        PSI_TRY(psi_is_far_face(march->shape, &site, march->sampler.curve, &passes));
    if (!passes)
        PSI_TRY(is_real(march, root, &march->done));
    if (march->done && root->u < march->landing->u) {
        *march->landing = (psi_landing_t){.u = root->u, .site = site, .corner = corner};
        *march->memo = (psi_memo_t){level_set, root->point, root->gradient, root->value};
    }
    return PS_OK;
}

static ps_status_t cross(march_t *march, const psi_sample_t *front, const psi_sample_t *back)
{
    const psi_sample_t *start = &march->start;
    psi_sample_t root;
    PSI_TRY(psi_sampler_refine(&march->sampler, *front, *back, &root));
    double size = march->sampler.level_set->size;
    bool shallow = start->slope * (root.u - start->u) < 0x1p-20 * size * start->steepness;
    if (start->value == 0 && shallow && psi_is_near(start->point, root.point, size / 256))
        PSI_TRY(psi_sampler_refine_graze(&march->sampler, start, &root));
    return land(march, &root);
}

/* Where the cubic through two samples on one side comes nearest to the other side, if it gets more
 * than halfway there; otherwise NaN. */
static double find_dip(const psi_sample_t *left, const psi_sample_t *right)
{
    double side = left->behind ? -1 : 1, span = right->u - left->u, shares[2];
    double rise = right->value - left->value, first = left->slope * span,
           last = right->slope * span;
    double second = 3 * rise - 2 * first - last, third = first + last - 2 * rise;
    int count = psi_quadratic_roots((double[]){first, 2 * second, 3 * third}, 1, shares);
    for (int i = 0; i < count; i++) {
        double s = shares[i], value = left->value + s * (first + s * (second + s * third));
        if (side * value < psi_min(side * left->value, side * right->value) / 2)
            return left->u + s * span;
    }
    return NAN;
}

/* The parameter that still needs a look between two samples, or NaN. */
static double next_sample(const march_t *march, const psi_sample_t *left, const psi_sample_t *right,
                          int *dips_left)
{
    double span = right->u - left->u;
    double from = left->u + safe_distance(left, 1, march->bound);
    double to = right->u - safe_distance(right, -1, march->bound);
    if (from >= to)
        return NAN;
    if (left->behind != right->behind) {
        double side = left->behind ? -1 : 1;
        double steepest = psi_min(side * left->slope + march->bound * (to - left->u),
                                  side * right->slope + march->bound * (right->u - from));
        if (steepest < 0 || side * (left->slope + right->slope) + march->bound * span < 0)
            return NAN;
    }
    if (span > 1.5 * march->shortest_step)
        return from + (to - from) / 2;
    return left->behind == right->behind && --*dips_left >= 0 ? find_dip(left, right) : NAN;
}

static ps_status_t examine(march_t *march, const psi_sample_t *left, const psi_sample_t *right,
                           int dips_left)
{
    double next = next_sample(march, left, right, &dips_left);
    if (!(next > left->u && next < right->u))
        return !left->behind && right->behind ? cross(march, left, right) : PS_OK;
    psi_sample_t middle;
    PSI_TRY(psi_sampler_sample(&march->sampler, next, &middle));
    PSI_TRY(examine(march, left, &middle, dips_left));
    return march->done ? PS_OK : examine(march, &middle, right, dips_left);
}

/* Aim at the root if the last two samples show one near, and otherwise go as far as the safe
 * distances are likely to overlap. */
static double choose_step(const march_t *march, const psi_sample_t *previous,
                          const psi_sample_t *sample)
{
    double safe = safe_distance(sample, 1, march->bound);
    double step = psi_max(2 * safe, march->shortest_step);
    if (sample->behind || sample->slope >= 0)
        return step;
    double aim = psi_predict_root(sample, previous) - sample->u;
    if (!(aim > 0))
        aim = -sample->value / sample->slope;
    return aim < psi_max(3 * safe, step) ? psi_max(aim, safe) : step;
}

static ps_status_t take_first_sample(march_t *march, double u)
{
    psi_sample_t *start = &march->start;
    psi_point_t point = psi_curve_point(march->sampler.curve, u);
    const psi_memo_t *memo = march->memo;
    if (memo->level_set == march->sampler.level_set && psi_is_same(memo->point, point)) {
        *start = psi_sampler_describe(&march->sampler, u, point, memo->value, memo->gradient);
        return PS_OK;
    }
    PSI_TRY(psi_sampler_sample(&march->sampler, u, start));
    return psi_sampler_add_gradient(&march->sampler, start);
}

/* A start within rounding of the wall is on it, and hits it at once if it heads out. */
static ps_status_t settle_start(march_t *march)
{
    psi_sample_t *start = &march->start, found = *start;
    if (fabs(start->value) > march->shape->tolerance * start->steepness) {
        bool inside = true;
        if (start->value < 0 && start->u == 0)
            PSI_TRY(psi_shape_admits(march->shape, start->point, &inside));
        march->done = march->landing->outside = !inside;
        return PS_OK;
    }
    double speed = psi_norm(psi_curve_tangent(march->sampler.curve, start->u));
    start->value = 0;
    start->behind = start->slope < -PSI_PARALLEL * start->steepness * speed;
    if (start->behind)
        return land(march, &found);
    start->slope = psi_max(start->slope, 0);
    return PS_OK;
}

/* |g''| <= |Hessian| |curve'|^2 + |grad f| |curve''|. */
static void set_steps(march_t *march, double from, double to)
{
    const psi_level_set_t *level_set = march->sampler.level_set;
    double speed = psi_curve_top_speed(march->sampler.curve, from, to);
    double hessian = level_set->hessian_bound * fabs(level_set->weight);
    march->bound = INFINITY;
    march->shortest_step = level_set->resolution / speed;
    if (hessian == INFINITY)
        return;
    double steepest =
        march->start.steepness + hessian * psi_min(speed * (to - from), 2 * level_set->size);
    march->bound =
        hessian * speed * speed + steepest * psi_curve_top_acceleration(march->sampler.curve);
    march->shortest_step = psi_max(level_set->size * 0x1p-32, 4 * level_set->rounding) / speed;
}

static ps_status_t march_between(march_t *march, double from, double to)
{
    PSI_TRY(take_first_sample(march, from));
    PSI_TRY(settle_start(march));
    set_steps(march, from, to);
    psi_sample_t previous = march->start, left = march->start, right;
    for (size_t step = 0; !march->done && left.u < to; step++) {
        PSI_TRY(psi_poll_round(step));
        double u =
            psi_max(left.u + choose_step(march, &previous, &left), left.u * (1 + DBL_EPSILON));
        PSI_TRY(psi_sampler_sample(&march->sampler, psi_min(u, to), &right));
        PSI_TRY(examine(march, &left, &right, 6));
        previous = left;
        left = right;
    }
    return PS_OK;
}

static void insert_in_order(double *stops, int count, double value)
{
    for (; count > 0 && stops[count - 1] > value; count--)
        stops[count] = stops[count - 1];
    stops[count] = value;
}

/* The curve's ends, and where it crosses the four lines of the frame, in order. */
static int find_stops(const psi_level_set_t *level_set, const psi_curve_t *curve, double end,
                      double *stops)
{
    psi_point_t origin = psi_map(&level_set->to_own, curve->origin);
    psi_point_t velocity = psi_multiply(level_set->to_own.factor, curve->velocity);
    psi_point_t bend = psi_multiply(level_set->to_own.factor, curve->bend);
    int count = 1;
    stops[0] = 0;
    for (int side = 0; side < 4; side++) {
        psi_point_t gap =
            psi_subtract(origin, side & 2 ? level_set->frame.high : level_set->frame.low);
        double terms[3] = {side & 1 ? gap.y : gap.x, side & 1 ? velocity.y : velocity.x,
                           side & 1 ? bend.y : bend.x},
               roots[2];
        terms[2] += terms[0] * curve->closure;
        for (int i = psi_quadratic_roots(terms, end, roots); i > 0; i--)
            insert_in_order(stops, count++, roots[i - 1]);
    }
    stops[count] = end;
    return count + 1;
}

ps_status_t psi_march(const ps_shape_t *shape, size_t level_set, const psi_curve_t *curve,
                      psi_memo_t *memo, psi_landing_t *landing)
{
    const psi_level_set_t *wall = &shape->level_sets[level_set];
    march_t march = {{wall, curve, DBL_EPSILON * psi_box_magnitude(wall->box), 0},
                     shape,
                     memo,
                     .landing = landing};
    double stops[10];
    int count = find_stops(wall, curve, psi_min(curve->end, landing->u), stops);
    for (int i = 0; i + 1 < count && !march.done; i++) {
        psi_point_t middle = psi_curve_point(curve, (stops[i] + stops[i + 1]) / 2);
        if (stops[i] < stops[i + 1] && psi_box_holds(wall->frame, psi_map(&wall->to_own, middle)))
            PSI_TRY(march_between(&march, stops[i], stops[i + 1]));
    }
    return PS_OK;
}
