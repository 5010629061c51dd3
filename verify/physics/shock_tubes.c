// Riemann problems in a strip of unit length, with the diaphragm in its middle.
#include <math.h>

#include "solver/base/index.h"
#include "verify/physics/checks.h"
#include "verify/physics/exact.h"
#include "verify/physics/profile.h"

#define DIAPHRAGM 0.5
#define LEAST_RATE 0.5 // that of a first-order scheme at a contact
#define NEARBY 0.05    // the width that a wave may be smeared over, to each side

#define SOD_DIVISIONS 100

typedef struct {
    const char *name, *shape;
    int across[2];    // bricks along y and z
    int divisions[2]; // along the tube, for the rate
    double overshoot; // that Sod's must stay under, in % of the initial jump
} Strip;

static const Strip STRIPS[] = {{"triangles", "triangle", {4, 1}, {100, 300}, 2},
                               {"tetrahedra", "tet", {2, 2}, {40, 100}, 5}};
static const Strip QUICK_STRIP = {"triangles", "triangle", {4, 1}, {50, 100}, 2};

static const struct {
    const char *name, *case_name;
} TUBES[] = {{"Sod", "tube-sod"},
             {"Lax", "tube-lax"},
             {"near vacuum", "tube-vacuum"},
             {"Mach 100", "tube-mach-100"}};

static const Run *run_tube(Trial *trial, const char *case_name, const Strip *strip, int divisions,
                           int order) {
    double width = (double)strip->across[0] / divisions;
    return trial_run(
        trial, case_name,
        "mesh.shape=%s; mesh.divisions=%d %d %d; mesh.size=1 %.6g %.6g; scheme.order=%d",
        strip->shape, divisions, strip->across[0], strip->across[1], width, width, order);
}

// The exact density at the end of a completed run.
typedef struct {
    Riemann solution;
    double time;
} Exact;

static Exact exact_for(const Run *run) {
    return (Exact){riemann_of_flow(&run->settings.flow), run_result(run, "time")};
}

static double exact_density(const Exact *exact, double x) {
    return riemann_density(&exact->solution, (x - DIAPHRAGM) / exact->time);
}

// Over the mean of the exact density.
static double relative_error(const Run *run) {
    if (!run->record)
        return NAN;
    Exact exact = exact_for(run);
    double error = 0;
    double mass = 0;
    for (size_t row = 0; row < run->cells.rows; row++) {
        double volume = columns_named(&run->cells, row, "volume");
        double density = exact_density(&exact, cell_x(&run->cells, row));
        error += volume * fabs(columns_named(&run->cells, row, "density") - density);
        mass += volume * density;
    }
    return error / mass;
}

static void draw_exact(json_t *figure, const Run *run) {
    const int points = 500;
    Exact exact = exact_for(run);
    json_t *series = figure_series(figure, 0, "plain", "exact");
    for (int at = 0; at <= points; at++)
        series_add_point(series, (double)at / points, exact_density(&exact, (double)at / points));
}

static void measure_rate(Trial *trial, size_t tube, const Strip *strip) {
    json_t *figure = trial_figure(
        trial, (FigureFrame){"x", "density", .caption = "Means over slices one brick thick."},
        "%s, on %s", TUBES[tube].name, strip->name);
    const Run *runs[2];
    double errors[2];
    for (int at = 0; at < 2; at++) {
        int divisions = strip->divisions[at];
        runs[at] = run_tube(trial, TUBES[tube].case_name, strip, divisions, 4);
        errors[at] = relative_error(runs[at]);
        series_add_profile(figure_series(figure, 1 + at, "plain", "%d bricks", divisions), runs[at],
                           cell_x, 1, (size_t)divisions);
    }
    if (runs[1]->record)
        draw_exact(figure, runs[1]);
    trial_measure(trial,
                  (Measurement){.value = log(errors[0] / errors[1]) /
                                         log((double)strip->divisions[1] / strip->divisions[0]),
                                .reference = 1,
                                .test = TEST_AT_LEAST,
                                .tolerance = LEAST_RATE,
                                .runs = {runs[0], runs[1]},
                                .details = {{"L1 error, %", 100 * errors[1]}}},
                  "%s, %s: observed order", TUBES[tube].name, strip->name);
}

// In % of the initial jump. Sod's exact density falls with x, so two points give its range near a
// cell.
static double largest_overshoot(const Run *run, json_t *series) {
    if (!run->record)
        return NAN;
    Exact exact = exact_for(run);
    double jump = exact.solution.sides[0].density - exact.solution.sides[1].density;
    double slices[SOD_DIVISIONS] = {};
    double largest = 0;
    for (size_t row = 0; row < run->cells.rows; row++) {
        double x = cell_x(&run->cells, row);
        double density = columns_named(&run->cells, row, "density");
        double excess = 100 / jump *
                        fmax(density - exact_density(&exact, x - NEARBY),
                             exact_density(&exact, x + NEARBY) - density);
        double *slice = &slices[(int)fmax(0, fmin(x * SOD_DIVISIONS, SOD_DIVISIONS - 1))];
        *slice = fmax(*slice, excess);
        largest = fmax(largest, excess);
    }
    for (int at = 0; at < SOD_DIVISIONS; at++)
        series_add_point(series, (at + 0.5) / SOD_DIVISIONS, slices[at]);
    return largest;
}

static void measure_overshoots(Trial *trial, const Strip *strip) {
    json_t *figure = trial_figure(
        trial,
        (FigureFrame){"x", "% of the initial jump", .caption = "The worst cell of each slice."},
        "Sod's overshoot, on %s", strip->name);
    for (int order = 3; order <= 5; order++) {
        const Run *run = run_tube(trial, TUBES[0].case_name, strip, SOD_DIVISIONS, order);
        json_t *series = figure_series(figure, order - 1, "plain", "order %d", order);
        trial_measure(trial,
                      (Measurement){.value = largest_overshoot(run, series),
                                    .reference = NAN,
                                    .test = TEST_BELOW,
                                    .tolerance = strip->overshoot,
                                    .runs = {run},
                                    .details = {{"L1 error, %", 100 * relative_error(run)}}},
                      "Sod, %s, order %d: overshoot, %%", strip->name, order);
    }
}

void check_shock_tubes(Trial *trial) {
    for (size_t at = 0; at < (trial->quick ? 1 : COUNT_OF(STRIPS)); at++) {
        const Strip *strip = trial->quick ? &QUICK_STRIP : &STRIPS[at];
        for (size_t tube = 0; tube < COUNT_OF(TUBES); tube++)
            measure_rate(trial, tube, strip);
        measure_overshoots(trial, strip);
    }
}
