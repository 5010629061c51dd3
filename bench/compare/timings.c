#include "bench/compare/timings.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "bench/support/installation.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"
#include "verify/validation.h"

static char *label_of(PointResult point) {
    point.build = "";
    point.oversubscribed = false;
    return point_describe(&point);
}

static Configuration *add_configuration(Timings *timings, const char *problem,
                                        const PointResult *point) {
    const char *build = point->build[0] ? point->build : THIS_BUILD;
    words_add_once(&timings->builds, build);
    RESERVE(timings->items, timings->capacity, timings->count + 1);
    timings->items[timings->count] = (Configuration){.problem = format_text("%s", problem),
                                                     .label = label_of(*point),
                                                     .build = format_text("%s", build),
                                                     .runs = json_array(),
                                                     .oversubscribed = point->oversubscribed};
    return &timings->items[timings->count++];
}

static void add_launch(Configuration *configuration, LaunchResult launch) {
    if (launch.status == STATUS_PASSED && record_number(launch.run, "seconds_per_step") > 0) {
        json_array_append(configuration->runs, launch.run);
        words_add(&configuration->directories, launch.folder);
    } else if (configuration->lost++ == 0) {
        bool failed = launch.status != STATUS_PASSED;
        configuration->status = failed ? launch.status : STATUS_NOT_RUN;
        configuration->cause = format_text("%s", failed ? launch.cause : "it timed no step");
    }
}

static bool read_study(const char *folder, Timings *timings, Error *error) {
    Results results;
    bool read = results_read(folder, &results, error);
    for (size_t index = 0; read && index < results.problem_count; index++) {
        const ProblemResult *problem = &results.problems[index];
        for (const PointResult *point = problem->points;
             point < problem->points + problem->point_count; point++) {
            Configuration *configuration = add_configuration(timings, problem->title, point);
            for (size_t at = 0; at < point->launch_count; at++)
                add_launch(configuration, point->launches[at]);
        }
    }
    results_free(&results);
    return read;
}

static bool read_run(const char *folder, Timings *timings, Error *error) {
    json_t *run = record_read(folder, &RUN_RECORD, error);
    if (!run)
        return false;
    PointResult point = {.variant = record_text(run, "variant"),
                         .device = record_text(json_object_get(run, "device"), "kind"),
                         .build = "",
                         .nodes = (int)record_number(run, "nodes"),
                         .ranks = (int)record_number(run, "ranks"),
                         .threads = (int)record_number(run, "threads")};
    char *problem = profile_name(record_text(run, "case"));
    char *label = label_of(point);
    Configuration *home = nullptr;
    for (size_t at = 0; at < timings->count && !home; at++) {
        const json_t *first = json_array_get(timings->items[at].runs, 0);
        if (strcmp(timings->items[at].label, label) == 0 &&
            json_equal(json_object_get(first, "settings"), json_object_get(run, "settings")))
            home = &timings->items[at];
    }
    Error defect = {};
    if (strcmp(record_text(run, "status"), "completed") == 0)
        validate_run_tables(folder, run, &defect);
    char *cause = defect.message[0] ? defect.message : (char *)record_text(run, "error");
    add_launch(home ? home : add_configuration(timings, problem, &point),
               (LaunchResult){.folder = (char *)folder,
                              .status = cause[0] ? STATUS_RUN_FAILED : STATUS_PASSED,
                              .cause = cause,
                              .run = run});
    free(label);
    free(problem);
    json_decref(run);
    return true;
}

static bool read_runs_below(const char *folder, Timings *timings, Error *error) {
    struct dirent **entries = nullptr;
    int count = scandir(folder, &entries, nullptr, versionsort);
    bool read = true;
    for (int at = 0; at < count; at++) {
        char *below = format_text("%s/%s", folder, entries[at]->d_name);
        if (read && entries[at]->d_name[0] != '.' && file_exists(below, RUN_RECORD.file))
            read = read_run(below, timings, error);
        free(below);
        free(entries[at]);
    }
    free(entries);
    return read && (timings->count > 0 ||
                    fail_at(error, folder, 0,
                            "holds no timings; give the output folder of `lockstep bench` or "
                            "`run`, or a folder of runs' folders"));
}

bool timings_read(const char *path, Timings *timings, Error *error) {
    *timings = (Timings){};
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_at(error, path, 0, "%s", strerror(errno));
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    bool is_folder = S_ISDIR(status.st_mode);
    if (!is_folder && strcmp(name, RUN_RECORD.file) != 0 && strcmp(name, STUDY_RECORD.file) != 0)
        return fail_at(error, path, 0, "is neither a folder of results nor a %s or %s",
                       RUN_RECORD.file, STUDY_RECORD.file);
    char *copy = format_text("%s", path);
    const char *folder = is_folder ? copy : dirname(copy);
    bool read = file_exists(folder, STUDY_RECORD.file) ? read_study(folder, timings, error)
                : file_exists(folder, RUN_RECORD.file) ? read_run(folder, timings, error)
                                                       : read_runs_below(folder, timings, error);
    free(copy);
    return read;
}

void timings_free(Timings *timings) {
    for (size_t at = 0; at < timings->count; at++) {
        Configuration *configuration = &timings->items[at];
        free(configuration->problem);
        free(configuration->label);
        free(configuration->build);
        free(configuration->cause);
        json_decref(configuration->runs);
        words_free(&configuration->directories);
    }
    free(timings->items);
    words_free(&timings->builds);
}
