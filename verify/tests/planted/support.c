#include "bench/sweep/rerun.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/memory.h"
#include "verify/search/finding.h"
#include "verify/system/files.h"
#include "verify/tests/planted/support.h"

const char PLANTED_SOLVER[] = BUILD_FOLDER "/planted/libexec/lockstep/solver-flat-cpu";

void solve(const char *folder, Way way) {
    const char *solver = way.solver ? way.solver : "flat-cpu";
    char *executable = format_text(BUILD_FOLDER "/%s/libexec/lockstep/solver-%s",
                                   way.build ? way.build : ".", solver);
    json_t *run =
        json_pack("{si s{ss ss ss ss?}}", "ranks", way.ranks, "invocation", "executable",
                  executable, "directory", ".", "case", "case.ini", "restart", way.restart);
    Words settings = {};
    words_split(&settings, way.settings ? way.settings : "", " ");
    Machine machine = {};
    Error error = {};
    assert_true(machine_read(nullptr, &machine, &error) && file_remove(".", folder, &error) &&
                folder_make(folder, &error));
    if (stored_run_again(&(StoredRun){&machine, run}, &settings, folder, &error) == way.fails)
        fail_msg("%s: %s", folder, way.fails ? "it did not fail" : error.message);
    machine_free(&machine);
    words_free(&settings);
    json_decref(run);
    free(executable);
}

void plant(const char *fault) {
    assert_int_equal(fault ? setenv("LOCKSTEP_FAULT", fault, 1) : unsetenv("LOCKSTEP_FAULT"), 0);
}

json_t *diff(int code, const char *outcome, const char *option) {
    RUN(code, LOCKSTEP, "diff", "a", "b", "--out", "found", "--force", "--trust-solvers", option);
    json_t *finding = record_read("found", &MISMATCH_RECORD, &(Error){});
    assert_non_null(finding);
    if (strcmp(record_text(finding, "outcome"), outcome) != 0)
        mismatch_print(finding, stderr);
    assert_string_equal(record_text(finding, "outcome"), outcome);
    expect_in_file("stdout", mismatch_summary(finding));
    return finding;
}

void expect_number(const json_t *object, const char *name, double expected) {
    if (!json_is_number(json_object_get(object, name)) || record_number(object, name) != expected)
        fail_msg("%s is %.17g, not %.17g", name, record_number(object, name), expected);
}

void expect_moment(const json_t *finding, int step, int stage, const char *kernel) {
    assert_string_equal(record_text(finding, "kernel"), kernel);
    expect_number(finding, "step", step);
    expect_number(finding, "stage", stage);
}

double found_value(const json_t *finding, size_t side) {
    const char *text = listed_text(finding, "hex", side);
    assert_non_null(strstr(text, "0x"));
    return strtod(text, nullptr);
}

bool names_difference(const json_t *finding, const char *name) {
    const json_t *differences = json_object_get(finding, "differences");
    for (size_t at = 0; at < json_array_size(differences); at++)
        if (strcmp(record_text(json_array_get(differences, at), "name"), name) == 0)
            return true;
    return false;
}
