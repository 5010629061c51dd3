#include "solver/mesh/numbering.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

static const int64_t *key_of(const Numbering *table, size_t number) {
    return table->keys + number * table->key_words;
}

static inline bool settles(const Numbering *table, local_index slot, const int64_t *key) {
    for (size_t word = 0; slot && word < table->key_words; word++)
        if (key_of(table, (size_t)slot - 1)[word] != key[word])
            return false;
    return true;
}

// The slot that holds `key`, or the free one where it belongs. A one-word key first tries the slot
// of its own value: ids mostly come in runs, which then stay together in the cache. Later tries are
// scattered, since a walk along such a run would be long.
static inline local_index *slot_for(const Numbering *table, const int64_t *key) {
    uint64_t hash = (uint64_t)key[0];
    for (size_t word = 1; word < table->key_words; word++)
        hash = scramble(scramble(hash) ^ (uint64_t)key[word]);
    local_index *slot = &table->slots[hash & (table->slot_count - 1)];
    for (uint64_t attempt = 0; !settles(table, *slot, key); attempt++)
        slot = &table->slots[scramble(scramble(hash) + attempt) & (table->slot_count - 1)];
    return slot;
}

static void grow(Numbering *table) {
    free(table->slots);
    table->slot_count = table->slot_count ? 2 * table->slot_count : 64;
    table->slots = NEW(local_index, table->slot_count);
    for (size_t number = 0; number < table->count; number++)
        *slot_for(table, key_of(table, number)) = (local_index)number + 1;
}

local_index numbering_add(Numbering *table, const int64_t *key) {
    if (2 * table->count >= table->slot_count)
        grow(table);
    local_index *slot = slot_for(table, key);
    if (!*slot) {
        RESERVE(table->keys, table->key_capacity, (table->count + 1) * table->key_words);
        memcpy(table->keys + table->count * table->key_words, key, table->key_words * sizeof *key);
        *slot = (local_index)++table->count;
    }
    return *slot - 1;
}

local_index numbering_find(const Numbering *table, const int64_t *key) {
    return table->count ? *slot_for(table, key) - 1 : NO_KEY;
}

void numbering_free(Numbering *table) {
    free(table->keys);
    free(table->slots);
    *table = (Numbering){.key_words = table->key_words};
}
