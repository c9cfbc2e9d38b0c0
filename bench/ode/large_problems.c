/* Problems that are too large for the tests.  Each has a sparse pattern and its Jacobian. */
#include "ode/problems.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

const problem_t *large_problem_named(const char *name);

/* ---- The Brusselator of problems.c, on a finer periodic mesh and with a diffusion of 0.1 ---- */

enum {
    SIDE = 128,
    CELLS = SIDE * SIDE,
    UNKNOWNS = 2 * CELLS
};

static const double mixing = 0.1 * SIDE * SIDE;

/* The four neighbours of a cell on the torus. */
static void find_neighbours(size_t cell, size_t *neighbours)
{
    const size_t x = cell % SIDE, row = cell - x;
    neighbours[0] = (cell + CELLS - SIDE) % CELLS;
    neighbours[1] = row + (x + SIDE - 1) % SIDE;
    neighbours[2] = row + (x + 1) % SIDE;
    neighbours[3] = (cell + SIDE) % CELLS;
}

static void diffuse_row(const double *u, size_t y, double *restrict rate)
{
    const double *row = u + y * SIDE, *below = u + (y + SIDE - 1) % SIDE * SIDE;
    const double *above = u + (y + 1) % SIDE * SIDE;
    for (size_t x = 1; x + 1 < SIDE; x++)
        rate[x] = mixing * (row[x - 1] + row[x + 1] + below[x] + above[x] - 4 * row[x]);
    for (size_t x = 0; x < SIDE; x += SIDE - 1)
        rate[x] = mixing * (row[(x + SIDE - 1) % SIDE] + row[(x + 1) % SIDE] + below[x] + above[x] -
                            4 * row[x]);
}

static int brusselator(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    for (size_t row = 0; row < SIDE; row++) {
        const double *u = y + row * SIDE, *v = u + CELLS;
        double *restrict du = dydt + row * SIDE, *restrict dv = du + CELLS;
        diffuse_row(y, row, du);
        diffuse_row(y + CELLS, row, dv);
        for (size_t x = 0; x < SIDE; x++) {
            const double gain = u[x] * u[x] * v[x] - 3.4 * u[x];
            du[x] += 1 + gain - u[x];
            dv[x] -= gain;
        }
    }
    return 0;
}

static void brusselator_pattern(size_t *row_starts, size_t *columns)
{
    for (size_t i = 0; i < UNKNOWNS; i++, columns += 6) {
        row_starts[i + 1] = 6 * (i + 1);
        find_neighbours(i % CELLS, columns);
        for (size_t k = 0; k < 4; k++)
            columns[k] += i / CELLS * CELLS;
        columns[4] = i;
        columns[5] = (i + CELLS) % UNKNOWNS;
    }
    row_starts[0] = 0;
}

static int brusselator_jacobian(double t, const double *y, double *dfdy, void *user)
{
    (void)t, (void)user;
    for (size_t i = 0; i < UNKNOWNS; i++, dfdy += 6) {
        const double u = y[i % CELLS], by_u = 2 * u * y[CELLS + i % CELLS] - 3.4;
        dfdy[0] = dfdy[1] = dfdy[2] = dfdy[3] = mixing;
        dfdy[4] = -4 * mixing + (i < CELLS ? by_u - 1 : -u * u);
        dfdy[5] = i < CELLS ? u * u : -by_u;
    }
    return 0;
}

static void brusselator_start(size_t n, double *y)
{
    for (size_t cell = 0; cell < n / 2; cell++) {
        const size_t row = cell / SIDE;
        const double across = (double)(cell % SIDE) / SIDE, up = (double)row / SIDE;
        y[cell] = 22 * pow(up * (1 - up), 1.5);
        y[CELLS + cell] = 27 * pow(across * (1 - across), 1.5);
    }
}

/* ---- u' = laplacian u + 50 u (1 - u) in the unit cube, and zero on its faces ---- */

enum {
    EDGE = 48,
    FACE = EDGE * EDGE,
    NODES = FACE * EDGE
};

static const double spreading = (EDGE + 1) * (EDGE + 1);

static int fisher(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    static const double wall[EDGE];
    for (size_t first = 0; first < NODES; first += EDGE) {
        const double *u = y + first;
        const double *south = first % FACE > 0 ? u - EDGE : wall;
        const double *north = first % FACE + EDGE < FACE ? u + EDGE : wall;
        const double *below = first >= FACE ? u - FACE : wall;
        const double *above = first + FACE < NODES ? u + FACE : wall;
        double line[EDGE + 2] = {0}, *restrict rate = dydt + first;
        memcpy(line + 1, u, EDGE * sizeof *u);
        for (size_t x = 0; x < EDGE; x++)
            rate[x] =
                50 * u[x] * (1 - u[x]) + spreading * (line[x] + line[x + 2] + south[x] + north[x] +
                                                      below[x] + above[x] - 6 * u[x]);
    }
    return 0;
}

