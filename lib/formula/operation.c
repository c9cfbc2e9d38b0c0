#include "formula/operation.h"

#include "core/minmax.h"
#include "core/system/fma.h"

psi_unary_fn psi_unary_function(psi_operation_t operation)
{
    static const psi_unary_fn functions[] = {
        [PSI_ABS] = fabs,    [PSI_SQRT] = sqrt,   [PSI_FLOOR] = floor, [PSI_CBRT] = cbrt,
        [PSI_EXP] = exp,     [PSI_EXPM1] = expm1, [PSI_LOG] = log,     [PSI_LOG1P] = log1p,
        [PSI_LOG2] = log2,   [PSI_LOG10] = log10, [PSI_SIN] = sin,     [PSI_COS] = cos,
        [PSI_TAN] = tan,     [PSI_ASIN] = asin,   [PSI_ACOS] = acos,   [PSI_ATAN] = atan,
        [PSI_SINH] = sinh,   [PSI_COSH] = cosh,   [PSI_TANH] = tanh,   [PSI_ASINH] = asinh,
        [PSI_ACOSH] = acosh, [PSI_ATANH] = atanh, [PSI_ERF] = erf,     [PSI_ERFC] = erfc};
    return functions[operation];
}

psi_binary_fn psi_binary_function(psi_operation_t operation)
{
    return operation == PSI_POWER ? pow : operation == PSI_ATAN2 ? atan2 : hypot;
}

double psi_apply(psi_operation_t operation, double a, double b, double c)
{
    switch (operation) {
    case PSI_NEGATE:
        return -a;
    case PSI_ADD:
        return a + b;
    case PSI_SUBTRACT:
        return a - b;
    case PSI_MULTIPLY:
        return a * b;
    case PSI_DIVIDE:
        return a / b;
    case PSI_MIN:
        return psi_min(a, b);
    case PSI_MAX:
        return psi_max(a, b);
    case PSI_LESS:
        return a < b;
    case PSI_LESS_EQUAL:
        return a <= b;
    case PSI_EQUAL:
        return a == b;
    case PSI_NOT_EQUAL:
        return a != b;
    case PSI_WHERE:
        return a != 0 ? b : c;
    case PSI_MULTIPLY_ADD:
        return fma(a, b, c);
    case PSI_MULTIPLY_SUBTRACT:
        return fma(a, b, -c);
    case PSI_NEGATE_MULTIPLY_ADD:
        return fma(-a, b, c);
    default:
        return psi_arity(operation) == 1 ? psi_unary_function(operation)(a)
                                         : psi_binary_function(operation)(a, b);
    }
}
