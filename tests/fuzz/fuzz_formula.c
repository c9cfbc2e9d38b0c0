/* Reads any bytes as a model and as an expression.  A refusal must give its place, and what is
 * accepted is evaluated.  Bytes from 0xf5 on, which UTF-8 never has, stand for whole words, so that
 * a short run reaches beyond the lexer. */
#include "formula/expression.h"

#include <physsim/physsim.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_INPUT = 4096,
    LONGEST_WORD = 24,
    MOST_COMPONENTS = 64,
    FIRST_WORD = 0xf5
};

static const char *const words[256 - FIRST_WORD] = {
    "\nx' = ", "\ndy/dt = ", "param k = 2;", "where(x<y,", "Piecewise((",     "max(",
    "sqrt(",   "atan2(y,",   "exp(",         "\u00b2",     "1-x^2-y**2/k+0.5"};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition)
{
    if (!condition)
        abort();
}

static bool is_accepted(ps_status_t status)
{
    require(status == PS_OK || ((status == PS_EINVAL || status == PS_ELIMIT) &&
                                strncmp(ps_last_error(), "line ", 5) == 0));
    return status == PS_OK;
}

static void read_expression(const char *text)
{
    psi_expression_t *expression;
    psi_given_names_t given = {2, (const char *[]){"x", "y"}, 1, (const char *[]){"k"},
                               &(double){3}};
    if (!is_accepted(psi_create_expression(&expression, text, &given)))
        return;
    double gradient[2];
    psi_expression_gradient(expression, (double[]){0.3, -0.7}, gradient);
    psi_enclosure_t bounds =
        psi_expression_enclosure(expression, (psi_interval_t[]){{0, 1, 0}, {-1, 0.5, 0}});
    require(bounds.value.low <= bounds.value.high);
    require(bounds.gradient[0].low <= bounds.gradient[0].high);
    psi_destroy_expression(expression);
}

/* Returns the size of the model, or 0. */
static size_t evaluate_model(const char *text, const char *jit, double *f)
{
    ps_ode_t *ode;
    double y[MOST_COMPONENTS];
    setenv("PHYSSIM_JIT", jit, 1);
    if (!is_accepted(ps_ode_create_formula(&ode, text)))
        return 0;
    size_t size = ps_ode_size(ode) <= MOST_COMPONENTS ? ps_ode_size(ode) : 0;
    for (size_t i = 0; i < size; i++)
        y[i] = 0.7 - 0.4 * (double)i;
    is_accepted(ps_ode_add_formula_event(ode, strrchr(text, '=') + 1, PS_ODE_EITHER, 0));
    require(size == 0 || ps_ode_evaluate(ode, 0.5, size, y, f) == PS_OK);
    ps_ode_destroy(ode);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static char text[LONGEST_INPUT * LONGEST_WORD + 1];
    char *end = text;
    for (size_t k = 0; k < size && k < LONGEST_INPUT; k++)
        for (const char *word = data[k] >= FIRST_WORD ? words[data[k] - FIRST_WORD]
                                                      : (char[]){(char)data[k], 0};
             *word; word++)
            *end++ = *word;
    *end = 0;
    read_expression(text);
    double emitted[MOST_COMPONENTS], interpreted[MOST_COMPONENTS];
    size_t count = evaluate_model(text, "1", emitted);
    require(count == 0 || evaluate_model(text, "0", interpreted) == count);
    for (size_t i = 0; i < count; i++)
        require(isnan(emitted[i]) ? isnan(interpreted[i]) : emitted[i] == interpreted[i]);
    return 0;
}
