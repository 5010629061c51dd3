#include "solver/driver/run_record.h"

#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/driver/provenance.h"
#include "solver/filesystem/new_file.h"
#include "solver/instruments/timings.h"

static const char *const STOP_NAMES[] = {
    [STOP_NOT_YET] = "error",     [STOP_STEPS] = "steps",           [STOP_END] = "end",
    [STOP_RESIDUAL] = "residual", [STOP_WALL_LIMIT] = "wall_limit", [STOP_SIGNAL] = "signal",
    [STOP_STALLED] = "stalled"};

void set_hash(json_t *record, const char *key, Hash hash) {
    json_object_set_new(record, key, json_string(hash_text(hash).digits));
}

// The minimum over the ranks. OMP_THREAD_LIMIT and OMP_DYNAMIC can keep a team below
// omp_get_max_threads().
static int count_threads(MPI_Comm comm) {
    int thread_count = 0;
#pragma omp parallel reduction(+ : thread_count)
    thread_count++;
    MPI_Allreduce(MPI_IN_PLACE, &thread_count, 1, MPI_INT, MPI_MIN, comm);
    return thread_count;
}

json_t *record_start(const Case *settings, const Domain *domain, int64_t steps, StopReason reason,
                     const Error *error) {
    bool failed = error->status != STATUS_PASSED;
    json_t *record = json_pack(
        "{ss si ss so* so* so ss so}", "format", "lockstep-run", "version", 1, "status",
        failed ? "failed" : "completed", "error", failed ? json_string(error->message) : nullptr,
        "case", json_string(settings->path), "settings", case_deciding_settings(settings),
        "variant", LOCKSTEP_VARIANT, "device", device_json());
    set_count(record, "ranks", comm_size(domain->comm));
    set_count(record, "threads", count_threads(domain->comm));
    set_count(record, "cells", domain->mesh.global_cells);
    set_count(record, "steps", steps);
    json_object_set_new(
        record, "stop_reason",
        json_string(STOP_NAMES[error->status == STATUS_RUN_FAILED ? STOP_NOT_YET : reason]));
    if (!failed)
        json_object_set_new(record, "output_settings", case_output_settings(settings));
    return record;
}

bool record_write(MPI_Comm comm, json_t *record, const char *folder, Error *error) {
    if (comm_rank(comm) == 0) {
        json_object_set_new(record, "provenance", provenance_json());
        NewFile file;
        if (new_file_start(folder, "run.json", &file, error)) {
            json_dumpf(record, file.stream, JSON_INDENT(2));
            new_file_finish(&file, error);
        }
    }
    json_decref(record);
    return all_succeeded(comm, error);
}
