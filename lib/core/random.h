/* Counter-based random numbers: a draw depends on its three coordinates alone. */
#ifndef PSI_CORE_RANDOM_H
#define PSI_CORE_RANDOM_H

#include <stdint.h>

uint64_t psi_random_bits(uint64_t seed, uint64_t stream, uint64_t draw);

/* Uniform on the open interval (0, 1). */
double psi_random_uniform(uint64_t seed, uint64_t stream, uint64_t draw);

#endif
