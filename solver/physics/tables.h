// The Riemann solvers and the boundary conditions. A row gives a choice, its name in a case file
// and its function. Devices have no function pointers, so the rows are expanded into switches.
#pragma once

#define ROW_CHOICE(choice, ...) choice,
#define ROW_NAME(choice, name, ...) [choice] = (name),

// clang-format off

// The functions are in fluxes/. Last come their flops: for each axis, and besides.
#define RIEMANN_SOLVERS(ROW) \
    ROW(RIEMANN_HLLC,    "hllc",    hllc_flux,     7, 30) \
    ROW(RIEMANN_HLL,     "hll",     hll_flux,     12, 32) \
    ROW(RIEMANN_RUSANOV, "rusanov", rusanov_flux, 12, 32) \
    ROW(RIEMANN_ROE,     "roe",     roe_flux,     30, 85)

// The functions are in boundaries/. A wall has no slip in viscous flow. The last two are far fields
// whose outer state differs from face to face, and is set by the kernel: the cell's initial one, or
// that of the flow's moving shock.
#define BOUNDARY_TYPES(ROW) \
    ROW(BOUNDARY_SLIP_WALL,          "slip-wall",          meet_mirror_image) \
    ROW(BOUNDARY_SYMMETRY,           "symmetry",           meet_mirror_image) \
    ROW(BOUNDARY_WALL,               "wall",               meet_mirror_image) \
    ROW(BOUNDARY_FAR_FIELD,          "far-field",          meet_free_stream) \
    ROW(BOUNDARY_INFLOW,             "inflow",             meet_free_stream) \
    ROW(BOUNDARY_OUTFLOW,            "outflow",            meet_back_pressure) \
    ROW(BOUNDARY_SUPERSONIC_INFLOW,  "supersonic-inflow",  impose_free_stream) \
    ROW(BOUNDARY_SUPERSONIC_OUTFLOW, "supersonic-outflow", extrapolate) \
    ROW(BOUNDARY_INITIAL,            "initial",            extrapolate) \
    ROW(BOUNDARY_SHOCK,              "shock",              extrapolate)

// clang-format on
