#include "geometry/piece.h"

/* Below this turn the radius exceeds four chords. */
static const double flat_turn = 0.25;

/* From `point`, an arc runs through point + forward sin(angle) + inward (1 - cos(angle)). */
typedef struct {
    psi_point_t forward, inward;
} radii_t;

static radii_t conjugate_radii(const psi_piece_t *piece, psi_point_t point)
{
    psi_point_t gradient = psi_piece_gradient(piece, point);
    psi_point_t inward = piece->level != 0 ? psi_subtract(piece->anchor, point)
                                           : psi_scale(1 / piece->bend[0], gradient);
    double mean_bend = sqrt(piece->bend[0] * piece->bend[1]);
    return (radii_t){psi_scale(1 / mean_bend, psi_right(gradient)), inward};
}

static psi_point_t forward_guard(const psi_piece_t *piece, psi_point_t point)
{
    if (psi_piece_is_polynomial(piece))
        return piece->axis;
    if (piece->bend[0] == piece->bend[1])
        return psi_right(psi_piece_normal(piece, point));
    return psi_unit(psi_scale(piece->bend[0], psi_right(psi_subtract(piece->anchor, point))));
}

/* Fill in what follows from the equation and the ends. */
static psi_piece_t completed(psi_piece_t piece)
{
    piece.guards[0] = forward_guard(&piece, piece.start);
    piece.guards[1] = psi_scale(-1, forward_guard(&piece, piece.end));
    double magnitude = psi_magnitude(piece.anchor) + psi_max(piece.radii[0], piece.radii[1]);
    magnitude = psi_max(magnitude, psi_max(psi_magnitude(piece.start), psi_magnitude(piece.end)));
    piece.rounding = psi_max(piece.rounding, PSI_ROUNDING * magnitude);
    piece.corners[0] = piece.corners[1] = PSI_NONE;
    return piece;
}

psi_piece_t psi_segment(psi_point_t start, psi_point_t end)
{
    return completed((psi_piece_t){.anchor = start,
                                   .linear = psi_left(psi_unit(psi_subtract(end, start))),
                                   .axis = {1, 0},
                                   .start = start,
                                   .end = end});
}

psi_piece_t psi_arc(psi_point_t start, psi_point_t end, double turn)
{
    psi_piece_t arc = psi_segment(start, end);
    if (fabs(turn) < DBL_EPSILON)
        return arc;
    psi_point_t half = psi_direction(turn / 2);
    double radius = psi_distance(start, end) / (2 * half.y); /* negative on a right turn */
    arc.bend[0] = arc.bend[1] = 1 / radius;
    arc.span = fabs(turn);
    if (arc.span < flat_turn) {
        arc.linear = psi_multiply(psi_conjugate(half), arc.linear);
    } else {
        arc.anchor = psi_along(psi_midpoint(start, end), radius * half.x, arc.linear);
        arc.linear = (psi_point_t){0, 0};
        arc.level = radius / 2;
        arc.radii[0] = arc.radii[1] = fabs(radius);
    }
    return completed(arc);
}

psi_piece_t psi_ellipse(psi_point_t center, double semi_x, double semi_y)
{
    double minor = psi_min(semi_x, semi_y);
    psi_point_t rightmost = {center.x + semi_x, center.y};
    return completed((psi_piece_t){.anchor = center,
                                   .axis = {1, 0},
                                   .level = minor / 2,
                                   .bend = {minor / semi_x / semi_x, minor / semi_y / semi_y},
                                   .radii = {semi_x, semi_y},
                                   .start = rightmost,
                                   .end = rightmost,
                                   .span = PSI_TURN});
}

psi_piece_t psi_polynomial_piece(psi_point_t start, psi_point_t end,
                                 const double height[PSI_PIECE_TERMS])
{
    psi_piece_t piece = psi_segment(start, end);
    piece.anchor = psi_midpoint(start, end);
    piece.axis = psi_right(piece.linear);
    piece.half = psi_distance(start, end) / 2;
    for (int k = 0; k < PSI_PIECE_TERMS; k++)
        piece.height[k] = height[k];
    return piece;
}

psi_piece_t psi_piece_part(const psi_piece_t *piece, psi_point_t start, psi_point_t end,
                           double share)
{
    psi_piece_t part = *piece;
    part.start = start;
    part.end = end;
    part.span *= share;
    return completed(part);
}

