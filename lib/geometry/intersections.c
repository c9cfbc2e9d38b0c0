#include "geometry/intersections.h"

#include "core/progress.h"
#include "core/root_bracket.h"
#include "geometry/box_tree.h"
#include "geometry/conic_roots.h"

typedef struct {
    const psi_piece_t *pieces;
    double tolerance;
    psi_intersection_fn take;
    void *context;
    size_t walked, other; /* the pair in hand */
    size_t pairs_left, lookups;
} finder_t;

/* A run of stops along the walked piece, all within the tolerance of the other's curve. */
typedef struct {
    bool open, reaches_end;
    psi_point_t nearest;
    double least;
} touch_t;

static ps_status_t report(const finder_t *finder, psi_point_t point)
{
    return finder->take(finder->context, finder->walked, finder->other, point);
}

static ps_status_t report_if_spanned(const finder_t *finder, psi_point_t point)
{
    const psi_piece_t *other = &finder->pieces[finder->other];
    point = psi_piece_project(other, point);
    return psi_piece_spans(other, point) ? report(finder, point) : PS_OK;
}

/* A touch that includes an end of the walked piece is that end, which is reported anyway. */
static ps_status_t close_touch(const finder_t *finder, touch_t *touch)
{
    bool counts = touch->open && !touch->reaches_end;
    touch->open = touch->reaches_end = false;
    return counts ? report_if_spanned(finder, touch->nearest) : PS_OK;
}

static void extend_touch(touch_t *touch, psi_point_t point, double value)
{
    if (!touch->open || fabs(value) < touch->least) {
        touch->nearest = point;
        touch->least = fabs(value);
    }
    touch->open = true;
}

/* Take in a stop, and tell whether the walk has crossed the other piece since the one before. */
static ps_status_t visit(const finder_t *finder, touch_t *touch, psi_point_t point, double before,
                         double value, bool *crossed)
{
    psi_point_t gradient = psi_piece_gradient(&finder->pieces[finder->other], point);
    *crossed = false;
    if (fabs(value) <= finder->tolerance * psi_norm(gradient))
        extend_touch(touch, point, value);
    else if (touch->open)
        return close_touch(finder, touch);
    else
        *crossed = (value < 0) != (before < 0);
    return PS_OK;
}

static ps_status_t walk_curve(const finder_t *finder, const psi_curve_t *curve, touch_t *touch)
{
    psi_restriction_t restriction = psi_restriction(&finder->pieces[finder->other], curve);
    double stops[PSI_MAX_TURNS + 1], from = 0, from_value = restriction.terms[0];
    int last = psi_restriction_turns(&restriction, stops);
    stops[last] = curve->end;
    for (int i = 0; i <= last; i++) {
        double value = psi_restriction_value(&restriction, stops[i]);
        bool crossed;
        PSI_TRY(
            visit(finder, touch, psi_curve_point(curve, stops[i]), from_value, value, &crossed));
        if (crossed) {
            double root = psi_restriction_root(&restriction, from, from_value, stops[i], value);
            PSI_TRY(report_if_spanned(finder, psi_curve_point(curve, root)));
        }
        from = stops[i];
        from_value = value;
    }
    return PS_OK;
}

/* The other's F along a polynomial piece, less its constant term.  If both are polynomials it has
 * degree 49, but slopes are so small that the terms left out do not move its turning points. */
static psi_polynomial_t value_along(const psi_piece_t *piece, const psi_piece_t *other)
{
    psi_polynomial_t local[2], value = {0};
    psi_piece_coordinates(piece, other->anchor, other->axis, local);
    psi_polynomial_add(&value, psi_dot(other->axis, other->linear), &local[0]);
    psi_polynomial_add(&value, psi_cross(other->axis, other->linear), &local[1]);
    if (psi_piece_is_polynomial(other)) {
        psi_polynomial_t s = {0};
        psi_polynomial_add(&s, 1 / other->half, &local[0]);
        psi_polynomial_t height = psi_polynomial_of(PSI_PIECE_TERMS, other->height, &s);
        psi_polynomial_add(&value, -1, &height);
    }
    for (int i = 0; i < 2 && other->bend[0] != 0; i++) {
        psi_polynomial_t square = psi_polynomial_product(&local[i], &local[i]);
        psi_polynomial_add(&value, -other->bend[i] / 2, &square);
    }
    return value;
}

static double value_at_share(double share, void *context)
{
    const finder_t *finder = context;
    return psi_piece_value(&finder->pieces[finder->other],
                           psi_piece_point(&finder->pieces[finder->walked], share));
}

static ps_status_t walk_polynomial(finder_t *finder, touch_t *touch)
{
    const psi_piece_t *piece = &finder->pieces[finder->walked];
    psi_polynomial_t along = value_along(piece, &finder->pieces[finder->other]);
    double stops[PSI_MAX_DEGREE], from = 0, from_value = value_at_share(0, finder);
    for (int i = 0, count = psi_polynomial_stops(&along, stops); i < count; i++) {
        double value = value_at_share(stops[i], finder);
        bool crossed;
        PSI_TRY(
            visit(finder, touch, psi_piece_point(piece, stops[i]), from_value, value, &crossed));
        if (crossed) {
            psi_bracket_t bracket = value < 0 ? (psi_bracket_t){from, from_value, stops[i], value}
                                              : (psi_bracket_t){stops[i], value, from, from_value};
            psi_narrow_bracket(&bracket, value_at_share, finder, DBL_EPSILON);
            PSI_TRY(report_if_spanned(finder, psi_piece_point(piece, bracket.inside)));
        }
        from = stops[i];
        from_value = value;
    }
    return PS_OK;
}

