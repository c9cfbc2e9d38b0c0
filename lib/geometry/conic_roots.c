#include "geometry/conic_roots.h"

#include "core/root_bracket.h"

psi_profile_t psi_profile(const psi_piece_t *piece, const psi_curve_t *curve)
{
    psi_point_t gradient = psi_piece_gradient(piece, curve->origin);
    psi_point_t v = curve->velocity, w = curve->bend;
    double value = psi_piece_value(piece, curve->origin), k = curve->closure;
    double slope = psi_dot(gradient, v), pull = psi_dot(gradient, w);
    double second = pull - psi_piece_form(piece, v, v) / 2;
    /* On a circular curve |displacement|^2 = v^2 u^2 / (1 + k u^2), so one denominator cancels. */
    if (psi_piece_is_straight(piece) || psi_curve_is_straight(curve) ||
        (curve->circular && piece->bend[0] == piece->bend[1]))
        return (psi_profile_t){piece, curve, gradient, {value, slope, second + k * value}, 2};
    return (psi_profile_t){piece,
                           curve,
                           gradient,
                           {value, slope, second + 2 * k * value,
                            k * slope - psi_piece_form(piece, v, w),
                            k * (k * value + pull) - psi_piece_form(piece, w, w) / 2},
                           4};
}

/* From a start on the wall the expansion about it keeps tiny values accurate.  From afar it would
 * lose a small piece in the rounding of large terms. */
double psi_profile_value(const psi_profile_t *profile, double u)
{
    psi_point_t d = psi_curve_displacement(profile->curve, u);
    if (profile->terms[0] == 0)
        return psi_dot(profile->gradient, d) - psi_piece_form(profile->piece, d, d) / 2;
    return psi_piece_value(profile->piece, psi_add(profile->curve->origin, d));
}

bool psi_profile_is_zero(const psi_profile_t *profile, double u, double value, double tolerance)
{
    psi_point_t gradient = psi_piece_gradient(profile->piece, psi_curve_point(profile->curve, u));
    return fabs(value) <= tolerance * psi_norm(gradient);
}

static double narrow(psi_scalar_fn function, const void *context, double from, double from_value,
                     double to, double to_value)
{
    psi_bracket_t bracket = from_value >= 0 ? (psi_bracket_t){from, from_value, to, to_value}
                                            : (psi_bracket_t){to, to_value, from, from_value};
    psi_narrow_bracket(&bracket, function, (void *)context, 0);
    return bracket.inside;
}

static double value_of_profile(double u, void *profile)
{
    return psi_profile_value(profile, u);
}

double psi_profile_root(const psi_profile_t *profile, double from, double from_value, double to,
                        double to_value)
{
    return narrow(value_of_profile, profile, from, from_value, to, to_value);
}

int psi_quadratic_roots(const double terms[3], double end, double roots[2])
{
    double largest = psi_max(fabs(terms[1]), sqrt(fabs(terms[0])) * sqrt(fabs(terms[2])));
    double c = terms[0] / largest, b = terms[1] / largest, a = terms[2] / largest;
    double discriminant = b * b - 4 * a * c;
    if (!(discriminant >= 0))
        return 0;
    double q = -(b + copysign(sqrt(discriminant), b)) / 2;
    double both[2] = {psi_min(c / q, q / a), psi_max(c / q, q / a)};
    int count = 0;
    for (int i = 0; i < 2; i++)
        if (both[i] > 0 && both[i] < end)
            roots[count++] = both[i];
    return count;
}

static double slope_of_quartic(double u, void *context)
{
    const double *terms = context;
    return terms[1] + u * (2 * terms[2] + u * (3 * terms[3] + u * 4 * terms[4]));
}

