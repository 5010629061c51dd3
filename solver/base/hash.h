// A hash of a set: each element is hashed with its global id, and the results are added, so neither
// the order of the elements nor their spread over ranks matters.
#pragma once

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t word[2];
} Hash;

typedef struct {
    char digits[33];
} HashText;

// `seed` is the element's id, or a word of the hash of its earlier bytes.
Hash hash_bytes(uint64_t seed, const void *bytes, size_t size);
void hash_add(Hash *sum, Hash element);
// Collective.
Hash hash_total(MPI_Comm comm, Hash sum);
HashText hash_text(Hash hash);
