// Finds where two runs part: docs/mismatches.md. A finding is the content of MISMATCH_RECORD.
#pragma once

#include <stdio.h>

#include "verify/records.h"
#include "verify/system/words.h"

extern const RecordKind MISMATCH_RECORD;
#define RERUNS_FOLDER "reruns"
#define DIFFERENCE_FILE "difference.vtu"

// Runs one side again, as it first ran, with `settings` (SECTION.KEY=VALUE) after its own. They
// may include time.steps. Its records go into `folder`, which is there and empty. A run that
// started from a checkpoint starts from the same one.
typedef bool Rerun(void *context, const Words *settings, const char *folder, Error *error);

typedef struct {
    const char *name;   // such as "flat-cpu, 2 ranks" or "baseline"
    const char *folder; // with run.json, hashes.csv and history.csv
    Rerun *rerun;       // null if it cannot be run again
    void *context;
    const char *why_no_rerun; // may be null
} SearchSide;

enum { SIDE_A, SIDE_B, SIDES };

typedef struct {
    SearchSide sides[SIDES]; // the reference first
    const char *folder;      // for the finding, the difference field and the reruns; it is made
    // 0 demands equal bits. Otherwise the states may differ by this share of each variable's
    // largest magnitude, and the finding holds the growth of the difference. A study's `tolerance`.
    double tolerance;
} Search;

// Reruns each side a few times, usually twice, and stores the finding. null if a side's run.json
// cannot be read or the finding cannot be stored; a rerun that fails is part of the finding.
json_t *mismatch_search(const Search *search, Error *error);

// STATUS_PASSED if the runs are identical or within the tolerance, STATUS_NOT_RUN if the tolerance
// could not be checked, and otherwise STATUS_CHECK_FAILED.
Status mismatch_status(const json_t *finding);

// One sentence, which belongs to the finding.
const char *mismatch_summary(const json_t *finding);

// The summary, the details and what differs in the runs' provenance, on several lines.
void mismatch_print(const json_t *finding, FILE *stream);
