/* The loops of an audio host, which would otherwise time Python.  They are given the library's
 * functions, and return the first status that is not 0. */
#ifndef BENCH_MEMBRANE_HOST_H
#define BENCH_MEMBRANE_HOST_H

#include <stddef.h>
#include <stdint.h>

typedef int process_fn(void *, size_t, size_t, const uint64_t *, const float *, size_t,
                       const uint64_t *, float *);
typedef int step_fn(void *, uint64_t);
typedef int set_constant_fn(void *, uint64_t, double);
typedef int set_tension_fn(void *, double, double);

/* Blocks of up to 1024 samples from one probe. */
int play_blocks(process_fn *process, void *drum, size_t blocks, size_t samples, uint64_t probe);

/* Before each step, give a new value to each setter that is not NULL. */
int step_singly(step_fn *step, set_constant_fn *set_constant, set_tension_fn *set_tension,
                void *drum, uint64_t force, double tension, size_t steps);

#endif
