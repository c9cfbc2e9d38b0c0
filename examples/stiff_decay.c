/* Why stiff problems need implicit methods: x' = -x, y' = -k y by both of Euler's methods.
 *
 *     cc stiff_decay.c $(pkg-config --cflags --libs physsim) -o stiff_decay
 *     ./stiff_decay [h k x0 y0]
 *
 * It writes t, x and y into implicit.txt and explicit.txt.  A step of explicit Euler multiplies y
 * by 1 - k h, so it explodes unless h < 2 / k.  One of implicit Euler divides y by 1 + k h. */
#include <physsim/physsim.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    STEPS = 200
};

static int decay(double t, const double *y, double *dydt, void *user)
{
    const double *k = user;
    (void)t;
    dydt[0] = -y[0];
    dydt[1] = -*k * y[1];
    return 0;
}

static int decay_jacobian(double t, const double *y, double *dfdy, void *user)
{
    const double *k = user;
    (void)t, (void)y;
    dfdy[0] = -1;
    dfdy[3] = -*k;
    return 0;
}

/* Write each step.  A failure leaves the last finite state in y. */
static ps_status_t write_steps(FILE *file, ps_ode_t *ode, double h, double y[2])
{
    for (int step = 0; step <= STEPS; step++) {
        ps_status_t status = ps_ode_advance(ode, step * h);
        if (status)
            return status;
        ps_ode_get_state(ode, 2, y);
        fprintf(file, "%.17g %.17g %.17g\n", ps_ode_time(ode), y[0], y[1]);
    }
    return PS_OK;
}

/* Returns 0 unless the arguments or the file are at fault. */
static int run(const char *path, ps_ode_method_t method, double h, double k, const double start[2])
{
    ps_ode_t *ode;
    if (ps_ode_create(&ode, 2, decay, &k) || ps_ode_set_jacobian(ode, decay_jacobian) ||
        ps_ode_set_method(ode, method) || ps_ode_set_fixed_step(ode, h) ||
        ps_ode_set_state(ode, 0, 2, start)) {
        fprintf(stderr, "%s\n", ps_last_error());
        ps_ode_destroy(ode);
        return 1;
    }
    FILE *file = fopen(path, "w");
    if (file) {
        double y[2] = {start[0], start[1]};
        ps_status_t status = write_steps(file, ode, h, y);
        printf("%s: (%g, %g) at t = %g\n", path, y[0], y[1], ps_ode_time(ode));
        if (status)
            printf("  %s: %s\n", ps_status_name(status), ps_last_error());
    }
    ps_ode_destroy(ode);
    if (!file || fclose(file)) {
        perror(path);
        return 1;
    }
    return 0;
}

int main(int argc, char **argv)
{
    double values[4] = {0.2, 1000, 100, 100};
    int wrong = argc != 1 && argc != 5;
    for (int i = 1; i < argc && !wrong; i++) {
        char *end;
        values[i - 1] = strtod(argv[i], &end);
        wrong = end == argv[i] || *end;
    }
    if (wrong || !(values[0] > 0)) {
        fprintf(stderr, "usage: %s [h k x0 y0], which are numbers, with h above 0\n", argv[0]);
        return 2;
    }
    return run("implicit.txt", PS_ODE_LINEARIZED_EULER, values[0], values[1], &values[2]) ||
           run("explicit.txt", PS_ODE_EULER, values[0], values[1], &values[2]);
}
