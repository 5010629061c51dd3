// What a check is written with: it asks for runs, and notes measurements and figures.
// A check is first gone through with no run made, so it must cope with runs that have no results.
#pragma once

#include "verify/physics/columns.h"
#include "verify/physics/physics.h"

typedef struct Run {
    Case settings;
    json_t *record; // run.json; null unless it completed
    Error error;    // why it did not
    char *folder;
    Columns history, cells; // empty unless it completed; the second needs output.cell_table
    struct Run *next;
} Run;

typedef struct {
    const PhysicsRequest *request;
    const char *name;
    bool quick, lengthy;
    bool planning;    // nothing is run
    bool interrupted; // nothing more is run
    Error *error;     // bad input, which ends the command
    Status status;    // of the measurements so far
    json_t *record;   // of this check
    json_t *provenance;
    Run *runs;
} Trial;

void trial_open(Trial *trial, const char *title, const char *method);
// Returns its record.
json_t *trial_close(Trial *trial);

// Runs a shipped case with settings of the form "SECTION.KEY=VALUE; ...". The trial owns the run.
[[gnu::format(printf, 3, 4), gnu::returns_nonnull]] const Run *
trial_run(Trial *trial, const char *case_name, const char *format, ...);

// The same on a mesh file, whose name may hold any character.
[[gnu::format(printf, 4, 5), gnu::returns_nonnull]] const Run *
trial_run_on(Trial *trial, const char *mesh_file, const char *case_name, const char *format, ...);

// A member of run.json, or NaN.
double run_result(const Run *run, const char *name);

typedef enum {
    TEST_NONE,     // shown beside the reference, and not judged
    TEST_WITHIN,   // |value - reference| <= tolerance
    TEST_AT_LEAST, // value >= tolerance
    TEST_BELOW,    // value < tolerance
    TEST_GOAL,     // value > reference; a miss is shown, and fails nothing
} Test;

typedef struct {
    double value, reference; // NaN for none
    Test test;
    double tolerance;
    int digits;         // to show; 3 by default
    const Run *runs[2]; // that it rests on; the second may be null
    struct {
        const char *name; // null for none
        double value;
    } details[2];
} Measurement;

[[gnu::format(printf, 3, 4)]] void trial_measure(Trial *trial, Measurement measurement,
                                                 const char *format, ...);
[[gnu::format(printf, 2, 3)]] void trial_note(Trial *trial, const char *format, ...);

typedef struct {
    const char *x, *y; // labels of the axes
    bool log_x, log_y;
    const char *caption;
} FigureFrame;

// Both return a part of the record. `stroke` is "marked", "plain", "dashed", "points" or "guide".
[[gnu::format(printf, 3, 4)]] json_t *trial_figure(Trial *trial, FigureFrame frame,
                                                   const char *format, ...);
[[gnu::format(printf, 4, 5)]] json_t *figure_series(json_t *figure, int colour, const char *stroke,
                                                    const char *format, ...);
// Leaves out a point that is not finite.
void series_add_point(json_t *series, double x, double y);
// A column against the first.
void series_add_column(json_t *series, const Columns *columns, size_t column);

// Of two exit codes, the one that says more.
Status graver_status(Status first, Status second);
const char *status_verdict(Status status);
