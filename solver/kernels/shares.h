// Divides the values of a reduction among few items, each of which adds its share to the total with
// one atomic.
#pragma once

#include "solver/base/index.h"
#include "solver/execution/execution.h"

enum { MOST_SHARES = ON_DEVICE ? 8192 : 256, LEAST_SHARE = ON_DEVICE ? 16 : 512 };

static inline int share_count(local_index count) {
    int shares = count / LEAST_SHARE + 1;
    return shares < MOST_SHARES ? shares : MOST_SHARES;
}

typedef struct {
    int64_t first, end, stride;
} Share;

// On a device, neighbouring threads read neighbouring values.
INLINE Share share_of(int item, int shares, int64_t count) {
    int64_t start = item / shares * count;
    int64_t share = item % shares;
    if (ON_DEVICE)
        return (Share){start + share, start + count, shares};
    return (Share){start + count * share / shares, start + count * (share + 1) / shares, 1};
}
