#include "problems.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The head of a problem_fn, which need not use t or user. */
#define PROBLEM_FUNCTION(name, result)                                                   \
    static int name(__attribute__((unused)) double t, const double *y, double(result)[], \
                    __attribute__((unused)) void *user)

/* decay: two time scales. */

PROBLEM_FUNCTION(decay, dydt)
{
    dydt[0] = -y[0];
    dydt[1] = -1000 * y[1];
    return 0;
}

PROBLEM_FUNCTION(decay_jacobian, dfdy)
{
    (void)y;
    dfdy[0] = -1;
    dfdy[3] = -1000;
    return 0;
}

/* prothero: Prothero and Robinson's equation, whose solution is sin t. */

PROBLEM_FUNCTION(prothero, dydt)
{
    dydt[0] = -1e6 * (y[0] - sin(t)) + cos(t);
    return 0;
}

PROBLEM_FUNCTION(prothero_jacobian, dfdy)
{
    (void)y;
    dfdy[0] = -1e6;
    return 0;
}

/* rober: Robertson's kinetics.  In rober_dae the conservation law replaces the third row. */

PROBLEM_FUNCTION(rober, dydt)
{
    const double conversion = 0.04 * y[0] - 1e4 * y[1] * y[2], production = 3e7 * y[1] * y[1];
    dydt[0] = -conversion;
    dydt[1] = conversion - production;
    dydt[2] = production;
    return 0;
}

PROBLEM_FUNCTION(rober_jacobian, dfdy)
{
    dfdy[0] = -0.04;
    dfdy[1] = 1e4 * y[2];
    dfdy[2] = 1e4 * y[1];
    dfdy[3] = 0.04;
    dfdy[4] = -1e4 * y[2] - 6e7 * y[1];
    dfdy[5] = -1e4 * y[1];
    dfdy[7] = 6e7 * y[1];
    return 0;
}

PROBLEM_FUNCTION(rober_dae, dydt)
{
    rober(t, y, dydt, user);
    dydt[2] = y[0] + y[1] + y[2] - 1;
    return 0;
}

PROBLEM_FUNCTION(rober_dae_jacobian, dfdy)
{
    rober_jacobian(t, y, dfdy, user);
    dfdy[6] = dfdy[7] = dfdy[8] = 1;
    return 0;
}

/* vdpol: Van der Pol's oscillator with epsilon = 1e-6. */

PROBLEM_FUNCTION(vdpol, dydt)
{
    dydt[0] = y[1];
    dydt[1] = 1e6 * ((1 - y[0] * y[0]) * y[1] - y[0]);
    return 0;
}

PROBLEM_FUNCTION(vdpol_jacobian, dfdy)
{
    dfdy[1] = 1;
    dfdy[2] = -1e6 * (2 * y[0] * y[1] + 1);
    dfdy[3] = 1e6 * (1 - y[0] * y[0]);
    return 0;
}

/* hires: a plant's response to light. */

PROBLEM_FUNCTION(hires, dydt)
{
    const double binding = 280 * y[5] * y[7];
    dydt[0] = -1.71 * y[0] + 0.43 * y[1] + 8.32 * y[2] + 0.0007;
    dydt[1] = 1.71 * y[0] - 8.75 * y[1];
    dydt[2] = -10.03 * y[2] + 0.43 * y[3] + 0.035 * y[4];
    dydt[3] = 8.32 * y[1] + 1.71 * y[2] - 1.12 * y[3];
    dydt[4] = -1.745 * y[4] + 0.43 * y[5] + 0.43 * y[6];
    dydt[5] = -binding + 0.69 * y[3] + 1.71 * y[4] - 0.43 * y[5] + 0.69 * y[6];
    dydt[6] = binding - 1.81 * y[6];
    dydt[7] = -dydt[6];
    return 0;
}

