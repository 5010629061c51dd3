// Quantities as people write them in profiles and studies.
#pragma once

#include "solver/case/keys.h"

// All are doubles, and take "none" as 0.
extern const KeyType KEY_BYTES;    // "512 GiB", "64e9"
extern const KeyType KEY_RATE;     // bytes a second: "25 GB/s"
extern const KeyType KEY_DURATION; // seconds: "90", "2 us", "30 min", "2 days"

typedef struct {
    char text[32];
} Quantity;

Quantity bytes_text(double bytes);
Quantity duration_text(double seconds);
