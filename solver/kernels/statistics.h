// Running means and covariances of each cell's flow, found where the state lives.
#pragma once

#include "solver/base/vector3.h"
#include "solver/kernels/store.h"

typedef struct {
    double mean, variance;
} ScalarStatistics;

// Only doubles: it is a row of the checkpoint.
typedef struct {
    double density;
    Vector3 velocity;
    double pressure;
    double velocity_covariance[SYMMETRIC_ENTRIES];
    double pressure_variance;
    ScalarStatistics scalars[];
} CellStatistics;

// Takes the current state into `cells`, which is in device memory and has `bytes` for each owned
// cell. `share` is that state's part of all the weight.
void add_to_statistics(const Store *host, void *cells, size_t bytes, double share);
