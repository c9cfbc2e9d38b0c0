/* Bounds are widened in proportion to their size, by more than the error of the operation, so zero
 * stays zero and no scale is preferred.  Results that underflow are not allowed for. */
#include "formula/interval.h"

#include "core/minmax.h"

#include <float.h>
#include <math.h>

/* libm's functions are good to a few units in the last place. */
#define ARITHMETIC_ERROR DBL_EPSILON
#define FUNCTION_ERROR (8 * DBL_EPSILON)

static const psi_interval_t pole = {-INFINITY, INFINITY, PSI_MAY_JUMP};
static const psi_interval_t undefined = {-INFINITY, INFINITY, PSI_MAY_BE_UNDEFINED};

static psi_interval_t widened(double low, double high, double error)
{
    if (isnan(low) || isnan(high))
        return undefined;
    return (psi_interval_t){psi_min(low, DBL_MAX) * (low > 0 ? 1 - error : 1 + error),
                            psi_max(high, -DBL_MAX) * (high < 0 ? 1 - error : 1 + error), 0};
}

static psi_interval_t flagged(psi_interval_t a, bool applies, unsigned flags)
{
    a.flags |= applies ? flags : 0;
    return a;
}

static bool holds(psi_interval_t a, double value)
{
    return a.low <= value && value <= a.high;
}

static psi_interval_t negated(psi_interval_t a)
{
    return (psi_interval_t){-a.high, -a.low, 0};
}

static psi_interval_t magnitude(psi_interval_t a)
{
    return (psi_interval_t){psi_max(psi_max(a.low, -a.high), 0), psi_max(-a.low, a.high), 0};
}

/* The hull of a function's values at the corners of a box, where it has its extremes. */
static psi_interval_t at_corners(psi_binary_fn function, psi_interval_t a, psi_interval_t b,
                                 double error)
{
    double values[] = {function(a.low, b.low), function(a.low, b.high), function(a.high, b.low),
                       function(a.high, b.high)};
    return widened(psi_min(psi_min(values[0], values[1]), psi_min(values[2], values[3])),
                   psi_max(psi_max(values[0], values[1]), psi_max(values[2], values[3])), error);
}

/* An infinite bound is never reached, so zero times it is zero. */
static double times(double a, double b)
{
    return a == 0 || b == 0 ? 0 : a * b;
}

static psi_interval_t reciprocal(psi_interval_t a)
{
    if ((a.low < 0 && a.high > 0) || (a.low == 0 && a.high == 0))
        return pole;
    psi_interval_t result = widened(a.high == 0 ? -INFINITY : 1 / a.high,
                                    a.low == 0 ? INFINITY : 1 / a.low, ARITHMETIC_ERROR);
    return flagged(result, holds(a, 0), PSI_MAY_JUMP);
}

static psi_interval_t quotient(psi_interval_t a, psi_interval_t b)
{
    psi_interval_t result = at_corners(times, a, reciprocal(b), 2 * ARITHMETIC_ERROR);
    result = flagged(result, holds(b, 0), PSI_MAY_JUMP);
    return flagged(result, holds(a, 0) && holds(b, 0), PSI_MAY_BE_UNDEFINED);
}

/* A monotonic function, on its domain from `first` to `last`.  At those ends it is not smooth. */
static psi_interval_t monotonic(psi_operation_t operation, psi_interval_t a, double first,
                                double last)
{
    if (a.high < first || a.low > last)
        return undefined;
    psi_unary_fn function = psi_unary_function(operation);
    double start = function(psi_max(a.low, first)), end = function(psi_min(a.high, last));
    psi_interval_t result = widened(psi_min(start, end), psi_max(start, end), FUNCTION_ERROR);
    bool touches = (a.low <= first && isfinite(first)) || (a.high >= last && isfinite(last));
    result = flagged(result, touches, isinf(start) || isinf(end) ? PSI_MAY_JUMP : PSI_MAY_KINK);
    return flagged(result, a.low < first || a.high > last, PSI_MAY_BE_UNDEFINED);
}

/* Whether the interval may hold phase + k period for a whole k. */
static bool meets_phase(psi_interval_t a, double phase, double period)
{
    double slack = FUNCTION_ERROR * (psi_max(-a.low, a.high) / period + 1);
    return !(ceil((a.low - phase) / period - slack) > (a.high - phase) / period + slack);
}

static psi_interval_t sinusoid(psi_operation_t operation, psi_interval_t a)
{
    double crest = operation == PSI_SIN ? M_PI / 2 : 0;
    bool has_crest = meets_phase(a, crest, 2 * M_PI);
    bool has_trough = meets_phase(a, crest + M_PI, 2 * M_PI);
    if (has_crest && has_trough)
        return (psi_interval_t){-1, 1, 0};
    psi_interval_t ends = monotonic(operation, a, -INFINITY, INFINITY);
    return (psi_interval_t){has_trough ? -1 : psi_max(ends.low, -1),
                            has_crest ? 1 : psi_min(ends.high, 1), 0};
}