psi_piece_t psi_piece_reversed(const psi_piece_t *piece)
{
    psi_piece_t reversed = *piece;
    reversed.linear = psi_scale(-1, piece->linear);
    reversed.level = -piece->level;
    reversed.bend[0] = -piece->bend[0];
    reversed.bend[1] = -piece->bend[1];
    if (psi_piece_is_polynomial(piece))
        reversed.axis = psi_scale(-1, piece->axis);
    for (int k = 0; k < PSI_PIECE_TERMS; k += 2)
        reversed.height[k] = -piece->height[k];
    return psi_piece_part(&reversed, piece->end, piece->start, 1);
}

psi_piece_t psi_piece_mapped(const psi_piece_t *piece, const psi_similarity_t *map)
{
    double factor = psi_norm(map->factor);
    psi_point_t rotation = psi_unit(map->factor);
    psi_piece_t mapped = *piece;
    mapped.anchor = psi_map(map, piece->anchor);
    mapped.linear = psi_multiply(rotation, piece->linear);
    if (piece->level == 0)
        mapped.linear = psi_unit(mapped.linear);
    mapped.axis = psi_unit(psi_multiply(rotation, piece->axis));
    mapped.level *= factor;
    for (int i = 0; i < 2; i++) {
        mapped.bend[i] /= factor;
        mapped.radii[i] *= factor;
    }
    mapped.half *= factor;
    for (int k = 0; k < PSI_PIECE_TERMS; k++)
        mapped.height[k] *= factor;
    mapped.error *= factor;
    mapped.rounding = factor * psi_max(piece->rounding, PSI_ROUNDING * psi_magnitude(map->from));
    return psi_piece_part(&mapped, psi_map(map, piece->start), psi_map(map, piece->end), 1);
}

psi_piece_t psi_piece_stretched(const psi_piece_t *piece, psi_point_t start, psi_point_t end)
{
    psi_point_t chord = psi_subtract(piece->end, piece->start);
    psi_point_t product = psi_multiply(psi_subtract(end, start), psi_conjugate(chord));
    psi_similarity_t map = {piece->start, start, psi_scale(1 / psi_dot(chord, chord), product)};
    psi_piece_t stretched = psi_piece_mapped(piece, &map);
    stretched.rounding = piece->rounding;
    return psi_piece_part(&stretched, start, end, 1);
}

psi_piece_t psi_piece_straightened(const psi_piece_t *piece, psi_point_t start, psi_point_t end)
{
    psi_piece_t segment = psi_segment(start, end);
    segment.rounding = psi_max(segment.rounding, piece->rounding);
    segment.error = piece->error;
    segment.wall = piece->wall;
    segment.wall_behind = piece->wall_behind;
    segment.role = piece->role;
    segment.ends_loop = piece->ends_loop;
    segment.two_sided = piece->two_sided;
    return segment;
}

void psi_piece_coordinates(const psi_piece_t *piece, psi_point_t origin, psi_point_t direction,
                           psi_polynomial_t coordinates[2])
{
    double from = psi_piece_abscissa(piece, piece->start);
    psi_polynomial_t s = {1, {from, psi_piece_abscissa(piece, piece->end) - from}};
    psi_polynomial_t height = psi_polynomial_of(PSI_PIECE_TERMS, piece->height, &s);
    for (int i = 0; i < 2; i++, direction = psi_left(direction)) {
        double offset = psi_dot(direction, psi_subtract(piece->anchor, origin));
        coordinates[i] = (psi_polynomial_t){0, {offset}};
        psi_polynomial_add(&coordinates[i], piece->half * psi_dot(direction, piece->axis), &s);
        psi_polynomial_add(&coordinates[i], psi_cross(piece->axis, direction), &height);
    }
}

static double polynomial_curvature(const psi_piece_t *piece, double s)
{
    double second = 0, slope = psi_piece_slope(piece, s), square = 1 + slope * slope;
    for (int k = PSI_PIECE_TERMS - 1; k > 1; k--)
        second = second * s + k * (k - 1) * piece->height[k];
    return second / (piece->half * piece->half * square * sqrt(square));
}

double psi_piece_curvature(const psi_piece_t *piece, psi_point_t point)
{
    if (psi_piece_is_polynomial(piece))
        return polynomial_curvature(piece, psi_piece_abscissa(piece, point));
    if (piece->bend[0] == piece->bend[1])
        return piece->bend[0];
    psi_point_t gradient = psi_piece_gradient(piece, point),
                tangent = psi_right(psi_unit(gradient));
    return psi_piece_form(piece, tangent, tangent) / psi_norm(gradient);
}

