/* Dielectric walls, against the laws of Snell and Fresnel, and a user's law that transmits. */
#include "billiard/billiards.h"

#include <stdlib.h>

enum {
    RAYS = 20000
};

/* Fresnel's sine and tangent laws, which have no index in them. */
static double reflectance(double incidence, double index, ps_polarization_t polarization)
{
    if (index * sin(incidence) >= 1)
        return 1;
    double refraction = asin(index * sin(incidence));
    double (*function)(double) = polarization == PS_POLARIZATION_TM ? sin : tan;
    return pow(function(incidence - refraction) / function(incidence + refraction), 2);
}

static void send_beam(ps_billiard_t *billiard, double x, double y, double vx, double vy)
{
    assert_ok(ps_billiard_scatter_beam(billiard, RAYS, (double[]){x, y, vx, vy}, 0, 0));
}

static void expect_share(double count, double share)
{
    assert_near(count / RAYS, share, 4.5 * sqrt(share * (1 - share) / RAYS) + 1e-12);
}

/* The third angle is Brewster's, and the last is beyond the critical one. */
START_TEST(a_flat_wall_follows_snell_and_fresnel)
{
    const double index = 1.5, angles[] = {0.01, 0.3, atan(1 / index), 0.7, 0.74};
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        ps_billiard_t *billiard = billiard_in(rectangle(-9, -9, 9, 1));
        assert_ok(ps_billiard_set_dielectric(billiard, 2, index, _i));
        send_beam(billiard, 0, 0, sin(angles[i]), cos(angles[i]));
        assert_ok(ps_billiard_advance(billiard, 2));
        expect_share((double)counter(billiard, PS_BILLIARD_FLYING),
                     reflectance(angles[i], index, _i));
        double *rows = particles_of(billiard), refraction = asin(index * sin(angles[i]));
        uint64_t escaped = 0;
        for (const double *row = rows; row < rows + (size_t)4 * RAYS; row += 4) {
            escaped += row[3] > 0;
            if (row[3] > 0)
                expect_row(
                    &(row_t){0, row[0], row[1], row[2], row[3]},
                    (row_t){0, tan(angles[i]), 1, index * sin(refraction), index * cos(refraction)},
                    1e-14);
        }
        ck_assert_uint_eq(counter(billiard, PS_BILLIARD_ESCAPED), escaped);
        free(rows);
        ps_billiard_destroy(billiard);
    }
}
END_TEST