/* A node and its neighbours on a mesh with this side, from the lowest.  Returns their number. */
static size_t list_stencil(size_t node, size_t side, size_t size, size_t *columns)
{
    size_t count = 0;
    for (size_t gap = size / side; gap > 0; gap /= side)
        if (node / gap % side > 0)
            columns[count++] = node - gap;
    columns[count++] = node;
    for (size_t gap = 1; gap < size; gap *= side)
        if (node / gap % side + 1 < side)
            columns[count++] = node + gap;
    return count;
}

static void mesh_pattern(size_t side, size_t size, size_t *row_starts, size_t *columns)
{
    row_starts[0] = 0;
    for (size_t i = 0; i < size; i++)
        row_starts[i + 1] = row_starts[i] + list_stencil(i, side, size, columns + row_starts[i]);
}

static void fisher_pattern(size_t *row_starts, size_t *columns)
{
    mesh_pattern(EDGE, NODES, row_starts, columns);
}

static int fisher_jacobian(double t, const double *y, double *dfdy, void *user)
{
    (void)t, (void)user;
    for (size_t i = 0, columns[7]; i < NODES; i++)
        for (size_t k = 0, count = list_stencil(i, EDGE, NODES, columns); k < count; k++)
            *dfdy++ = columns[k] == i ? 50 - 100 * y[i] - 6 * spreading : spreading;
    return 0;
}

static void fisher_start(size_t n, double *y)
{
    for (size_t i = 0; i < n; i++) {
        double square = 0;
        for (size_t axis = 0, rest = i; axis < 3; axis++, rest /= EDGE)
            square += pow((rest % EDGE + 1.0) / (EDGE + 1) - 0.3 - 0.1 * axis, 2);
        y[i] = exp(-100 * square);
    }
}

/* ---- u' + (1, 1/2) . grad u = 0.02 laplacian u + a source, in the unit square, zero on its
 * sides, with central differences ---- */

static const double conduction = 0.02 * (SIDE + 1) * (SIDE + 1), wind = (SIDE + 1) / 2.0;

static double bump(size_t index, double center)
{
    return exp(-100 * pow((index + 1.0) / (SIDE + 1) - center, 2));
}

static int plume(double t, const double *y, double *dydt, void *user)
{
    (void)user;
    static const double wall[SIDE];
    double profile[SIDE], line[SIDE + 2] = {0};
    for (size_t x = 0; x < SIDE; x++)
        profile[x] = bump(x, 0.2);
    for (size_t row = 0; row < SIDE; row++) {
        const double *u = y + row * SIDE, source = 10 * profile[row] * (1 + sin(5 * t));
        const double *south = row > 0 ? u - SIDE : wall, *north = row + 1 < SIDE ? u + SIDE : wall;
        double *restrict rate = dydt + row * SIDE;
        memcpy(line + 1, u, SIDE * sizeof *u);
        for (size_t x = 0; x < SIDE; x++)
            rate[x] = conduction * (line[x] + line[x + 2] + south[x] + north[x] - 4 * u[x]) +
                      wind * (line[x] - line[x + 2] + (south[x] - north[x]) / 2) +
                      source * profile[x];
    }
    return 0;
}

static void plume_pattern(size_t *row_starts, size_t *columns)
{
    mesh_pattern(SIDE, CELLS, row_starts, columns);
}

static int plume_jacobian(double t, const double *y, double *dfdy, void *user)
{
    (void)t, (void)y, (void)user;
    for (size_t i = 0, columns[5]; i < CELLS; i++)
        for (size_t k = 0, count = list_stencil(i, SIDE, CELLS, columns); k < count; k++) {
            const size_t j = columns[k];
            const double flow = (j < i ? wind : -wind) / (j / SIDE == i / SIDE ? 1 : 2);
            *dfdy++ = j == i ? -4 * conduction : conduction + flow;
        }
    return 0;
}

static void plume_start(size_t n, double *y)
{
    for (size_t i = 0; i < n; i++)
        y[i] = bump(i % SIDE, 0.4) * bump(i / SIDE, 0.5);
}

