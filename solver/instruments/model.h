// What each kernel must do in one time step, whichever variant does it.
//
// Flops are additions, multiplications, divisions and roots in double precision; a fused
// multiply-add is two. Bytes are the least that a kernel can move: in each stage it reads each
// operator, index and state that it needs once, and writes each result once.
#pragma once

#include "solver/case/case.h"
#include "solver/instruments/workload.h"

typedef struct {
    double flops, bytes;
} Cost;

// Of this rank. A region without a model, such as the wait for halos, costs nothing.
Cost kernel_cost(Region region, const Workload *load, const Case *settings);
