/* Let g(u) be the callback along the curve, and B >= |g''|.  From any sample a parabola then bounds
 * g, and with it the distance to the nearest root.  The march takes bolder steps than that, and
 * samples between two points until the safe distances from both overlap, or g is known to cross
 * once only.  With no bound, or on a step too short to split, a cubic is tested for a dip. */
#include "shape/raycast/implicit_march.h"

#include "core/progress.h"
#include "geometry/conic_roots.h"
#include "geometry/corner.h"
#include "shape/query/contains.h"
#include "shape/raycast/implicit_refine.h"

typedef struct {
    psi_probe_t probe;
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
    psi_search_t search = {.box = psi_box_around(point, march->probe.field->size * 0x1p-20)};
    for (size_t i;
         march->probe.field->has_corners && psi_search_next(&shape->index, &search, &i);) {
        const psi_corner_t *corner = psi_corner_at(shape, &shape->pieces[i], point);
        if (corner)
            return corner;
    }
    return NULL;
}

/* A field's wall may run on through the inside, where it belongs to a part that was cut away.  The
 * second look, just beyond, catches a shot at a corner where that part begins. */
static ps_status_t is_real(const march_t *march, const psi_sample_t *root, bool *real)
{
    const ps_shape_t *shape = march->shape;
    size_t field = (size_t)(march->probe.field - shape->fields);
    bool inside = false;
    if (shape->operands.count > 0)
        PSI_TRY(psi_shape_holds_behind(shape, field, root->point, &inside));
    psi_point_t heading = psi_curve_tangent(march->probe.curve, root->u);
    if (inside && psi_norm(heading) > 0)
        PSI_TRY(psi_shape_holds_behind(
            shape, field, psi_along(root->point, shape->tolerance, psi_unit(heading)), &inside));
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
    const psi_field_t *field = march->probe.field;
    const psi_corner_t *corner = find_corner(march, root->point);
    psi_site_t site = {root->point, normal_at(march->probe.curve, root), field->wall, PSI_NONE,
                       (int32_t)(field - march->shape->fields)};
    bool passes = psi_clears_corner(corner, site.normal, march->probe.curve, root->u);
    if (root->u == 0 && !corner)
        PSI_TRY(psi_is_far_face(march->shape, &site, march->probe.curve, &passes));
    if (!passes)
        PSI_TRY(is_real(march, root, &march->done));
    if (march->done && root->u < march->landing->u) {
        *march->landing = (psi_landing_t){.u = root->u, .site = site, .corner = corner};
        *march->memo = (psi_memo_t){field, root->point, root->gradient, root->value};
    }
    return PS_OK;
}

static ps_status_t cross(march_t *march, const psi_sample_t *front, const psi_sample_t *back)
{
    const psi_sample_t *start = &march->start;
    psi_sample_t root;
    PSI_TRY(psi_probe_refine(&march->probe, *front, *back, &root));
    double size = march->probe.field->size;
    bool shallow = start->slope * (root.u - start->u) < 0x1p-20 * size * start->steepness;
    if (start->value == 0 && shallow && psi_is_near(start->point, root.point, size / 256))
        PSI_TRY(psi_probe_refine_graze(&march->probe, start, &root));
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
static double find_doubt(const march_t *march, const psi_sample_t *left, const psi_sample_t *right,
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
    double doubt = find_doubt(march, left, right, &dips_left);
    if (!(doubt > left->u && doubt < right->u))
        return !left->behind && right->behind ? cross(march, left, right) : PS_OK;
    psi_sample_t middle;
    PSI_TRY(psi_probe_sample(&march->probe, doubt, &middle));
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
    psi_point_t point = psi_curve_point(march->probe.curve, u);
    const psi_memo_t *memo = march->memo;
    if (memo->field == march->probe.field && psi_is_same(memo->point, point)) {
        *start = psi_probe_describe(&march->probe, u, point, memo->value, memo->gradient);
        return PS_OK;
    }
    PSI_TRY(psi_probe_sample(&march->probe, u, start));
    return psi_probe_add_gradient(&march->probe, start);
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
    double speed = psi_norm(psi_curve_tangent(march->probe.curve, start->u));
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
    const psi_field_t *field = march->probe.field;
    double speed = psi_curve_top_speed(march->probe.curve, from, to);
    double hessian = field->hessian_bound * fabs(field->weight);
    march->bound = INFINITY;
    march->shortest_step = field->resolution / speed;
    if (hessian == INFINITY)
        return;
    double steepest =
        march->start.steepness + hessian * psi_min(speed * (to - from), 2 * field->size);
    march->bound =
        hessian * speed * speed + steepest * psi_curve_top_acceleration(march->probe.curve);
    march->shortest_step = psi_max(field->size * 0x1p-32, 4 * field->rounding) / speed;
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
        PSI_TRY(psi_probe_sample(&march->probe, psi_min(u, to), &right));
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
static int find_stops(const psi_field_t *field, const psi_curve_t *curve, double end, double *stops)
{
    psi_point_t origin = psi_map(&field->to_own, curve->origin);
    psi_point_t velocity = psi_multiply(field->to_own.factor, curve->velocity);
    psi_point_t bend = psi_multiply(field->to_own.factor, curve->bend);
    int count = 1;
    stops[0] = 0;
    for (int side = 0; side < 4; side++) {
        psi_point_t gap = psi_subtract(origin, side & 2 ? field->frame.high : field->frame.low);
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

ps_status_t psi_march(const ps_shape_t *shape, size_t field, const psi_curve_t *curve,
                      psi_memo_t *memo, psi_landing_t *landing)
{
    const psi_field_t *wall = &shape->fields[field];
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
