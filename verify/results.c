#include "verify/results.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/files/names.h"
#include "verify/system/files.h"
#include "verify/validation.h"

const RunHash RUN_HASHES[RUN_HASH_COUNT] = {{"mesh_hash", "mesh"},
                                            {"operator_hash", "operators"},
                                            {"initial_hash", "initial state"},
                                            {"state_hash", "final state"}};

static bool check_launch_ended_well(const char *folder, Error *error) {
    if (!file_exists(folder, LAUNCH_RECORD.file))
        return fail(error, STATUS_NOT_RUN, "the study stopped before this launch ended");
    json_t *record = record_read_verdict(folder, &LAUNCH_RECORD, error);
    int code = (int)json_integer_value(json_object_get(record, "exit_code"));
    if (code != STATUS_PASSED)
        error_set(error,
                  code == STATUS_BAD_INPUT || code == STATUS_NOT_RUN ? (Status)code
                                                                     : STATUS_RUN_FAILED,
                  "%s", record_text(record, "cause"));
    json_decref(record);
    return error->status == STATUS_PASSED;
}

// Two records that both lack a hash must not pass for equal.
static bool check_run_is_whole(const char *folder, const json_t *run, const PointResult *point,
                               Error *error) {
    const char *missing = file_exists(folder, HISTORY_FILE) ? nullptr : HISTORY_FILE;
    for (int at = 0; at < RUN_HASH_COUNT; at++)
        if (!record_text(run, RUN_HASHES[at].key)[0])
            missing = RUN_HASHES[at].key;
    if (missing)
        return fail(error, STATUS_RUN_FAILED, "%s: the records lack %s", folder, missing);
    if (!validate_run_resources(
            run, (RequestedResources){point->nodes, point->ranks, point->threads}, error))
        return false;
    const char *device = record_text(json_object_get(run, "device"), "kind");
    return point_is_on(point, device) ||
           fail(error, STATUS_RUN_FAILED, "it ran on the device '%s', not on '%s'", device,
                point->device);
}

// The solver stops at a bad density or pressure, but not at a bad scalar, force or dissipation.
static bool check_run_values(const char *folder, const json_t *run, Error *error) {
    if (record_number(run, "non_finite_cells") > 0)
        return fail(error, STATUS_RUN_FAILED, "%.0f cells of the final state are not finite",
                    record_number(run, "non_finite_cells"));
    char *history = file_read(folder, HISTORY_FILE);
    const char *rows = history ? strchr(history, '\n') : nullptr;
    bool finite = !rows || (!strcasestr(rows, "nan") && !strcasestr(rows, "inf"));
    free(history);
    return finite ? validate_run_tables(folder, run, error)
                  : fail(error, STATUS_RUN_FAILED,
                         "%s/" HISTORY_FILE " has values that are not finite", folder);
}

static bool check_did_not_stall(const json_t *run, Error *error) {
    return !is_run_unconverged(run) ||
           fail(error, STATUS_RUN_FAILED, NOT_CONVERGED ": stalled at step %.0f",
                record_number(run, "steps"));
}

static bool read_first_leg(LaunchResult *launch, Error *error) {
    char *folder = format_text("%s/" FIRST_LEG_FOLDER, launch->folder);
    launch->first_leg = record_read(folder, &RUN_RECORD, error);
    bool sound = launch->first_leg && check_run_values(folder, launch->first_leg, error);
    free(folder);
    return sound && (json_object_get(launch->run, "restart") ||
                     fail(error, STATUS_RUN_FAILED, "its second leg did not restart"));
}

static LaunchResult read_launch(char *folder, const char *obstacle, const PointResult *point) {
    Error error = {};
    json_t *run = nullptr;
    // What has completed stays so, even if a later allocation was too small for it.
    if (obstacle[0] && !file_exists(folder, LAUNCH_RECORD.file))
        error_set(&error, STATUS_NOT_RUN, "%s", obstacle);
    else if (check_launch_ended_well(folder, &error))
        run = record_read(folder, point->outside ? &OUTSIDE_RECORD : &RUN_RECORD, &error);
    LaunchResult launch = {.folder = folder, .run = run};
    if (run && (point->outside ||
                (check_run_is_whole(folder, run, point, &error) &&
                 check_run_values(folder, run, &error) && check_did_not_stall(run, &error) &&
                 (!point->restarts || read_first_leg(&launch, &error)))))
        return launch;
    json_decref(launch.first_leg);
    json_decref(run);
    return (LaunchResult){.folder = folder,
                          .status = error.status,
                          .cause = format_text("%s", error.message),
                          .is_unconverged =
                              error.status == STATUS_RUN_FAILED && has_unconverged_run(folder)};
}

static void note_kernels(Results *results, json_t *run) {
    const char *name = nullptr;
    json_t *kernel = nullptr;
    json_object_foreach(json_object_get(run, "kernels"), name, kernel) {
        words_add_once(&results->kernels, name);
    }
}