PROBLEM_FUNCTION(hires_jacobian, dfdy)
{
    const double rows[8][8] = {
        {-1.71, 0.43, 8.32},
        {1.71, -8.75},
        {0, 0, -10.03, 0.43, 0.035},
        {0, 8.32, 1.71, -1.12},
        {0, 0, 0, 0, -1.745, 0.43, 0.43},
        {0, 0, 0, 0.69, 1.71, -280 * y[7] - 0.43, 0.69, -280 * y[5]},
        {0, 0, 0, 0, 0, 280 * y[7], -1.81, 280 * y[5]},
        {0, 0, 0, 0, 0, -280 * y[7], 1.81, -280 * y[5]},
    };
    memcpy(dfdy, rows, sizeof rows);
    return 0;
}

/* orego: the Oregonator. */

PROBLEM_FUNCTION(orego, dydt)
{
    dydt[0] = 77.27 * (y[1] + y[0] * (1 - 8.375e-6 * y[0] - y[1]));
    dydt[1] = (y[2] - (1 + y[0]) * y[1]) / 77.27;
    dydt[2] = 0.161 * (y[0] - y[2]);
    return 0;
}

PROBLEM_FUNCTION(orego_jacobian, dfdy)
{
    dfdy[0] = 77.27 * (1 - 2 * 8.375e-6 * y[0] - y[1]);
    dfdy[1] = 77.27 * (1 - y[0]);
    dfdy[3] = -y[1] / 77.27;
    dfdy[4] = -(1 + y[0]) / 77.27;
    dfdy[5] = 1 / 77.27;
    dfdy[6] = 0.161;
    dfdy[8] = -0.161;
    return 0;
}

/* pollu: air pollution, as mass-action reactions.  Species count from 1, and 0 is none.  The
 * loops are unrolled so that they cost what the equations written out would. */

enum {
    SPECIES = 20,
    REACTIONS = 25
};

typedef struct reaction {
    double constant;
    int consumed[2], produced[3];
} reaction_t;

static const reaction_t reactions[REACTIONS] = {
    {0.35, {1}, {2, 3}},       {26.6, {2, 4}, {1}},      {1.23e4, {5, 2}, {1, 6}},
    {8.6e-4, {7}, {5, 5, 8}},  {8.2e-4, {7}, {8}},       {1.5e4, {7, 6}, {5, 8}},
    {1.3e-4, {9}, {5, 8, 10}}, {2.4e4, {9, 6}, {11}},    {1.65e4, {11, 2}, {1, 10, 12}},
    {9e3, {11, 1}, {13}},      {0.022, {13}, {1, 11}},   {1.2e4, {10, 2}, {1, 14}},
    {1.88, {14}, {5, 7}},      {1.63e4, {1, 6}, {15}},   {4.8e6, {3}, {4}},
    {3.5e-4, {4}, {16}},       {0.0175, {4}, {3}},       {1e8, {16}, {6, 6}},
    {4.44e11, {16}, {3}},      {1240, {17, 6}, {5, 18}}, {2.1, {19}, {2}},
    {5.78, {19}, {1, 3}},      {0.0474, {1, 4}, {19}},   {1780, {19, 1}, {20}},
    {3.12, {20}, {1, 19}},
};

static inline double factor(const double *y, int species)
{
    return species ? y[species - 1] : 1;
}

/* Moves `amount` from the consumed species to the produced ones, whose sums are `stride` apart. */
static inline void transfer(const reaction_t *reaction, double amount, size_t stride, double *sums)
{
    for (int k = 0; k < 2; k++)
        if (reaction->consumed[k])
            sums[(reaction->consumed[k] - 1) * stride] -= amount;
    for (int k = 0; k < 3; k++)
        if (reaction->produced[k])
            sums[(reaction->produced[k] - 1) * stride] += amount;
}

PROBLEM_FUNCTION(pollu, dydt)
{
    double sums[SPECIES] = {0};
#pragma GCC unroll 25
    for (int r = 0; r < REACTIONS; r++) {
        const int *consumed = reactions[r].consumed;
        const double rate = reactions[r].constant * factor(y, consumed[0]) * factor(y, consumed[1]);
        transfer(&reactions[r], rate, 1, sums);
    }
    for (int i = 0; i < SPECIES; i++)
        dydt[i] = sums[i];
    return 0;
}

