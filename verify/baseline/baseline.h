// Accepted results, to compare later runs with. A store is a folder of numbered versions, of which
// the highest is in force. A version is a study's folder, cut down to one launch of each problem,
// with the inputs that run those again. It appears whole or not at all, and never changes.
#pragma once

#include "verify/results.h"

extern const RecordKind BASELINE_RECORD;

#define VERSION_PREFIX "version-"

// It must not move once it is read.
typedef struct {
    char *folder;
    json_t *record; // null if there is no baseline
    Results results;
} Baseline;

// The versions' folders, oldest first. A store that is not there has none.
bool baseline_versions(const char *store, Words *folders, Error *error);

// Whether the folder is a store with a version, or a version itself.
bool baseline_is_in(const char *folder);

// Release with free().
char *baseline_version_folder(const char *store, long number);

// The version in force. Having none is no error. Call baseline_free either way.
bool baseline_read(const char *store, Baseline *baseline, Error *error);

// A study keeps the records that it is compared with, so that its report can be rebuilt anywhere.
// The first replaces that copy, or only removes it if there is no baseline.
bool baseline_write_copy(const Baseline *baseline, const char *study_folder, Error *error);
bool baseline_read_copy(const char *study_folder, Baseline *baseline, Error *error);

void baseline_free(Baseline *baseline);

// The stored problem with the same settings or, failing that, the one that the study asked for in
// the same words: a changed default must show as a difference. null if there is none.
const ProblemResult *baseline_find(const Baseline *baseline, const ProblemResult *problem);

// The point whose first launch stands for the problem, or null if none completed.
const PointResult *baseline_point(const ProblemResult *problem);

// Such as "version 3, accepted by LOGIN on 2027-01-04 09:30 UTC: a new limiter". Release with
// free().
char *baseline_describe(const json_t *record);
