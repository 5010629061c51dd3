// Reads what `lockstep verify --out out` has concluded.
#pragma once

#include "verify/tests/harness/support.h"

#include <stdlib.h>

#include "verify/invariances/verification.h"

#define VERIFY LOCKSTEP, "verify", "study.ini", "--out", "out"

// For a solver of the build "planted": the last update of step 2 is one unit off in one cell.
#define WITH_FAULT "env", "LOCKSTEP_FAULT=ulp kernel=update step=2 stage=5 cell=17 entry=0"
#define PLANTED BUILD_FOLDER "/planted"

static inline void expect_result(const char *invariance, const char *result) {
    json_t *record = record_read("out", &VERIFY_RECORD, &(Error){});
    const json_t *own = json_object_get(json_object_get(record, "invariances"), invariance);
    assert_string_equal(record_text(own, "result"), result);
    json_decref(record);
}

// The search has rerun both sides, and found the fault of WITH_FAULT.
static inline void expect_planted_place(const char *path) {
    expect_in_file(path, "step 2, stage 5");
    expect_in_file(path, "cell 17");
}