PROBLEM_FUNCTION(pollu_jacobian, dfdy)
{
#pragma GCC unroll 25
    for (int r = 0; r < REACTIONS; r++) {
        const int *consumed = reactions[r].consumed;
        for (int k = 0; k < 2; k++) {
            const double slope = reactions[r].constant * factor(y, consumed[1 - k]);
            if (consumed[k])
                transfer(&reactions[r], slope, SPECIES, dfdy + consumed[k] - 1);
        }
    }
    return 0;
}

/* bruss1d: the Brusselator with diffusion on a line.  The state is (u_1, v_1, u_2, v_2, ...). */

static double line_coupling(size_t n)
{
    const double cells = 0.5 * n + 1;
    return 0.02 * cells * cells;
}

static void bruss1d_start(size_t n, double *y)
{
    const double two_pi = 6.283185307179586;
    for (size_t i = 0; i < n; i += 2) {
        y[i] = 1 + sin(two_pi * (i + 2) / (n + 2));
        y[i + 1] = 3;
    }
}

PROBLEM_FUNCTION(bruss1d, dydt)
{
    static const double boundary[2] = {1, 3};
    const size_t n = ((const problem_t *)user)->n;
    const double coupling = line_coupling(n);
    for (size_t i = 0; i < n; i += 2) {
        const double *left = i ? y + i - 2 : boundary, *right = i + 2 < n ? y + i + 2 : boundary;
        const double u = y[i], v = y[i + 1], catalysis = u * u * v;
        dydt[i] = 1 + catalysis - 4 * u + coupling * (left[0] - 2 * u + right[0]);
        dydt[i + 1] = 3 * u - catalysis + coupling * (left[1] - 2 * v + right[1]);
    }
    return 0;
}

PROBLEM_FUNCTION(bruss1d_jacobian, dfdy)
{
    const size_t n = ((const problem_t *)user)->n;
    const double coupling = line_coupling(n);
    for (size_t i = 0; i < n; i += 2) {
        const double u = y[i], v = y[i + 1];
        double *u_row = dfdy + 5 * i, *v_row = u_row + 5;
        u_row[0] = v_row[0] = i ? coupling : 0;
        u_row[2] = 2 * u * v - 4 - 2 * coupling;
        u_row[3] = u * u;
        v_row[1] = 3 - 2 * u * v;
        v_row[2] = -u * u - 2 * coupling;
        u_row[4] = v_row[4] = i + 2 < n ? coupling : 0;
    }
    return 0;
}

/* bruss2d: the Brusselator on a periodic grid, with a source that is switched on at t = 1.1.
 * u at (i, j) is y[2 (SIDE j + i)], and v follows it. */

enum {
    SIDE = 32,
    GRID_UNKNOWNS = 2 * SIDE * SIDE,
    ROW_ENTRIES = 6,
    GRID_NONZEROS = ROW_ENTRIES * GRID_UNKNOWNS
};

#define SOURCE_TIME 1.1
static const double grid_coupling = 10 * (SIDE - 1) * (SIDE - 1);

static inline size_t grid_index(size_t i, size_t j)
{
    return 2 * (SIDE * (j % SIDE) + i % SIDE);
}

static void bruss2d_start(size_t n, double *y)
{
    for (size_t point = 0; 2 * point < n; point++) {
        const size_t i = point % SIDE, j = point / SIDE;
        const double across = i / (SIDE - 1.0), up = j / (SIDE - 1.0);
        y[2 * point] = 22 * pow(up * (1 - up), 1.5);
        y[2 * point + 1] = 27 * pow(across * (1 - across), 1.5);
    }
}

static inline bool in_source(int i, int j)
{
    const double dx = i - 0.3 * (SIDE - 1), dy = j - 0.6 * (SIDE - 1);
    return dx * dx + dy * dy <= 0.01 * (SIDE - 1) * (SIDE - 1);
}

