/* Calls every public function with one bad argument at a time.  The calls themselves are written
 * from the headers by tools/write_argument_calls.py, in terms of what is declared here. */
#ifndef TESTS_ARGUMENTS_H
#define TESTS_ARGUMENTS_H

#include <physsim/physsim.h>

#include <math.h>

typedef enum {
    SUCCEEDS,   /* the call with no bad argument, which shows that the others test something */
    IS_REFUSED, /* a negative status and a message */
    RETURNS     /* anything but a crash or a hang */
} outcome_t;

typedef struct {
    const char *text;
    ps_status_t (*call)(void);
    outcome_t outcome;
} call_t;

extern const call_t calls[];
extern const size_t call_count;

/* Each call runs in a process of its own, with all of these set up. */
extern ps_shape_t *shape, *obstacle, *lattice;
extern ps_billiard_t *billiard;
extern ps_survey_t *survey;
extern ps_ode_t *ode, *second_order, *model;
extern ps_membrane_t *membrane;
extern ps_spectrum_t *spectrum;
extern uint64_t rod, mallet;
extern size_t nodes;

void set_up(void);

/* Run whatever the call may have accepted. */
void use_handles(void);

enum {
    ROOM = 1 << 16
};

/* A block of ROOM doubles.  `repeated` fills it with a pattern, and `spoiled` changes its first
 * item and the one that a membrane has at its centre. */
void *repeated(size_t count, const double *pattern);
void *spoiled(const double *values, double value);
#define REPEATED(...) \
    repeated(sizeof((double[]){__VA_ARGS__}) / sizeof(double), (double[]){__VA_ARGS__})

/* A checkpoint of each simulator. */
typedef struct {
    size_t size;
    unsigned char bytes[ROOM];
} saved_t;
extern saved_t saved_billiard, saved_ode, saved_membrane;

#endif
