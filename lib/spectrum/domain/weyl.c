/* The constant is (1 / 12 pi) times the integral of the curvature, plus a term for each corner
 * (Baltes and Hilf, Spectra of Finite Systems, 1976).
 *
 * The true count swings about the law by many levels, with a period 2 pi / l in k for each periodic
 * orbit of length l.  A smooth weight averages those swings away, so that one missing level shows,
 * as in Turing's method for the zeros of the zeta function. */
#include "spectrum/domain/weyl.h"

#include "geometry/angle.h"

enum {
    STRIPS = 64 /* the directions that are tried */
};

/* For the terms in 1 / k, which the law leaves out. */
static const double least_allowed = 0.4;

/* A corner between two sides of the same kind, or between a fixed and a free one. */
static double corner_term(double angle, bool mixed)
{
    double squares =
        mixed ? -(PSI_PI * PSI_PI / 2 + angle * angle) : PSI_PI * PSI_PI - angle * angle;
    return squares / (24 * PSI_PI * angle);
}

static double rim_constant(const psi_rim_t *rim)
{
    double sum = 0;
    for (size_t i = 0; i + 1 < rim->count; i++) {
        double turn = rim->samples[i].turn;
        sum += rim->samples[i].is_joint ? corner_term(PSI_PI - turn, false) : turn / (12 * PSI_PI);
    }
    return sum;
}

static double width_along(const psi_rim_t *rim, psi_point_t direction)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < rim->count; i++) {
        low = psi_min(low, psi_dot(rim->samples[i].at.point, direction));
        high = psi_max(high, psi_dot(rim->samples[i].at.point, direction));
    }
    return high - low;
}

/* No level is below that of the disc of the same area (Faber and Krahn), or that of a strip which
 * holds the shape.  The margin covers the rim between its samples. */
static double lowest_possible(const psi_rim_t *rim)
{
    double lowest = 2.4048 * sqrt(PSI_PI / rim->area);
    for (size_t i = 0; i < rim->count; i += 1 + rim->count / STRIPS)
        lowest = psi_max(lowest, PSI_PI / width_along(rim, rim->samples[i].at.normal));
    return 0.99 * lowest;
}

/* A side halves the angle of the rim where it ends. */
static void add_side(psi_weyl_t *weyl, const psi_rim_t *rim, const psi_sector_t *sector,
                     const psi_side_t *side)
{
    psi_rim_point_t end = psi_rim_locate(rim, side->length);
    double slant = fabs(psi_angle(psi_multiply(psi_conjugate(side->direction), end.normal)));
    double angle = PSI_PI / 2 - slant;
    weyl->perimeter -= side->sign * psi_distance(end.point, sector->center.point);
    weyl->constant += corner_term(angle, side->sign > 0) - corner_term(2 * angle, false) / 2;
}

/* A chord that is normal to the rim at both ends is as long as their two r.n together.  Mirrors
 * fold an orbit into a shorter one. */
psi_weyl_t psi_weyl_for(const psi_rim_t *rim, const psi_sector_t *sector)
{
    double copies = (double)sector->copies;
    psi_weyl_t weyl = {.area = rim->area / copies,
                       .constant = rim_constant(rim) / copies,
                       .perimeter = rim->perimeter / copies,
                       .rim_length = rim->perimeter / copies,
                       .shortest_orbit = 4 * sector->center.support,
                       .lowest = lowest_possible(rim)};
    if (sector->mirrors == 0)
        return weyl;
    const psi_side_t *sides = sector->sides;
    weyl.shortest_orbit *= psi_direction_of_turns(psi_min(1 / copies, 0.25)).y / 2;
    weyl.constant += corner_term(PSI_TURN / copies, sides[0].sign != sides[1].sign);
    for (size_t i = 0; i < 2; i++)
        add_side(&weyl, rim, sector, &sides[i]);
    return weyl;
}

double psi_weyl_count(const psi_weyl_t *weyl, double k)
{
    return (weyl->area * k - weyl->perimeter) * k / (4 * PSI_PI) + weyl->constant;
}

double psi_weyl_wavenumber(const psi_weyl_t *weyl, double count)
{
    double product = 16 * PSI_PI * weyl->area * psi_max(count - weyl->constant, 1);
    return (weyl->perimeter + sqrt(weyl->perimeter * weyl->perimeter + product)) / (2 * weyl->area);
}

/* A strip of width w and length L swings by about (L / w) sqrt(k w) / 6, the most of any shape. The
 * weight's Fourier transform falls as the fifth power. */
static double largest_swing(const psi_weyl_t *weyl, const psi_tally_t *tally)
{
    double orbit = weyl->shortest_orbit, periods = tally->reach * orbit / PSI_TURN;
    double swing = 1 + weyl->rim_length * sqrt((tally->middle + PSI_TURN / orbit) / orbit) / 2;
    return swing / psi_max(1, periods * periods * periods * periods);
}

/* The weight is cos^4 of a quarter turn times (k - middle) / reach.  From 0 to 1, the integral of
 * cos^4(pi x / 2) is 3/8, and that of x times it 3/16 - 1/pi^2. */
psi_tally_t psi_tally_begin(const psi_weyl_t *weyl, double low, double high)
{
    double middle = low > 0 ? (low + high) / 2 : 0, reach = high - middle;
    double density = (2 * weyl->area * middle - weyl->perimeter) / (4 * PSI_PI);
    double expected = 0.75 * reach * density;
    if (low == 0)
        expected = expected / 2 + weyl->constant +
                   weyl->area * reach * reach / PSI_TURN * (3.0 / 16 - 1 / (PSI_PI * PSI_PI));
    psi_tally_t tally = {.middle = middle, .reach = reach, .excess = -expected};
    tally.allowed = least_allowed + largest_swing(weyl, &tally);
    return tally;
}

void psi_tally_add(psi_tally_t *tally, double k)
{
    double cosine = psi_direction_of_turns((k - tally->middle) / tally->reach / 4).x;
    tally->excess += cosine * cosine * cosine * cosine;
}

ps_status_t psi_tally_check(const psi_tally_t *tally)
{
    if (fabs(tally->excess) <= tally->allowed)
        return PS_OK;
    return psi_fail(PS_ECONVERGE,
                    "the number of levels does not fit Weyl's law: there are %.2f levels too %s, "
                    "and %.2f are allowed" PSI_USE_THE_GRID,
                    fabs(tally->excess), tally->excess > 0 ? "many" : "few", tally->allowed);
}