psi_point_t psi_piece_project(const psi_piece_t *piece, psi_point_t point)
{
    psi_point_t gradient = psi_piece_gradient(piece, point);
    return psi_along(point, -psi_piece_value(piece, point) / psi_dot(gradient, gradient), gradient);
}

bool psi_piece_touches(const psi_piece_t *piece, psi_point_t point, double distance)
{
    if (psi_is_near(point, piece->start, distance) || psi_is_near(point, piece->end, distance))
        return true;
    double value = psi_piece_value(piece, point);
    psi_point_t gradient = psi_piece_gradient(piece, point);
    return value * value <= distance * distance * psi_dot(gradient, gradient) &&
           psi_piece_spans(piece, point);
}

psi_point_t psi_piece_point(const psi_piece_t *piece, double share)
{
    if (share <= 0 || share >= 1)
        return share <= 0 ? piece->start : piece->end;
    if (psi_piece_is_straight(piece))
        return psi_along(piece->start, share, psi_subtract(piece->end, piece->start));
    if (psi_piece_is_polynomial(piece)) {
        double from = psi_piece_abscissa(piece, piece->start);
        double s = from + share * (psi_piece_abscissa(piece, piece->end) - from);
        psi_point_t local = {s * piece->half, psi_piece_height(piece, s)};
        return psi_add(piece->anchor, psi_multiply(piece->axis, local));
    }
    radii_t radii = conjugate_radii(piece, piece->start);
    psi_point_t half = psi_direction(share * piece->span / 2);
    psi_point_t chord = psi_along(psi_scale(half.x, radii.forward), half.y, radii.inward);
    return psi_piece_project(piece, psi_along(piece->start, 2 * half.y, chord));
}

double psi_piece_share(const psi_piece_t *piece, psi_point_t point)
{
    psi_point_t d = psi_subtract(point, piece->start);
    double share;
    if (psi_piece_is_straight(piece)) {
        psi_point_t chord = psi_subtract(piece->end, piece->start);
        share = psi_dot(d, chord) / psi_dot(chord, chord);
    } else if (psi_piece_is_polynomial(piece)) {
        share =
            psi_dot(d, piece->axis) / psi_dot(psi_subtract(piece->end, piece->start), piece->axis);
    } else {
        radii_t radii = conjugate_radii(piece, piece->start);
        double area = psi_cross(radii.forward, radii.inward);
        double angle = psi_angle((psi_point_t){1 - psi_cross(radii.forward, d) / area,
                                               psi_cross(d, radii.inward) / area});
        share = (angle < piece->span / 2 - PSI_PI ? angle + PSI_TURN : angle) / piece->span;
    }
    return psi_min(psi_max(share, 0), 1);
}

psi_curve_t psi_piece_curve(const psi_piece_t *piece, double from, double to)
{
    psi_point_t origin = psi_piece_point(piece, from);
    if (psi_piece_is_straight(piece))
        return (psi_curve_t){.origin = origin,
                             .velocity = psi_subtract(psi_piece_point(piece, to), origin),
                             .end = 1};
    radii_t radii = conjugate_radii(piece, origin);
    psi_point_t half = psi_direction((to - from) * piece->span / 2);
    double rate = 2 * half.y / half.x;
    return (psi_curve_t){.origin = origin,
                         .velocity = psi_scale(rate, radii.forward),
                         .bend = psi_scale(rate * rate / 2, radii.inward),
                         .closure = rate * rate / 4,
                         .end = 1,
                         .circular = piece->bend[0] == piece->bend[1]};
}

/* The point of the whole ellipse or circle that is furthest in a unit direction. */
static psi_point_t furthest_point(const psi_piece_t *piece, psi_point_t direction)
{
    if (piece->level == 0) {
        psi_point_t outward = psi_scale(-copysign(1, piece->bend[0]), piece->linear);
        double cosine = psi_dot(direction, outward), sine = psi_cross(direction, outward);
        psi_point_t step = {cosine > 0 ? sine * sine / (1 + cosine) : 1 - cosine, -sine};
        return psi_along(piece->anchor, 1 / fabs(piece->bend[0]), psi_multiply(direction, step));
    }
    if (piece->bend[0] == piece->bend[1])
        return psi_along(piece->anchor, piece->radii[0], direction);
    psi_point_t on_circle =
        psi_unit((psi_point_t){piece->radii[0] * psi_dot(piece->axis, direction),
                               piece->radii[1] * psi_cross(piece->axis, direction)});
    psi_point_t stretched = {piece->radii[0] * on_circle.x, piece->radii[1] * on_circle.y};
    return psi_add(piece->anchor, psi_multiply(piece->axis, stretched));
}

