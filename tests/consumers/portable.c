/* Runs each part of the library on a system where the Check suites are not run, and checks it
 * against theory.  It prints a hash of each result: lines that start with "everywhere" must be the
 * same on every system and instruction set, and the others with and without the emitter.
 *
 * usage: portable THREADS */
#include <physsim/physsim.h>

#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PI 3.14159265358979323846
#define BESSEL_ZERO_0 2.404825557695773 /* the first of J0 */
#define BESSEL_ZERO_1 3.831705970207512 /* and of J1 */

static size_t threads;

static void require(int holds, const char *what, int line)
{
    if (!holds) {
        fprintf(stderr, "line %d failed: %s (%s)\n", line, what, ps_last_error());
        exit(EXIT_FAILURE);
    }
}

#define REQUIRE(condition) require(condition, #condition, __LINE__)
#define RUN(call) REQUIRE((call) == PS_OK)
#define NEAR(value, expected, relative) REQUIRE(fabs((value) / (expected)-1) <= (relative))

/* FNV-1a. */
static void print_hash(const char *scope, const char *name, size_t count, const double *values)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < count * sizeof *values; i++)
        hash = (hash ^ ((const unsigned char *)values)[i]) * UINT64_C(0x100000001b3);
    printf("%s %s %016" PRIx64 "\n", scope, name, hash);
}

/* ---- Billiards ---- */

enum {
    PARTICLES = 2000
};

static ps_billiard_t *scattered_in(ps_shape_t *shape)
{
    ps_billiard_t *billiard;
    RUN(ps_billiard_create(&billiard, shape));
    RUN(ps_billiard_set_threads(billiard, threads));
    RUN(ps_billiard_set_seed(billiard, 1, UINT64_C(1) << 40));
    RUN(ps_billiard_scatter(billiard, PARTICLES, 1));
    RUN(ps_shape_destroy(shape));
    return billiard;
}

/* The mean free path is pi area / perimeter. */
static void fly(const char *scope, const char *name, ps_shape_t *shape, double area,
                double perimeter)
{
    static double particles[4 * PARTICLES];
    double path = PI * area / perimeter, duration = 20;
    uint64_t collisions;
    ps_billiard_t *billiard = scattered_in(shape);
    RUN(ps_billiard_advance(billiard, duration));
    RUN(ps_billiard_get_counter(billiard, PS_BILLIARD_COLLISIONS, &collisions));
    NEAR(PARTICLES * duration / (double)collisions, path, 0.02);
    RUN(ps_billiard_get_particles(billiard, PARTICLES, particles));
    print_hash(scope, name, (size_t)4 * PARTICLES, particles);
    RUN(ps_billiard_destroy(billiard));
}

static void fly_straight(void)
{
    ps_shape_t *shape;
    RUN(ps_shape_create_stadium(&shape, 1, 2, 0, 0));
    fly("everywhere", "stadium", shape, 4 + PI, 4 + 2 * PI);
    RUN(ps_shape_create_sinai(&shape, 2, 0.5, 0, 0));
    fly("everywhere", "sinai", shape, 4 - PI / 4, 8 + PI);
    RUN(ps_shape_create_polygon(&shape, 3, (const double[]){0, 0, 4, 0, 0, 3}));
    fly("everywhere", "triangle", shape, 6, 12);
    RUN(ps_shape_create_lorentz_gas(&shape, 0.4, 1, 0, 0, 1));
    fly("everywhere", "lorentz_gas", shape, 1 - 0.16 * PI, 0.8 * PI);

    /* The walls of these are placed with libm's help. */
    RUN(ps_shape_create_regular_polygon(&shape, 200, 1, 0, 0));
    fly("here", "polygon", shape, 100 * sin(PI / 100), 400 * sin(PI / 200));
    RUN(ps_shape_create_cardioid(&shape, 1, 0, 0));
    fly("here", "cardioid", shape, 1.5 * PI, 8);
    RUN(ps_shape_create_formula(&shape, "1 - x^2 - y^2", -2, -2, 2, 2));
    fly("here", "formula_disc", shape, PI, 2 * PI);
}

