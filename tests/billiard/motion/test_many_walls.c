/* The tree and the index of single exits, against a loop over all walls. */
#include "billiard/billiards.h"

#include <stdlib.h>

typedef enum {
    REGULAR,
    STAR,
    COMB,
    ROUGH,
    UNEVEN, /* convex, with sides of very different lengths */
    DENTED, /* convex but for a few narrow dents and spikes */
    POLYGON_KINDS
} polygon_kind_t;

static double radius_at(polygon_kind_t kind, size_t i, size_t count, uint64_t *seed)
{
    if (kind == STAR)
        return 1 - 0.6 * (double)(i % 2);
    if (kind == ROUGH)
        return 1 + 3 * next_uniform(seed) / (double)count;
    if (kind == DENTED && i % (count / 3) == 5)
        return 1 + (i / (count / 3) == 1 ? 0.2 : -0.2) * next_uniform(seed);
    return 1;
}

/* `count` is 2 more than a multiple of 4. */
static double *make_vertices(polygon_kind_t kind, size_t count, uint64_t *seed)
{
    double *vertices = malloc(2 * count * sizeof *vertices), teeth = floor((double)count / 4);
    for (size_t i = 0; i < count; i++) {
        double angle = 2 * M_PI * (double)i / (double)count,
               radius = radius_at(kind, i, count, seed);
        angle += kind == UNEVEN ? 0.33 * sin(3 * angle) : 0;
        double up = i % 4 == 1 || i % 4 == 2, back = floor((double)i / 4) + 0.5 * (i % 4 > 1);
        vertices[2 * i] = kind == COMB ? 1 - back / teeth + up : radius * cos(angle);
        vertices[2 * i + 1] = kind == COMB ? up : radius * sin(angle);
    }
    if (kind == COMB)
        memcpy(vertices + 2 * count - 4, (double[]){0, -0.5, 1, -0.5}, 4 * sizeof *vertices);
    return vertices;
}

static double first_side(const double *vertices, size_t count, const row_t *from, int64_t *side)
{
    double first = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double *start = vertices + 2 * i, *end = vertices + 2 * ((i + 1) % count);
        double dx = end[0] - start[0], dy = end[1] - start[1];
        double x = start[0] - from->x, y = start[1] - from->y, rise = from->vx * dy - from->vy * dx;
        double time = (x * dy - y * dx) / rise, share = (x * from->vy - y * from->vx) / rise;
        if (rise > 0 && share >= 0 && share <= 1 && time > 0 && time < first) {
            first = time;
            *side = (int64_t)i;
        }
    }
    return first;
}

enum {
    STARTS = 20
};

/* The orbits of scattered particles, as STARTS times `flights` + 1 rows, to be freed.  It destroys
 * the shape. */
static row_t *trace_orbits(ps_shape_t *shape, size_t flights, int64_t *walls)
{
    ps_billiard_t *billiard = billiard_in(shape);
    assert_ok(ps_billiard_scatter(billiard, STARTS, 1));
    double *starts = particles_of(billiard);
    row_t *rows = malloc(STARTS * (flights + 1) * sizeof *rows);
    for (size_t i = 0; i < STARTS; i++) {
        const double *start = starts + 4 * i;
        const orbit_t *orbit = trace(billiard, start[0], start[1], start[2], start[3], flights);
        ck_assert_uint_eq(orbit->count, flights + 1);
        memcpy(rows + i * (flights + 1), orbit->rows, (flights + 1) * sizeof *rows);
        if (walls)
            memcpy(walls + i * (flights + 1), orbit->walls, (flights + 1) * sizeof *walls);
    }
    ps_billiard_destroy(billiard);
    free(starts);
    return rows;
}

