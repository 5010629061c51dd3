// The Taylor-Green vortex against other codes' runs.
#include <math.h>
#include <stdlib.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/physics/checks.h"
#include "verify/physics/references.h"

#define LEAST_PEAK 5e-3
#define RESOLVED_PEAK 1.06493e-2 // of the 2048^3 run
#define LOW_MACH_END 4
#define LOW_MACH_TOLERANCE 1 // %

// In the order of the columns of the supersonic reference, after time.
enum { KINETIC, SOLENOIDAL, DILATATIONAL, QUANTITIES };

static const struct {
    const char *column, *name;
} QUANTITY[QUANTITIES] = {{"kinetic_energy", "Kinetic energy"},
                          {"solenoidal_dissipation", "Solenoidal dissipation"},
                          {"dilatational_dissipation", "Dilatational dissipation"}};

static const ReferenceFile SUPERSONIC = {
    "tgv_supersonic",
    "OpenSBLI_TENO6_N2048_M125_Re1600.dat",
    "OpenSBLI's 2048^3 run (Chapelier et al., Physics of Fluids 36, 055146, 2024)",
    .width = 1 + QUANTITIES,
    .first = 1,
    .last = 19};

static const double SUPERSONIC_QUOTED[][1 + QUANTITIES] = {
    {2, 0.127504, 7.147e-4, 6.11e-4},  {4, 0.127669, 1.613e-3, 4.99e-4},
    {6, 0.117010, 3.758e-3, 9.24e-4},  {8, 0.105155, 7.590e-3, 4.44e-4},
    {10, 0.086509, 9.543e-3, 2.06e-4}, {12, 0.068243, 1.049e-2, 1.10e-4},
    {14, 0.050247, 7.371e-3, 8.45e-5}, {16, 0.039433, 4.953e-3, 5.44e-5},
    {18, 0.031152, 3.470e-3, 4.32e-5}, {20, 0.024838, 2.588e-3, 2.63e-5}};

// Peaks of solenoidal dissipation, read off the figures of the same paper.
static const struct {
    const char *name, *in_files;
    int size; // unknowns along each side
    double peak;
} RIVALS[] = {{"FLEXI", "flexi", 64, 6.24e-3},
              {"NS3D", "ns3d", 64, 5.95e-3},
              {"FLEXI", "flexi", 128, 9.68e-3},
              {"NS3D", "ns3d", 128, 8.92e-3}};

static const ReferenceFile SPECTRAL = {
    "tgv_incompressible",
    "spectral_Re1600_512.gdiag",
    "the 512^3 spectral run of the International Workshop on High-Order CFD Methods",
    .width = 2,
    .first = 0,
    .last = LOW_MACH_END};

// Time and kinetic energy.
static const double SPECTRAL_QUOTED[][2] = {{0, 0.125},      {0.5, 0.124764}, {1, 0.124515},
                                            {1.5, 0.124239}, {2, 0.123917},   {2.5, 0.123522},
                                            {3, 0.123024},   {3.5, 0.122379}, {4, 0.121508}};

// Time, then the quantities.
static Columns history_of(const Run *run) {
    size_t rows = run->history.rows;
    size_t width = 1 + QUANTITIES;
    Columns curve = {.width = width, .rows = rows, .values = NEW(double, rows *width)};
    for (size_t row = 0; row < rows; row++)
        for (size_t at = 0; at < width; at++)
            curve.values[row * width + at] =
                columns_named(&run->history, row, at ? QUANTITY[at - 1].column : "time");
    return curve;
}

// From what was run, which --set may have changed.
static char *describe(const Run *run) {
    const Case *settings = &run->settings;
    return run->record ? format_text("%.3g^3 cells, order %d", cbrt(run_result(run, "cells")),
                                     settings->scheme.order)
                       : format_text("order %d", settings->scheme.order);
}

static void draw_rivals(Trial *trial, json_t *figure, int quantity, int size) {
    for (size_t at = 0; at < COUNT_OF(RIVALS); at++) {
        if (RIVALS[at].size != size)
            continue;
        char *file =
            format_text("%s_%d_%s.txt", QUANTITY[quantity].column, size, RIVALS[at].in_files);
        Columns curve = reference_read(trial, &(ReferenceFile){"tgv_supersonic/digitised", file,
                                                               .width = 2, .first = INFINITY});
        series_add_column(
            figure_series(figure, 5 + (int)at % 2, "dashed", "%s, %d^3", RIVALS[at].name, size),
            &curve, 1);
        columns_free(&curve);
        free(file);
    }
}

