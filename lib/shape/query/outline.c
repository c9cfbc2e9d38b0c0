/* The boundary as polygons, for drawing. */
#include "core/call.h"
#include "core/progress.h"
#include "shape/model.h"

typedef struct {
    double *points; /* NULL while counting */
    int64_t *walls;
    size_t count;
} outline_t;

static void add_row(outline_t *outline, psi_point_t point, int64_t wall)
{
    if (outline->points) {
        outline->points[2 * outline->count] = point.x;
        outline->points[2 * outline->count + 1] = point.y;
    }
    if (outline->walls)
        outline->walls[outline->count] = wall;
    outline->count++;
}

/* A chord over a range r of s strays by at most |d^2 height / ds^2| r^2 / 8. */
static size_t count_polynomial_chords(const psi_piece_t *piece, double tolerance)
{
    double bound = 0;
    for (int k = 2; k < PSI_PIECE_TERMS; k++)
        bound += k * (k - 1) * fabs(piece->height[k]);
    double range = psi_piece_abscissa(piece, piece->end) - psi_piece_abscissa(piece, piece->start);
    return (size_t)psi_max(ceil(range * sqrt(bound / (8 * tolerance))), 1);
}

/* A chord over an eccentric angle a strays by at most R a^2 / 8.  Even the smallest disc gets eight
 * sides. */
static size_t count_chords(const psi_piece_t *piece, double tolerance)
{
    if (psi_piece_is_straight(piece))
        return 1;
    if (psi_piece_is_polynomial(piece))
        return count_polynomial_chords(piece, tolerance);
    double radius =
        piece->level != 0 ? psi_max(piece->radii[0], piece->radii[1]) : 1 / fabs(piece->bend[0]);
    double angle = psi_min(sqrt(8 * tolerance / radius), PSI_TURN / 8);
    return (size_t)psi_max(ceil(piece->span / angle), 1);
}

static ps_status_t draw(const ps_shape_t *shape, double tolerance, outline_t *outline)
{
    for (size_t i = 0; i < shape->boundary_count; i++) {
        const psi_piece_t *piece = &shape->pieces[i];
        size_t chords = count_chords(piece, tolerance);
        outline->count += outline->points ? 0 : chords;
        for (size_t j = 0; outline->points && j < chords; j++) {
            PSI_TRY(psi_poll_round(outline->count));
            add_row(outline, psi_piece_point(piece, (double)j / (double)chords), piece->wall);
        }
        PSI_TRY(psi_poll_round(i));
        if (!piece->ends_loop)
            continue;
        add_row(outline, piece->end, PSI_NONE);
        if (i + 1 < shape->boundary_count)
            add_row(outline, (psi_point_t){NAN, NAN}, PSI_NONE);
    }
    return PS_OK;
}

ps_status_t ps_shape_get_outline(const ps_shape_t *shape, double tolerance, size_t capacity,
                                 double *points, int64_t *walls, size_t *count)
{
    PSI_REQUIRE_POINTER(shape);
    PSI_REQUIRE_POINTER(count);
    PSI_FLOAT_SCOPE(PSI_KEEP_SUBNORMALS);
    PSI_TRY(psi_check_nonnegative("the tolerance", tolerance));
    if (tolerance == 0)
        tolerance = 1e-4 * shape->size;
    if (tolerance < 1e-9 * shape->size)
        return psi_fail(PS_ELIMIT, "the tolerance is %g, but the minimum for this shape is %g",
                        tolerance, 1e-9 * shape->size);
    outline_t outline = {0};
    PSI_WATCH_THREAD();
    PSI_TRY(draw(shape, tolerance, &outline));
    *count = outline.count;
    if (!points && capacity == 0)
        return PS_OK;
    PSI_REQUIRE_POINTER(points);
    PSI_TRY(psi_check_capacity("points", capacity, *count));
    return draw(shape, tolerance, &(outline_t){points, walls, 0});
}
