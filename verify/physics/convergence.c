// Smooth flows with exact solutions: the order at which the error falls, and what that costs.
#include <math.h>
#include <stdlib.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/physics/checks.h"

enum { MOST_MESHES = 3 };

typedef enum {
    SQUARE,
    CUBE,
    CHANNEL, // of unit height, and a few square bricks long
} Box;

// One scheme at several orders, each on a series of meshes.
typedef struct {
    bool quick;
    const char *case_name, *label;
    const char *settings, *reconstruction;
    int lowest, highest; // orders
    Box box;
    int divisions[MOST_MESHES]; // rising; 0 after the last
    // Time stepping is of fourth order. From this order on, its error would show at the default
    // step.
    struct {
        int order; // 0 for none
        double cfl;
    } short_steps;
} Ladder;

typedef struct {
    const char *variable;
    Test test;
    double slack; // in the order
} Demand;

static const Demand DESIGN_ORDER = {"density", TEST_WITHIN, 0.3};
// Viscous fluxes differentiate the polynomial, which may cost one order. Energy feels both stress
// and conduction.
static const Demand ONE_LESS = {"energy", TEST_AT_LEAST, 1};

static char *mesh_settings(Box box, int divisions) {
    const int length = 8; // in bricks
    if (box == CHANNEL)
        return format_text("mesh.divisions=%d %d 1; mesh.size=%.17g 1 1", length, divisions,
                           (double)length / divisions);
    return format_text("mesh.divisions=%d %d %d", divisions, divisions,
                       box == CUBE ? divisions : 1);
}

static double l1_error(const Run *run, const char *variable) {
    const json_t *norms = json_object_get(json_object_get(run->record, "errors"), variable);
    return norms ? record_number(norms, "l1") : (double)NAN;
}

static void climb_order(Trial *trial, const Ladder *ladder, Demand demand, int order,
                        json_t *by_size, json_t *by_cost) {
    const Run *runs[MOST_MESHES];
    double errors[MOST_MESHES];
    char step[32] = "";
    if (ladder->short_steps.order && order >= ladder->short_steps.order)
        snprintf(step, sizeof step, "; time.cfl=%g", ladder->short_steps.cfl);
    int count = 0;
    for (; count < MOST_MESHES && ladder->divisions[count]; count++) {
        char *mesh = mesh_settings(ladder->box, ladder->divisions[count]);
        runs[count] = trial_run(trial, ladder->case_name,
                                "%s; %s; scheme.order=%d; scheme.reconstruction=%s%s",
                                ladder->settings, mesh, order, ladder->reconstruction, step);
        free(mesh);
        errors[count] = l1_error(runs[count], demand.variable);
        series_add_point(by_size, ladder->divisions[count], errors[count]);
        series_add_point(by_cost, run_result(runs[count], "marching_cpu_seconds"), errors[count]);
    }
    if (count < 2)
        return;
    int fine = count - 1;
    int coarse = count - 2;
    trial_measure(
        trial,
        (Measurement){.value = log(errors[coarse] / errors[fine]) /
                               log((double)ladder->divisions[fine] / ladder->divisions[coarse]),
                      .reference = order,
                      .test = demand.test,
                      .tolerance = demand.test == TEST_WITHIN ? demand.slack : order - demand.slack,
                      .runs = {runs[coarse], runs[fine]},
                      .details = {{"L1 error", errors[fine]},
                                  {"CPU s", run_result(runs[fine], "marching_cpu_seconds")}}},
        "%s, %s %d: observed order", ladder->label, ladder->reconstruction, order);
}

