// Index types, and the even split of a global range over ranks.
#pragma once

#include <stdint.h>

typedef int32_t local_index;  // within one rank
typedef int64_t global_index; // within the whole mesh, from 0

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// First index of `rank`'s share of `total`; `rank == ranks` gives `total`.
static inline global_index share_start(global_index total, int ranks, int rank) {
    global_index longer = total % ranks; // the first shares hold one more
    return total / ranks * rank + (rank < longer ? rank : longer);
}

// The rank whose share holds `index`.
static inline int share_owner(global_index total, int ranks, global_index index) {
    global_index length = total / ranks;
    global_index longer = total % ranks;
    return (int)(index < longer * (length + 1) ? index / (length + 1) : (index - longer) / length);
}
