/* Philox4x32-10: Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3",
 * SC11 (2011).  The seed is the key, and (draw, stream) the counter. */
#include "core/random.h"

uint64_t psi_random_bits(uint64_t seed, uint64_t stream, uint64_t draw)
{
    uint32_t key[2] = {(uint32_t)seed, (uint32_t)(seed >> 32)};
    uint32_t word[4] = {(uint32_t)draw, (uint32_t)(draw >> 32), (uint32_t)stream,
                        (uint32_t)(stream >> 32)};
    for (int round = 0; round < 10; round++) {
        uint64_t first = UINT64_C(0xd2511f53) * word[0], second = UINT64_C(0xcd9e8d57) * word[2];
        word[0] = (uint32_t)(second >> 32) ^ word[1] ^ key[0];
        word[1] = (uint32_t)second;
        word[2] = (uint32_t)(first >> 32) ^ word[3] ^ key[1];
        word[3] = (uint32_t)first;
        key[0] += 0x9e3779b9;
        key[1] += 0xbb67ae85;
    }
    return (uint64_t)word[0] << 32 | word[1];
}

double psi_random_uniform(uint64_t seed, uint64_t stream, uint64_t draw)
{
    return ((double)(psi_random_bits(seed, stream, draw) >> 12) + 0.5) * 0x1p-52;
}
