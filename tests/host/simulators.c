#include "host/simulators.h"

#include <math.h>

/* Calling through a pointer of another type is undefined, so each verb gets a forwarder. */
#define FORWARD_VERBS(name)                                                                   \
    static ps_status_t name##_destroy(void *handle)                                           \
    {                                                                                         \
        return ps_##name##_destroy(handle);                                                   \
    }                                                                                         \
    static ps_status_t name##_advance(void *handle, double time)                              \
    {                                                                                         \
        return ps_##name##_advance(handle, time);                                             \
    }                                                                                         \
    static double name##_time(const void *handle)                                             \
    {                                                                                         \
        return ps_##name##_time(handle);                                                      \
    }                                                                                         \
    static ps_status_t name##_set_threads(void *handle, size_t threads)                       \
    {                                                                                         \
        return ps_##name##_set_threads(handle, threads);                                      \
    }                                                                                         \
    static ps_status_t name##_set_progress(void *handle, ps_progress_fn progress, void *user) \
    {                                                                                         \
        return ps_##name##_set_progress(handle, progress, user);                              \
    }                                                                                         \
    static ps_status_t name##_save(const void *handle, size_t capacity, void *buffer,         \
                                   size_t *size)                                              \
    {                                                                                         \
        return ps_##name##_save(handle, capacity, buffer, size);                              \
    }                                                                                         \
    static ps_status_t name##_restore(void *handle, size_t size, const void *buffer)          \
    {                                                                                         \
        return ps_##name##_restore(handle, size, buffer);                                     \
    }

#define SIMULATOR(name, create, span)                                              \
    {                                                                              \
        create, name##_destroy, name##_advance, name##_time, name##_set_threads,   \
            name##_set_progress, name##_save, name##_restore, name##_summary, span \
    }

FORWARD_VERBS(billiard)
FORWARD_VERBS(ode)
FORWARD_VERBS(membrane)

static ps_status_t billiard_create(void **handle, size_t scale)
{
    ps_shape_t *table;
    ps_billiard_t *billiard = NULL;
    int failed = ps_shape_create_sinai(&table, 2, 0.5, 0, 0) ||
                 ps_billiard_create(&billiard, table) ||
                 ps_billiard_set_wall_law(billiard, 0, PS_WALL_DIFFUSE) ||
                 ps_billiard_scatter(billiard, 3 * scale * scale, 1);
    ps_shape_destroy(table);
    *handle = billiard;
    return failed ? PS_EINVAL : PS_OK;
}

static double billiard_summary(void *handle)
{
    double sum = 0, particle[4];
    for (size_t i = 0; i < ps_billiard_particle_count(handle); i++)
        sum += ps_billiard_get_range(handle, i, 1, particle) ? NAN : particle[0];
    return sum;
}

static int van_der_pol(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    dydt[0] = y[1];
    dydt[1] = 1000 * ((1 - y[0] * y[0]) * y[1] - y[0]);
    return 0;
}

static double first_component(double t, const double *y, void *user)
{
    (void)t, (void)user;
    return y[0];
}

static ps_status_t ode_create(void **handle, size_t scale)
{
    ps_ode_t *ode;
    int failed = ps_ode_create(&ode, 2, van_der_pol, NULL) ||
                 ps_ode_set_step_limit(ode, 1000 * scale) ||
                 ps_ode_add_event(ode, first_component, NULL, PS_ODE_EITHER, 0) ||
                 ps_ode_set_state(ode, 0, 2, (double[]){2, 0});
    *handle = ode;
    return failed ? PS_EINVAL : PS_OK;
}

static double ode_summary(void *handle)
{
    double y[4];
    return ps_ode_get_state(handle, 4, y) ? NAN : y[0] + y[1];
}

static ps_status_t membrane_create(void **handle, size_t scale)
{
    ps_shape_t *disc;
    ps_membrane_t *drum = NULL;
    uint64_t rod;
    int failed = ps_shape_create_circle(&disc, 1, 0, 0) ||
                 ps_membrane_create(&drum, disc, 0.25 / (double)scale, PS_FLOAT32) ||
                 ps_membrane_set_gravity(drum, 1) ||
                 ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_BELOW, 0.1, 0, 0.2, 0, &rod) ||
                 ps_membrane_set_sinusoid(drum, rod, 0, 0.1, 3, 0) ||
                 ps_membrane_add_floor(drum, -0.05, NULL, NULL, NULL) ||
                 ps_membrane_add_probe(drum, 0, 0.3, NULL);
    ps_shape_destroy(disc);
    *handle = drum;
    return failed ? PS_EINVAL : PS_OK;
}

static double membrane_summary(void *handle)
{
    double energy;
    return ps_membrane_get_energy(handle, &energy) ? NAN : energy;
}

/* This releases the table. */
static ps_status_t scatter_in(void **handle, ps_shape_t *table, size_t scale)
{
    ps_billiard_t *billiard;
    int failed =
        ps_billiard_create(&billiard, table) || ps_billiard_scatter(billiard, 3 * scale, 4);
    ps_shape_destroy(table);
    *handle = billiard;
    return failed ? PS_EINVAL : PS_OK;
}

