#include "geometry/conic_roots.h"

#include "core/root_bracket.h"

psi_restriction_t psi_restriction(const psi_piece_t *piece, const psi_curve_t *curve)
{
    psi_point_t gradient = psi_piece_gradient(piece, curve->origin);
    psi_point_t v = curve->velocity, w = curve->bend;
    double value = psi_piece_value(piece, curve->origin), k = curve->closure;
    double slope = psi_dot(gradient, v), pull = psi_dot(gradient, w);
    double second = pull - psi_piece_form(piece, v, v) / 2;
    /* On a circular curve |displacement|^2 = v^2 u^2 / (1 + k u^2), so one denominator cancels. */
    if (psi_piece_is_straight(piece) || psi_curve_is_straight(curve) ||
        (curve->circular && piece->bend[0] == piece->bend[1]))
        return (psi_restriction_t){piece, curve, gradient, {value, slope, second + k * value}, 2};
    return (psi_restriction_t){piece,
                               curve,
                               gradient,
                               {value, slope, second + 2 * k * value,
                                k * slope - psi_piece_form(piece, v, w),
                                k * (k * value + pull) - psi_piece_form(piece, w, w) / 2},
                               4};
}

/* From a start on the wall the expansion about it keeps tiny values accurate.  From afar it would
 * lose a small piece in the rounding of large terms. */
double psi_restriction_value(const psi_restriction_t *restriction, double u)
{
    psi_point_t d = psi_curve_displacement(restriction->curve, u);
    if (restriction->terms[0] == 0)
        return psi_dot(restriction->gradient, d) - psi_piece_form(restriction->piece, d, d) / 2;
    return psi_piece_value(restriction->piece, psi_add(restriction->curve->origin, d));
}

/* Whether a value of F at u means a distance of at most `tolerance`. */
static bool is_zero(const psi_restriction_t *restriction, double u, double value, double tolerance)
{
    psi_point_t gradient =
        psi_piece_gradient(restriction->piece, psi_curve_point(restriction->curve, u));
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

static double value_of_restriction(double u, void *restriction)
{
    return psi_restriction_value(restriction, u);
}

double psi_restriction_root(const psi_restriction_t *restriction, double from, double from_value,
                            double to, double to_value)
{
    return narrow(value_of_restriction, restriction, from, from_value, to, to_value);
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

int psi_restriction_turns(const psi_restriction_t *restriction, double turns[PSI_MAX_TURNS])
{
    const double *terms = restriction->terms;
    double end = restriction->curve->end;
    if (restriction->degree == 2) {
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
static bool grazes_from_behind(const psi_restriction_t *restriction, double peak, double value,
                               double tolerance)
{
    return value < 0 && is_zero(restriction, peak, value, tolerance);
}

static int quadratic_exit(const psi_restriction_t *restriction, double tolerance, double *exit)
{
    double c = restriction->terms[0], b = restriction->terms[1], a = restriction->terms[2];
    if ((b >= 0 && a >= 0) || (b <= 0 && c <= 0))
        return 0;
    double discriminant = b * b - 4 * a * c;
    if (16 * discriminant < b * b) { /* cancellation: take it from the value at the vertex */
        double vertex = -b / (2 * a), value = psi_restriction_value(restriction, vertex);
        discriminant = -4 * a * value * (1 + restriction->curve->closure * vertex * vertex);
        if (a < 0 && grazes_from_behind(restriction, vertex, value, tolerance))
            discriminant = 0;
        if (!(discriminant >= 0))
            return 0;
    }
    *exit = b < 0 ? 2 * c / (sqrt(discriminant) - b) : (b + sqrt(discriminant)) / (-2 * a);
    return *exit <= restriction->curve->end;
}

static int quartic_exits(const psi_restriction_t *restriction, double tolerance, double *exits)
{
    double stops[PSI_MAX_TURNS + 1], from = 0, from_value = restriction->terms[0];
    int last = psi_restriction_turns(restriction, stops), count = 0;
    stops[last] = restriction->curve->end;
    for (int i = 0; i <= last && count < PSI_MAX_EXITS - 1; i++) {
        double value = psi_restriction_value(restriction, stops[i]);
        if (from_value > 0 && value < 0)
            exits[count++] = psi_restriction_root(restriction, from, from_value, stops[i], value);
        else if (i > 0 && value < from_value &&
                 (from_value == 0 || grazes_from_behind(restriction, from, from_value, tolerance)))
            exits[count++] = from;
        from = stops[i];
        from_value = value;
    }
    return count;
}

/* Put the origin on the wall, and tell whether the curve leaves the shape right there.  A slope or
 * a curvature that is only rounding must not count, or the same wall would be hit for ever. */
static bool starts_outward(psi_restriction_t *restriction)
{
    double *terms = restriction->terms, k = restriction->curve->closure;
    terms[2] -= (restriction->degree == 2 ? k : 2 * k) * terms[0];
    terms[4] -= restriction->degree == 2 ? 0 : k * k * terms[0];
    terms[0] = 0;
    double rounding = PSI_PARALLEL * psi_norm(restriction->gradient);
    if (fabs(terms[2]) <= rounding * psi_norm(restriction->curve->bend))
        terms[2] = 0;
    if (terms[1] > 0)
        return false;
    if (terms[2] < 0 || terms[1] < -rounding * psi_norm(restriction->curve->velocity))
        return true;
    terms[1] = 0;
    return terms[2] == 0 && (terms[3] < 0 || (terms[3] == 0 && terms[4] < 0));
}

int psi_find_exits(const psi_piece_t *piece, const psi_curve_t *curve, double tolerance,
                   double exits[PSI_MAX_EXITS])
{
    psi_restriction_t restriction = psi_restriction(piece, curve);
    double value = restriction.terms[0];
    int count = 0;
    if (value * value <=
            tolerance * tolerance * psi_dot(restriction.gradient, restriction.gradient) &&
        starts_outward(&restriction))
        exits[count++] = 0;
    if (restriction.degree == 2)
        return count + quadratic_exit(&restriction, tolerance, exits + count);
    return count + quartic_exits(&restriction, tolerance, exits + count);
}