static ps_status_t walk_piece(finder_t *finder)
{
    const psi_piece_t *piece = &finder->pieces[finder->walked];
    const psi_piece_t *other = &finder->pieces[finder->other];
    double slack = finder->tolerance * psi_norm(psi_piece_gradient(other, piece->start));
    bool starts_on = fabs(psi_piece_value(other, piece->start)) <= slack;
    touch_t touch = {.open = starts_on, .reaches_end = starts_on};
    if (psi_piece_is_polynomial(piece))
        return walk_polynomial(finder, &touch);
    int parts = 1 + (int)(piece->span / 2);
    for (int part = 0; part < parts; part++) {
        psi_curve_t curve = psi_piece_curve(piece, (double)part / parts, (part + 1.0) / parts);
        PSI_TRY(walk_curve(finder, &curve, &touch));
    }
    return PS_OK;
}

static ps_status_t report_ends(const finder_t *finder, const psi_piece_t *piece,
                               const psi_piece_t *other)
{
    if (psi_piece_touches(other, piece->start, PSI_SAME_POINT * finder->tolerance))
        PSI_TRY(report(finder, piece->start));
    if (psi_piece_touches(other, piece->end, PSI_SAME_POINT * finder->tolerance))
        PSI_TRY(report(finder, piece->end));
    return PS_OK;
}

static bool lies_to_one_side(const psi_piece_t *segment, const psi_piece_t *line, double tolerance)
{
    double start = psi_piece_value(line, segment->start), end = psi_piece_value(line, segment->end);
    return psi_min(start, end) > PSI_HIT_RADIUS * tolerance ||
           psi_max(start, end) < -PSI_HIT_RADIUS * tolerance;
}

static double extent(const psi_piece_t *piece)
{
    return piece->span > PSI_PI ? 2 * psi_max(piece->radii[0], piece->radii[1])
                                : psi_distance(piece->start, piece->end);
}

static ps_status_t compare(finder_t *finder, size_t first, size_t second)
{
    const psi_piece_t *a = &finder->pieces[first], *b = &finder->pieces[second];
    if (psi_piece_is_straight(a) && psi_piece_is_straight(b) &&
        (lies_to_one_side(a, b, finder->tolerance) || lies_to_one_side(b, a, finder->tolerance)))
        return PS_OK;
    if (finder->pairs_left-- == 0)
        return psi_fail(PS_ELIMIT, "too many walls overlap: the limit is about 64 for each wall");
    bool walk_first = extent(a) <= extent(b); /* the smaller is less hurt by rounding */
    if (psi_piece_is_polynomial(a) != psi_piece_is_polynomial(b))
        walk_first = psi_piece_is_polynomial(a);
    finder->walked = walk_first ? first : second;
    finder->other = walk_first ? second : first;
    PSI_TRY(report_ends(finder, a, b));
    PSI_TRY(report_ends(finder, b, a));
    return walk_piece(finder);
}

static psi_box_t reach_of_piece(const void *context, size_t item)
{
    const finder_t *finder = context;
    return psi_box_grown(psi_piece_box(&finder->pieces[item]), PSI_SAME_POINT * finder->tolerance);
}

static psi_hull_t hull_of_piece(const void *context, size_t item)
{
    const finder_t *finder = context;
    return psi_piece_hull(&finder->pieces[item], PSI_SAME_POINT * finder->tolerance);
}

static ps_status_t compare_neighbors(finder_t *finder, const psi_box_tree_t *index,
                                     const uint32_t *groups, size_t first)
{
    const psi_piece_t *piece = &finder->pieces[first];
    psi_search_t search = {.box = reach_of_piece(finder, first)};
    if (psi_piece_is_straight(piece))
        search = psi_search_along(piece->start, piece->end, PSI_SAME_POINT * finder->tolerance);
    for (size_t second; psi_search_next(index, &search, &second);) {
        PSI_TRY(psi_poll_round(finder->lookups++));
        if (second > first && (!groups || groups[first] != groups[second]))
            PSI_TRY(compare(finder, first, second));
    }
    return PS_OK;
}

ps_status_t psi_find_intersections(size_t count, const psi_piece_t *pieces, const uint32_t *groups,
                                   double tolerance, psi_intersection_fn take, void *context)
{
    finder_t finder = {pieces, tolerance, take, context, .pairs_left = 64 * count + (1 << 20)};
    psi_box_tree_t index;
    ps_status_t status = psi_hull_tree_build(&index, count, hull_of_piece, &finder);
    for (size_t first = 0; first < count && status == PS_OK; first++)
        status = compare_neighbors(&finder, &index, groups, first);
    psi_box_tree_release(&index);
    return status;
}
