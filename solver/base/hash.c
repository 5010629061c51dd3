#include "solver/base/hash.h"

#include <inttypes.h>
#include <stdio.h>

#define XXH_INLINE_ALL // compiled for this processor
#include <xxhash.h>

Hash hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, size, seed);
    return (Hash){{hash.low64, hash.high64}};
}

void hash_add(Hash *sum, Hash element) {
    sum->word[0] += element.word[0];
    sum->word[1] += element.word[1];
}

Hash hash_total(MPI_Comm comm, Hash sum) {
    // In halves, since some MPI libraries saturate a sum that overflows.
    uint64_t halves[2][2];
    for (int i = 0; i < 2; i++) {
        halves[i][0] = sum.word[i] & UINT32_MAX;
        halves[i][1] = sum.word[i] >> 32;
    }
    MPI_Allreduce(MPI_IN_PLACE, halves, 4, MPI_UINT64_T, MPI_SUM, comm);
    for (int i = 0; i < 2; i++)
        sum.word[i] = halves[i][0] + (halves[i][1] << 32);
    return sum;
}

HashText hash_text(Hash hash) {
    HashText text;
    snprintf(text.digits, sizeof text.digits, "%016" PRIx64 "%016" PRIx64, hash.word[1],
             hash.word[0]);
    return text;
}
