/* Narrowing a sign change of a function of one variable. */
#ifndef PSI_CORE_ROOT_BRACKET_H
#define PSI_CORE_ROOT_BRACKET_H

#include <stdbool.h>

typedef double (*psi_scalar_fn)(double x, void *context);

/* Two points in either order.  The function is >= 0 at `inside` and < 0 at `outside`. */
typedef struct {
    double inside, inside_value;
    double outside, outside_value;
} psi_bracket_t;

/* Narrow the bracket to `width`, or to neighbouring doubles.  The function need not be
 * continuous.  Returns false if it gave NaN. */
bool psi_narrow_bracket(psi_bracket_t *bracket, psi_scalar_fn function, void *context,
                        double width);

#endif
