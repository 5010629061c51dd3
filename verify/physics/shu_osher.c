// A Mach 3 shock runs into a wave of density. There is no exact solution.
#include <math.h>

#include "solver/base/index.h"
#include "verify/physics/checks.h"
#include "verify/physics/profile.h"
#include "verify/physics/references.h"

#define LENGTH 10

static const ReferenceFile REFERENCE = {"shock_tubes",
                                        "shu_osher_OpenSBLI_TENO6_N3200.txt",
                                        "OpenSBLI's sixth-order TENO run on 3200 points",
                                        .width = 2,
                                        .first = 0,
                                        .last = LENGTH};

// That run's crests and troughs of density behind the shock: x and density.
static const double EXTREMES[][2] = {{5.861, 4.621}, {6.030, 3.151}, {6.189, 4.262},
                                     {6.364, 3.025}, {6.543, 4.623}, {6.690, 3.380},
                                     {6.840, 4.678}, {7.008, 3.182}, {7.165, 4.249}};

// Against the curve's mean over each cell.
static double l1_error(const Columns *profile, const Columns *curve) {
    const int samples = 16;
    double width = LENGTH / (double)profile->rows;
    double sum = 0;
    for (size_t row = 0; row < profile->rows; row++) {
        double mean = 0;
        for (int sample = 0; sample < samples; sample++)
            mean += columns_interpolate(curve, 1, width * ((double)row + (sample + 0.5) / samples));
        sum += fabs(columns_at(profile, row, 1) - mean / samples);
    }
    return sum / (double)profile->rows;
}

static double error_at_points(const Columns *profile, const Columns *points) {
    double sum = 0;
    for (size_t row = 0; row < points->rows; row++)
        sum += fabs(columns_interpolate(profile, 1, columns_at(points, row, 0)) -
                    columns_at(points, row, 1));
    return sum / (double)points->rows;
}

static void add_waves(json_t *series, const Columns *curve) {
    for (size_t row = 0; row < curve->rows; row++)
        if (columns_at(curve, row, 0) > 5.3 && columns_at(curve, row, 0) < 7.6)
            series_add_point(series, columns_at(curve, row, 0), columns_at(curve, row, 1));
}

// Draws the run too, if `series` is given.
static double error_of(const Run *run, const Columns *reference, bool whole, json_t *series) {
    Columns profile =
        density_profile(run, cell_x, LENGTH, (size_t)run->settings.mesh.box.divisions[0]);
    double error = (whole ? l1_error : error_at_points)(&profile, reference);
    if (series)
        add_waves(series, &profile);
    columns_free(&profile);
    return error;
}

void check_shu_osher(Trial *trial) {
    Columns reference = reference_read(trial, &REFERENCE);
    bool whole = reference.rows > 0;
    if (!whole)
        reference = columns_of((const double *)EXTREMES, COUNT_OF(EXTREMES), 2);
    reference_note(trial, &REFERENCE, whole);
    const char *measure = whole ? "L1 error in density" : "mean error at the crests and troughs";
    json_t *waves = trial_figure(
        trial, (FigureFrame){"x", "density", .caption = "The short waves behind the shock."},
        "Density at time 1.8");
    add_waves(figure_series(waves, 0, whole ? "plain" : "points", "reference"), &reference);
    json_t *errors = trial_figure(
        trial, (FigureFrame){"order", measure, .log_y = true, .caption = "On one mesh."},
        "Error against order");

    json_t *judged = figure_series(errors, 1, "marked", "characteristic variables");
    json_t *beside = figure_series(errors, 2, "marked", "conserved variables, the default");
    const Run *before = nullptr;
    double previous = NAN;
    for (int order = 1; order <= (trial->quick ? 4 : MAX_ORDER); order++) {
        const Run *plain =
            trial_run(trial, "shu-osher", "scheme.order=%d; scheme.variables=conserved", order);
        // At order 1 nothing is blended.
        const Run *run =
            order == 1 ? plain : trial_run(trial, "shu-osher", "scheme.order=%d", order);
        double error = error_of(run, &reference, whole,
                                figure_series(waves, order, "plain", "order %d", order));
        double plain_error = error_of(plain, &reference, whole, nullptr);
        series_add_point(judged, order, error);
        series_add_point(beside, order, plain_error);
        trial_measure(trial,
                      (Measurement){.value = error,
                                    .reference = NAN,
                                    .test = before ? TEST_BELOW : TEST_NONE,
                                    .tolerance = previous,
                                    .runs = {run, before},
                                    .details = {{"in conserved variables", plain_error}}},
                      "order %d: %s", order, measure);
        before = run;
        previous = error;
    }
    columns_free(&reference);
}