START_TEST(a_polygon_of_many_sides_agrees_with_a_loop_over_all)
{
    uint64_t seed = 7;
    for (size_t count = 30; count < 30000; count = 9 * count + 4) {
        int64_t walls[STARTS * 101];
        size_t flights = count < 1000 ? 100 : 20;
        double *vertices = make_vertices(_i, count, &seed);
        row_t *rows = trace_orbits(polygon(count, vertices), flights, walls);
        for (size_t i = 0; i < STARTS * (flights + 1); i++) {
            if (i % (flights + 1) == flights)
                continue;
            int64_t side = -1;
            assert_near(rows[i + 1].t - rows[i].t, first_side(vertices, count, rows + i, &side),
                        1e-11);
            ck_assert_int_eq(walls[i + 1], side);
        }
        free(rows);
        free(vertices);
    }
}
END_TEST

REGISTER_LOOPS(many_sides, POLYGON_KINDS, a_polygon_of_many_sides_agrees_with_a_loop_over_all)

enum {
    RIM = 302,
    ISLAND = 11,
    MOST_ISLANDS = 144
};

/* Clockwise, so that the table lies to the left of its sides. */
static void make_island(double *vertices, double x, double y, double radius)
{
    for (size_t i = 0; i < ISLAND; i++) {
        vertices[2 * i] = x + radius * cos(2 * M_PI * (double)i / ISLAND);
        vertices[2 * i + 1] = y - radius * sin(2 * M_PI * (double)i / ISLAND);
    }
}

/* The three tables take the index of single exits, the index of lines, and the tree alone. */
START_TEST(islands_agree_with_a_loop_over_all)
{
    const size_t side = (size_t[]){2, 6, 12}[_i], count = side * side, flights = 40;
    uint64_t seed = 3;
    double *rim = make_vertices(REGULAR, RIM, &seed), islands[MOST_ISLANDS][2 * ISLAND];
    ps_shape_t *shape = polygon(RIM, rim);
    for (size_t i = 0; i < count; i++) {
        size_t row = i / side, column = i % side;
        make_island(islands[i], 1.3 * ((double)column + 0.5) / (double)side - 0.65,
                    1.3 * ((double)row + 0.5) / (double)side - 0.65,
                    0.02 + 0.03 * next_uniform(&seed));
        shape = difference(shape, polygon(ISLAND, islands[i]));
    }
    row_t *rows = trace_orbits(shape, flights, NULL);
    for (size_t i = 0; i < STARTS * (flights + 1); i++) {
        if (i % (flights + 1) == flights)
            continue;
        int64_t wall;
        double first = first_side(rim, RIM, rows + i, &wall);
        for (size_t k = 0; k < count; k++)
            first = fmin(first, first_side(islands[k], ISLAND, rows + i, &wall));
        assert_near(rows[i + 1].t - rows[i].t, first, 1e-11);
    }
    free(rows);
    free(rim);
}
END_TEST

REGISTER_LOOPS(islands, 3, islands_agree_with_a_loop_over_all)

/* A circle with a ripple, which is convex until the ripple's height reaches 1 / 50. */
static double rippled(double x, double y, void *height)
{
    return 1 + *(double *)height * cos(7 * atan2(y, x)) - hypot(x, y);
}

START_TEST(flights_in_a_nearly_convex_curve_end_on_it_and_stay_inside)
{
    const size_t flights = 150;
    double height = (double[]){0.015, 0.02, 0.021, 0.03, 0.1}[_i];
    ps_shape_t *shape;
    assert_ok(ps_shape_create_implicit(&shape, rippled, &height, -1.2, -1.2, 1.2, 1.2));
    row_t *rows = trace_orbits(shape, flights, NULL);
    double least = 0, furthest = 0;
    for (const row_t *row = rows; row < rows + STARTS * (flights + 1); row++) {
        if ((size_t)(row - rows) % (flights + 1) == flights)
            continue;
        furthest = fmax(furthest, fabs(rippled(row[1].x, row[1].y, &height)));
        for (int k = 1; k < 64; k++) {
            double time = (row[1].t - row->t) * k / 64;
            least = fmin(least, rippled(row->x + time * row->vx, row->y + time * row->vy, &height));
        }
    }
    assert_near(furthest, 0, 1e-13);
    assert_near(least, 0, 1e-13);
    free(rows);
}
END_TEST

REGISTER_LOOPS(nearly_convex, 5, flights_in_a_nearly_convex_curve_end_on_it_and_stay_inside)
