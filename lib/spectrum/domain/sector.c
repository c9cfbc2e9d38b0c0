#include "spectrum/domain/sector.h"

#include "geometry/angle.h"

enum {
    MAX_ORDER = 64, /* of the rotation that two mirrors make */
    BISECTIONS = 50
};

static const double largest_asymmetry = 1e-9;

psi_sector_t psi_whole_sector(const psi_rim_t *rim, psi_center_t center)
{
    return (psi_sector_t){.center = center, .copies = 1, .sides[1].length = rim->perimeter};
}

static psi_point_t reflect(psi_point_t direction, psi_point_t point)
{
    return psi_multiply(psi_multiply(direction, direction), psi_conjugate(point));
}

static bool is_on_left(const psi_rim_t *rim, psi_point_t direction, psi_point_t point)
{
    return psi_cross(direction, psi_subtract(point, rim->centroid)) >= 0;
}

/* Where the rim passes from the right of the side's line to its left. */
static void find_end(const psi_rim_t *rim, psi_side_t *side)
{
    const psi_sample_t *sample = rim->samples;
    while (sample + 2 < rim->samples + rim->count &&
           (is_on_left(rim, side->direction, sample[0].at.point) ||
            !is_on_left(rim, side->direction, sample[1].at.point)))
        sample++;
    double right = sample[0].length, left = sample[1].length;
    for (int i = 0; i < BISECTIONS; i++) {
        side->length = (right + left) / 2;
        psi_point_t point = psi_rim_locate(rim, side->length).point;
        *(is_on_left(rim, side->direction, point) ? &left : &right) = side->length;
    }
}

/* Mirror images lie equally far along the rim from the side's end.  Arc lengths may be less
 * accurate than the wall, so a miss along it counts for little. */
static double measure_asymmetry(const psi_rim_t *rim, const psi_side_t *side)
{
    double largest = 0;
    for (size_t i = 0; i < rim->count; i++) {
        psi_rim_point_t own = psi_rim_locate(rim, rim->samples[i].length);
        psi_rim_point_t opposite = psi_rim_locate(rim, 2 * side->length - rim->samples[i].length);
        psi_point_t image = reflect(side->direction, psi_subtract(own.point, rim->centroid));
        psi_point_t miss = psi_subtract(psi_add(rim->centroid, image), opposite.point);
        largest = psi_max(largest, fabs(psi_dot(miss, opposite.normal)) + 1e-3 * psi_norm(miss));
    }
    return largest;
}

static bool is_symmetric(const psi_sector_t *sector, const psi_rim_t *rim)
{
    return sector->asymmetry <= largest_asymmetry + 8 * rim->rounding;
}

/* Find the ends of the sides and the centre, once their directions are set. */
static void fit_to_rim(psi_sector_t *sector, const psi_rim_t *rim)
{
    psi_side_t *sides = sector->sides;
    for (size_t i = 0; i < 2; i++)
        find_end(rim, &sides[i]);
    if (sides[1].length <= sides[0].length)
        sides[1].length += rim->perimeter;
    for (size_t i = 0; i < sector->mirrors; i++)
        sector->asymmetry = psi_max(sector->asymmetry, measure_asymmetry(rim, &sides[i]));
    double along = psi_dot(psi_subtract(sector->center.point, rim->centroid), sides[0].direction);
    sector->center = psi_center_at(
        rim, psi_along(rim->centroid, sector->mirrors == 1 ? along : 0, sides[0].direction));
}

static psi_sector_t halved(psi_sector_t sector, psi_point_t direction, double sign)
{
    sector.mirrors = 1;
    sector.copies = 2;
    sector.sides[0] = (psi_side_t){.direction = direction, .sign = sign};
    sector.sides[1] = (psi_side_t){.direction = psi_scale(-1, direction), .sign = sign};
    return sector;
}

