#include "shape/raycast/implicit_refine.h"

enum {
    MOST_SAMPLES = 1 << 23
};

/* Within the callback's rounding of the wall its sign is noise, but its slope is not. */
static void find_side(const psi_sampler_t *sampler, psi_sample_t *sample)
{
    if (sample->slope < 0)
        sample->behind = sample->value <= sampler->exactness * sample->steepness;
    else
        sample->behind = sample->value < -sampler->level_set->rounding * sample->steepness;
}

psi_sample_t psi_sampler_describe(const psi_sampler_t *sampler, double u, psi_point_t point,
                                  double value, psi_point_t gradient)
{
    psi_sample_t sample = {.u = u,
                           .value = value,
                           .slope = psi_dot(gradient, psi_curve_tangent(sampler->curve, u)),
                           .point = point,
                           .gradient = gradient,
                           .steepness = psi_norm(gradient),
                           .has_gradient = true};
    find_side(sampler, &sample);
    return sample;
}

ps_status_t psi_sampler_add_gradient(const psi_sampler_t *sampler, psi_sample_t *sample)
{
    psi_point_t gradient;
    if (sample->has_gradient)
        return PS_OK;
    PSI_TRY(psi_level_set_gradient(sampler->level_set, sample->point, &gradient));
    *sample = psi_sampler_describe(sampler, sample->u, sample->point, sample->value, gradient);
    return PS_OK;
}

static ps_status_t add_slope(const psi_sampler_t *sampler, psi_sample_t *sample)
{
    psi_point_t tangent = psi_curve_tangent(sampler->curve, sample->u);
    double speed = psi_norm(tangent), ahead;
    double step =
        psi_max(sampler->level_set->resolution * 0x1p-22, 256 * sampler->level_set->rounding);
    if (speed == 0)
        return psi_sampler_add_gradient(sampler, sample);
    PSI_TRY(psi_level_set_value(sampler->level_set, psi_along(sample->point, step / speed, tangent),
                                &ahead));
    sample->steepness = fabs(ahead - sample->value) / step;
    sample->slope = (ahead - sample->value) / step * speed;
    find_side(sampler, sample);
    /* Along the wall this slope is mostly error. */
    bool grazes =
        fabs(sample->value) < 0x1p-40 && sample->steepness * sampler->level_set->size < 0x1p-16;
    return grazes ? psi_sampler_add_gradient(sampler, sample) : PS_OK;
}

ps_status_t psi_sampler_sample(psi_sampler_t *sampler, double u, psi_sample_t *sample)
{
    const psi_level_set_t *level_set = sampler->level_set;
    if (++sampler->samples > MOST_SAMPLES)
        return psi_fail(PS_ECONVERGE,
                        "one flight called the boundary of wall %d more than %d times; give a "
                        "tighter hessian_bound or none",
                        level_set->wall, MOST_SAMPLES);
    *sample = (psi_sample_t){.u = u, .point = psi_curve_point(sampler->curve, u)};
    PSI_TRY(psi_level_set_value(level_set, sample->point, &sample->value));
    if (!level_set->gradient && level_set->hessian_bound == INFINITY)
        return add_slope(sampler, sample);
    return psi_sampler_add_gradient(sampler, sample);
}

/* Newton's method on Hermite's cubic, in units of the distance between the samples. */
double psi_predict_root(const psi_sample_t *near, const psi_sample_t *far)
{
    double span = far->u - near->u, rise = far->value - near->value;
    double first = near->slope * span, last = far->slope * span;
    double second = 3 * rise - 2 * first - last, third = first + last - 2 * rise;
    double share = -near->value / first;
    for (int step = 0; step < 8; step++) {
        double change = (near->value + share * (first + share * (second + share * third))) /
                        (first + share * (2 * second + 3 * share * third));
        share -= change;
        if (!(fabs(change) > 0x1p-26 * fabs(share)))
            break;
    }
    return near->u + share * span;
}

static bool is_on_wall(const psi_sample_t *sample, double distance)
{
    return sample->slope < 0 && fabs(sample->value) <= distance * sample->steepness;
}

static bool is_nearer(const psi_sample_t *sample, const psi_sample_t *other)
{
    return sample->slope < 0 && (other->slope >= 0 || fabs(sample->value) < fabs(other->value));
}

ps_status_t psi_sampler_refine(psi_sampler_t *sampler, psi_sample_t front, psi_sample_t back,
                               psi_sample_t *root)
{
    double least = sampler->exactness / psi_curve_top_speed(sampler->curve, front.u, back.u);
    bool from_front = is_nearer(&front, &back);
    psi_sample_t best = from_front ? front : back, second = from_front ? back : front, next;
    for (int step = 0; !is_on_wall(&best, sampler->exactness) && back.u - front.u > least; step++) {
        double u = psi_predict_root(&best, &second);
        if (!(u > front.u && u < back.u) || (step > 5 && step % 2 == 0))
            u = front.u + (back.u - front.u) / 2;
        if (u <= front.u || u >= back.u)
            break;
        PSI_TRY(psi_sampler_sample(sampler, u, &next));
        *(next.behind ? &back : &front) = next;
        if (is_nearer(&next, &best) || best.u < front.u || best.u > back.u) {
            second = best;
            best = next;
        } else if (is_on_wall(&best, sampler->level_set->rounding / 16)) {
            break; /* the callback's noise allows no better */
        } else {
            second = next;
        }
    }
    *root = best;
    return psi_sampler_add_gradient(sampler, root);
}

static ps_status_t sample_fully(psi_sampler_t *sampler, double u, psi_sample_t *sample)
{
    PSI_TRY(psi_sampler_sample(sampler, u, sample));
    return psi_sampler_add_gradient(sampler, sample);
}

/* A chord at an angle a stays within a^2 of the wall, so values locate its end only to rounding /
 * a^2 of its length.  Slopes do so to rounding / a: find where Simpson's rule gives them a mean of
 * zero.  That mean is nearly linear in u, so the secant from the start converges fast. */
ps_status_t psi_sampler_refine_graze(psi_sampler_t *sampler, const psi_sample_t *start,
                                     psi_sample_t *root)
{
    psi_sample_t end = *root, middle;
    for (int step = 0; step < 5; step++) {
        double span = end.u - start->u;
        PSI_TRY(sample_fully(sampler, start->u + span / 2, &middle));
        double mean = (start->slope + 4 * middle.slope + end.slope) / 6;
        double better = span * start->slope / (start->slope - mean);
        if (!(better >= 0 && start->u + better <= sampler->curve->end))
            return PS_OK;
        if (fabs(better - span) <= 0x1p-44 * span)
            break;
        psi_point_t own = psi_map(&sampler->level_set->to_own,
                                  psi_curve_point(sampler->curve, start->u + better));
        if (!psi_box_holds(sampler->level_set->frame, own))
            return PS_OK;
        PSI_TRY(sample_fully(sampler, start->u + better, &end));
    }
    if (!(fabs(end.value) < sampler->level_set->rounding * end.steepness))
        return PS_OK;
    root->u = end.u;
    root->point = psi_along(end.point, -end.value / (end.steepness * end.steepness), end.gradient);
    root->has_gradient = false;
    PSI_TRY(psi_level_set_value(sampler->level_set, root->point, &root->value));
    return psi_sampler_add_gradient(sampler, root);
}
