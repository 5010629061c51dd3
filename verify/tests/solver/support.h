// What the solver's tests share: cmocka, and simulations set up from case keys.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "solver/physics/gas.h"
#include "solver/simulation/diagnostics.h"

#undef fail // cmocka has its own
#include <cmocka.h>

// Prints the figure, so that a passing run shows its margin. NaN fails.
#define assert_below(value, limit, ...)                                                            \
    do {                                                                                           \
        double measured = (value);                                                                 \
        print_message(__VA_ARGS__);                                                                \
        print_message(": %.3g (limit %.3g)\n", measured, (double)(limit));                         \
        assert_true(measured < (limit));                                                           \
    } while (0)

// Settings for a closed box.
#define WALLED                                                                                     \
    "mesh.periodic=none;boundaries.xmin=slip-wall;boundaries.xmax=slip-wall;"                      \
    "boundaries.ymin=slip-wall;boundaries.ymax=slip-wall;"                                         \
    "boundaries.zmin=slip-wall;boundaries.zmax=slip-wall"

extern const char *const BOX_SHAPES[4];

// The shipped tgv case with the given SECTION.KEY=VALUE settings, which are separated by
// semicolons. `flow` replaces its initial state unless it is null.
[[gnu::format(printf, 2, 3)]] Simulation *start(const Flow *flow, const char *format, ...);
// To the case's end time or number of steps.
void march(Simulation *simulation);
void finish(Simulation *simulation);

static inline local_index cell_count(const Simulation *simulation) {
    return simulation->discretisation.domain.owned_count;
}

// Keeps NaN, which fmax would drop.
static inline double worse(double worst, double value) {
    return isnan(worst) || value < worst ? worst : value;
}

// Repeatable noise in [-1, 1).
double noise(global_index cell, int variable);

int start_mpi(void **state);
int stop_mpi(void **state);
