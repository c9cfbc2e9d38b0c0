/* Corners, cusps and starts on a wall.  Each case is also turned, so that rounding plays its part.
 */
#include "billiard/billiards.h"

/* Trace in the turned shape, and turn the orbit back. */
static const orbit_t *shoot(int loop, ps_shape_t *shape, row_t start, size_t collisions)
{
    double angle = 0.271 * loop, c = cos(angle), s = sin(angle);
    orbit_t *orbit = (orbit_t *)trace_in(rotated(shape, angle), c * start.x - s * start.y,
                                         s * start.x + c * start.y, c * start.vx - s * start.vy,
                                         s * start.vx + c * start.vy, collisions);
    for (row_t *row = orbit->rows; row < orbit->rows + orbit->count; row++)
        *row = (row_t){row->t, c * row->x + s * row->y, c * row->y - s * row->x,
                       c * row->vx + s * row->vy, c * row->vy - s * row->vx};
    return orbit;
}

/* A shot from (x, y) that reaches the corner at time 1 comes straight back, and then flies freely.
 */
static void expect_return(int loop, ps_shape_t *shape, const double start[2],
                          const double corner[2], double tolerance)
{
    double vx = corner[0] - start[0], vy = corner[1] - start[1];
    const orbit_t *orbit = shoot(loop, shape, (row_t){0, start[0], start[1], vx, vy}, 200);
    ck_assert_int_eq(orbit->flags[1], PS_COLLISION_CORNER);
    expect_row(&orbit->rows[1], (row_t){1, corner[0], corner[1], -vx, -vy}, tolerance);
    ck_assert_double_gt(orbit->rows[2].t, 2);
    ck_assert(orbit->count == 201 && orbit->flags[200] <= PS_COLLISION_CORNER);
}

START_TEST(a_corner_sends_a_particle_back)
{
    expect_return(_i, rectangle(0, 0, 2, 1), (double[]){0.3, 0.6}, (double[]){2, 1}, 1e-14);
    expect_return(_i, l_shape(), (double[]){0.3, 0.6}, (double[]){1, 1}, 1e-14);
    expect_return(_i, mushroom(), (double[]){0.1, 0.6}, (double[]){1, 0}, 1e-14);
    expect_return(_i, polygon(3, (double[]){0, -1e-4, 1, 0, 0, 1e-4}), (double[]){0.1, 2e-5},
                  (double[]){1, 0}, 1e-10);
    ps_shape_t *spike =
        difference(rectangle(-1, -1, 1, 1), polygon(3, (double[]){0, 0, 2, -1e-4, 2, 1e-4}));
    expect_return(_i, spike, (double[]){-0.5, 0}, (double[]){0, 0}, 1e-10);
    ps_shape_t *chequers = difference(difference(rectangle(-1, -1, 1, 1), rectangle(0, 0, 2, 2)),
                                      rectangle(-2, -2, 0, 0));
    expect_return(_i, chequers, (double[]){0.3, -0.6}, (double[]){0, 0}, 1e-14);
    ps_shape_t *half_disc =
        intersection(circle(1, 0, 0), implicit(&half_plane_formula, _i % 3, NULL));
    expect_return(_i, half_disc, (double[]){0.1, 0.6}, (double[]){1, 0}, 1e-13);
}
END_TEST

START_TEST(a_shot_along_a_cusp_comes_back)
{
    const double quarter = -M_PI / 2, turns[] = {quarter, quarter, quarter, quarter};
    expect_return(_i, path(4, (double[]){1, 0, 0, 1, -1, 0, 0, -1}, turns), (double[]){0.1, 0},
                  (double[]){1, 0}, 1e-6);
    ps_shape_t *pinched =
        difference(difference(rectangle(-2, -0.9, 2, 0.9), circle(1, 0, 1)), circle(1, 0, -1));
    expect_return(_i, pinched, (double[]){-1.5, 0}, (double[]){0, 0}, 1e-6);
    const orbit_t *orbit = shoot(_i, cardioid(), (row_t){0, 1, 0, -1, 0}, 2);
    ck_assert_int_eq(orbit->flags[1], PS_COLLISION_CORNER);
    expect_row(&orbit->rows[2], (row_t){3, 2, 0, -1, 0}, 1e-9);
}
END_TEST

/* A particle that enters a cusp 1e-4 off its axis turns round after hundreds of collisions. */
START_TEST(a_deep_visit_to_a_cusp_can_be_retraced)
{
    const double quarter = -M_PI / 2, turns[] = {quarter, quarter, quarter, quarter};
    const double vertices[] = {1, 0, 0, 1, -1, 0, 0, -1};
    const orbit_t *orbit = shoot(_i, path(4, vertices, turns), (row_t){0, 0.5, 1e-4, 1, 0}, 2000);
    size_t last = 1;
    while (orbit->rows[last + 1].x > 0.9)
        last++;
    ck_assert(last > 200 && orbit->rows[last].vx < -0.99);
    row_t out = orbit->rows[last];
    orbit = shoot(_i, path(4, vertices, turns), (row_t){0, out.x, out.y, -out.vx, -out.vy}, last);
    assert_near(orbit->rows[last].y, 1e-4, 1e-12);
    assert_near(orbit->rows[last].vy, 0, 1e-10);
}
END_TEST

