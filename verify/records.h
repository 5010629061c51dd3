// Stored records: JSON files that name their format and its version.
#pragma once

#include <jansson.h>

#include "solver/base/error.h"

typedef struct {
    const char *file, *format;
    int version;
} RecordKind;

extern const RecordKind STUDY_RECORD;   // what a study set out to run; written before any launch
extern const RecordKind LAUNCH_RECORD;  // how one launch ended; written after it
extern const RecordKind RUN_RECORD;     // the solver's own account
extern const RecordKind OUTSIDE_RECORD; // what was measured of another program's run

#define HISTORY_FILE "history.csv"

// null if the file is missing, damaged or of another format or version.
json_t *record_read(const char *folder, const RecordKind *kind, Error *error);

// The same, for a record whose member `exit_code` is a verdict and must be present.
json_t *record_read_verdict(const char *folder, const RecordKind *kind, Error *error);

// Adds the format and version to `content`, which it releases, and writes it atomically.
bool record_write(const char *folder, const RecordKind *kind, json_t *content, Error *error);

// A JSON string from any bytes: text that is not UTF-8 loses its non-ASCII characters.
json_t *record_string(const char *text);

// A member of an object: "" or 0 if it is absent, as it is from a null object.
const char *record_text(const json_t *object, const char *name);
double record_number(const json_t *object, const char *name);

// Whether run.json is that of a run that had to meet a tolerance and missed it. It is complete
// otherwise. The second reads the record from a run's directory.
bool is_run_unconverged(const json_t *run);
bool has_unconverged_run(const char *directory);