static inline double diffusion(const double *w, size_t i, size_t j)
{
    const double across = w[grid_index(i + SIDE - 1, j)] + w[grid_index(i + 1, j)];
    const double up = w[grid_index(i, j + SIDE - 1)] + w[grid_index(i, j + 1)];
    return grid_coupling * (across + up - 4 * w[grid_index(i, j)]);
}

PROBLEM_FUNCTION(bruss2d, dydt)
{
    const double source = t >= SOURCE_TIME ? 5 : 0;
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++) {
            const size_t at = grid_index(i, j);
            const double u = y[at], catalysis = u * u * y[at + 1];
            dydt[at] =
                1 + catalysis - 4.4 * u + diffusion(y, i, j) + (in_source(i, j) ? source : 0);
            dydt[at + 1] = 3.4 * u - catalysis + diffusion(y + 1, i, j);
        }
    return 0;
}

/* The ascending columns of a row: the point's u and v, and the row's species at four neighbours. */
static void row_columns(size_t row, size_t *columns)
{
    const size_t species = row % 2, i = row / 2 % SIDE, j = row / 2 / SIDE;
    const size_t unsorted[ROW_ENTRIES] = {grid_index(i, j + SIDE - 1) + species,
                                          grid_index(i + SIDE - 1, j) + species,
                                          grid_index(i, j),
                                          grid_index(i, j) + 1,
                                          grid_index(i + 1, j) + species,
                                          grid_index(i, j + 1) + species};
    for (size_t k = 0; k < ROW_ENTRIES; k++) {
        size_t place = k;
        for (; place > 0 && columns[place - 1] > unsorted[k]; place--)
            columns[place] = columns[place - 1];
        columns[place] = unsorted[k];
    }
}

static void bruss2d_pattern(size_t *row_starts, size_t *columns)
{
    for (size_t row = 0; row < GRID_UNKNOWNS; row++) {
        row_starts[row] = ROW_ENTRIES * row;
        row_columns(row, columns + ROW_ENTRIES * row);
    }
    row_starts[GRID_UNKNOWNS] = GRID_NONZEROS;
}

/* How many of the two neighbours along an axis have a lower index, with the wrap-around. */
static inline size_t neighbours_before(size_t index)
{
    return (index > 0) + (index == SIDE - 1);
}

PROBLEM_FUNCTION(bruss2d_jacobian, dfdy)
{
    for (size_t k = 0; k < GRID_NONZEROS; k++)
        dfdy[k] = grid_coupling;
    for (size_t j = 0; j < SIDE; j++)
        for (size_t i = 0; i < SIDE; i++) {
            const size_t at = grid_index(i, j);
            const double u = y[at], v = y[at + 1];
            double *own = dfdy + ROW_ENTRIES * at + neighbours_before(i) + neighbours_before(j);
            own[0] = 2 * u * v - 4.4 - 4 * grid_coupling;
            own[1] = u * u;
            own[ROW_ENTRIES] = 3.4 - 2 * u * v;
            own[ROW_ENTRIES + 1] = -u * u - 4 * grid_coupling;
        }
    return 0;
}

/* Newton's attraction d / |d|^3 towards a body at the offset d = (dx, dy). */

static inline double inverse_cube(double dx, double dy)
{
    const double square = dx * dx + dy * dy;
    return 1 / (square * sqrt(square));
}

/* Adds mass times the attraction's derivative by d to a 2 by 2 block with the given strides. */
static void add_tide(double mass, double dx, double dy, size_t down, size_t across, double *block)
{
    const double pull = mass * inverse_cube(dx, dy), stretch = 3 * pull / (dx * dx + dy * dy);
    block[0] += pull - stretch * dx * dx;
    block[across] -= stretch * dx * dy;
    block[down] -= stretch * dx * dy;
    block[down + across] += pull - stretch * dy * dy;
}

/* arenstorf: a periodic orbit about the Earth and the Moon, in the frame that turns with them. */

static const double moon = 0.012277471, earth = 1 - 0.012277471;

