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

#define SIMULATOR(name, span)                                                           \
    {                                                                                   \
        name##_create, name##_destroy, name##_advance, name##_time, name##_set_threads, \
            name##_set_progress, name##_save, name##_restore, name##_summary, span      \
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
    double y[2];
    return ps_ode_get_state(handle, 2, y) ? NAN : y[0] + y[1];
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

const simulator_t simulators[SIMULATORS] = {SIMULATOR(billiard, 400), SIMULATOR(ode, 10),
                                            SIMULATOR(membrane, 1)};