static bool read_point(Results *results, json_t *record, PointResult *point) {
    json_t *launches = nullptr;
    int oversubscribed = 0;
    if (json_unpack(record, "{s:s, s:s, s:s, s:i, s:i, s:b, s:o}", "variant", &point->variant,
                    "device", &point->device, "build", &point->build, "ranks", &point->ranks,
                    "threads", &point->threads, "oversubscribed", &oversubscribed, "launches",
                    &launches) != 0)
        return false;
    point->record = record;
    point->oversubscribed = oversubscribed;
    point->restarts = record_number(record, "first_leg_ranks") > 0;
    point->nodes = json_object_get(record, "nodes") ? (int)record_number(record, "nodes") : 1;
    point->note = record_text(record, "note");
    point->outside = json_is_true(json_object_get(record, "outside"));
    point->launches = NEW(LaunchResult, json_array_size(launches));
    for (size_t at = 0; at < json_array_size(launches); at++) {
        const char *name = json_string_value(json_array_get(launches, at));
        if (!name || !is_contained_path(name))
            return false;
        point->launches[point->launch_count++] = read_launch(
            format_text("%s/%s", results->folder, name), record_text(record, "obstacle"), point);
        note_kernels(results, point->launches[at].run);
    }
    return point->launch_count > 0;
}

// An outside program stands beside the solver on one problem, so it has that problem's cells.
static void lend_cells(const ProblemResult *problem) {
    json_t *cells =
        problem->reference ? json_object_get(problem->reference->run, "cells") : nullptr;
    for (size_t at = 0; cells && at < problem->point_count; at++)
        for (size_t launch = 0;
             problem->points[at].outside && launch < problem->points[at].launch_count; launch++)
            json_object_set(problem->points[at].launches[launch].run, "cells", cells);
}

static bool read_problem(Results *results, const json_t *record, ProblemResult *problem) {
    const json_t *points = json_object_get(record, "points");
    problem->record = record;
    problem->title = record_text(record, "title");
    problem->series = record_text(record, "series");
    problem->scaling = problem->series[0] ? SCALING_WEAK : SCALING_STRONG;
    problem->settings = json_object_get(record, "settings");
    problem->point_count = json_array_size(points);
    problem->points = NEW(PointResult, problem->point_count);
    for (size_t at = 0; at < problem->point_count; at++) {
        PointResult *point = &problem->points[at];
        if (!read_point(results, json_array_get(points, at), point))
            return false;
        for (size_t launch = 0; launch < point->launch_count && !problem->reference; launch++)
            if (point->launches[launch].run && !point->outside)
                problem->reference = &point->launches[launch];
    }
    lend_cells(problem);
    return problem->point_count > 0;
}

bool results_read(const char *folder, Results *results, Error *error) {
    *results = (Results){.folder = folder};
    if (!file_exists(folder, STUDY_RECORD.file))
        return fail_at(error, folder, 0,
                       "holds no %s; give the output folder of `lockstep bench` or `verify`",
                       STUDY_RECORD.file);
    results->study = record_read(folder, &STUDY_RECORD, error);
    const json_t *problems = json_object_get(results->study, "problems");
    results->problem_count = json_array_size(problems);
    results->problems = NEW(ProblemResult, results->problem_count);
    bool whole = results->problem_count > 0;
    for (size_t at = 0; whole && at < results->problem_count; at++)
        whole = read_problem(results, json_array_get(problems, at), &results->problems[at]);
    return whole ||
           fail_at(error, folder, 0, "%s is damaged: its list of problems is incomplete or invalid",
                   STUDY_RECORD.file);
}

static void point_free(PointResult *point) {
    for (size_t at = 0; at < point->launch_count; at++) {
        free(point->launches[at].folder);
        free(point->launches[at].cause);
        json_decref(point->launches[at].run);
        json_decref(point->launches[at].first_leg);
    }
    free(point->launches);
    free(point->reason);
}

void results_free(Results *results) {
    for (size_t at = 0; at < results->problem_count; at++) {
        ProblemResult *problem = &results->problems[at];
        for (size_t point = 0; point < problem->point_count; point++)
            point_free(&problem->points[point]);
        free(problem->points);
    }
    free(results->problems);
    json_decref(results->study);
    words_free(&results->kernels);
}

bool point_is_on(const PointResult *point, const char *device) {
    return strcmp(point->device, device) == 0;
}

char *point_describe(const PointResult *point) {
    const char *note = point->note ? point->note : "";
    char nodes[32] = "";
    if (point->nodes > 1)
        snprintf(nodes, sizeof nodes, "%d nodes, ", point->nodes);
    return format_text("%s%s, %s%d rank%s x %d thread%s%s%s%s%s%s", point->variant,
                       point_is_on(point, "emulated") ? " (emulated)" : "", nodes, point->ranks,
                       point->ranks == 1 ? "" : "s", point->threads, point->threads == 1 ? "" : "s",
                       point->oversubscribed ? " (oversubscribed)" : "",
                       point->build[0] ? ", build " : "", point->build, note[0] ? ", " : "", note);
}
