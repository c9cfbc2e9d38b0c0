/* The rates are written for complex states, so that the imaginary part of f(y + i h e_j) / h gives
 * the Jacobian to rounding. */
#include "ode/corpus/models.h"

#include <complex.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

typedef double complex number_t;

typedef struct {
    model_t *model;
    uint64_t state;
    size_t parameters;
} draws_t;

/* SplitMix64. */
static double uniform(draws_t *draws)
{
    uint64_t bits = draws->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return ((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

/* Uniform in its logarithm. */
static double between(draws_t *draws, double low, double high)
{
    return low * pow(high / low, uniform(draws));
}

static double add_value(draws_t *draws, double value)
{
    return draws->model->parameters[draws->parameters++] = value;
}

static double add(draws_t *draws, double low, double high)
{
    return add_value(draws, between(draws, low, high));
}

static number_t saturation(number_t amount, double half)
{
    return amount / (half + amount);
}

/* Substrate and biomass in a batch, with Monod uptake. */
static void culture(double t, const number_t *y, const double *p, number_t *dydt)
{
    (void)t;
    number_t growth = p[0] * y[1] * saturation(y[0], p[1]);
    dydt[0] = -growth / p[2];
    dydt[1] = growth - p[3] * y[1];
}

static double draw_culture(draws_t *draws, double *start)
{
    double rate = add(draws, 0.1, 2);
    add(draws, 1e-4, 1);
    add(draws, 0.1, 0.9);
    add(draws, 1e-4 * rate, 0.02 * rate);
    start[0] = between(draws, 2, 50);
    start[1] = between(draws, 0.01, 0.5);
    return between(draws, 14, 40) / rate;
}

/* A supply, and three steps of Michaelis-Menten kinetics. */
static void pathway(double t, const number_t *y, const double *p, number_t *dydt)
{
    (void)t;
    number_t flow = p[6];
    for (size_t i = 0; i < 3; i++) {
        number_t onward = p[2 * i] * saturation(y[i], p[2 * i + 1]);
        dydt[i] = flow - onward;
        flow = onward;
    }
    dydt[3] = flow;
}

static double draw_pathway(draws_t *draws, double *start)
{
    for (size_t i = 0; i < 3; i++) {
        add(draws, 0.3, 10);
        add(draws, 1e-7, 0.1);
    }
    add(draws, 1e-5, 0.1);
    start[0] = between(draws, 0.1, 5);
    return between(draws, 30, 100);
}

/* Goldbeter and Koshland's switch, under a signal that fades.  Its poles are beside 0 and 1. */
static void enzyme_switch(double t, const number_t *y, const double *p, number_t *dydt)
{
    (void)t;
    dydt[0] = -p[0] * y[0];
    dydt[1] = y[0] * saturation(1 - y[1], p[1]) - p[2] * saturation(y[1], p[3]);
    dydt[2] = y[1];
}

static double draw_enzyme_switch(draws_t *draws, double *start)
{
    double fading = add(draws, 0.02, 0.5);
    add(draws, 1e-3, 0.1);
    double removal = add(draws, 0.3, 3);
    add(draws, 1e-3, 0.1);
    start[0] = removal * between(draws, 2, 10);
    return between(draws, 5, 20) / fading;
}

enum {
    SPECIES = 8,
    REACTIONS = 12
};

/* Each reaction is a rate, two reactants and two products.  The first third have one of each. */
static void mass_action(double t, const number_t *y, const double *p, number_t *dydt)
{
    (void)t;
    for (size_t i = 0; i < SPECIES; i++)
        dydt[i] = 0;
    for (size_t k = 0; k < REACTIONS; k++, p += 5) {
        size_t order = k < REACTIONS / 3 ? 1 : 2;
        number_t flow = p[0] * y[(size_t)p[1]] * (order == 2 ? y[(size_t)p[2]] : 1);
        for (size_t j = 0; j < order; j++) {
            dydt[(size_t)p[1 + j]] -= flow;
            dydt[(size_t)p[3 + j]] += flow;
        }
    }
}

/* No product is one of its reaction's reactants. */
static double draw_mass_action(draws_t *draws, double *start)
{
    for (size_t k = 0; k < REACTIONS; k++) {
        add(draws, 0.01, k < REACTIONS / 3 ? 1e3 : 1e7);
        double first = floor(SPECIES * uniform(draws));
        for (size_t j = 0; j < 4; j++)
            add_value(draws, fmod(first + (j < 2 ? j * floor(3 * uniform(draws))
                                                 : 3 + floor(5 * uniform(draws))),
                                  SPECIES));
    }
    for (size_t i = 0; i < SPECIES; i++)
        start[i] = uniform(draws) < 0.6 ? between(draws, 0.01, 1) : 0;
    return between(draws, 1, 100);
}

/* The susceptible, exposed, infectious and recovered shares, with treatment that saturates. */
static void epidemic(double t, const number_t *y, const double *p, number_t *dydt)
{
    (void)t;
    number_t infection = p[0] * y[0] * y[2], recovery = p[2] * y[2] + p[3] * saturation(y[2], p[4]);
    dydt[0] = -infection;
    dydt[1] = infection - p[1] * y[1];
    dydt[2] = p[1] * y[1] - recovery;
    dydt[3] = recovery;
}

static double draw_epidemic(draws_t *draws, double *start)
{
    add(draws, 0.5, 3);
    add(draws, 0.1, 100);
    add(draws, 0.05, 0.2);
    add(draws, 1e-7, 1e-5);
    add(draws, 1e-4, 1e-2);
    start[2] = between(draws, 1e-6, 1e-2);
    start[0] = 1 - start[2];
    return between(draws, 300, 1000);
}

/* A dose in the gut, the blood and the tissue.  It binds to a target, and its elimination
 * saturates.  The last component is the exposure. */
static void drug(double t, const number_t *y, const double *p, number_t *dydt)
{
    (void)t;
    number_t exchange = p[1] * y[1] - p[2] * y[2];
    number_t binding = p[5] * y[1] * (p[7] - y[3]) - p[6] * y[3];
    dydt[0] = -p[0] * y[0];
    dydt[1] = p[0] * y[0] - exchange - binding - p[3] * saturation(y[1], p[4]);
    dydt[2] = exchange;
    dydt[3] = binding;
    dydt[4] = y[1];
}

static double draw_drug(draws_t *draws, double *start)
{
    const double ranges[][2] = {{0.3, 10},  {1e-3, 1},   {0.01, 1},  {3, 50},
                                {1e-3, 10}, {1e-3, 1e3}, {0.01, 10}, {1e-3, 3}};
    for (size_t k = 0; k < 8; k++)
        add(draws, ranges[k][0], ranges[k][1]);
    start[0] = between(draws, 10, 500);
    return between(draws, 24, 240);
}

static number_t rectified(number_t x)
{
    return x / (1 - cexp(-x));
}

/* Hodgkin and Huxley's axon, with a current that fades after a few spikes.  The last component is
 * the charge of the potassium. */
static void neuron(double t, const number_t *y, const double *p, number_t *dydt)
{
    number_t v = y[0], m = y[1], h = y[2], n = y[3], potassium = 36 * n * n * n * n * (v + 77);
    dydt[0] = p[0] * exp(-t / p[1]) - 120 * m * m * m * h * (v - 50) - potassium - 0.3 * (v + 54.4);
    dydt[1] = p[2] * (rectified((v + 40) / 10) * (1 - m) - 4 * cexp(-(v + 65) / 18) * m);
    dydt[2] = 0.07 * cexp(-(v + 65) / 20) * (1 - h) - h / (1 + cexp(-(v + 35) / 10));
    dydt[3] = 0.1 * rectified((v + 55) / 10) * (1 - n) - 0.125 * cexp(-(v + 65) / 80) * n;
    dydt[4] = potassium;
}

static double draw_neuron(draws_t *draws, double *start)
{
    add(draws, 10, 60);
    double fading = add(draws, 3, 20);
    add(draws, 1, 100);
    const double rest[] = {-65, 0.053, 0.596, 0.318};
    for (size_t i = 0; i < 4; i++)
        start[i] = rest[i];
    return 60 + 6 * fading;
}

/* Fuel, two radicals that make each other, and the product. */
static void branching(double t, const number_t *y, const double *p, number_t *dydt)
{
    (void)t;
    number_t burning = (p[1] + p[0] * y[1]) * y[0], ending = p[3] * y[1];
    dydt[0] = -burning;
    dydt[1] = p[2] * y[2] - ending;
    dydt[2] = burning - p[2] * y[2];
    dydt[3] = ending;
}

static double draw_branching(draws_t *draws, double *start)
{
    double rate = add(draws, 10, 1e5);
    add(draws, 1e-12 * rate, 1e-6 * rate);
    add(draws, rate, 1e3 * rate);
    add(draws, 1e-3 * rate, 0.3 * rate);
    start[0] = 1;
    return between(draws, 300, 1e5) / rate;
}

/* Fuel and temperature under Arrhenius's law, with cooling. */
static void runaway(double t, const number_t *y, const double *p, number_t *dydt)
{
    (void)t;
    number_t burning = y[0] * cexp(p[0] * (1 - p[3] / y[1]));
    dydt[0] = -burning;
    dydt[1] = p[3] * p[1] * burning - p[2] * (y[1] - p[3]);
}

static double draw_runaway(draws_t *draws, double *start)
{
    add(draws, 10, 35);
    add(draws, 0.5, 3);
    add(draws, 0.01, 1);
    start[0] = 1;
    start[1] = add(draws, 300, 1000);
    return between(draws, 1, 10);
}

/* Three masses on a wall, joined by hardening springs with dampers, under a steady pull. */
static void springs(double t, const number_t *y, const double *p, number_t *dydt)
{
    (void)t;
    number_t outer = p[9];
    for (size_t i = 3; i-- > 0;) {
        number_t stretch = y[i] - (i > 0 ? y[i - 1] : 0), speed = y[3 + i] - (i > 0 ? y[2 + i] : 0);
        number_t inner = p[3 * i] * stretch * (1 + stretch * stretch) + p[3 * i + 1] * speed;
        dydt[i] = y[3 + i];
        dydt[3 + i] = (outer - inner) / p[3 * i + 2];
        outer = inner;
    }
}

static double draw_springs(draws_t *draws, double *start)
{
    for (size_t i = 0; i < 3; i++) {
        double root = sqrt(i == 0 ? add(draws, 2, 10) : add(draws, 100, 1e7));
        add(draws, (i == 0 ? 0.5 : 1e-3) * root, 2 * root);
        add(draws, 0.2, 1);
        start[3 + i] = 1;
    }
    add(draws, 0.3, 3);
    return between(draws, 15, 30);
}

/* A source charges a capacitor through a resistor and a diode, which has a small capacitance of its
 * own.  The load is a choke and a resistor. */
static void rectifier(double t, const number_t *y, const double *p, number_t *dydt)
{
    number_t current = (p[0] * sin(314 * t) - y[0] - y[1]) / p[1];
    dydt[0] = (current - p[2] * (cexp(y[0] / 0.035) - 1)) / p[3];
    dydt[1] = (current - y[2]) / p[4];
    dydt[2] = (y[1] - p[6] * y[2]) / p[5];
}

static double draw_rectifier(draws_t *draws, double *start)
{
    const double ranges[][2] = {{2, 20},      {1, 50},   {1e-13, 1e-8}, {1e-11, 1e-7},
                                {1e-4, 2e-3}, {1e-4, 1}, {100, 2000}};
    for (size_t k = 0; k < 7; k++)
        add(draws, ranges[k][0], ranges[k][1]);
    start[0] = -0.5;
    return 0.02 * floor(between(draws, 2, 6)) + 0.015;
}

static const struct {
    const char *name;
    size_t size;
    void (*rates)(double t, const number_t *y, const double *p, number_t *dydt);
    double (*draw)(draws_t *draws, double *start); /* returns the end time */
} families[MODEL_FAMILIES] = {{"batch culture", 2, culture, draw_culture},
                              {"enzyme pathway", 4, pathway, draw_pathway},
                              {"enzyme switch", 3, enzyme_switch, draw_enzyme_switch},
                              {"mass action", SPECIES, mass_action, draw_mass_action},
                              {"epidemic", 4, epidemic, draw_epidemic},
                              {"pharmacokinetics", 5, drug, draw_drug},
                              {"neuron", 5, neuron, draw_neuron},
                              {"chain branching", 4, branching, draw_branching},
                              {"thermal runaway", 2, runaway, draw_runaway},
                              {"stiff springs", 6, springs, draw_springs},
                              {"rectifier", 3, rectifier, draw_rectifier}};

static const double imaginary_step = 1e-100;

/* The state is moved in this column, if there is such a one. */
static void evaluate(const model_t *model, double t, const double *y, size_t column, number_t *dydt)
{
    number_t moved[MODEL_MAX_SIZE];
    for (size_t i = 0; i < model->problem.n; i++)
        moved[i] = y[i] + (i == column ? imaginary_step : 0) * I;
    model->rates(t, moved, model->parameters, dydt);
}

static int rhs(double t, const double *y, double *dydt, void *user)
{
    const model_t *model = user;
    number_t rates[MODEL_MAX_SIZE];
    evaluate(model, t, y, MODEL_MAX_SIZE, rates);
    for (size_t i = 0; i < model->problem.n; i++)
        dydt[i] = creal(rates[i]);
    return 0;
}

static int jacobian(double t, const double *y, double *dfdy, void *user)
{
    const model_t *model = user;
    number_t rates[MODEL_MAX_SIZE];
    for (size_t n = model->problem.n, j = 0; j < n; j++) {
        evaluate(model, t, y, j, rates);
        for (size_t i = 0; i < n; i++)
            dfdy[i * n + j] = cimag(rates[i]) / imaginary_step;
    }
    return 0;
}

model_t *model_create(size_t number)
{
    model_t *model = calloc(1, sizeof *model);
    if (!model)
        return NULL;
    size_t family = number % MODEL_FAMILIES;
    draws_t draws = {model, number, 0};
    model->rates = families[family].rates;
    model->problem = (problem_t){.name = families[family].name,
                                 .n = families[family].size,
                                 .scale = 1e-3,
                                 .end_count = 1,
                                 .ends = {families[family].draw(&draws, model->start)},
                                 .start = model->start,
                                 .rhs = rhs,
                                 .jacobian = jacobian};
    return model;
}

bool model_is_wrong(const model_t *model, double tolerance, const double *reference,
                    const double *y)
{
    for (size_t i = 0; i < model->problem.n; i++) {
        double size = fabs(model->start[i]) + fabs(reference[i]) + model->problem.scale;
        if (!(fabs(y[i] - reference[i]) <= fmin(1000 * tolerance, 0.1) * size))
            return true;
    }
    return false;
}