/* ---- Reversible reactions A + B = C + D among species of nearby numbers, with rates from 0.1 to
 * 1e6.  One in twenty reaches anywhere. ---- */

enum {
    SPECIES = 500,
    REACTIONS = 1000
};

static struct {
    size_t species[4], places[4][4]; /* the second in the Jacobian's values */
    double forward, backward;
} reactions[REACTIONS];

static bool linked[SPECIES][SPECIES];

static double next_uniform(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (*state >> 11) * 0x1p-53;
}

/* Returns the number of entries in the Jacobian. */
static size_t draw_network(void)
{
    static size_t places[SPECIES][SPECIES];
    uint64_t state = 1;
    for (size_t k = 0; k < REACTIONS; k++) {
        size_t *species = reactions[k].species;
        for (size_t j = 0; j < 4; j++) {
            const size_t gap = 1 + (size_t)(next_uniform(&state) * (k % 20 == 0 ? 150 : 6));
            species[j] = j == 0 ? k * SPECIES / REACTIONS : (species[j - 1] + gap) % SPECIES;
        }
        reactions[k].forward = pow(10, 7 * pow(next_uniform(&state), 3) - 1);
        reactions[k].backward = reactions[k].forward * pow(10, -3 * next_uniform(&state));
        for (size_t j = 0; j < 16; j++)
            linked[species[j / 4]][species[j % 4]] = true;
    }
    size_t entries = 0;
    for (size_t i = 0; i < SPECIES; i++)
        for (size_t j = 0; j < SPECIES; entries += linked[i][j++])
            places[i][j] = entries;
    for (size_t k = 0; k < REACTIONS; k++)
        for (size_t j = 0; j < 16; j++)
            reactions[k].places[j / 4][j % 4] =
                places[reactions[k].species[j / 4]][reactions[k].species[j % 4]];
    return entries;
}

static int network(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)user;
    memset(dydt, 0, SPECIES * sizeof *dydt);
    for (size_t k = 0; k < REACTIONS; k++) {
        const size_t *s = reactions[k].species;
        const double flow =
            reactions[k].forward * y[s[0]] * y[s[1]] - reactions[k].backward * y[s[2]] * y[s[3]];
        for (size_t j = 0; j < 4; j++)
            dydt[s[j]] += j < 2 ? -flow : flow;
    }
    return 0;
}

static void network_pattern(size_t *row_starts, size_t *columns)
{
    size_t entries = row_starts[0] = 0;
    for (size_t i = 0; i < SPECIES; row_starts[++i] = entries)
        for (size_t j = 0; j < SPECIES; j++)
            if (linked[i][j])
                columns[entries++] = j;
}

static int network_jacobian(double t, const double *y, double *dfdy, void *user)
{
    (void)t, (void)user;
    for (size_t k = 0; k < REACTIONS; k++)
        for (size_t j = 0; j < 4; j++) {
            const double rate = j < 2 ? reactions[k].forward : -reactions[k].backward;
            const double slope = rate * y[reactions[k].species[j ^ 1]];
            for (size_t i = 0; i < 4; i++)
                dfdy[reactions[k].places[i][j]] += i < 2 ? -slope : slope;
        }
    return 0;
}

static void network_start(size_t n, double *y)
{
    uint64_t state = 2;
    for (size_t i = 0; i < n; i++)
        y[i] = next_uniform(&state);
}

#define SPARSE_PROBLEM(function, size, entries, absolute_scale)                                    \
    {                                                                                              \
        .name = #function, .n = (size), .scale = (absolute_scale), .fill_start = function##_start, \
        .rhs = (function), .jacobian = function##_jacobian, .layout = PROBLEM_SPARSE,              \
        .stiff = true, .nonzeros = (entries), .pattern = function##_pattern                        \
    }

const problem_t *large_problem_named(const char *name)
{
    static problem_t large[] = {
        SPARSE_PROBLEM(network, SPECIES, 0, 1e-3),
        SPARSE_PROBLEM(brusselator, UNKNOWNS, (size_t)6 * UNKNOWNS, 1),
        SPARSE_PROBLEM(fisher, NODES, (size_t)7 * NODES - (size_t)6 * FACE, 1),
        SPARSE_PROBLEM(plume, CELLS, (size_t)5 * CELLS - (size_t)4 * SIDE, 1)};
    if (large[0].nonzeros == 0)
        large[0].nonzeros = draw_network();
    for (size_t k = 0; k < sizeof large / sizeof *large; k++)
        if (strcmp(large[k].name, name) == 0)
            return &large[k];
    return NULL;
}