static ps_status_t optical_billiard_create(void **handle, size_t scale)
{
    ps_shape_t *cavity, *core, *table;
    ps_shape_create_polar_formula(&cavity, "1 + 0.1*cos(2*phi)", 0, 0, 0, NULL, NULL);
    ps_shape_create_circle(&core, 0.4, 0.1, 0);
    ps_shape_create_with_interface(&table, cavity, core);
    ps_shape_destroy(cavity);
    ps_shape_destroy(core);
    int failed = scatter_in(handle, table, scale) ||
                 ps_billiard_set_dielectric(*handle, 0, 1.5, PS_POLARIZATION_TM) ||
                 ps_billiard_set_dielectric(*handle, 1, 2, PS_POLARIZATION_TE);
    return failed ? PS_EINVAL : PS_OK;
}

static ps_status_t periodic_billiard_create(void **handle, size_t scale)
{
    ps_shape_t *block, *table;
    ps_shape_create_rectangle(&block, 0, 0, 0.6, 0.4);
    ps_shape_create_periodic(&table, 1, (const ps_shape_t *[]){block}, 1, 0, 0.5, 1);
    ps_shape_destroy(block);
    int failed = scatter_in(handle, table, scale) || ps_billiard_set_restitution(*handle, 0, 0.5);
    return failed ? PS_EINVAL : PS_OK;
}

static ps_status_t model_create(void **handle, size_t scale, const char *text,
                                ps_ode_method_t method)
{
    ps_ode_t *ode;
    int failed = ps_ode_create_formula(&ode, text) || ps_ode_set_method(ode, method) ||
                 ps_ode_set_step_limit(ode, 1000 * scale) ||
                 ps_ode_set_state(ode, 0, 2, (double[]){1, 0});
    *handle = ode;
    return failed ? PS_EINVAL : PS_OK;
}

static const char relaxation[] = "param k = 100; x' = v; v' = -k*(v + sin(t)) - x";

static ps_status_t rkc_create(void **handle, size_t scale)
{
    int failed = model_create(handle, scale, relaxation, PS_ODE_RKC) ||
                 ps_ode_set_breaks(*handle, 2, (double[]){0.5, 1.25});
    return failed ? PS_EINVAL : PS_OK;
}

static ps_status_t krylov_create(void **handle, size_t scale)
{
    int failed = model_create(handle, scale, relaxation, PS_ODE_BDF) ||
                 ps_ode_set_linear_solver(*handle, PS_ODE_SOLVER_KRYLOV);
    return failed ? PS_EINVAL : PS_OK;
}

static ps_status_t sensitivity_create(void **handle, size_t scale)
{
    void *ode;
    ps_ode_t *extended = NULL;
    int failed = model_create(&ode, scale, relaxation, PS_ODE_BDF) ||
                 ps_ode_create_sensitivity(&extended, ode, 1, NULL, 0, NULL, 0);
    ps_ode_destroy(ode);
    *handle = extended;
    return failed ? PS_EINVAL : PS_OK;
}

static ps_status_t index_2_create(void **handle, size_t scale)
{
    int failed = model_create(handle, scale, "x' = v; v' = x - cos(t)", PS_ODE_RADAU) ||
                 ps_ode_set_diagonal_mass(*handle, 2, (double[]){1, 0}) ||
                 ps_ode_set_index(*handle, 2, (size_t[]){1, 2});
    return failed ? PS_EINVAL : PS_OK;
}

static double sponge(double x, double y, void *user)
{
    (void)user;
    return x * x + y * y;
}

static ps_status_t lossy_membrane_create(void **handle, size_t scale)
{
    static const ps_rim_t rims[] = {PS_RIM_FIXED, PS_RIM_FREE, PS_RIM_ABSORBING, PS_RIM_FREE};
    ps_shape_t *stadium;
    ps_membrane_t *drum = NULL;
    int failed =
        ps_shape_create_stadium(&stadium, 0.4, 0.3, 0, 0) ||
        ps_membrane_create_with_rim(&drum, stadium, 0.25 / (double)scale, PS_FLOAT64, 4, rims) ||
        ps_membrane_set_viscosity(drum, 0.01) ||
        ps_membrane_fill_field(drum, PS_FIELD_DRAG, sponge, NULL) ||
        ps_membrane_add_mallet(drum, 0.1, 0, 0.2, 0.1, 100, 1.5, 0.1, -1, NULL) ||
        ps_membrane_add_mallet(drum, 0, 0.1, 0.2, 0.2, 1e4, 2.5, 0.5, -1, NULL);
    ps_shape_destroy(stadium);
    *handle = drum;
    return failed ? PS_EINVAL : PS_OK;
}

const simulator_t simulators[SIMULATOR_VARIANTS] = {
    SIMULATOR(billiard, billiard_create, 400),
    SIMULATOR(ode, ode_create, 10),
    SIMULATOR(membrane, membrane_create, 1),
    SIMULATOR(billiard, optical_billiard_create, 1),
    SIMULATOR(billiard, periodic_billiard_create, 1),
    SIMULATOR(ode, rkc_create, 1),
    SIMULATOR(ode, krylov_create, 1),
    SIMULATOR(ode, sensitivity_create, 1),
    SIMULATOR(ode, index_2_create, 1),
    SIMULATOR(membrane, lossy_membrane_create, 1)};
