#include "verify/baseline/baseline.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

const RecordKind BASELINE_RECORD = {"baseline.json", "lockstep-baseline", 1};

#define COPY_FOLDER "launches/baseline"

static int is_version(const struct dirent *entry) {
    if (strncmp(entry->d_name, VERSION_PREFIX, strlen(VERSION_PREFIX)) != 0)
        return false;
    const char *number = entry->d_name + strlen(VERSION_PREFIX);
    return number[0] && !number[strspn(number, "0123456789")];
}

bool baseline_versions(const char *store, Words *folders, Error *error) {
    if (file_exists(store, BASELINE_RECORD.file))
        return fail_at(error, store, 0, "is one version of a baseline; give the folder above it");
    if (file_exists(store, STUDY_RECORD.file))
        return fail_at(error, store, 0,
                       "holds a study's results, not a baseline; make one of them with `lockstep "
                       "baseline accept`");
    struct dirent **entries = nullptr;
    int count = scandir(store, &entries, is_version, versionsort);
    if (count < 0 && errno != ENOENT)
        return fail_at(error, store, 0, "cannot be read as a baseline: %s", strerror(errno));
    for (int at = 0; at < count; at++) {
        words_take(folders, format_text("%s/%s", store, entries[at]->d_name));
        free(entries[at]);
    }
    free(entries);
    return true;
}

bool baseline_is_in(const char *folder) {
    Words versions = {};
    bool found = file_exists(folder, BASELINE_RECORD.file);
    baseline_versions(folder, &versions, &(Error){});
    for (size_t at = 0; at < versions.count; at++)
        found |= file_exists(versions.items[at], BASELINE_RECORD.file);
    words_free(&versions);
    return found;
}

char *baseline_version_folder(const char *store, long number) {
    return format_text("%s/" VERSION_PREFIX "%ld", store, number);
}

static bool read_version(const char *folder, Baseline *baseline, Error *error) {
    baseline->folder = format_text("%s", folder);
    baseline->record = record_read(folder, &BASELINE_RECORD, error);
    return baseline->record && results_read(baseline->folder, &baseline->results, error);
}

bool baseline_read(const char *store, Baseline *baseline, Error *error) {
    *baseline = (Baseline){};
    Words versions = {};
    bool read =
        baseline_versions(store, &versions, error) &&
        (versions.count == 0 || read_version(versions.items[versions.count - 1], baseline, error));
    words_free(&versions);
    return read;
}

// baseline.json goes first and comes last, so that half a copy is none.
bool baseline_write_copy(const Baseline *baseline, const char *study_folder, Error *error) {
    const char *const parts[] = {"launches", STUDY_RECORD.file};
    char *copy = format_text("%s/" COPY_FOLDER, study_folder);
    bool written = remove_owned_files(copy, BASELINE_RECORD.file, error) &&
                   remove_owned_files(study_folder, COPY_FOLDER, error) &&
                   (!baseline->record || create_owned_directory(study_folder, COPY_FOLDER, error));
    for (size_t at = 0; written && baseline->record && at < COUNT_OF(parts); at++) {
        char *destination = format_text("%s/%s", copy, parts[at]);
        char *source = format_text("%s/%s", baseline->folder, parts[at]);
        written = copy_to_owned_files(source, destination, error);
        free(source);
        free(destination);
    }
    written = written && (!baseline->record || record_write(copy, &BASELINE_RECORD,
                                                            json_incref(baseline->record), error));
    free(copy);
    return written;
}

bool baseline_read_copy(const char *study_folder, Baseline *baseline, Error *error) {
    *baseline = (Baseline){};
    char *copy = format_text("%s/" COPY_FOLDER, study_folder);
    bool read = !file_exists(copy, BASELINE_RECORD.file) || read_version(copy, baseline, error);
    free(copy);
    return read;
}

void baseline_free(Baseline *baseline) {
    results_free(&baseline->results);
    json_decref(baseline->record);
    free(baseline->folder);
}

const ProblemResult *baseline_find(const Baseline *baseline, const ProblemResult *problem) {
    static const char *const LIKENESSES[] = {"settings", "request"};
    const Results *stored = &baseline->results;
    for (size_t likeness = 0; likeness < COUNT_OF(LIKENESSES); likeness++)
        for (size_t at = 0; at < stored->problem_count; at++)
            if (json_equal(json_object_get(stored->problems[at].record, LIKENESSES[likeness]),
                           json_object_get(problem->record, LIKENESSES[likeness])))
                return &stored->problems[at];
    return nullptr;
}

const PointResult *baseline_point(const ProblemResult *problem) {
    for (const PointResult *point = problem->points; point < problem->points + problem->point_count;
         point++)
        if (point->launches[0].run && !point->outside && !point->restarts)
            return point;
    return nullptr;
}

char *baseline_describe(const json_t *record) {
    return format_text("version %.0f, accepted%s by %s on %s: %s", record_number(record, "number"),
                       json_is_true(json_object_get(record, "forced")) ? " with --force" : "",
                       record_text(record, "by"), record_text(record, "date"),
                       record_text(record, "reason"));
}