static void climb(Trial *trial, const Ladder *ladders, size_t count, Demand demand) {
    char *label = format_text("L1 error in %s", demand.variable);
    for (const Ladder *ladder = ladders; ladder < ladders + count; ladder++) {
        if (ladder->quick != trial->quick)
            continue;
        json_t *by_size = trial_figure(
            trial,
            (FigureFrame){"bricks along a side", label, true, true, "The slope is the order."},
            "Convergence: %s, %s", ladder->label, ladder->reconstruction);
        json_t *by_cost =
            trial_figure(trial,
                         (FigureFrame){"CPU seconds, without the set-up", label, true, true,
                                       "For a given error, take the curve furthest left."},
                         "Cost: %s, %s", ladder->label, ladder->reconstruction);
        for (int order = ladder->lowest; order <= ladder->highest; order++)
            climb_order(trial, ladder, demand, order,
                        figure_series(by_size, order - 1, "marked", "order %d", order),
                        figure_series(by_cost, order - 1, "marked", "order %d", order));
    }
    trial_note(trial, "The %s and the CPU seconds of the steps are those of the finest mesh.",
               label);
    free(label);
}

#define QUADS "jittered quadrilaterals", "mesh.shape=quad"
#define BRIEF_QUADS QUADS "; mesh.jitter=0.2; time.end=0.3"
#define MIXED "jittered mixed cells", "mesh.shape=mixed"
#define BRIEF_MIXED MIXED "; time.end=0.4"
#define HEXES "jittered hexahedra", "mesh.shape=hex"
#define HYBRID "jittered hybrid cells", "mesh.shape=hybrid"

void check_vortex(Trial *trial) {
    static const Ladder LADDERS[] = {
        {false, "vortex-2d", BRIEF_QUADS, "linear", 2, 7, SQUARE, {80, 120, 180}, {7, 1.3}},
        {false, "vortex-2d", BRIEF_QUADS, "cwenoz", 3, 7, SQUARE, {80, 120, 180}, {7, 1.3}},
        {false, "vortex-2d", MIXED, "linear", 2, 7, SQUARE, {64, 96, 144}, {7, 1.3}},
        {false, "vortex-2d", MIXED, "cwenoz", 3, 7, SQUARE, {64, 96, 144}, {7, 1.3}},
        {true, "vortex-2d", BRIEF_QUADS, "linear", 2, 2, SQUARE, {72, 108}, {0}},
        {true, "vortex-2d", BRIEF_MIXED, "cwenoz", 3, 5, SQUARE, {64, 96}, {0}},
    };
    climb(trial, LADDERS, COUNT_OF(LADDERS), DESIGN_ORDER);
}

void check_waves(Trial *trial) {
    static const Ladder LADDERS[] = {
        {false, "density-wave", HEXES, "linear", 2, 5, CUBE, {16, 20, 24}, {0}},
        // These waves are longer, so that the highest orders are asymptotic on a small mesh.
        {false, "three-waves", HEXES, "linear", 6, 7, CUBE, {16, 20}, {6, 1}},
        {false, "three-waves", HYBRID, "linear", 2, 2, CUBE, {8, 12, 16}, {0}},
        {false, "three-waves", HYBRID, "cwenoz", 3, 7, CUBE, {8, 12, 16}, {0}},
        {true, "three-waves", HEXES, "cwenoz", 3, 4, CUBE, {12, 16}, {0}},
    };
    climb(trial, LADDERS, COUNT_OF(LADDERS), DESIGN_ORDER);
}

void check_manufactured(Trial *trial) {
    static const Ladder LADDERS[] = {
        {false, "manufactured", MIXED, "cwenoz", 3, 5, SQUARE, {16, 24, 36}, {0}},
        {false,
         "manufactured",
         "jittered hexahedra",
         "mesh.shape=hex; flow.initial=manufactured-3d",
         "cwenoz",
         3,
         5,
         CUBE,
         {12, 18},
         {0}},
        {true, "manufactured", MIXED, "cwenoz", 3, 5, SQUARE, {16, 24}, {0}},
    };
    climb(trial, LADDERS, COUNT_OF(LADDERS), ONE_LESS);
}

void check_couette(Trial *trial) {
    static const Ladder LADDERS[] = {
        {false, "couette", QUADS, "cwenoz", 3, 5, CHANNEL, {8, 16, 32}, {0}},
        {false, "couette", MIXED, "cwenoz", 3, 5, CHANNEL, {8, 16, 32}, {0}},
        {true, "couette", QUADS, "cwenoz", 3, 4, CHANNEL, {8, 16}, {0}},
    };
    climb(trial, LADDERS, COUNT_OF(LADDERS), ONE_LESS);
}
