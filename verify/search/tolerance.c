// For builds that are not meant to give equal bits: how far apart the states are, as the run goes.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/trace/dump.h"
#include "solver/trace/names.h"
#include "verify/search/inquiry.h"

enum { MOST_SAMPLES = 50, FEWEST_SAMPLES = 4 };
// Cells that a side may dump in all, at about 100 bytes each, unless that leaves too few samples.
static constexpr double MOST_DUMPED_CELLS = 4e7;

typedef struct {
    double largest, rms; // over cells and variables, each over its scale
    int variable;
    size_t row;
} Distance;

static bool is_momentum(const Dump *dump, int variable) {
    return strncmp(dump_entry_name(dump, variable), "momentum", strlen("momentum")) == 0;
}

// [width] largest magnitudes in either run. The momentum's components share theirs, since one may
// hold nothing but rounding. Release with free().
static double *find_scales(const Dump pair[SIDES]) {
    double *scales = NEW(double, pair->width);
    for (int side = 0; side < SIDES; side++)
        for (size_t row = 0; row < pair->count; row++)
            for (int variable = 0; variable < pair->width; variable++)
                scales[variable] =
                    fmax(scales[variable], fabs(dump_row(&pair[side], row)->values[variable]));
    double momentum = 0;
    for (int variable = 0; variable < pair->width; variable++)
        if (is_momentum(pair, variable))
            momentum = fmax(momentum, scales[variable]);
    for (int variable = 0; variable < pair->width; variable++)
        if (is_momentum(pair, variable))
            scales[variable] = momentum;
    return scales;
}

// A value that is not finite is infinitely far from any.
static Distance measure(const Dump pair[SIDES]) {
    double *scales = find_scales(pair);
    Distance distance = {};
    double squares = 0;
    for (size_t row = 0; row < pair->count; row++) {
        for (int variable = 0; variable < pair->width; variable++) {
            double gap = fabs(dump_row(&pair[SIDE_B], row)->values[variable] -
                              dump_row(&pair[SIDE_A], row)->values[variable]);
            gap = !isfinite(gap) ? HUGE_VAL : gap > 0 ? gap / scales[variable] : 0;
            squares += gap * gap;
            if (gap > distance.largest)
                distance = (Distance){.largest = gap, .variable = variable, .row = row};
        }
    }
    distance.rms = sqrt(squares / ((double)pair->count * pair->width));
    free(scales);
    return distance;
}

typedef struct {
    json_t *samples;
    double largest;
    int64_t largest_step, first_beyond; // the latter is -1 while none is
} Growth;

static bool add_sample(const Inquiry *inquiry, const char *name, int64_t step, Growth *growth,
                       Error *error) {
    const char *const folders[SIDES] = {inquiry->reruns[SIDE_A], inquiry->reruns[SIDE_B]};
    Dump pair[SIDES];
    bool opened = dumps_open(folders, name, pair, error) &&
                  ((pair->count > 0 && pair[SIDE_A].count == pair[SIDE_B].count) ||
                   fail(error, STATUS_RUN_FAILED, "%s lacks some cells", name));
    if (opened) {
        Distance distance = measure(pair);
        // JSON has no infinity, so that is null.
        json_array_append_new(growth->samples,
                              json_pack("{sI so? so? ss sI}", "step", (json_int_t)step, "largest",
                                        json_real(distance.largest), "rms", json_real(distance.rms),
                                        "variable", dump_entry_name(pair, distance.variable),
                                        "cell", (json_int_t)dump_row(pair, distance.row)->cell));
        if (distance.largest > growth->largest) {
            growth->largest = distance.largest;
            growth->largest_step = step;
        }
        if (distance.largest > inquiry->search->tolerance && growth->first_beyond < 0)
            growth->first_beyond = step;
    }
    dumps_close(pair);
    return opened;
}

