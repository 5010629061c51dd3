// The loops that find the ceilings. They run where this variant's kernels do.
#pragma once

#include <stddef.h>

typedef struct {
    double *values; // in device memory
    size_t bytes;   // a multiple of PROBE_UNIT
    size_t items;   // of the arithmetic loop
} ProbeData;

enum { PROBE_UNIT = 1 << 20 };

// Each makes one pass, and returns its bytes or flops. probe_fill comes first.
typedef double Probe(const ProbeData *data);
Probe probe_fill, probe_read, probe_copy, probe_arithmetic;
// A loop of one item.
Probe probe_launch;
