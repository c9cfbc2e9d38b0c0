/* The operations of an expression graph, and what each gives for numbers. */
#ifndef PSI_FORMULA_OPERATION_H
#define PSI_FORMULA_OPERATION_H

#include <stdbool.h>

/* They are grouped by the number of operands.  A comparison gives 1 or 0. */
typedef enum {
    PSI_CONSTANT,
    PSI_PARAMETER,
    PSI_TIME,
    PSI_INPUT,

    PSI_NEGATE,
    PSI_ABS,
    PSI_SQRT,
    PSI_FLOOR,
    PSI_CBRT, /* from here to PSI_HYPOT, they are calls to libm */
    PSI_EXP,
    PSI_EXPM1,
    PSI_LOG,
    PSI_LOG1P,
    PSI_LOG2,
    PSI_LOG10,
    PSI_SIN,
    PSI_COS,
    PSI_TAN,
    PSI_ASIN,
    PSI_ACOS,
    PSI_ATAN,
    PSI_SINH,
    PSI_COSH,
    PSI_TANH,
    PSI_ASINH,
    PSI_ACOSH,
    PSI_ATANH,
    PSI_ERF,
    PSI_ERFC,

    PSI_POWER,
    PSI_ATAN2,
    PSI_HYPOT,
    PSI_ADD,
    PSI_SUBTRACT,
    PSI_MULTIPLY,
    PSI_DIVIDE,
    PSI_MIN,
    PSI_MAX,
    PSI_LESS,
    PSI_LESS_EQUAL,
    PSI_EQUAL,
    PSI_NOT_EQUAL,

    PSI_WHERE, /* a != 0 ? b : c */
    /* Only programs have these, which round once. */
    PSI_MULTIPLY_ADD,        /* a b + c */
    PSI_MULTIPLY_SUBTRACT,   /* a b - c */
    PSI_NEGATE_MULTIPLY_ADD, /* c - a b */
    PSI_OPERATION_COUNT
} psi_operation_t;

typedef double (*psi_unary_fn)(double);
typedef double (*psi_binary_fn)(double, double);

static inline int psi_arity(psi_operation_t operation)
{
    return (operation >= PSI_NEGATE) + (operation >= PSI_POWER) + (operation >= PSI_WHERE);
}

static inline bool psi_is_call(psi_operation_t operation)
{
    return operation >= PSI_CBRT && operation <= PSI_HYPOT;
}

static inline bool psi_is_comparison(psi_operation_t operation)
{
    return operation >= PSI_LESS && operation <= PSI_NOT_EQUAL;
}

/* The function of libm for a call. */
psi_unary_fn psi_unary_function(psi_operation_t operation);
psi_binary_fn psi_binary_function(psi_operation_t operation);

/* The result of an operation that has operands.  It ignores those beyond its own. */
double psi_apply(psi_operation_t operation, double a, double b, double c);

#endif