PROBLEM_FUNCTION(arenstorf, dydt)
{
    const double earth_pull = earth * inverse_cube(y[0] + moon, y[1]);
    const double moon_pull = moon * inverse_cube(y[0] - earth, y[1]);
    dydt[0] = y[2];
    dydt[1] = y[3];
    dydt[2] = y[0] + 2 * y[3] - earth_pull * (y[0] + moon) - moon_pull * (y[0] - earth);
    dydt[3] = y[1] - 2 * y[2] - (earth_pull + moon_pull) * y[1];
    return 0;
}

PROBLEM_FUNCTION(arenstorf_jacobian, dfdy)
{
    dfdy[2] = dfdy[7] = dfdy[8] = dfdy[13] = 1;
    dfdy[11] = 2;
    dfdy[14] = -2;
    add_tide(-earth, y[0] + moon, y[1], 4, 1, dfdy + 8);
    add_tide(-moon, y[0] - earth, y[1], 4, 1, dfdy + 8);
    return 0;
}

/* pleiades: seven bodies of masses 1 to 7 in a plane.  The state is all x, all y, all x', all y'.
 */

enum {
    BODIES = 7,
    COORDINATES = 2 * BODIES,
    PHASES = 4 * BODIES
};

PROBLEM_FUNCTION(pleiades, dydt)
{
    double acceleration[COORDINATES] = {0};
    for (int i = 0; i < BODIES; i++)
        for (int j = i + 1; j < BODIES; j++) {
            const double dx = y[j] - y[i], dy = y[BODIES + j] - y[BODIES + i];
            const double pull = inverse_cube(dx, dy);
            acceleration[i] += (j + 1) * pull * dx;
            acceleration[j] -= (i + 1) * pull * dx;
            acceleration[BODIES + i] += (j + 1) * pull * dy;
            acceleration[BODIES + j] -= (i + 1) * pull * dy;
        }
    memcpy(dydt, y + COORDINATES, sizeof acceleration);
    memcpy(dydt + COORDINATES, acceleration, sizeof acceleration);
    return 0;
}

PROBLEM_FUNCTION(pleiades_jacobian, dfdy)
{
    const size_t down = (size_t)BODIES * PHASES;
    for (size_t i = 0; i < COORDINATES; i++)
        dfdy[i * PHASES + COORDINATES + i] = 1;
    for (size_t i = 0; i < BODIES; i++) {
        double *row = dfdy + (COORDINATES + i) * PHASES;
        for (size_t j = 0; j < BODIES; j++) {
            if (j == i)
                continue;
            const double dx = y[j] - y[i], dy = y[BODIES + j] - y[BODIES + i], mass = j + 1;
            add_tide(mass, dx, dy, down, BODIES, row + j);
            add_tide(-mass, dx, dy, down, BODIES, row + i);
        }
    }
    return 0;
}

static const double rober_start[3] = {1, 0, 0};
static const double rober_mass[9] = {1, 0, 0, 0, 1, 0, 0, 0, 0};
static const double pollu_start[SPECIES] = {0, 0.2, 0, 0.04, 0, 0, 0.1, 0.3, 0.01, [16] = 0.007};
static const double pleiades_start[PHASES] = {
    3, 3,  -1, -3,    2, -2,   2,    /* x */
    3, -3, 2,  0,     0, -4,   4,    /* y */
    0, 0,  0,  0,     0, 1.75, -1.5, /* x' */
    0, 0,  0,  -1.25, 1, 0,    0,    /* y' */
};

#define EQUATIONS(problem) .name = #problem, .rhs = (problem), .jacobian = problem##_jacobian

