#include "formula/random_formula.h"

#include "support/support.h"

#include <stdio.h>

/* Each @ is a smaller expression. */
static const char *const rare_forms[] = {
    "abs(@)",        "sqrt(@)",     "floor(@)",   "cbrt(@)",    "exp(@)",
    "expm1(@)",      "log(@)",      "log1p(@)",   "log2(@)",    "log10(@)",
    "sin(@)",        "cos(@)",      "tan(@)",     "asin(@)",    "acos(@)",
    "atan(@)",       "sinh(@)",     "cosh(@)",    "tanh(@)",    "asinh(@)",
    "acosh(@)",      "atanh(@)",    "erf(@)",     "erfc(@)",    "pow(@, @)",
    "atan2(@, @)",   "hypot(@, @)", "min(@, @)",  "max(@, @)",  "sign(@)",
    "(@)^2",         "(@)^3",       "(@)^-1.5",   "(@)^35",     "(@)^-34",
    "(@)^0.3",       "2*(@ <= @)",  "2*(@ == @)", "2*(@ != @)", "where(@ < @, @, 1)",
    "where(@, @, @)"};
static const char *const common_forms[] = {"(@ + @)", "(@ - @)", "(@ * @)", "(@ / @)", "(-@)"};

static size_t pick(uint64_t *seed, size_t count)
{
    return (size_t)(next_uniform(seed) * (double)count);
}

char *write_random_formula(char *text, uint64_t *seed, int depth, const char *const *names)
{
    size_t count = 0;
    while (names[count])
        count++;
    if (depth == 0 && pick(seed, 4) == 0)
        return text + sprintf(text, "%zue-1", 1 + pick(seed, 30));
    if (depth == 0)
        return stpcpy(text, names[pick(seed, count)]);
    const char *form = pick(seed, 3) == 0 ? rare_forms[pick(seed, COUNT_OF(rare_forms))]
                                          : common_forms[pick(seed, COUNT_OF(common_forms))];
    for (; *form; form++) {
        if (*form == '@')
            text = write_random_formula(text, seed, pick(seed, 4) > 0 ? depth - 1 : 0, names);
        else
            *text++ = *form;
    }
    *text = 0;
    return text;
}
