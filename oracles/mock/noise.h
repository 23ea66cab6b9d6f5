/* Seeded values for all that a stub must not rely on. They are distinct, so a stray one shows where it came from. */
#ifndef TRAMP_ORACLES_MOCK_NOISE_H
#define TRAMP_ORACLES_MOCK_NOISE_H

#include <stddef.h>
#include <stdint.h>

enum { TRAMP_NOISE_RUN = 1024 };

typedef struct tramp_noise {
    uint64_t pool[2 * TRAMP_NOISE_RUN];
} tramp_noise;

/* A new key from a key and a number: the finaliser of SplitMix64. */
static inline uint64_t tramp_mix(uint64_t key, uint64_t number)
{
    uint64_t value = key + (number + 1) * UINT64_C(0x9e3779b97f4a7c15);
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

void tramp_noise_seed(tramp_noise *noise, uint64_t seed);

/* The same key gives the same bytes. It costs no more than a copy. */
void tramp_noise_fill(const tramp_noise *noise, uint64_t key, void *bytes, size_t size);

/* Replaces the bits of `mask` in up to TRAMP_NOISE_RUN words. */
void tramp_noise_blend(const tramp_noise *noise, uint64_t key, uint64_t *words, const uint64_t *mask, size_t count);

#endif
