#include "geometry/arc_length.h"

#include "core/root_bracket.h"

/* The length of the ellipse (a cos t, b sin t) from t = 0 to an angle within a quarter turn, as
 *     b^2 s RF(x, y, z) + b^2 (a^2 - b^2) s^3 RD(x, y, z) / 3,
 * with s = sin t, x = b^2 cos^2 t, y = x + a^2 s^2 and z = b^2.  Carlson's duplication step brings
 * x, y and z four times closer, and after 28 they are equal to rounding (Numerical Algorithms 10,
 * 1995). */
static double length_from_axis(double a, double b, psi_point_t direction)
{
    double ratio = a / b, sine = direction.y;
    double x = direction.x * direction.x, y = x + ratio * ratio * sine * sine, z = 1;
    double sum = 0, weight = 1;
    for (int step = 0; step < 28; step++) {
        double root_x = sqrt(x), root_y = sqrt(y), root_z = sqrt(z);
        double shift = root_x * root_y + (root_x + root_y) * root_z;
        sum += weight / (root_z * (z + shift));
        weight /= 4;
        x = (x + shift) / 4;
        y = (y + shift) / 4;
        z = (z + shift) / 4;
    }
    double first_kind = 1 / sqrt((x + y + z) / 3);
    return b * sine * (first_kind + (ratio * ratio - 1) * sine * sine * sum);
}

static double length_at_angle(double a, double b, double angle)
{
    double half_turns = rint(angle / PSI_PI);
    return 2 * half_turns * length_from_axis(a, b, (psi_point_t){0, 1}) +
           length_from_axis(a, b, psi_direction(angle - half_turns * PSI_PI));
}

static double elliptic_length(const psi_piece_t *piece, double share)
{
    double a = piece->radii[0], b = piece->radii[1];
    psi_point_t d = psi_subtract(piece->start, piece->anchor);
    double from =
        psi_angle((psi_point_t){psi_dot(piece->axis, d) / a, psi_cross(piece->axis, d) / b});
    double to = from + copysign(share * piece->span, piece->bend[0]);
    return fabs(length_at_angle(a, b, to) - length_at_angle(a, b, from));
}

/* Gauss-Legendre quadrature of sqrt(1 + slope^2), which is within 1e-3 of 1 and nearly a parabola.
 */
static double polynomial_length(const psi_piece_t *piece, double share)
{
    static const double nodes[3] = {0.23861918608319691, 0.66120938646626451, 0.93246951420315203};
    static const double weights[3] = {0.46791393457269105, 0.36076157304813861,
                                      0.17132449237917035};
    double from = psi_piece_abscissa(piece, piece->start), sum = 0;
    double radius = share * (psi_piece_abscissa(piece, piece->end) - from) / 2;
    for (int i = 0; i < 6; i++) {
        double slope =
            psi_piece_slope(piece, from + radius * (1 + (i & 1 ? 1 : -1) * nodes[i / 2]));
        sum += weights[i / 2] * sqrt(1 + slope * slope);
    }
    return sum * radius * piece->half;
}

double psi_piece_length_to(const psi_piece_t *piece, double share)
{
    if (psi_piece_is_polynomial(piece))
        return polynomial_length(piece, share);
    if (psi_piece_is_straight(piece))
        return share * psi_distance(piece->start, piece->end);
    if (piece->bend[0] == piece->bend[1])
        return share * piece->span / fabs(piece->bend[0]);
    return elliptic_length(piece, share);
}

typedef struct {
    const psi_piece_t *piece;
    double length;
} goal_t;

static double length_left(double share, void *context)
{
    const goal_t *goal = context;
    return goal->length - psi_piece_length_to(goal->piece, share);
}

double psi_piece_share_at(const psi_piece_t *piece, double length)
{
    if (length <= 0 || length >= piece->length)
        return length > 0;
    if (piece->bend[0] == piece->bend[1] && !psi_piece_is_polynomial(piece))
        return length / piece->length;
    psi_bracket_t bracket = {0, length, 1, length - piece->length};
    psi_narrow_bracket(&bracket, length_left, &(goal_t){piece, length}, DBL_EPSILON);
    return bracket.inside;
}
