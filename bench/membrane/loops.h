/* The loop that one would write for a square membrane, and two that show the machine's limits. */
#ifndef BENCH_MEMBRANE_LOOPS_H
#define BENCH_MEMBRANE_LOOPS_H

#include <stddef.h>

/* The file is built once for each precision. */
#ifndef REAL
#define REAL double
#endif
typedef REAL real;

/* u+ = u + memory (u - u-) + across (uE + uW - 2 u) + up (uN + uS - 2 u), where u+ overwrites u-.
 * After an even number of steps, each array again holds the level that it is named for. */
void square_steps(size_t side, real *present, real *previous, size_t steps, double memory,
                  double across, double up);

/* Reads two arrays and writes one of them, as a step does, with next to no arithmetic. */
void stream(size_t count, const real *source, real *target);

/* Runs independent chains of multiply-adds in registers.  Returns the number of operations. */
double multiply_add(size_t rounds, real *sink);

#endif