int psi_profile_turns(const psi_profile_t *profile, double turns[PSI_MAX_TURNS])
{
    const double *terms = profile->terms;
    double end = profile->curve->end;
    if (profile->degree == 2) {
        turns[0] = -terms[1] / (2 * terms[2]);
        return turns[0] > 0 && turns[0] < end;
    }
    double stops[3], from = 0, from_slope = terms[1];
    int last = psi_quadratic_roots((double[]){terms[2], 3 * terms[3], 6 * terms[4]}, end, stops);
    stops[last] = end;
    int count = 0;
    for (int i = 0; i <= last; i++) {
        double slope = slope_of_quartic(stops[i], (void *)terms);
        if ((i > 0 || from_slope != 0) && (slope < 0) != (from_slope < 0))
            turns[count++] = narrow(slope_of_quartic, terms, from, from_slope, stops[i], slope);
        from = stops[i];
        from_slope = slope;
    }
    return count;
}

/* A curve that comes within rounding of the wall from behind, and turns away, has just left the
 * shape along a tangent. */
static bool grazes_from_behind(const psi_profile_t *profile, double peak, double value,
                               double tolerance)
{
    return value < 0 && psi_profile_is_zero(profile, peak, value, tolerance);
}

static int quadratic_exit(const psi_profile_t *profile, double tolerance, double *exit)
{
    double c = profile->terms[0], b = profile->terms[1], a = profile->terms[2];
    if ((b >= 0 && a >= 0) || (b <= 0 && c <= 0))
        return 0;
    double discriminant = b * b - 4 * a * c;
    if (16 * discriminant < b * b) { /* cancellation: take it from the value at the vertex */
        double vertex = -b / (2 * a), value = psi_profile_value(profile, vertex);
        discriminant = -4 * a * value * (1 + profile->curve->closure * vertex * vertex);
        if (a < 0 && grazes_from_behind(profile, vertex, value, tolerance))
            discriminant = 0;
        if (!(discriminant >= 0))
            return 0;
    }
    *exit = b < 0 ? 2 * c / (sqrt(discriminant) - b) : (b + sqrt(discriminant)) / (-2 * a);
    return *exit <= profile->curve->end;
}

static int quartic_exits(const psi_profile_t *profile, double tolerance, double *exits)
{
    double stops[PSI_MAX_TURNS + 1], from = 0, from_value = profile->terms[0];
    int last = psi_profile_turns(profile, stops), count = 0;
    stops[last] = profile->curve->end;
    for (int i = 0; i <= last && count < PSI_MAX_EXITS - 1; i++) {
        double value = psi_profile_value(profile, stops[i]);
        if (from_value > 0 && value < 0)
            exits[count++] = psi_profile_root(profile, from, from_value, stops[i], value);
        else if (i > 0 && value < from_value &&
                 (from_value == 0 || grazes_from_behind(profile, from, from_value, tolerance)))
            exits[count++] = from;
        from = stops[i];
        from_value = value;
    }
    return count;
}

/* Put the origin on the wall, and tell whether the curve leaves the shape right there.  A slope or
 * a curvature that is only rounding must not count, or the same wall would be hit for ever. */
static bool starts_outward(psi_profile_t *profile)
{
    double *terms = profile->terms, k = profile->curve->closure;
    terms[2] -= (profile->degree == 2 ? k : 2 * k) * terms[0];
    terms[4] -= profile->degree == 2 ? 0 : k * k * terms[0];
    terms[0] = 0;
    double rounding = PSI_PARALLEL * psi_norm(profile->gradient);
    if (fabs(terms[2]) <= rounding * psi_norm(profile->curve->bend))
        terms[2] = 0;
    if (terms[1] > 0)
        return false;
    if (terms[2] < 0 || terms[1] < -rounding * psi_norm(profile->curve->velocity))
        return true;
    terms[1] = 0;
    return terms[2] == 0 && (terms[3] < 0 || (terms[3] == 0 && terms[4] < 0));
}

int psi_find_exits(const psi_piece_t *piece, const psi_curve_t *curve, double tolerance,
                   double exits[PSI_MAX_EXITS])
{
    psi_profile_t profile = psi_profile(piece, curve);
    double value = profile.terms[0];
    int count = 0;
    if (value * value <= tolerance * tolerance * psi_dot(profile.gradient, profile.gradient) &&
        starts_outward(&profile))
        exits[count++] = 0;
    if (profile.degree == 2)
        return count + quadratic_exit(&profile, tolerance, exits + count);
    return count + quartic_exits(&profile, tolerance, exits + count);
}