/* A coordinate can turn only on a polynomial that runs nearly along an axis. */
static psi_box_t with_turning_points(const psi_piece_t *piece, psi_box_t box)
{
    if (psi_min(fabs(piece->axis.x), fabs(piece->axis.y)) > 0.05)
        return box;
    psi_polynomial_t coordinates[2];
    double stops[PSI_MAX_DEGREE];
    psi_piece_coordinates(piece, piece->anchor, (psi_point_t){1, 0}, coordinates);
    int count = psi_polynomial_stops(&coordinates[fabs(piece->axis.x) > 0.5], stops);
    for (int i = 0; i < count; i++)
        box = psi_box_with(box, psi_piece_point(piece, stops[i]));
    return box;
}

psi_box_t psi_piece_box(const psi_piece_t *piece)
{
    psi_box_t box = psi_box_with((psi_box_t){piece->start, piece->start}, piece->end);
    if (psi_piece_is_polynomial(piece))
        return with_turning_points(piece, box);
    psi_point_t direction = {1, 0};
    for (int side = 0; side < 4 && !psi_piece_is_straight(piece); side++) {
        psi_point_t furthest = furthest_point(piece, direction);
        bool opposite = piece->level == 0 && psi_dot(direction, piece->linear) * piece->bend[0] > 0;
        if (!opposite && psi_piece_spans(piece, furthest))
            box = psi_box_with(box, furthest);
        direction = psi_left(direction);
    }
    return box;
}

psi_hull_t psi_piece_hull(const psi_piece_t *piece, double margin)
{
    if (psi_piece_is_straight(piece))
        return (psi_hull_t){
            {psi_box_around(piece->start, margin), psi_box_around(piece->end, margin)}};
    psi_box_t box = psi_box_grown(psi_piece_box(piece), margin);
    return (psi_hull_t){{box, box}};
}

static double angle_less_sine(double angle)
{
    if (angle > 1)
        return angle - psi_direction(angle).y;
    double sum = 1;
    for (int n = 20; n > 2; n -= 2)
        sum = 1 - sum * angle * angle / (n * (n + 1));
    return sum * angle * angle * angle / 6;
}

/* The area between a polynomial and the line through its ends, positive on the left. */
static double area_over_chord(const psi_piece_t *piece)
{
    psi_polynomial_t local[2];
    psi_piece_coordinates(piece, piece->anchor, piece->axis, local);
    double mean = 0;
    for (int k = 2; k < PSI_PIECE_TERMS; k++)
        mean += local[1].terms[k] * (1.0 / (k + 1) - 0.5);
    return mean * local[0].terms[1];
}

double psi_piece_swept_area(const psi_piece_t *piece, psi_point_t pole)
{
    double triangle =
        psi_cross(psi_subtract(piece->start, pole), psi_subtract(piece->end, piece->start)) / 2;
    if (psi_piece_is_straight(piece))
        return triangle;
    if (psi_piece_is_polynomial(piece))
        return triangle - area_over_chord(piece);
    double product = piece->level != 0 ? piece->radii[0] * piece->radii[1]
                                       : 1 / (piece->bend[0] * piece->bend[1]);
    return triangle + copysign(product, piece->bend[0]) * angle_less_sine(piece->span) / 2;
}

psi_point_t psi_piece_centroid(const psi_piece_t *piece)
{
    if (psi_piece_is_straight(piece))
        return psi_midpoint(piece->start, piece->end);
    if (psi_piece_is_polynomial(piece))
        return psi_along(psi_midpoint(piece->start, piece->end),
                         area_over_chord(piece) / psi_distance(piece->start, piece->end),
                         piece->linear);
    radii_t radii = conjugate_radii(piece, piece->start);
    double half_sine = psi_direction(piece->span / 2).y;
    psi_point_t sum = psi_along(psi_scale(2 * half_sine * half_sine, radii.forward),
                                angle_less_sine(piece->span), radii.inward);
    return psi_along(piece->start, 1 / piece->span, sum);
}

double psi_piece_distance(const psi_piece_t *piece, psi_point_t point)
{
    double to_ends = psi_min(psi_distance(point, piece->start), psi_distance(point, piece->end));
    return psi_min(psi_distance(point, psi_piece_point(piece, psi_piece_share(piece, point))),
                   to_ends);
}
