// Prints the multiple of the default time step at which noise starts to grow, for each cell shape
// and order. The table in solver/scheme/courant.c comes from it.
//
//   measure_courant [SECTION.KEY=VALUE[;...] [HIGHEST_3D_ORDER]]
#include <stdio.h>
#include <stdlib.h>

#include "verify/tests/solver/noise.h"

enum { STEPS = 50, BISECTIONS = 6 };
// In a fast stream stable noise first grows in proportion to time, so twofold in the second half.
static constexpr double MOST_GROWTH = 2.5;

// Over the default number. Every cell takes its own step, so that none is held back by another.
// Regular meshes are the first to go unstable.
static double largest_multiple(const char *settings, Shape shape, int order) {
    Simulation *simulation =
        start(nullptr,
              "flow.initial=uniform;flow.equations=euler;time.stepping=local;time.steps=1;"
              "time.end=none;scheme.reconstruction=linear;scheme.order=%d;%s;%s",
              order, small_mesh(shape, 0), settings);
    double stable = 0.6;
    double unstable = 2.4;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = sqrt(stable * unstable);
        *(noise_growth(simulation, middle, STEPS / 2, STEPS) < MOST_GROWTH ? &stable : &unstable) =
            middle;
    }
    finish(simulation);
    return stable;
}

int main(int count, char **arguments) {
    start_mpi(nullptr);
    const char *settings = count > 1 ? arguments[1] : "flow.mach=1.25";
    long highest = count > 2 ? strtol(arguments[2], nullptr, 10) : MAX_ORDER;
    puts("shape, then orders 1 to 7");
    for (Shape shape = 0; shape < SHAPE_POLYGON; shape++) {
        printf("%-14s", SHAPES[shape].name);
        for (int order = MIN_ORDER; order <= (shape < SHAPE_TETRAHEDRON ? MAX_ORDER : highest);
             order++)
            printf("  %.2f", largest_multiple(settings, shape, order));
        putchar('\n');
        fflush(stdout);
    }
    return stop_mpi(nullptr);
}
