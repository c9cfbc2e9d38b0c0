#include "geometry/angle.h"

/* Taylor series, nested from the smallest term, for |angle| <= pi / 4. */
static psi_point_t direction_near_axis(double angle)
{
    double square = angle * angle, cosine = 1, sine = 1;
    for (int n = 18; n > 0; n -= 2) {
        cosine = 1 - cosine * square * (1.0 / (n * (n - 1)));
        sine = 1 - sine * square * (1.0 / (n * (n + 1)));
    }
    return (psi_point_t){cosine, sine * angle};
}

psi_point_t psi_direction_of_turns(double turns)
{
    double quarters = 4 * (turns - rint(turns)), whole = rint(quarters);
    psi_point_t near = direction_near_axis((quarters - whole) * (PSI_PI / 2));
    if (whole == 0)
        return near;
    if (fabs(whole) == 2)
        return psi_scale(-1, near);
    return whole > 0 ? psi_left(near) : psi_right(near);
}

/* For 0 <= slope <= 1: halve the angle twice, then sum Gregory's series. */
static double arc_tangent(double slope)
{
    for (int halving = 0; halving < 2; halving++)
        slope /= 1 + sqrt(1 + slope * slope);
    double sum = 0;
    for (int n = 25; n > 0; n -= 2)
        sum = 1.0 / n - sum * slope * slope;
    return 4 * slope * sum;
}

double psi_angle(psi_point_t direction)
{
    double run = fabs(direction.x), rise = fabs(direction.y), angle = 0;
    if (rise > run)
        angle = PSI_PI / 2 - arc_tangent(run / rise);
    else if (rise > 0)
        angle = arc_tangent(rise / run);
    return copysign(direction.x < 0 ? PSI_PI - angle : angle, direction.y);
}
