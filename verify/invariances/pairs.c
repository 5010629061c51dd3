#include "verify/invariances/pairs.h"

#include <limits.h>
#include <string.h>

// Keeps the work linear in a matrix of any size.
enum { MOST_CANDIDATES = 512 };

static bool texts_differ(const json_t *a, const json_t *b, const char *name) {
    return strcmp(record_text(a, name), record_text(b, name)) != 0;
}

// A GPU variant has the layout of the CPU variant of its name.
static bool layouts_differ(const char *a, const char *b) {
    size_t length = strcspn(a, "-") + 1;
    return strncmp(a, b, length) != 0 || !strstr(a, "-scalar") != !strstr(b, "-scalar");
}

static bool only_one_wants(const PointResult *a, const PointResult *b, const char *device) {
    return (strcmp(record_text(a->record, "wanted_device"), device) == 0) !=
           (strcmp(record_text(b->record, "wanted_device"), device) == 0);
}

InvarianceSet points_differ_in(const PointResult *earlier, const PointResult *later) {
    const bool differs[INVARIANCE_COUNT] = {
        [INVARIANCE_LAYOUT] = layouts_differ(earlier->variant, later->variant),
        [INVARIANCE_GPU] = only_one_wants(earlier, later, "gpu"),
        [INVARIANCE_EMULATED] = only_one_wants(earlier, later, "emulated"),
        [INVARIANCE_RANKS] = earlier->ranks != later->ranks || earlier->nodes != later->nodes,
        [INVARIANCE_THREADS] = earlier->threads != later->threads,
        [INVARIANCE_PARTITION] =
            later->ranks > 1 && texts_differ(earlier->record, later->record, "partition"),
        [INVARIANCE_COMPILER] = strcmp(earlier->build, later->build) != 0,
        [INVARIANCE_RESTART] = earlier->restarts || later->restarts,
        [INVARIANCE_INSTRUMENTS] = texts_differ(earlier->record, later->record, "instruments")};
    InvarianceSet set = 0;
    for (Invariance at = 0; at < INVARIANCE_COUNT; at++)
        set |= differs[at] ? set_of(at) : 0;
    return set ? set : set_of(INVARIANCE_RERUN);
}

// One that was not run is the last resort, and so is a restart: its own bits are in question.
static int distance(const PointResult *candidate, const PointResult *point) {
    InvarianceSet set = points_differ_in(candidate, point) & ~set_of(INVARIANCE_RERUN);
    bool shunned = candidate->launches[0].status == STATUS_NOT_RUN || candidate->restarts;
    return __builtin_popcount(set) + (shunned ? INVARIANCE_COUNT : 0);
}

const PointResult *point_partner(const ProblemResult *problem, const PointResult *point) {
    const PointResult *partner = nullptr;
    int least = INT_MAX;
    for (const PointResult *candidate = problem->points; candidate < point; candidate++) {
        if (partner && point - candidate > MOST_CANDIDATES)
            candidate = point - MOST_CANDIDATES;
        int apart = candidate->outside ? INT_MAX : distance(candidate, point);
        if (apart < least) {
            partner = candidate;
            least = apart;
        }
    }
    return partner;
}

const char *why_agreement_is_idle(Invariance invariance, const json_t *expected,
                                  const json_t *found) {
    const json_t *built[] = {json_object_get(expected, "provenance"),
                             json_object_get(found, "provenance")};
    const json_t *restart = json_object_get(found, "restart");
    if (invariance == INVARIANCE_COMPILER && !texts_differ(built[0], built[1], "compiler") &&
        !texts_differ(built[0], built[1], "flags"))
        return "the second build gave the same bits, but it has the same compiler and flags";
    if (invariance == INVARIANCE_PARTITION && !texts_differ(expected, found, "partition_hash"))
        return "both methods cut the mesh in the same way";
    if (invariance == INVARIANCE_THREADS &&
        record_number(expected, "threads") == record_number(found, "threads"))
        return "both runs got the same number of threads";
    if (invariance == INVARIANCE_RESTART && restart &&
        record_number(restart, "step") == record_number(found, "steps"))
        return "the run had ended before the restart; give it more steps";
    return nullptr;
}
