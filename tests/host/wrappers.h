/* Control over the library's memory, threads and clock, in a program that links it statically. */
#ifndef TESTS_HOST_WRAPPERS_H
#define TESTS_HOST_WRAPPERS_H

#include <stdatomic.h>
#include <stdbool.h>

/* So many allocations and thread creations succeed before one fails.  If negative, all do. */
extern atomic_long countdown;

extern atomic_long live_blocks, live_threads;

/* Each reading of the clock is a second later, so every poll reaches the progress callback.
 * Check times its tests by the same clock, so end the race before a test ends. */
extern atomic_bool clock_races;

/* KLU is a shared library, out of the linker's reach, but it takes allocation functions. */
void wrap_klu(void);

#endif