/* The obstacle is a square less its inscribed disc, and has no thickness at (0, 1). */
START_TEST(an_obstacle_of_no_thickness_reflects_on_both_sides)
{
    for (int side = -1; side < 2; side += 2) {
        ps_shape_t *obstacle = difference(rectangle(-1, -1, 1, 1), circle(1, 0, 0));
        const orbit_t *orbit =
            shoot(_i, difference(circle(3, 0, 0), obstacle), (row_t){0, 0, 1 + side, 0, -side}, 2);
        expect_row(&orbit->rows[2], (row_t){3, 0, 1 + 2 * side, 0, -side}, 1e-13);
    }
}
END_TEST

START_TEST(a_smooth_joint_is_no_corner)
{
    const orbit_t *orbit = shoot(_i, stadium(), (row_t){0, 0.4, 0.2, 0.6, 0.8}, 2);
    ck_assert_int_eq(orbit->flags[1], 0);
    expect_row(&orbit->rows[1], (row_t){1, 1, 1, 0.6, -0.8}, 1e-14);
    assert_near(orbit->rows[2].t, 2.6, 1e-14);
}
END_TEST

START_TEST(a_start_on_a_wall_reflects_only_if_it_points_out)
{
    for (int ulps = -4; ulps <= 4; ulps += 4) {
        double x = 1 + ulps * 0x1p-52;
        for (int kind = 0; kind < 3; kind++) {
            for (int sign = -1; sign < 2; sign += 2) {
                ps_shape_t *shape = kind == 0   ? rectangle(-1, -1, 1, 1)
                                    : kind == 1 ? circle(1, 0, 0)
                                                : implicit(&circle_formula, _i % 3, NULL);
                const orbit_t *orbit = shoot(_i, shape, (row_t){0, x, 0, sign, 0}, 1);
                expect_row(&orbit->rows[1], (row_t){1 - sign, sign, 0, -sign, 0}, 1e-11);
            }
        }
    }
}
END_TEST

START_TEST(a_start_in_a_corner_gets_out)
{
    const double starts[][2] = {{0, 0}, {1, 1}};
    for (int sixteenth = 0; sixteenth < 32; sixteenth++) {
        const double *start = starts[sixteenth / 16], angle = sixteenth * M_PI / 8;
        const orbit_t *orbit =
            shoot(_i, l_shape(), (row_t){0, start[0], start[1], cos(angle), sin(angle)}, 20);
        ck_assert(orbit->count == 21 && orbit->rows[3].t > 0.9 &&
                  orbit->flags[20] <= PS_COLLISION_CORNER);
    }
}
END_TEST

START_TEST(a_particle_can_run_along_a_wall_for_ever)
{
    const orbit_t *orbit = shoot(_i, rectangle(0, 0, 2, 1), (row_t){0, 1, 0, 1, 0}, 2000);
    ck_assert_int_eq(orbit->flags[2000], PS_COLLISION_CORNER);
    expect_row(&orbit->rows[2000], (row_t){3999, 0, 0, 1, 0}, 1e-9);
}
END_TEST

REGISTER_LOOPS(corners, 12, a_corner_sends_a_particle_back, a_shot_along_a_cusp_comes_back,
               a_deep_visit_to_a_cusp_can_be_retraced,
               an_obstacle_of_no_thickness_reflects_on_both_sides, a_smooth_joint_is_no_corner,
               a_start_on_a_wall_reflects_only_if_it_points_out, a_start_in_a_corner_gets_out,
               a_particle_can_run_along_a_wall_for_ever)

/* Orbits that miss the vertex on either side leave it alike, after n collisions. */
START_TEST(a_corner_of_pi_over_n_follows_the_orbits_beside_it)
{
    int n = 2 + _i;
    double angle = M_PI / n, x = cos(0.3 * angle), y = sin(0.3 * angle);
    ps_billiard_t *billiard =
        billiard_in(polygon(3, (double[]){0, 0, 9, 0, 9 * cos(angle), 9 * sin(angle)}));
    const orbit_t *orbit = trace(billiard, x, y, -x, -y, 1);
    ck_assert_int_eq(orbit->flags[1], PS_COLLISION_CORNER);
    row_t exact = orbit->rows[1];
    for (int side = -1; side <= 1; side += 2)
        expect_row(&trace(billiard, x, y + side * 1e-9, -x, -y, (size_t)n)->rows[n], exact, 1e-7);
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_LOOPS(unfolded_corners, 8, a_corner_of_pi_over_n_follows_the_orbits_beside_it)