/* v^2 / 2 + g y is conserved. */
static void fly_in_a_field(const char *name, double gravity, double omega)
{
    static double before[PARTICLES][4], after[PARTICLES][4];
    ps_shape_t *shape;
    RUN(ps_shape_create_stadium(&shape, 1, 2, 0, 0));
    ps_billiard_t *billiard = scattered_in(shape);
    RUN(gravity ? ps_billiard_set_gravity(billiard, 0, -gravity)
                : ps_billiard_set_magnetic_field(billiard, omega));
    RUN(ps_billiard_get_particles(billiard, PARTICLES, before[0]));
    RUN(ps_billiard_advance(billiard, 5));
    RUN(ps_billiard_get_particles(billiard, PARTICLES, after[0]));
    for (int i = 0; i < PARTICLES; i++) {
        double rise = after[i][1] - before[i][1];
        NEAR(after[i][2] * after[i][2] + after[i][3] * after[i][3] + 2 * gravity * rise, 1, 1e-10);
    }
    print_hash("here", name, (size_t)4 * PARTICLES, after[0]);
    RUN(ps_billiard_destroy(billiard));
}

/* ---- Membranes, with unit tension and density ---- */

static ps_membrane_t *unit_disc(double spacing, ps_precision_t precision)
{
    ps_shape_t *shape;
    ps_membrane_t *drum;
    RUN(ps_shape_create_circle(&shape, 1, 0, 0));
    RUN(ps_membrane_create(&drum, shape, spacing, precision));
    RUN(ps_membrane_set_threads(drum, threads));
    RUN(ps_shape_destroy(shape));
    return drum;
}

static double *grid_array(const ps_membrane_t *drum, size_t *count)
{
    *count = ps_membrane_columns(drum) * ps_membrane_rows(drum);
    double *values = calloc(*count, sizeof *values);
    REQUIRE(values != NULL);
    return values;
}

static void continue_from_checkpoint(ps_membrane_t *drum, const ps_membrane_t *original)
{
    size_t size;
    RUN(ps_membrane_save(original, 0, NULL, &size));
    void *bytes = malloc(size);
    RUN(ps_membrane_save(original, size, bytes, &size));
    RUN(ps_membrane_restore(drum, size, bytes));
    free(bytes);
}

/* Until the wave from the rim arrives, the centre falls freely. */
static void drop(const char *name, ps_precision_t precision)
{
    ps_membrane_t *first = unit_disc(1.0 / 128, precision), *drum = unit_disc(1.0 / 128, precision);
    RUN(ps_membrane_set_gravity(first, 2));
    RUN(ps_membrane_set_viscosity(first, 1e-4));
    RUN(ps_membrane_advance(first, 0.1));
    continue_from_checkpoint(drum, first);
    RUN(ps_membrane_advance(drum, 0.3));

    double centre, time = ps_membrane_time(drum);
    RUN(ps_membrane_sample(drum, 0, 0, &centre));
    NEAR(centre, -time * time, 1e-4);
    size_t count;
    double *heights = grid_array(drum, &count);
    RUN(ps_membrane_get_field(drum, PS_FIELD_HEIGHT, count, heights));
    print_hash("everywhere", name, count, heights);
    free(heights);
    RUN(ps_membrane_destroy(first));
    RUN(ps_membrane_destroy(drum));
}

/* The sag is g (1 - r^2) / 4. */
static void sag_and_ring(void)
{
    ps_membrane_t *drum = unit_disc(1.0 / 24, PS_FLOAT64);
    size_t count;
    double *heights = grid_array(drum, &count), omega[3];
    RUN(ps_membrane_set_gravity(drum, 2));
    RUN(ps_membrane_get_sag(drum, count, heights));
    NEAR(heights[count / 2], -0.5, 0.01);
    RUN(ps_membrane_get_modes(drum, 3, omega, 0, NULL));
    NEAR(omega[0], BESSEL_ZERO_0, 0.01);
    NEAR(omega[2], BESSEL_ZERO_1, 0.01);
    print_hash("here", "modes", 3, omega);
    free(heights);
    RUN(ps_membrane_destroy(drum));
}

/* ---- ODEs ---- */

/* From (0, 1, 0), x = sin t and y = cos t whatever the stiffness k, and z = exp(t) - 1. */
static ps_ode_t *stiff_model(void)
{
    ps_ode_t *ode;
    RUN(ps_ode_create_formula(&ode, "param k = 1e3; x' = k*(sin(t) - x) + y;"
                                    "y' = -x*(x^2 + y^2); z' = exp(t)*hypot(x, y)^0.5"));
    RUN(ps_ode_set_tolerances(ode, 1e-9, 1e-12));
    RUN(ps_ode_set_threads(ode, threads));
    RUN(ps_ode_set_state(ode, 0, 3, (const double[]){0, 1, 0}));
    return ode;
}

static void check_state_at_1(const double *state)
{
    NEAR(state[0], sin(1), 1e-6);
    NEAR(state[1], cos(1), 1e-6);
    NEAR(state[2], exp(1) - 1, 1e-6);
}

