#include "arguments/arguments.h"

#include <stdio.h>
#include <stdlib.h>

ps_shape_t *shape, *obstacle, *lattice;
ps_billiard_t *billiard;
ps_survey_t *survey;
ps_ode_t *ode, *second_order, *model;
ps_membrane_t *membrane;
ps_spectrum_t *spectrum;
uint64_t rod, mallet;
size_t nodes;
saved_t saved_billiard, saved_ode, saved_membrane;

void *repeated(size_t count, const double *pattern)
{
    double *values = malloc(ROOM * sizeof *values);
    for (size_t i = 0; i < ROOM; i++)
        values[i] = pattern[i % count];
    return values;
}

void *spoiled(const double *values, double value)
{
    double *copy = repeated(ROOM, values);
    copy[0] = copy[nodes / 2] = value;
    return copy;
}

static int decay(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    dydt[0] = -y[0];
    dydt[1] = -y[1];
    return 0;
}

static int decay_jacobian(double t, const double *y, double *dfdy, void *user)
{
    (void)t, (void)y, (void)user;
    dfdy[0] = dfdy[3] = -1;
    return 0;
}

static int spring(double t, const double *q, const double *v, double *force, void *user)
{
    (void)v;
    return decay(t, q, force, user);
}

/* A huge time or count may be valid, and then only this ends the call. */
static int stop_long_work(double fraction, void *user)
{
    static int reports;
    (void)fraction, (void)user;
    return ++reports > 10;
}

static int set_up_billiard(void)
{
    return ps_billiard_create(&billiard, shape) || ps_billiard_scatter(billiard, 2, 1) ||
           ps_billiard_trace_frames(billiard, (double[]){0, 0, 1, 0}, 0.25, 1, (double[4]){0},
                                    &(size_t){0}) ||
           ps_billiard_save(billiard, ROOM, saved_billiard.bytes, &saved_billiard.size) ||
           ps_billiard_set_progress(billiard, stop_long_work, NULL) ||
           ps_survey_create(&survey, billiard, PS_SURVEY_TANGENTS) ||
           ps_survey_set_progress(survey, stop_long_work, NULL);
}

static int set_up_ode(void)
{
    const double state[4] = {1, 2, 3, 4};
    return ps_ode_create(&ode, 2, decay, NULL) || ps_ode_set_jacobian(ode, decay_jacobian) ||
           ps_ode_set_state(ode, 0, 2, state) ||
           ps_ode_save(ode, ROOM, saved_ode.bytes, &saved_ode.size) ||
           ps_ode_set_progress(ode, stop_long_work, NULL) ||
           ps_ode_create_second_order(&second_order, 2, spring, NULL) ||
           ps_ode_set_state(second_order, 0, 4, state) ||
           ps_ode_create_formula(&model, "param a = 1, b = 2; x' = -a*x; y' = -b*y") ||
           ps_ode_set_state(model, 0, 2, state) || ps_ode_set_progress(model, stop_long_work, NULL);
}

static int set_up_membrane(void)
{
    return ps_membrane_create(&membrane, shape, 0.25, PS_FLOAT64) ||
           ps_membrane_add_rod(membrane, PS_ATTACHMENT_ROD_BELOW, -1, 0, 0, 0.1, &rod) ||
           ps_membrane_add_mallet(membrane, 1, 0, 0.5, 1, 100, 1.5, 0, -1, &mallet) ||
           ps_membrane_save(membrane, ROOM, saved_membrane.bytes, &saved_membrane.size) ||
           ps_membrane_set_progress(membrane, stop_long_work, NULL);
}

static int set_up_spectrum(void)
{
    return ps_spectrum_create(&spectrum, obstacle) || ps_spectrum_find_between(spectrum, 8, 8.1) ||
           ps_spectrum_set_progress(spectrum, stop_long_work, NULL);
}

void set_up(void)
{
    if (ps_shape_create_stadium(&shape, 1, 2, 0, 0) ||
        ps_shape_create_circle(&obstacle, 0.3, 0, 0) ||
        ps_shape_create_lorentz_gas(&lattice, 0.4, 1, 0, 0, 1) || set_up_billiard() ||
        set_up_ode() || set_up_membrane() || set_up_spectrum()) {
        fprintf(stderr, "the set-up failed: %s\n", ps_last_error());
        exit(EXIT_FAILURE);
    }
    nodes = ps_membrane_columns(membrane) * ps_membrane_rows(membrane);
}

void use_handles(void)
{
    ps_billiard_set_progress(billiard, stop_long_work, NULL);
    ps_billiard_advance(billiard, ps_billiard_time(billiard) + 3);
    ps_ode_set_step_limit(ode, 1000);
    ps_ode_advance(ode, ps_ode_time(ode) + 1);
    ps_membrane_step(membrane, 3);
}
