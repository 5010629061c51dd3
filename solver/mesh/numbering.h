// Numbers keys 0, 1, 2... in the order in which they are first added. A key is a fixed number of
// 64-bit words. Start from `(Numbering){.key_words = n}`.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "solver/base/index.h"

enum { NO_KEY = -1 };

typedef struct {
    size_t key_words;
    size_t count;
    int64_t *keys;      // [count][key_words]
    local_index *slots; // [slot_count], a power of two: a key's number plus one, or 0 if free
    size_t key_capacity, slot_count;
} Numbering;

// Scatters the bits of `value`, one to one (the SplitMix64 step).
static inline uint64_t scramble(uint64_t value) {
    value += 0x9e3779b97f4a7c15U;
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

// Both return the key's number; `numbering_find` gives NO_KEY for one never added.
local_index numbering_add(Numbering *table, const int64_t *key);
local_index numbering_find(const Numbering *table, const int64_t *key);
void numbering_free(Numbering *table);
