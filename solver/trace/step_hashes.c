#include "solver/trace/step_hashes.h"

#include <inttypes.h>

#include "solver/base/collective.h"
#include "solver/simulation/costs.h"
#include "solver/trace/names.h"

bool step_hashes_open(StepHashes *hashes, const Simulation *simulation, const char *folder,
                      Error *error) {
    const Domain *domain = &simulation->discretisation.domain;
    hashes->ids = mirror_create((size_t)domain->owned_count * sizeof(global_index));
    for (local_index cell = 0; cell < domain->owned_count; cell++)
        ((global_index *)hashes->ids.host)[cell] = mesh_cell(&domain->mesh, cell)->id;
    mirror_update_device(&hashes->ids);
    return !simulation->settings->trace.hashes ||
           rows_open(&hashes->rows, simulation->comm, folder, STEP_HASHES_FILE,
                     STEP_HASHES_FORMAT "\n" STEP_HASHES_COLUMNS, error);
}

static void write_batch(StepHashes *hashes) {
    StateSums totals[STEPS_PER_BATCH];
    MPI_Reduce(hashes->sums, totals, hashes->waiting * (int)(sizeof *totals / sizeof(uint64_t)),
               MPI_UINT64_T, MPI_SUM, 0, hashes->rows.comm);
    FILE *file = hashes->rows.file;
    for (int i = 0; file && i < hashes->waiting; i++) {
        StepClock clock = hashes->clocks[i];
        fprintf(file, "%" PRId64 ",%.16e,%.16e,%016" PRIx64 ",%" PRIu64 "\n", clock.step,
                clock.time, clock.stable_step, totals[i].low + (totals[i].high << 32),
                totals[i].non_finite);
    }
    if (file)
        fflush(file);
    hashes->waiting = 0;
}

void step_hashes_note(StepHashes *hashes, const Simulation *simulation) {
    if (!hashes->rows.path)
        return;
    double started = wall_seconds();
    hashes->sums[hashes->waiting] = hash_states(simulation->store, hashes->ids.device);
    hashes->clocks[hashes->waiting] =
        (StepClock){simulation->steps, simulation->time, simulation->stable_step};
    if (++hashes->waiting == STEPS_PER_BATCH)
        write_batch(hashes);
    hashes->noted++;
    hashes->seconds += wall_seconds() - started;
}

void step_hashes_add_to_record(const StepHashes *hashes, const Simulation *simulation,
                               json_t *record) {
    StateSums sums = hash_states(simulation->store, hashes->ids.device);
    set_count(record, "non_finite_cells",
              comm_sum(simulation->comm, (global_index)sums.non_finite));
    if (hashes->noted == 0)
        return;
    double seconds = hashes->seconds / (double)hashes->noted;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, simulation->comm);
    set_real(record, "hash_seconds_per_step", seconds);
}

bool step_hashes_close(StepHashes *hashes, Error *error) {
    if (hashes->waiting > 0)
        write_batch(hashes);
    mirror_free(&hashes->ids);
    return rows_close(&hashes->rows, error);
}
