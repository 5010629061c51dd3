#include "verify/tests/solver/noise.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "verify/tests/solver/grid.h"

// Far below what any limiter or weight reacts to, and far above rounding.
static constexpr double AMPLITUDE = 1e-9;
static constexpr double RUNAWAY = 1e4;
enum { GRID_CELLS = 12 };

// The sides stay straight, to be found as periodic.
static Vector3 grid_node(int column, int row, const void *jitter) {
    global_index node = column + row * GRID_CELLS;
    double move = column % GRID_CELLS && row % GRID_CELLS ? *(const double *)jitter : 0;
    return (Vector3){{column + move * noise(node, 0), row + move * noise(node, 1)}};
}

const char *small_mesh(Shape shape, double jitter) {
    static const char *const BOXES[] = {[SHAPE_TETRAHEDRON] = "tet;mesh.divisions=4 4 4",
                                        [SHAPE_PYRAMID] = "hybrid;mesh.divisions=4 4 4",
                                        [SHAPE_PRISM] = "prism;mesh.divisions=6 6 4",
                                        [SHAPE_HEXAHEDRON] = "hex;mesh.divisions=6 6 6"};
    static char settings[256];
    if (BOXES[shape]) {
        snprintf(settings, sizeof settings, "mesh.shape=%s;mesh.size=%s;mesh.jitter=%g",
                 BOXES[shape], shape == SHAPE_PRISM ? "6 6 4" : "4 4 4", jitter);
        return settings;
    }
    write_grid("noise.msh",
               (Grid){GRID_CELLS, GRID_CELLS, grid_node, &jitter, shape == SHAPE_TRIANGLE, false});
    return "mesh.file=noise.msh";
}

static void start_from(Simulation *simulation, const double *uniform, double amplitude) {
    double *averages = simulation->state.values.host;
    for (local_index cell = 0; cell < cell_count(simulation); cell++)
        for (int variable = 0; variable < simulation->variables; variable++)
            *averages++ = uniform[variable] + amplitude * noise(cell, variable);
    Error error = {};
    assert_true(simulation_restart(simulation, &error));
}

static double departure(Simulation *simulation, const double *uniform) {
    const double *averages = simulation_fetch_state(simulation);
    double squares = 0;
    for (local_index cell = 0; cell < cell_count(simulation); cell++)
        for (int variable = 0; variable < simulation->variables; variable++)
            squares += pow(*averages++ - uniform[variable], 2);
    return sqrt(squares);
}

double noise_growth(Simulation *simulation, double multiple, int first, int last) {
    double uniform[SPACE + 2 + MAX_SCALARS];
    memcpy(uniform, simulation_fetch_state(simulation),
           (size_t)simulation->variables * sizeof *uniform);
    // Each cell's default number is part of its rate by now, so the setting multiplies it.
    Case *settings = (Case *)simulation->settings;
    settings->time.cfl = multiple;
    settings->time.end = INFINITY;
    start_from(simulation, uniform, AMPLITUDE);
    double size = departure(simulation, uniform);
    double reference = size;
    double runaway = RUNAWAY * size;
    Error error = {};
    for (int step = 1; step <= last && size < runaway; step++) {
        assert_true(simulation_step(simulation, false, &error));
        size = departure(simulation, uniform);
        reference = step == first ? size : reference;
    }
    start_from(simulation, uniform, 0);
    return size < runaway ? size / reference : INFINITY;
}
