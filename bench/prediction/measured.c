#include "bench/prediction/measured.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "verify/bitwise.h"
#include "verify/system/files.h"

static const char EMULATED_NOTE[] =
    "Runs on the emulated device are left out: their times say nothing about a GPU.";

static double seconds_of(const json_t *run) {
    return record_number(run, "seconds_per_step");
}

static double ceiling_of(const json_t *run) {
    return record_number(json_object_get(run, "ceilings"), "bandwidth");
}

static int by_time(const void *a, const void *b) {
    double first = seconds_of(*(const json_t *const *)a);
    double second = seconds_of(*(const json_t *const *)b);
    return (first > second) - (first < second);
}

static Measurement measure_point(const PointResult *point) {
    Measurement measurement = {.nodes = point->nodes,
                               .ranks = point->ranks,
                               .threads = point->threads,
                               .oversubscribed = point->oversubscribed};
    const json_t **runs = NEW(const json_t *, point->launch_count);
    size_t count = 0;
    for (size_t at = 0; at < point->launch_count; at++) {
        const json_t *run = point->launches[at].run;
        if (seconds_of(run) > 0)
            runs[count++] = run;
        if (ceiling_of(run) > measurement.ceiling)
            measurement.ceiling = ceiling_of(run);
    }
    qsort((void *)runs, count, sizeof *runs, by_time);
    measurement.run = count ? runs[(count - 1) / 2] : nullptr;
    if (count)
        measurement.spread =
            (seconds_of(runs[count - 1]) - seconds_of(runs[0])) / seconds_of(measurement.run);
    free((void *)runs);
    return measurement;
}

static bool same_group(const Group *a, const Group *b) {
    return !strcmp(a->title, b->title) && !strcmp(a->variant, b->variant) &&
           !strcmp(a->build, b->build) && a->on_gpu == b->on_gpu && a->weak == b->weak;
}

static void add_measurement(Measured *measured, Group wanted, Measurement measurement) {
    if (!json_object_get(measurement.run, "kernels") || measurement.nodes < 1 ||
        measurement.ranks < measurement.nodes || measurement.threads < 1)
        return;
    size_t at = 0;
    while (at < measured->count && !same_group(&measured->groups[at], &wanted))
        at++;
    if (at == measured->count) {
        RESERVE(measured->groups, measured->capacity, at + 1);
        measured->groups[measured->count++] = wanted;
    }
    Group *group = &measured->groups[at];
    RESERVE(group->points, group->capacity, group->count + 1);
    group->points[group->count++] = measurement;
}

static void add_point(Measured *measured, const ProblemResult *problem, const PointResult *point,
                      Words *notes) {
    bool weak = problem->scaling == SCALING_WEAK;
    if (point_is_on(point, "emulated"))
        words_add_once(notes, EMULATED_NOTE);
    else if (point->verdict == VERDICT_DIFFERS)
        words_add_once(notes, "Runs that gave other bits than their reference are left out.");
    else if (!point->outside)
        add_measurement(measured,
                        (Group){.title = weak ? problem->series : problem->title,
                                .variant = point->variant,
                                .build = point->build,
                                .on_gpu = point_is_on(point, "gpu"),
                                .weak = weak},
                        measure_point(point));
}

static bool read_study(const char *folder, Measured *measured, Words *notes, Error *error) {
    Results *study = &measured->study;
    if (!results_read(folder, study, error))
        return false;
    bitwise_check(study);
    measured->machine = record_text(study->study, "machine");
    measured->cores = (int)record_number(study->study, "cores");
    for (size_t index = 0; index < study->problem_count; index++)
        for (size_t at = 0; at < study->problems[index].point_count; at++)
            add_point(measured, &study->problems[index], &study->problems[index].points[at], notes);
    return true;
}

static bool read_run(const char *folder, Measured *measured, Words *notes, Error *error) {
    const json_t *run = measured->run = record_read(folder, &RUN_RECORD, error);
    Error absent = {};
    json_t *launch = record_read(folder, &LAUNCH_RECORD, &absent);
    measured->machine = "local"; // a run does not record its profile
    const char *device = record_text(json_object_get(run, "device"), "kind");
    const char *path = record_text(run, "case");
    int nodes = (int)record_number(run, "nodes");
    if (strcmp(device, "emulated") == 0)
        words_add(notes, EMULATED_NOTE);
    else if (seconds_of(run) > 0)
        add_measurement(
            measured,
            (Group){.title = strrchr(path, '/') ? strrchr(path, '/') + 1 : path,
                    .variant = record_text(run, "variant"),
                    .build = "",
                    .on_gpu = strcmp(device, "gpu") == 0},
            (Measurement){.nodes = nodes ? nodes : 1,
                          .ranks = (int)record_number(run, "ranks"),
                          .threads = (int)record_number(run, "threads"),
                          .oversubscribed = json_is_true(json_object_get(launch, "oversubscribed")),
                          .run = run,
                          .ceiling = ceiling_of(run)});
    json_decref(launch);
    return run != nullptr;
}

bool measured_read(const char *folder, Measured *measured, Words *notes, Error *error) {
    *measured = (Measured){};
    bool is_study = file_exists(folder, STUDY_RECORD.file);
    if (!is_study && !file_exists(folder, RUN_RECORD.file))
        return fail_at(error, folder, 0,
                       "holds neither %s nor %s; give the output folder of `lockstep bench` or "
                       "`lockstep run`",
                       STUDY_RECORD.file, RUN_RECORD.file);
    if (!(is_study ? read_study : read_run)(folder, measured, notes, error))
        return false;
    return measured->count > 0 ||
           fail(error, STATUS_NOT_RUN, "%s holds no timed run on a processor or a GPU%s%s", folder,
                notes->count ? ". " : "", notes->count ? notes->items[0] : "");
}

void measured_free(Measured *measured) {
    for (size_t at = 0; at < measured->count; at++)
        free(measured->groups[at].points);
    free(measured->groups);
    results_free(&measured->study);
    json_decref(measured->run);
}

// A full node has the contention for memory that every larger run will have.
static bool is_better_basis(const Measurement *a, const Measurement *b) {
    if (a->oversubscribed != b->oversubscribed)
        return b->oversubscribed;
    if (a->nodes != b->nodes)
        return a->nodes < b->nodes;
    int64_t more_cores = (int64_t)a->ranks * a->threads - (int64_t)b->ranks * b->threads;
    if (more_cores != 0)
        return (more_cores > 0) != a->oversubscribed;
    return a->ranks > b->ranks;
}

const Measurement *group_basis(const Group *group) {
    const Measurement *best = group->points;
    for (size_t at = 1; at < group->count; at++)
        if (is_better_basis(&group->points[at], best))
            best = &group->points[at];
    return best;
}

double measurement_halo_bytes(const Measurement *measurement) {
    const json_t *per_rank =
        json_object_get(json_object_get(measurement->run, "halo"), "bytes_per_step");
    double sum = 0;
    for (size_t rank = 0; rank < json_array_size(per_rank); rank++)
        sum += json_number_value(json_array_get(per_rank, rank));
    return per_rank ? sum : -1;
}
