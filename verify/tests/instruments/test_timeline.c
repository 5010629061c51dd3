// Ranks whose clocks are hours apart, as those of different nodes are, and a timeline that is full.
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "solver/base/collective.h"
#include "solver/files/names.h"
#include "solver/instruments/timeline.h"

enum { CAPACITY = 5, ENTRIES = 9, CLOCK_GAP = 10000 };

// NOLINTBEGIN(*-reserved-identifier,cert-dcl*,readability-identifier-naming): the linker's names
double __real_wall_seconds(void);
double __wrap_wall_seconds(void) {
    return __real_wall_seconds() + (double)(CLOCK_GAP * comm_rank(MPI_COMM_WORLD));
}
// NOLINTEND(*-reserved-identifier,cert-dcl*,readability-identifier-naming)

static bool holds_aligned_ranges(int ranks) {
    json_t *trace = json_load_file(TIMELINE_FILE, 0, nullptr);
    json_t *events = json_object_get(trace, "traceEvents");
    int ranges = 0;
    double farthest = 0;
    for (size_t at = 0; at < json_array_size(events); at++) {
        const json_t *start = json_object_get(json_array_get(events, at), "ts");
        ranges += start != nullptr;
        farthest = fmax(farthest, fabs(json_number_value(start)) / 1e6);
    }
    json_int_t dropped =
        json_integer_value(json_object_get(json_object_get(trace, "metadata"), "dropped_entries"));
    json_decref(trace);
    printf("%d ranges, all within %g s of the start; %lld dropped\n", ranges, farthest, dropped);
    return ranges == ranks * (CAPACITY - 1) && farthest < 0.1 * (double)CLOCK_GAP &&
           dropped == (json_int_t)ranks * (ENTRIES - CAPACITY);
}

int main(void) {
    MPI_Init(nullptr, nullptr);
    MPI_Comm comm = MPI_COMM_WORLD;
    Timeline *timeline = timeline_create(comm, CAPACITY);
    for (int entry = 0; entry < ENTRIES; entry++)
        timeline_enter(timeline, entry % 2 ? REGION_FLUX : REGION_UPDATE, wall_seconds());
    Error error = {};
    bool passed = timeline_write(timeline, ".", &error);
    passed &= comm_rank(comm) != 0 || holds_aligned_ranges(comm_size(comm));
    passed &= !timeline_write(timeline, "no such folder", &error) &&
              strstr(error.message, "no such folder") != nullptr;
    timeline_free(timeline);
    MPI_Finalize();
    return !passed;
}
