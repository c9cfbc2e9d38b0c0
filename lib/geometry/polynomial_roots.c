/* In the frame of the piece's chord, the flight is clipped to a rectangle round the piece.  Along
 * each stretch that is left, F cleared of the flight's denominator is a polynomial. */
#include "geometry/polynomial_roots.h"

/* The sine of the angle below which a fitted normal does not tell inwards from outwards. */
static const double grazing = 0x1p-38;

typedef struct {
    const psi_piece_t *piece;
    psi_curve_t curve; /* in the frame of the chord */
    double tolerance;
    double *exits;
    int count;
} search_t;

/* F D^7 for u = from + t span, where the flight is (X, Y) / D and D(0) = 1. */
static psi_polynomial_t restrict_to(const search_t *search, double from, double span)
{
    const psi_curve_t *curve = &search->curve;
    const psi_piece_t *piece = search->piece;
    psi_point_t gone = psi_curve_displacement(curve, from), start = psi_add(curve->origin, gone);
    double k = curve->closure, weight = span / (1 + k * from * from);
    psi_polynomial_t d = {k != 0 ? 2 : 0, {1, 2 * k * from * weight, k * span * weight}};
    psi_point_t pull = psi_along(curve->bend, -k, gone);
    psi_point_t first =
        psi_along(psi_scale(d.terms[1], start), weight, psi_along(curve->velocity, 2 * from, pull));
    psi_point_t second = psi_along(psi_scale(d.terms[2], start), span * weight, pull);
    int degree = psi_curve_is_straight(curve) ? 1 : 2;
    double unit = 1 / piece->half;
    psi_polynomial_t s = {degree, {unit * start.x, unit * first.x, unit * second.x}};
    psi_polynomial_t value = {degree, {start.y, first.y, second.y}}, height;
    if (k == 0) {
        height = psi_polynomial_of(PSI_PIECE_TERMS, piece->height, &s);
    } else {
        psi_polynomial_t power = {0, {1}};
        height = (psi_polynomial_t){0, {piece->height[PSI_PIECE_TERMS - 1]}};
        for (int j = PSI_PIECE_TERMS - 2; j >= 0; j--) {
            if (j == 0)
                value = psi_polynomial_product(&power, &value);
            power = psi_polynomial_product(&power, &d);
            height = psi_polynomial_product(&height, &s);
            psi_polynomial_add(&height, piece->height[j], &power);
        }
    }
    psi_polynomial_add(&value, -1, &height);
    return value;
}

static void add_exit(search_t *search, double u)
{
    if (search->count < PSI_MAX_EXITS)
        search->exits[search->count++] = u;
}

/* Put the origin on the wall, and tell whether the flight leaves the shape right there. */
static bool starts_outward(const search_t *search, psi_polynomial_t *value, double span)
{
    value->terms[0] = 0;
    if (fabs(value->terms[1]) > grazing * span * psi_norm(search->curve.velocity))
        return value->terms[1] < 0;
    value->terms[1] = 0;
    return value->terms[2] < 0;
}

/* A flight that is within rounding behind the wall, and turns away from it, has just left the shape
 * along a tangent or at a joint.  Behind a two-sided wall it may well be on its way. */
static void search_stretch(search_t *search, double from, double to)
{
    double span = to - from, stops[PSI_MAX_DEGREE];
    double slack = search->tolerance * (search->piece->two_sided ? 0x1p-10 : 1);
    psi_polynomial_t value = restrict_to(search, from, span);
    if (from == 0 && fabs(value.terms[0]) <= search->tolerance &&
        starts_outward(search, &value, span))
        add_exit(search, 0);
    double t = 0, before = value.terms[0];
    for (int i = 0, count = psi_polynomial_stops(&value, stops); i < count; i++) {
        double after = psi_polynomial_value(&value, stops[i]);
        if (before > 0 && after < 0)
            add_exit(search, from + span * psi_polynomial_root(&value, t, before, stops[i], after));
        else if ((i > 0 || from > 0) && before <= 0 && before >= -slack && after < before)
            add_exit(search, from + span * t);
        t = stops[i];
        before = after;
    }
}

static void clip(double origin, double velocity, double low, double high, double range[2])
{
    if (velocity == 0) {
        range[1] = origin >= low && origin <= high ? range[1] : -INFINITY;
        return;
    }
    double first = (low - origin) / velocity, second = (high - origin) / velocity;
    range[0] = psi_max(range[0], psi_min(first, second));
    range[1] = psi_min(range[1], psi_max(first, second));
}

static void search_line(search_t *search, psi_box_t box)
{
    const psi_curve_t *line = &search->curve;
    double range[2] = {0, line->end};
    clip(line->origin.x, line->velocity.x, box.low.x, box.high.x, range);
    clip(line->origin.y, line->velocity.y, box.low.y, box.high.y, range);
    if (range[0] < range[1])
        search_stretch(search, range[0], range[1]);
}

static void insert_in_order(double *stops, int count, double value)
{
    for (; count > 0 && stops[count - 1] > value; count--)
        stops[count] = stops[count - 1];
    stops[count] = value;
}

static void search_curve(search_t *search, psi_box_t box)
{
    const psi_curve_t *curve = &search->curve;
    double stops[10] = {0}, roots[2];
    int count = 1;
    for (int side = 0; side < 4; side++) {
        psi_point_t gap = psi_subtract(curve->origin, side & 2 ? box.high : box.low);
        psi_point_t second = psi_along(curve->bend, curve->closure, gap);
        double along_x[3] = {gap.x, curve->velocity.x, second.x};
        double along_y[3] = {gap.y, curve->velocity.y, second.y};
        for (int i = psi_quadratic_roots(side & 1 ? along_y : along_x, curve->end, roots); i > 0;)
            insert_in_order(stops, count++, roots[--i]);
    }
    stops[count] = curve->end;
    for (int i = 0; i < count; i++)
        if (stops[i] < stops[i + 1] &&
            psi_box_holds(box, psi_curve_point(curve, (stops[i] + stops[i + 1]) / 2)))
            search_stretch(search, stops[i], stops[i + 1]);
}

int psi_find_polynomial_exits(const psi_piece_t *piece, const psi_curve_t *curve, double tolerance,
                              double exits[PSI_MAX_EXITS])
{
    psi_point_t turn = psi_conjugate(piece->axis);
    search_t search = {piece, *curve, tolerance, exits, 0};
    search.curve.origin = psi_multiply(turn, psi_subtract(curve->origin, piece->anchor));
    search.curve.velocity = psi_multiply(turn, curve->velocity);
    search.curve.bend = psi_multiply(turn, curve->bend);
    double bulge = piece->half / 16 + PSI_SAME_POINT * tolerance;
    psi_box_t box = {
        {psi_dot(piece->axis, psi_subtract(piece->start, piece->anchor)) - tolerance, -bulge},
        {psi_dot(piece->axis, psi_subtract(piece->end, piece->anchor)) + tolerance, bulge}};
    if (psi_curve_is_straight(curve))
        search_line(&search, box);
    else
        search_curve(&search, box);
    return search.count;
}
