// Exact solutions with shocks, for a perfect gas.
#pragma once

#include "solver/case/flow.h"
#include "verify/physics/columns.h"

typedef struct {
    double density, velocity, pressure;
} TubeState;

typedef struct {
    double gamma;
    TubeState sides[2];        // left and right
    double pressure, velocity; // between the two outer waves
} Riemann;

// The pressure is 0 if a vacuum opens.
Riemann riemann_solve(double gamma, TubeState left, TubeState right);

// Between the states that the flow starts with at x = 0 and x = 1.
Riemann riemann_of_flow(const FlowSettings *flow);

// At x / t = `speed`, from the diaphragm.
double riemann_density(const Riemann *solution, double speed);

// Of the right wave, if that is a shock.
double riemann_shock_mach(const Riemann *solution);

typedef struct {
    double energy_constant; // energy = this * density * radius^(dimension + 2) / time^2
    Columns profile;        // r / radius, rising, and density over that of the gas at rest
} Sedov;

// A point blast in 2 or 3 dimensions. Release `profile` with columns_free.
Sedov sedov_solve(double gamma, int dimension);
