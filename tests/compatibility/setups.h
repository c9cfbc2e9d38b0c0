/* The simulators whose checkpoints release 1.0.0 left in fixtures/.  A set-up never changes once
 * its fixture exists, and uses only what that release had. */
#ifndef TESTS_COMPATIBILITY_SETUPS_H
#define TESTS_COMPATIBILITY_SETUPS_H

#include <physsim/physsim.h>

enum {
    SAVED_BILLIARDS = 3,
    SAVED_MEMBRANES = 4,
    SAVED_ODES = 9,
    SAVED_PARTICLES = 8,
    MOST_VALUES = 4096
};

/* NAME.ckpt is the checkpoint, and NAME.txt what the release then read from the handle. */
extern const char *const billiard_names[SAVED_BILLIARDS];
extern const char *const membrane_names[SAVED_MEMBRANES];
extern const char *const ode_names[SAVED_ODES];

/* Each makes a handle with its settings and its first state, or gives NULL. */
ps_billiard_t *set_up_billiard(int index);
ps_membrane_t *set_up_membrane(int index);
ps_ode_t *set_up_ode(int index);

/* The time and then the state.  Each gives the number of values, or 0. */
size_t read_billiard(ps_billiard_t *billiard, double *values);
size_t read_membrane(const ps_membrane_t *membrane, double *values);
size_t read_ode(const ps_ode_t *ode, double *values);

/* Every ODE has the solution (cos t, -sin t), to within this error up to t = 4. */
double ode_error(int index);

#endif
