#include "verify/agreement.h"

#include <math.h>
#include <string.h>

#include "solver/base/memory.h"

static bool have_same(const LaunchResult *a, const LaunchResult *b, const char *key) {
    return strcmp(record_text(a->run, key), record_text(b->run, key)) == 0;
}

bool launches_agree_by_tolerance(const LaunchResult *a, const LaunchResult *b) {
    return coupled_part(a->run) && coupled_part(b->run) && have_same(a, b, "mesh_hash") &&
           !have_same(a, b, "partition_hash");
}

static bool has_converged(const LaunchResult *launch) {
    return strcmp(record_text(launch->run, "stop_reason"), "residual") == 0;
}

Verdict agreement_judge(const LaunchResult *reference, const LaunchResult *launch, char **reason) {
    if (!has_converged(reference) || !has_converged(launch)) {
        *reason = format_text(UNCONVERGED_PARTITIONS);
        return VERDICT_UNCHECKED;
    }
    const json_t *expected = json_object_get(coupled_part(reference->run), "samples");
    const json_t *found = json_object_get(coupled_part(launch->run), "samples");
    size_t count = json_array_size(expected);
    double gap = count > 0 && count == json_array_size(found) ? 0 : HUGE_VAL;
    for (size_t at = 0; at < count; at++)
        gap = fmax(gap, fabs(json_number_value(json_array_get(expected, at)) -
                             json_number_value(json_array_get(found, at))));
    double limit = record_number(coupled_part(reference->run), "agreement");
    *reason = format_text("by tolerance, not by bits: velocity and pressure are %.1e from the "
                          "reference's, and %.0e is allowed",
                          gap, limit);
    return gap <= limit ? VERDICT_CLOSE : VERDICT_DIFFERS;
}