/* The second mirror lies pi / order from the first: anticlockwise, or else clockwise. */
static psi_sector_t narrowed(psi_sector_t sector, size_t order, bool anticlockwise, double sign)
{
    psi_side_t first = sector.sides[0];
    psi_point_t turn = psi_direction_of_turns((anticlockwise ? 0.5 : -0.5) / (double)order);
    sector.mirrors = 2;
    sector.copies = 2 * order;
    sector.sides[!anticlockwise] = first;
    sector.sides[anticlockwise] =
        (psi_side_t){.direction = psi_multiply(turn, first.direction), .sign = sign};
    return sector;
}

static ps_status_t add_second_mirror(psi_sector_t *sector, psi_point_t direction, double sign)
{
    psi_point_t turn = psi_multiply(psi_conjugate(sector->sides[0].direction), direction);
    double between = psi_angle((psi_point_t){fabs(turn.x), fabs(turn.y)});
    double order = round(PSI_PI / psi_max(between, 1e-3));
    if (order > MAX_ORDER || fabs(between - PSI_PI / order) > 1e-9)
        return psi_fail(
            PS_EINVAL,
            "the mirrors meet at %.10g radians; that must be pi / n, for an integer n from 2 to %d",
            between, MAX_ORDER);
    if ((size_t)order % 2 == 1 && sign != sector->sides[0].sign)
        return psi_fail(
            PS_EINVAL,
            "no function is even in one mirror and odd in another at an angle of pi / %g to it",
            order);
    *sector = narrowed(*sector, (size_t)order, turn.x * turn.y >= 0, sign);
    return PS_OK;
}

ps_status_t psi_sector_add_mirror(psi_sector_t *sector, const psi_rim_t *rim, double angle,
                                  double sign)
{
    if (sector->mirrors == 2)
        return psi_fail(PS_EINVAL, "there are two mirrors already, and they imply any others");
    psi_sector_t result = *sector;
    psi_point_t direction = psi_direction(fmod(angle, PSI_PI));
    if (sector->mirrors == 0)
        result = halved(result, direction, sign);
    else
        PSI_TRY(add_second_mirror(&result, direction, sign));
    fit_to_rim(&result, rim);
    if (!is_symmetric(&result, rim))
        return psi_fail(PS_EINVAL,
                        "the shape is not symmetric about the line at the angle %.10g through its "
                        "centroid: its mirror image misses it by %.2g of its size",
                        angle, result.asymmetry);
    *sector = result;
    return PS_OK;
}

/* If the shape has a mirror in this direction, give every class both signs in it. */
static size_t try_split(const psi_rim_t *rim, psi_point_t direction, size_t count,
                        psi_sector_t *classes)
{
    psi_sector_t split[PSI_MAX_CLASSES];
    for (size_t i = 0; i < 2 * count; i++) {
        psi_sector_t whole = classes[i / 2];
        double sign = i % 2 == 0 ? 1 : -1;
        split[i] =
            whole.mirrors == 0 ? halved(whole, direction, sign) : narrowed(whole, 2, true, sign);
        fit_to_rim(&split[i], rim);
        if (!is_symmetric(&split[i], rim))
            return count;
    }
    for (size_t i = 0; i < 2 * count; i++)
        classes[i] = split[i];
    return 2 * count;
}

size_t psi_sector_split(const psi_sector_t *sector, const psi_rim_t *rim,
                        psi_sector_t classes[PSI_MAX_CLASSES])
{
    size_t count = 1;
    classes[0] = *sector;
    /* The axes and the diagonals. */
    for (int eighths = 0; eighths < 4 && classes[0].mirrors == 0; eighths++)
        count = try_split(rim, psi_direction_of_turns(eighths / 8.0), count, classes);
    if (classes[0].mirrors == 1)
        count = try_split(rim, psi_left(classes[0].sides[0].direction), count, classes);
    return count;
}

/* Odd copies are reflected in the first side.  Each pair is then turned by one more of the rotation
 * that the two reflections make. */
psi_point_t psi_sector_image(const psi_sector_t *sector, size_t copy, psi_point_t point)
{
    if (copy % 2 == 1)
        point = reflect(sector->sides[0].direction, point);
    double turns = (double)(copy - copy % 2) / (double)sector->copies;
    return psi_multiply(psi_direction_of_turns(turns), point);
}
