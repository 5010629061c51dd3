#include "solver/output/restart.h"

#include <string.h>

#include "solver/case/formula/formulas.h"
#include "solver/files/checkpoint.h"
#include "solver/output/changed_settings.h"
#include "solver/simulation/sample.h"

enum { ARRAY_STATE, ARRAY_EVENTS, ARRAY_AVERAGES };

// All but the values.
static Checkpoint describe(const Simulation *simulation) {
    Checkpoint checkpoint = {
        .cells = &simulation->cell_order,
        .mesh_hash = simulation->discretisation.mesh_hash,
        .scalars = simulation->flow.scalars,
        .arrays = {
            [ARRAY_STATE] = {.name = "state",
                             .columns = "density momentum_x momentum_y",
                             .width = simulation->variables},
            [ARRAY_EVENTS] = {.name = "events",
                              .columns = "limited failed_stage",
                              .type = CELL_INT32,
                              .width = sizeof(CellEvents) / sizeof(int32_t)},
            [ARRAY_AVERAGES] = {.name = "averages",
                                .columns = STATISTICS_COLUMNS,
                                .width = (int)(statistics_bytes(simulation) / sizeof(double)),
                                .is_optional = true}}};
    if (simulation->dimension == 3)
        cell_array_add_column(&checkpoint.arrays[ARRAY_STATE], "momentum_z", "");
    cell_array_add_column(&checkpoint.arrays[ARRAY_STATE], "energy", "");
    for (int scalar = 0; scalar < checkpoint.scalars; scalar++) {
        cell_array_add_column(&checkpoint.arrays[ARRAY_STATE], scalar_name(scalar), "_mass");
        cell_array_add_column(&checkpoint.arrays[ARRAY_AVERAGES], scalar_name(scalar), "");
        cell_array_add_column(&checkpoint.arrays[ARRAY_AVERAGES], scalar_name(scalar), "_variance");
    }
    return checkpoint;
}

bool restart_save(Simulation *simulation, const Convergence *convergence,
                  const TimeAverages *averages, const char *folder, Error *error) {
    Checkpoint checkpoint = describe(simulation);
    const Residual *mass_residual = &convergence->residuals[EQUATION_MASS];
    checkpoint.numbers =
        (CheckpointNumbers){simulation->steps, simulation->time, mass_residual->latest,
                            mass_residual->largest, averages->weight};
    checkpoint.solver_state = json_pack(
        "{so sI}", "residuals", convergence_export_residuals(convergence),
        "first_step_within_tolerance", (json_int_t)convergence->first_step_within_tolerance);
    checkpoint.settings = case_deciding_settings(simulation->settings);
    mirror_update_host(&simulation->events);
    checkpoint.arrays[ARRAY_STATE].values = simulation_fetch_state(simulation);
    checkpoint.arrays[ARRAY_EVENTS].values = simulation->events.host;
    checkpoint.arrays[ARRAY_AVERAGES].values =
        averages->weight > 0 ? averages_fetch(averages) : nullptr;
    bool written = checkpoint_write(&checkpoint, folder, error);
    json_decref(checkpoint.settings);
    json_decref(checkpoint.solver_state);
    return written;
}

// A checkpoint of version 1 has only the mass residual. The case's initial state, which is still in
// place, gives a lower bound on the largest residuals of the other equations.
static void restore_convergence(Simulation *simulation, Convergence *convergence,
                                const Checkpoint *checkpoint, bool case_changed) {
    const json_t *residuals = json_object_get(checkpoint->solver_state, "residuals");
    if (residuals) {
        convergence_import_residuals(convergence, residuals);
    } else {
        observe(simulation, true);
        VolumeMeans means = volume_means(simulation);
        convergence_add_state(convergence, simulation, &means, 0);
        convergence->residuals[EQUATION_MASS].largest = checkpoint->numbers.largest_residual;
    }
    convergence->first_step_within_tolerance =
        residuals && !case_changed ? json_integer_value(json_object_get(
                                         checkpoint->solver_state, "first_step_within_tolerance"))
                                   : checkpoint->numbers.step;
}

static void take_up(Simulation *simulation, TimeAverages *averages, Checkpoint *checkpoint) {
    CheckpointNumbers numbers = checkpoint->numbers;
    simulation->steps = numbers.step;
    simulation->time = numbers.time;
    const Mirror *state = &simulation->state.values;
    memcpy(state->host, checkpoint->arrays[ARRAY_STATE].values, state->bytes);
    const Mirror *events = &simulation->events;
    memcpy(events->host, checkpoint->arrays[ARRAY_EVENTS].values, events->bytes);
    mirror_update_device(events);
    // Averages that are to start here or later start afresh.
    if (averaging_covers(&simulation->settings->output, numbers.step - 1,
                         nextafter(numbers.time, -HUGE_VAL)))
        *averages = averages_resume(simulation, numbers.averaged_weight,
                                    checkpoint->arrays[ARRAY_AVERAGES].values);
}

json_t *restart_load(Simulation *simulation, Convergence *convergence, TimeAverages *averages,
                     const char *path, Error *error) {
    Checkpoint checkpoint = describe(simulation);
    json_t *record = nullptr;
    if (checkpoint_read(&checkpoint, path, error)) {
        json_t *changed =
            list_changed_settings(simulation->comm, simulation->settings, checkpoint.settings);
        restore_convergence(simulation, convergence, &checkpoint, is_case_changed(changed));
        take_up(simulation, averages, &checkpoint);
        if (simulation_restart(simulation, error))
            record = json_pack("{so* sI sf sO}", "file", json_string(path), "step",
                               (json_int_t)simulation->steps, "time", simulation->time, "changed",
                               changed);
        json_decref(changed);
    }
    checkpoint_release(&checkpoint);
    return record;
}
