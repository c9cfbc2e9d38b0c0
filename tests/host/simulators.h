/* A small run of each simulator, behind the verbs that they share. */
#ifndef TESTS_HOST_SIMULATORS_H
#define TESTS_HOST_SIMULATORS_H

#include <physsim/physsim.h>

typedef struct {
    /* At scale 1 the problem is tiny, and at 32 it is worth threads. */
    ps_status_t (*create)(void **handle, size_t scale);
    ps_status_t (*destroy)(void *handle);
    ps_status_t (*advance)(void *handle, double time);
    double (*time)(const void *handle);
    ps_status_t (*set_threads)(void *handle, size_t threads);
    ps_status_t (*set_progress)(void *handle, ps_progress_fn progress, void *user);
    ps_status_t (*save)(const void *handle, size_t capacity, void *buffer, size_t *size);
    ps_status_t (*restore)(void *handle, size_t size, const void *buffer);
    /* A number that depends on the whole state. */
    double (*summary)(void *handle);
    /* A span of time that takes several slices of work. */
    double span;
} simulator_t;

/* First one of each simulator.  The rest are seeds for the checkpoint fuzzer, which fill the other
 * sections; their spans mean nothing. */
enum {
    SIMULATORS = 3,
    SIMULATOR_VARIANTS = 10
};
extern const simulator_t simulators[SIMULATOR_VARIANTS];

#endif