static void solve(const char *name, ps_ode_method_t method)
{
    double state[3];
    ps_ode_t *ode = stiff_model();
    RUN(ps_ode_set_method(ode, method));
    RUN(ps_ode_advance(ode, 1));
    RUN(ps_ode_get_state(ode, 3, state));
    check_state_at_1(state);
    print_hash("here", name, 3, state);
    RUN(ps_ode_destroy(ode));
}

static void sweep(void)
{
    enum {
        MEMBERS = 300
    };
    static double starts[MEMBERS][3], stiffness[MEMBERS], states[MEMBERS][3];
    static ps_status_t statuses[MEMBERS];
    for (int member = 0; member < MEMBERS; member++) {
        starts[member][1] = 1;
        stiffness[member] = member * member;
    }
    ps_ode_t *ode = stiff_model();
    RUN(ps_ode_sweep_parameters(ode, 0, MEMBERS, starts[0], stiffness, 1, (const double[]){1},
                                states[0], NULL, statuses));
    for (int member = 0; member < MEMBERS; member++)
        check_state_at_1(states[member]);
    print_hash("here", "sweep", (size_t)3 * MEMBERS, states[0]);
    RUN(ps_ode_destroy(ode));
}

/* ---- Spectra ---- */

static void find_levels(void)
{
    enum {
        LEVELS = 30
    };
    double wavenumbers[LEVELS], errors[LEVELS];
    ps_shape_t *shape;
    ps_spectrum_t *spectrum;
    RUN(ps_shape_create_circle(&shape, 1, 0, 0));
    RUN(ps_spectrum_create(&spectrum, shape));
    RUN(ps_spectrum_set_threads(spectrum, threads));
    RUN(ps_spectrum_find_lowest(spectrum, LEVELS));
    RUN(ps_spectrum_get_levels(spectrum, LEVELS, wavenumbers, errors));
    NEAR(wavenumbers[0], BESSEL_ZERO_0, 1e-6);
    NEAR(wavenumbers[1], BESSEL_ZERO_1, 1e-6);
    NEAR(wavenumbers[2], BESSEL_ZERO_1, 1e-6);
    print_hash("here", "spectrum", LEVELS, wavenumbers);
    RUN(ps_spectrum_destroy(spectrum));
    RUN(ps_shape_destroy(shape));
}

/* ---- The host ---- */

static int stop_at_third_report(double fraction, void *reports)
{
    (void)fraction;
    return ++*(int *)reports == 3;
}

static void stop_and_fail(void)
{
    int reports = 0;
    ps_shape_t *shape;
    RUN(ps_shape_create_stadium(&shape, 1, 2, 0, 0));
    ps_billiard_t *billiard = scattered_in(shape);
    double particle[4];
    REQUIRE(ps_billiard_get_particles(billiard, 1, particle) == PS_EINVAL);
    REQUIRE(strstr(ps_last_error(), "room for 1, but 2000 are needed") != NULL);
    RUN(ps_billiard_set_progress(billiard, stop_at_third_report, &reports));
    REQUIRE(ps_billiard_advance(billiard, 1e9) == PS_STOPPED);
    RUN(ps_billiard_destroy(billiard));
    REQUIRE(ps_usable_memory() > 1 << 24);
}

/* WebAssembly has only one rounding mode. */
static void read_a_number_while_rounding_down(void)
{
#ifndef __wasm__
    double value;
    ps_ode_t *ode;
    fesetround(FE_DOWNWARD);
    RUN(ps_ode_create_formula(&ode, "param k = 0.1; x' = k"));
    REQUIRE(fegetround() == FE_DOWNWARD);
    fesetround(FE_TONEAREST);
    RUN(ps_ode_get_parameters(ode, 1, &value));
    REQUIRE(value == 0.1);
    RUN(ps_ode_destroy(ode));
#endif
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 2);
    threads = strtoul(argv[1], NULL, 10);
    ps_ode_t *ode = stiff_model();
    printf("using %s, %s\n", ps_instruction_set(),
           ps_ode_is_compiled(ode) ? "machine code" : "interpreted");
    RUN(ps_ode_destroy(ode));

    fly_straight();
    fly_in_a_field("gravity", 0.3, 0);
    fly_in_a_field("magnetic", 0, 0.7);
    drop("double_drum", PS_FLOAT64);
    drop("float_drum", PS_FLOAT32);
    sag_and_ring();
    solve("automatic", PS_ODE_AUTOMATIC);
    solve("dop853", PS_ODE_DOP853);
    solve("rodas5p", PS_ODE_RODAS5P);
    solve("radau", PS_ODE_RADAU);
    solve("bdf", PS_ODE_BDF);
    sweep();
    find_levels();
    stop_and_fail();
    read_a_number_while_rounding_down();
    return 0;
}