static void measure_supersonic(Trial *trial, const Run *run, const Columns *history,
                               const char *label, int size) {
    double peak = NAN;
    double when = NAN;
    for (size_t row = 0; row < history->rows; row++)
        if (!(columns_at(history, row, 1 + SOLENOIDAL) <= peak)) {
            peak = columns_at(history, row, 1 + SOLENOIDAL);
            when = columns_at(history, row, 0);
        }
    trial_measure(trial,
                  (Measurement){peak, RESOLVED_PEAK, TEST_AT_LEAST, LEAST_PEAK, .runs = {run},
                                .details = {{"at time", when}}},
                  "%s: peak solenoidal dissipation", label);
    for (size_t at = 0; at < COUNT_OF(RIVALS); at++)
        if (RIVALS[at].size == size)
            trial_measure(trial, (Measurement){peak, RIVALS[at].peak, TEST_GOAL, .runs = {run}},
                          "%s: the same, beside %s at %d^3", label, RIVALS[at].name, size);
    const double *early = SUPERSONIC_QUOTED[0];
    trial_measure(trial,
                  (Measurement){columns_interpolate(history, 1 + KINETIC, early[0]),
                                early[1 + KINETIC], TEST_NONE, .digits = 5, .runs = {run}},
                  "%s: kinetic energy at time %g", label, early[0]);
}

static void try_supersonic(Trial *trial, int size, int lowest_order, int highest_order) {
    Columns reference = reference_read(trial, &SUPERSONIC);
    bool whole = reference.rows > 0;
    if (!whole)
        reference = columns_of((const double *)SUPERSONIC_QUOTED, COUNT_OF(SUPERSONIC_QUOTED),
                               1 + QUANTITIES);
    reference_note(trial, &SUPERSONIC, whole);
    trial_note(trial,
               "The peaks of FLEXI (fourth-order discontinuous Galerkin) and NS3D (sixth-order "
               "differences) are read off that paper's figures.");
    json_t *figures[QUANTITIES];
    for (int quantity = 0; quantity < QUANTITIES; quantity++) {
        figures[quantity] = trial_figure(
            trial,
            (FigureFrame){"time", "mean over the box",
                          .caption = quantity == DILATATIONAL
                                         ? "Once shocks form, this is not converged even at 2048^3."
                                         : "Sizes are unknowns along each side."},
            "%s", QUANTITY[quantity].name);
        series_add_column(figure_series(figures[quantity], 0, whole ? "plain" : "points", "2048^3"),
                          &reference, 1 + (size_t)quantity);
        draw_rivals(trial, figures[quantity], quantity, size);
    }
    for (int order = lowest_order; order <= highest_order; order++) {
        const Run *run = trial_run(trial, "tgv", "mesh.divisions=%d %d %d; scheme.order=%d", size,
                                   size, size, order);
        Columns history = history_of(run);
        char *label = describe(run);
        for (int quantity = 0; quantity < QUANTITIES; quantity++)
            series_add_column(
                figure_series(figures[quantity], 1 + order - lowest_order, "plain", "%s", label),
                &history, 1 + (size_t)quantity);
        measure_supersonic(trial, run, &history, label, size);
        free(label);
        columns_free(&history);
    }
    columns_free(&reference);
}

void check_supersonic_tgv(Trial *trial) {
    try_supersonic(trial, 64, 4, 4);
}

void check_supersonic_tgv_128(Trial *trial) {
    bool order_given = ini_file_find(trial->request->overrides, "scheme", "order");
    try_supersonic(trial, 128, 3, order_given ? 3 : 5);
}

void check_low_mach_tgv(Trial *trial) {
    Columns reference = reference_read(trial, &SPECTRAL);
    bool whole = reference.rows > 0;
    if (!whole)
        reference = columns_of((const double *)SPECTRAL_QUOTED, COUNT_OF(SPECTRAL_QUOTED), 2);
    reference_note(trial, &SPECTRAL, whole);
    const Run *run = trial_run(trial, "tgv-low-mach", "scheme.order=4");
    Columns history = history_of(run);
    char *label = describe(run);
    json_t *figure = trial_figure(
        trial,
        (FigureFrame){"time", "mean over the box",
                      .caption = "Sound waves trade a little of it with the internal energy."},
        "%s", QUANTITY[KINETIC].name);
    json_t *spectral = figure_series(figure, 0, whole ? "plain" : "points", "spectral, 512^3");
    series_add_column(figure_series(figure, 1, "plain", "%s", label), &history, 1 + KINETIC);
    double worst = 0; // NaN if the run ends early
    for (size_t row = 0; row < reference.rows && columns_at(&reference, row, 0) <= LOW_MACH_END;
         row++) {
        double time = columns_at(&reference, row, 0);
        double energy = columns_at(&reference, row, 1);
        double gap = 100 * fabs(columns_interpolate(&history, 1 + KINETIC, time) / energy - 1);
        worst = gap > worst || isnan(gap) ? gap : worst;
        series_add_point(spectral, time, energy);
    }
    trial_measure(trial, (Measurement){worst, 0, TEST_BELOW, LOW_MACH_TOLERANCE, .runs = {run}},
                  "%s: largest gap in kinetic energy to time %d, %%", label, LOW_MACH_END);
    trial_measure(trial,
                  (Measurement){columns_interpolate(&history, 1 + KINETIC, LOW_MACH_END),
                                columns_interpolate(&reference, 1, LOW_MACH_END), TEST_NONE,
                                .digits = 5, .runs = {run}},
                  "%s: kinetic energy at time %d", label, LOW_MACH_END);
    free(label);
    columns_free(&history);
    columns_free(&reference);
}