/* In a disc the angle never changes, so R^n of the rays survive n collisions. */
START_TEST(a_disc_loses_the_same_share_at_each_collision)
{
    const double index = 3.3, angle = 0.3, chord = 2 * cos(angle);
    ps_billiard_t *billiard = billiard_in(circle(1, 0, 0));
    assert_ok(ps_billiard_set_dielectric(billiard, PS_ALL_WALLS, index, _i));
    send_beam(billiard, 0, sin(angle), 1, 0);
    for (int n = 1; n <= 5; n++) {
        assert_ok(ps_billiard_advance(billiard, n * chord));
        expect_share((double)counter(billiard, PS_BILLIARD_FLYING),
                     pow(reflectance(angle, index, _i), n));
    }
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_LOOPS(fresnel, 2, a_flat_wall_follows_snell_and_fresnel,
               a_disc_loses_the_same_share_at_each_collision)

/* In a mirror box, every ray's speed stays 1 / n of the side that it is on. */
START_TEST(an_interface_lets_rays_through)
{
    const double index = 1.5, angle = 1.2, refraction = asin(sin(angle) / index);
    ps_shape_t *box = rectangle(-3, -3, 3, 3), *lens = circle(1, 0, 0), *shape;
    assert_ok(ps_shape_create_with_interface(&shape, box, lens));
    ps_shape_destroy(box);
    ps_shape_destroy(lens);
    ps_billiard_t *billiard = billiard_in(shape);
    assert_ok(ps_billiard_set_dielectric(billiard, 4 + _i, index, _i));
    send_beam(billiard, -cos(angle) - 1, sin(angle), 1, 0);
    for (int look = 0; look < 2; look++) {
        assert_ok(ps_billiard_advance(billiard, look ? 12 : 1.5));
        ck_assert_uint_eq(counter(billiard, PS_BILLIARD_FLYING), RAYS);
        double *rows = particles_of(billiard), outside = 0;
        for (const double *row = rows; row < rows + (size_t)4 * RAYS; row += 4) {
            bool inside = hypot(row[0], row[1]) < 1;
            assert_near(hypot(row[2], row[3]), inside ? 1 / index : 1, 1e-12);
            if (inside && !look)
                assert_near(atan2(-row[3], row[2]), angle - refraction, 1e-14);
            outside += !inside;
        }
        if (!look)
            expect_share(outside, reflectance(angle, 1 / index, _i));
        free(rows);
    }
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_LOOPS(interface, 2, an_interface_lets_rays_through)

static int go_straight_on(uint64_t particle, int64_t wall, size_t count, const double *impact,
                          double *velocity, void *user)
{
    (void)particle, (void)wall, (void)count, (void)impact, (void)user;
    velocity[0] *= 2;
    velocity[1] *= 2;
    return 0;
}

START_TEST(a_splitting_law_lets_a_ray_escape)
{
    ps_billiard_t *billiard = billiard_in(circle(1, 0, 0));
    assert_ok(ps_billiard_set_ray_splitting(billiard, 0, go_straight_on, NULL));
    const orbit_t *orbit = trace(billiard, 0, 0, 0.6, 0.8, 5);
    ck_assert_uint_eq(orbit->count, 2);
    expect_row(&orbit->rows[1], (row_t){1, 0.6, 0.8, 1.2, 1.6}, 1e-15);
    ck_assert_int_eq(orbit->flags[1], PS_COLLISION_ESCAPED | PS_COLLISION_TRANSMITTED);
    ps_billiard_destroy(billiard);
}
END_TEST

START_TEST(a_checkpoint_keeps_escaped_rays_and_needs_the_same_index)
{
    ps_billiard_t *first = billiard_in(stadium()), *second = billiard_in(stadium());
    char buffer[8192];
    size_t size;
    assert_ok(ps_billiard_set_dielectric(first, PS_ALL_WALLS, 2, PS_POLARIZATION_TE));
    assert_ok(ps_billiard_scatter(first, 50, 1));
    assert_ok(ps_billiard_advance(first, 3));
    ck_assert_uint_gt(counter(first, PS_BILLIARD_ESCAPED), 0);
    assert_ok(ps_billiard_save(first, sizeof buffer, buffer, &size));
    assert_ok(ps_billiard_set_dielectric(second, PS_ALL_WALLS, 2.1, PS_POLARIZATION_TE));
    assert_fails(ps_billiard_restore(second, size, buffer), PS_ECHECKPOINT, "laws");
    assert_ok(ps_billiard_set_dielectric(second, PS_ALL_WALLS, 2, PS_POLARIZATION_TE));
    assert_ok(ps_billiard_restore(second, size, buffer));
    assert_ok(ps_billiard_advance(first, 9));
    assert_ok(ps_billiard_advance(second, 9));
    expect_same_ensembles(first, second);
    ck_assert_uint_eq(counter(first, PS_BILLIARD_ESCAPED), counter(second, PS_BILLIARD_ESCAPED));
    assert_fails(ps_billiard_set_dielectric(first, 0, 0, PS_POLARIZATION_TE), PS_EINVAL, "index");
    assert_fails(ps_billiard_set_dielectric(first, 0, 2, 2), PS_EINVAL, "polarization");
    ps_billiard_destroy(first);
    ps_billiard_destroy(second);
}
END_TEST

REGISTER_TESTS(light, a_splitting_law_lets_a_ray_escape,
               a_checkpoint_keeps_escaped_rays_and_needs_the_same_index)