/* clang-format off */
const problem_t problems[PROBLEM_COUNT] = {
    {EQUATIONS(decay), .n = 2, .scale = 1e-6, .end_count = 2, .ends = {0.01, 1}, .stiff = true,
     .start = (const double[]){1, 1}},
    {EQUATIONS(prothero), .n = 1, .scale = 1, .end_count = 1, .ends = {10}, .stiff = true,
     .start = (const double[]){0}},
    {EQUATIONS(rober), .n = 3, .scale = 1e-6, .end_count = 2, .ends = {40, 1e11}, .stiff = true,
     .start = rober_start},
    {EQUATIONS(rober_dae), .n = 3, .scale = 1e-6, .end_count = 2, .ends = {40, 1e11},
     .stiff = true, .start = rober_start, .mass = rober_mass},
    {EQUATIONS(vdpol), .n = 2, .scale = 1, .end_count = 1, .ends = {2}, .stiff = true,
     .start = (const double[]){2, 0}},
    {EQUATIONS(hires), .n = 8, .scale = 1e-4, .end_count = 1, .ends = {321.8122}, .stiff = true,
     .start = (const double[]){1, 0, 0, 0, 0, 0, 0, 0.0057}},
    {EQUATIONS(orego), .n = 3, .scale = 1e-6, .end_count = 1, .ends = {360}, .stiff = true,
     .start = (const double[]){1, 2, 3}},
    {EQUATIONS(pollu), .n = SPECIES, .scale = 1e-6, .end_count = 1, .ends = {60}, .stiff = true,
     .start = pollu_start},
    {EQUATIONS(bruss1d), .n = 1000, .scale = 1, .end_count = 1, .ends = {10}, .stiff = true,
     .fill_start = bruss1d_start, .layout = PROBLEM_BANDED, .lower = 2, .upper = 2},
    {EQUATIONS(bruss2d), .n = GRID_UNKNOWNS, .scale = 1, .end_count = 1, .ends = {11.5},
     .break_time = SOURCE_TIME, .stiff = true, .fill_start = bruss2d_start,
     .layout = PROBLEM_SPARSE, .nonzeros = GRID_NONZEROS, .pattern = bruss2d_pattern},
    {EQUATIONS(arenstorf), .n = 4, .scale = 1, .end_count = 1,
     .ends = {17.0652165601579625588917206249},
     .start = (const double[]){0.994, 0, 0, -2.00158510637908252240537862224}},
    {EQUATIONS(pleiades), .n = PHASES, .scale = 1, .end_count = 1, .ends = {3},
     .start = pleiades_start},
};
/* clang-format on */

const problem_t *problem_named(const char *name)
{
    for (size_t i = 0; i < PROBLEM_COUNT; i++)
        if (strcmp(problems[i].name, name) == 0)
            return &problems[i];
    return NULL;
}

void problem_start(const problem_t *problem, double *y)
{
    if (problem->fill_start)
        problem->fill_start(problem->n, y);
    else
        memcpy(y, problem->start, problem->n * sizeof *y);
}

size_t problem_jacobian_size(const problem_t *problem)
{
    if (problem->layout == PROBLEM_SPARSE)
        return problem->nonzeros;
    if (problem->layout == PROBLEM_BANDED)
        return problem->n * (problem->lower + 1 + problem->upper);
    return problem->n * problem->n;
}

/* The error that one line of reference.tsv shows, or NaN if the line is about something else. */
static double line_error(const problem_t *problem, char *line, double t, const double *y)
{
    const size_t length = strlen(problem->name);
    if (strncmp(line, problem->name, length) != 0 || line[length] != '\t')
        return NAN;
    char *rest = line + length;
    const double time = strtod(rest, &rest);
    const size_t component = strtoul(rest, &rest, 10);
    const double value = strtod(rest, NULL);
    if (time != t || component < 1 || component > problem->n)
        return NAN;
    return fabs(y[component - 1] - value) / (problem->scale + fabs(value));
}

double problem_digits(const problem_t *problem, const char *path, double t, const double *y)
{
    for (size_t i = 0; i < problem->n; i++)
        if (!isfinite(y[i]))
            return NAN;
    FILE *file = fopen(path, "r");
    if (!file)
        return NAN;
    double error = NAN; /* fmax passes over NaN */
    char line[256];
    while (fgets(line, sizeof line, file))
        error = fmax(error, line_error(problem, line, t, y));
    fclose(file);
    return error < 1e-17 ? 17 : -log10(error);
}