static void judge_growth(Inquiry *inquiry, int64_t first, int64_t last, int64_t every) {
    Growth growth = {.samples = json_array(), .largest_step = first, .first_beyond = -1};
    json_object_set_new(inquiry->finding, "growth", growth.samples);
    Error error = {};
    bool measured = true;
    for (int64_t step = (first + every - 1) / every * every; measured && step < last;
         step += every) {
        char *name = format_text(STATE_DUMP_PATTERN, (long long)step);
        measured = add_sample(inquiry, name, step, &growth, &error);
        free(name);
    }
    double tolerance = inquiry->search->tolerance;
    if (!measured || !add_sample(inquiry, LAST_STATE_DUMP, last, &growth, &error))
        inquiry_conclude(inquiry, "not_checked", "The tolerance was not checked: %s.",
                         error.message);
    else if (growth.first_beyond < 0)
        inquiry_conclude(
            inquiry, "within_tolerance",
            "Within the tolerance of %g: the largest difference is %.3g, at step %lld.", tolerance,
            growth.largest, (long long)growth.largest_step);
    else
        inquiry_conclude(inquiry, "beyond_tolerance",
                         "Beyond the tolerance of %g by step %lld: the largest difference is %.3g, "
                         "at step %lld.",
                         tolerance, (long long)growth.first_beyond, growth.largest,
                         (long long)growth.largest_step);
}

static void rerun_and_measure(Inquiry *inquiry) {
    int64_t starts[SIDES] = {side_first_step(inquiry, SIDE_A), side_first_step(inquiry, SIDE_B)};
    int64_t ends[SIDES] = {side_last_step(inquiry, SIDE_A), side_last_step(inquiry, SIDE_B)};
    int64_t first = starts[starts[SIDE_B] > starts[SIDE_A]];
    int64_t last = ends[ends[SIDE_B] < ends[SIDE_A]];
    if (ends[SIDE_A] != ends[SIDE_B])
        inquiry_note(inquiry,
                     "A took %lld steps and B %lld; the last sample is of their last states.",
                     (long long)ends[SIDE_A], (long long)ends[SIDE_B]);
    double affordable = MOST_DUMPED_CELLS / fmax(1, record_number(inquiry->runs[SIDE_A], "cells"));
    double samples = fmax(FEWEST_SAMPLES, fmin(MOST_SAMPLES, affordable));
    int64_t every = (int64_t)fmax(1, ceil((double)ends[ends[SIDE_B] > ends[SIDE_A]] / samples));
    Round round = {.name = "states", .last_step = -1, .states = true, .states_every = every};
    // Neither is run if the other is known to be of no use.
    int leader = inquiry->search->sides[SIDE_B].rerun ? SIDE_A : SIDE_B;
    if (inquiry_rerun(inquiry, leader, round) != RERUN_REPEATS ||
        inquiry_rerun(inquiry, SIDE_B, round) != RERUN_REPEATS) {
        inquiry_conclude(
            inquiry, "not_checked",
            "The bits differ, and the tolerance was not checked: that takes a rerun of "
            "each side that repeats its bits.");
        return;
    }
    judge_growth(inquiry, first, last, every);
    inquiry_keep_field(inquiry, ends[SIDE_B]);
}

void search_within_tolerance(Inquiry *inquiry) {
    const json_t *a = inquiry->runs[SIDE_A];
    const json_t *b = inquiry->runs[SIDE_B];
    if (record_number(a, "cells") != record_number(b, "cells")) {
        inquiry_conclude(inquiry, "mesh", "The meshes already differ, in their number of cells.");
    } else if (side_failed(inquiry, SIDE_A) || side_failed(inquiry, SIDE_B)) {
        inquiry_conclude(inquiry, "beyond_tolerance", "A run that failed is within no tolerance.");
    } else if (record_text(a, "state_hash")[0] &&
               strcmp(record_text(a, "state_hash"), record_text(b, "state_hash")) == 0) {
        inquiry_conclude(inquiry, "identical", "The last states are identical.");
    } else {
        if (hashes_differ(inquiry, "mesh_hash"))
            inquiry_note(inquiry, "The meshes already differ; cells are matched by their ids.");
        else if (hashes_differ(inquiry, "operator_hash"))
            inquiry_note(inquiry, "The operators already differ.");
        rerun_and_measure(inquiry);
    }
}
