/* Noise is a stretch of one random pool, chosen by the key and mixed with it. */
#include "oracles/mock/noise.h"

#include <string.h>

typedef uint64_t pair __attribute__((vector_size(16)));

static pair load(const void *from)
{
    pair value;
    memcpy(&value, from, sizeof value);
    return value;
}

static const uint64_t *stretch(const tramp_noise *noise, uint64_t key)
{
    return noise->pool + (key >> 32) % TRAMP_NOISE_RUN;
}

void tramp_noise_seed(tramp_noise *noise, uint64_t seed)
{
    for (size_t i = 0; i < sizeof noise->pool / sizeof noise->pool[0]; i++)
        noise->pool[i] = tramp_mix(tramp_mix(seed, 0), i);
}

void tramp_noise_fill(const tramp_noise *noise, uint64_t key, void *bytes, size_t size)
{
    uint8_t *out = bytes;
    for (; size; key = tramp_mix(key, 0)) {
        const uint64_t *from = stretch(noise, key);
        size_t part = size < TRAMP_NOISE_RUN * sizeof key ? size : TRAMP_NOISE_RUN * sizeof key;
        size -= part;
#pragma GCC unroll 4
        for (; part >= sizeof(pair); part -= sizeof(pair), out += sizeof(pair), from += 2) {
            pair value = load(from) ^ key;
            memcpy(out, &value, sizeof value);
        }
        if (part) {
            pair value = load(from) ^ key;
            memcpy(out, &value, part);
        }
    }
}

void tramp_noise_blend(const tramp_noise *noise, uint64_t key, uint64_t *words, const uint64_t *mask, size_t count)
{
    const uint64_t *from = stretch(noise, key);
    size_t i = 0;
    for (; i + 2 <= count; i += 2) {
        pair value = load(words + i) ^ ((load(words + i) ^ load(from + i) ^ key) & load(mask + i));
        memcpy(words + i, &value, sizeof value);
    }
    if (i < count)
        words[i] ^= (words[i] ^ from[i] ^ key) & mask[i];
}
