/* The FITS section, the new laws and fate, and the new kinds of table. */
#include "compatibility/setups_1_1.h"

#include <math.h>
#include <stdbool.h>

/* This releases the shape.  The particles start near (0.5, 0.1), in all directions. */
static ps_billiard_t *billiard_in(ps_shape_t *shape)
{
    double particles[SAVED_PARTICLES][4];
    for (int i = 0; i < SAVED_PARTICLES; i++) {
        particles[i][0] = 0.5 + 0.01 * i;
        particles[i][1] = 0.15 - 0.02 * i;
        particles[i][2] = cos(0.3 + 0.8 * i);
        particles[i][3] = sin(0.3 + 0.8 * i);
    }
    ps_billiard_t *billiard;
    bool failed = ps_billiard_create(&billiard, shape) || ps_billiard_set_seed(billiard, 11, 5) ||
                  ps_billiard_set_particles(billiard, SAVED_PARTICLES, *particles);
    ps_shape_destroy(shape);
    return failed ? NULL : billiard;
}

static double oval(double x, double y, void *user)
{
    (void)user;
    return 1 - x * x - y * y * (1.5 + 0.4 * x);
}

static ps_billiard_t *implicit(void)
{
    ps_shape_t *shape;
    ps_shape_create_implicit(&shape, oval, NULL, -1.1, -1.1, 1.1, 1.1);
    return billiard_in(shape);
}

static ps_billiard_t *formula(void)
{
    ps_shape_t *shape;
    ps_shape_create_formula(&shape, "cos(x) + cos(1.3*y) >= 1.5", -2, -2, 2, 2);
    return billiard_in(shape);
}

/* A spline, with a disc that bulges out of it. */
static ps_billiard_t *united(void)
{
    ps_shape_t *spline, *disc, *shape;
    ps_shape_create_spline(&spline, 5, (double[]){1, 0, 0.4, 0.8, -0.7, 0.6, -0.9, -0.4, 0.3, -1});
    ps_shape_create_circle(&disc, 0.5, 0.9, 0.3);
    ps_shape_create_union(&shape, spline, disc);
    ps_shape_destroy(spline);
    ps_shape_destroy(disc);
    return billiard_in(shape);
}

static ps_billiard_t *periodic(void)
{
    ps_shape_t *disc, *block, *shape;
    ps_shape_create_circle(&disc, 0.35, 0, 0);
    ps_shape_create_rectangle(&block, 0.5, 0.5, 0.9, 0.7);
    ps_shape_create_periodic(&shape, 2, (const ps_shape_t *[]){disc, block}, 1.5, 0, 0.25, 1.25);
    ps_shape_destroy(disc);
    ps_shape_destroy(block);
    return billiard_in(shape);
}

/* Half of the particles pass straight through, and the others go back the way they came. */
static int half_mirror(uint64_t particle, int64_t wall, size_t count, const double *impact,
                       double *velocity, void *user)
{
    (void)particle, (void)wall, (void)count, (void)user;
    double sign = impact[PS_IMPACT_RANDOM_0] < 0.5 ? 1 : -1;
    velocity[0] *= sign;
    velocity[1] *= sign;
    return 0;
}

static ps_billiard_t *barrier(void)
{
    ps_shape_t *square, *shape;
    ps_shape_create_rectangle(&square, -1, -1, 1, 1);
    ps_shape_create_with_barrier(&shape, square, 3, (double[]){0.2, -1, 0.1, 0, 0.3, 0.7});
    ps_shape_destroy(square);
    ps_billiard_t *billiard = billiard_in(shape);
    return ps_billiard_set_ray_splitting(billiard, 5, half_mirror, NULL) ? NULL : billiard;
}

/* Some rays have escaped through the outer wall by the time of the save. */
static ps_billiard_t *dielectric(void)
{
    ps_shape_t *disc, *core, *shape;
    ps_shape_create_circle(&disc, 1, 0, 0);
    ps_shape_create_ellipse(&core, 0.45, 0.6, -0.1, 0);
    ps_shape_create_with_interface(&shape, disc, core);
    ps_shape_destroy(disc);
    ps_shape_destroy(core);
    ps_billiard_t *billiard = billiard_in(shape);
    bool failed = ps_billiard_set_dielectric(billiard, 0, 3.3, PS_POLARIZATION_TM) ||
                  ps_billiard_set_dielectric(billiard, 1, 1.5, PS_POLARIZATION_TE);
    return failed ? NULL : billiard;
}

static ps_billiard_t *restitution(void)
{
    ps_shape_t *square;
    ps_shape_create_rectangle(&square, -1, -1, 1, 1);
    ps_billiard_t *billiard = billiard_in(square);
    bool failed = ps_billiard_set_gravity(billiard, 0, -1) ||
                  ps_billiard_set_restitution(billiard, 0, 0.8) ||
                  ps_billiard_set_restitution(billiard, 1, 0.5);
    return failed ? NULL : billiard;
}

const billiard_setup_t billiards_1_1[] = {
    {"billiard-fitted", implicit},        {"billiard-formula", formula},
    {"billiard-union", united},           {"billiard-periodic", periodic},
    {"billiard-barrier", barrier},        {"billiard-dielectric", dielectric},
    {"billiard-restitution", restitution}};
