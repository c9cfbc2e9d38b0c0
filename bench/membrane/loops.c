#include "loops.h"

static void square_step(size_t side, const real *restrict u, real *restrict other, real memory,
                        real across, real up)
{
    for (size_t j = 1; j < side - 1; j++)
        for (size_t k = j * side + 1; k < (j + 1) * side - 1; k++)
            other[k] = u[k] + memory * (u[k] - other[k]) +
                       across * (u[k - 1] + u[k + 1] - 2 * u[k]) +
                       up * (u[k - side] + u[k + side] - 2 * u[k]);
}

void square_steps(size_t side, real *present, real *previous, size_t steps, double memory,
                  double across, double up)
{
    for (size_t step = 0; step < steps; step++) {
        square_step(side, present, previous, memory, across, up);
        real *next = previous;
        previous = present;
        present = next;
    }
}

void stream(size_t count, const real *restrict source, real *restrict target)
{
    for (size_t k = 0; k < count; k++)
        target[k] = source[k] - target[k];
}

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

typedef real vector_t __attribute__((vector_size(VECTOR_BYTES)));

enum {
    LANES = VECTOR_BYTES / sizeof(real),
    CHAINS = 12 /* enough to hide the latency, and few enough for 16 registers */
};

double multiply_add(size_t rounds, real *sink)
{
    vector_t chains[CHAINS];
    for (int k = 0; k < CHAINS; k++)
        chains[k] = (vector_t){0} + sink[0] + (real)k;
    for (size_t round = 0; round < rounds; round++)
        for (int k = 0; k < CHAINS; k++)
            chains[k] = chains[k] * (real)0.75 + (real)1;
    for (int k = 1; k < CHAINS; k++)
        chains[0] += chains[k];
    for (int lane = 0; lane < LANES; lane++)
        sink[0] += chains[0][lane] / (8 * CHAINS * LANES);
    return 2.0 * LANES * CHAINS * rounds;
}
