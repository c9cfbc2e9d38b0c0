/* The set-ups of release 1.1.0's fixtures.  The rules of setups.h apply. */
#ifndef TESTS_COMPATIBILITY_SETUPS_1_1_H
#define TESTS_COMPATIBILITY_SETUPS_1_1_H

#include "compatibility/setups.h"

enum {
    BILLIARDS_1_1 = 7,
    MEMBRANES_1_1 = 4,
    ODES_1_1 = 10,
    SAVE_TIME_1_1 = 3 /* of billiards and membranes */
};

/* Each `create` makes a handle with its settings and its first state, or gives NULL. */
typedef struct {
    const char *name;
    ps_billiard_t *(*create)(void);
} billiard_setup_t;

typedef struct {
    const char *name;
    ps_membrane_t *(*create)(void);
    ps_status_t (*run_to_save)(ps_membrane_t *membrane);
} membrane_setup_t;

typedef struct {
    const char *name;
    ps_ode_t *(*create)(void);
    double (*solution)(double t, size_t component, size_t size);
    double error; /* allowed at t = 4 */
} ode_setup_t;

extern const billiard_setup_t billiards_1_1[BILLIARDS_1_1];
extern const membrane_setup_t membranes_1_1[MEMBRANES_1_1];
extern const ode_setup_t odes_1_1[ODES_1_1];

#endif