static psi_interval_t unary(psi_operation_t operation, psi_interval_t a)
{
    switch (operation) {
    case PSI_NEGATE:
        return negated(a);
    case PSI_ABS:
        return flagged(magnitude(a), holds(a, 0), PSI_MAY_KINK);
    case PSI_FLOOR:
        return (psi_interval_t){floor(a.low), floor(a.high),
                                floor(a.low) < floor(a.high) ? PSI_MAY_JUMP : 0};
    case PSI_CBRT:
        return flagged(monotonic(operation, a, -INFINITY, INFINITY), holds(a, 0), PSI_MAY_KINK);
    case PSI_SQRT:
    case PSI_LOG:
    case PSI_LOG2:
    case PSI_LOG10:
        return monotonic(operation, a, 0, INFINITY);
    case PSI_LOG1P:
    case PSI_ACOSH:
        return monotonic(operation, a, operation == PSI_LOG1P ? -1 : 1, INFINITY);
    case PSI_ASIN:
    case PSI_ACOS:
    case PSI_ATANH:
        return monotonic(operation, a, -1, 1);
    case PSI_SIN:
    case PSI_COS:
        return sinusoid(operation, a);
    case PSI_TAN:
        return meets_phase(a, M_PI / 2, M_PI) ? pole : monotonic(operation, a, -INFINITY, INFINITY);
    default:
        return monotonic(operation, operation == PSI_COSH ? magnitude(a) : a, -INFINITY, INFINITY);
    }
}

static psi_interval_t whole_power(psi_interval_t a, double exponent)
{
    psi_interval_t base = fmod(exponent, 2) == 0 ? magnitude(a) : a;
    psi_interval_t result =
        widened(pow(base.low, fabs(exponent)), pow(base.high, fabs(exponent)), FUNCTION_ERROR);
    return exponent < 0 ? reciprocal(result) : result;
}

/* A negative base has a power wherever the exponent is whole. */
static psi_interval_t power(psi_interval_t a, psi_interval_t b)
{
    if (b.low == b.high && b.low == rint(b.low))
        return whole_power(a, b.low);
    if (a.high < 0 || (a.low < 0 && ceil(b.low) <= b.high))
        return undefined;
    psi_interval_t result =
        at_corners(pow, (psi_interval_t){psi_max(a.low, 0), fabs(a.high), 0}, b, FUNCTION_ERROR);
    result = flagged(result, a.low <= 0, b.low > 0 ? PSI_MAY_KINK : PSI_MAY_JUMP);
    return flagged(result, a.low < 0, PSI_MAY_BE_UNDEFINED);
}

static psi_interval_t angle(psi_interval_t y, psi_interval_t x)
{
    if (holds(y, 0) && x.low <= 0)
        return flagged(widened(-M_PI, M_PI, FUNCTION_ERROR), true, PSI_MAY_JUMP);
    return at_corners(atan2, y, x, FUNCTION_ERROR);
}

static psi_interval_t truth(bool always, bool never)
{
    return (psi_interval_t){always, !never, always || never ? 0 : PSI_MAY_JUMP};
}

static psi_interval_t compare(psi_operation_t operation, psi_interval_t a, psi_interval_t b)
{
    bool defined = !((a.flags | b.flags) & PSI_MAY_BE_UNDEFINED);
    bool apart = a.high < b.low || b.high < a.low;
    bool equal = defined && a.low == b.high && a.high == b.low;
    if (operation == PSI_LESS)
        return truth(defined && a.high < b.low, a.low >= b.high);
    if (operation == PSI_LESS_EQUAL)
        return truth(defined && a.high <= b.low, a.low > b.high);
    return operation == PSI_EQUAL ? truth(equal, apart) : truth(apart, equal);
}

/* Where a is not defined the result is b, however large. */
static psi_interval_t least(psi_interval_t a, psi_interval_t b)
{
    bool is_defined = !(a.flags & PSI_MAY_BE_UNDEFINED);
    if (b.high < a.low)
        return b;
    if (a.high < b.low && is_defined)
        return flagged(a, true, b.flags & PSI_MAY_BE_UNDEFINED);
    return (psi_interval_t){psi_min(a.low, b.low), is_defined ? psi_min(a.high, b.high) : b.high,
                            a.flags | b.flags | (is_defined ? PSI_MAY_KINK : PSI_MAY_JUMP)};
}

static psi_interval_t opposite(psi_interval_t a)
{
    return flagged(negated(a), true, a.flags);
}

static psi_interval_t where(psi_interval_t condition, psi_interval_t a, psi_interval_t b)
{
    if (!holds(condition, 0))
        return a;
    if (condition.low == condition.high && !(condition.flags & PSI_MAY_BE_UNDEFINED))
        return b;
    return (psi_interval_t){psi_min(a.low, b.low), psi_max(a.high, b.high),
                            a.flags | b.flags | PSI_MAY_JUMP};
}

static psi_interval_t binary(psi_operation_t operation, psi_interval_t a, psi_interval_t b,
                             bool same)
{
    switch (operation) {
    case PSI_ADD:
        return widened(a.low + b.low, a.high + b.high, ARITHMETIC_ERROR);
    case PSI_SUBTRACT:
        return widened(a.low - b.high, a.high - b.low, ARITHMETIC_ERROR);
    case PSI_MULTIPLY:
        return at_corners(times, same ? magnitude(a) : a, same ? magnitude(b) : b,
                          ARITHMETIC_ERROR);
    case PSI_DIVIDE:
        return quotient(a, b);
    case PSI_POWER:
        return power(a, b);
    case PSI_ATAN2:
        return angle(a, b);
    default:
        return flagged(at_corners(hypot, magnitude(a), magnitude(b), FUNCTION_ERROR),
                       holds(a, 0) && holds(b, 0), PSI_MAY_KINK);
    }
}

psi_interval_t psi_apply_to_intervals(psi_operation_t operation, psi_interval_t a, psi_interval_t b,
                                      psi_interval_t c, bool same)
{
    if (psi_arity(operation) == 1)
        return flagged(unary(operation, a), true, a.flags);
    if (psi_is_comparison(operation))
        return compare(operation, a, b);
    if (operation == PSI_WHERE)
        return where(a, b, c);
    if (operation == PSI_MIN)
        return least(a, b);
    if (operation == PSI_MAX)
        return opposite(least(opposite(a), opposite(b)));
    return flagged(binary(operation, a, b, same), true, a.flags | b.flags);
}
