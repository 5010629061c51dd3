#include "solver/output/output.h"

#include "solver/case/field_choice.h"
#include "solver/files/names.h"
#include "solver/output/cell_table.h"
#include "solver/simulation/sample.h"

bool output_open(Output *output, Simulation *simulation, const char *folder, Error *error) {
    const OutputSettings *settings = &simulation->settings->output;
    bool bounded = simulation->discretisation.domain.mesh.boundary_count > 0;
    FieldChoice choice = case_resolve_fields(settings, bounded);
    *output = (Output){
        .simulation = simulation,
        .with_volume = choice == FIELDS_ALL || choice == FIELDS_VOLUME,
        .with_surface = bounded && (choice == FIELDS_ALL || choice == FIELDS_SURFACE),
        .with_cell_table = settings->cell_table,
        .volume = {.comm = simulation->comm, .folder = folder, .name = VOLUME_SERIES},
        .surface = {.comm = simulation->comm, .folder = folder, .name = SURFACE_SERIES},
        .intervals = isfinite(settings->fields_interval) ? -1 : 0,
    };
    return probes_open(&output->probes, simulation, folder, error);
}

// Steps are never shortened to meet an interval: that would change the answer.
static bool fields_are_due(Output *output, bool always) {
    if (!output->with_volume && !output->with_surface && output->probes.line.count == 0)
        return false;
    const Simulation *simulation = output->simulation;
    const OutputSettings *settings = &simulation->settings->output;
    double before = output->intervals;
    output->intervals = floor(simulation->time / settings->fields_interval);
    return always || output->intervals > before ||
           is_multiple(simulation->steps, settings->fields_every);
}

static bool write_fields(Output *output, const TimeAverages *averages, Error *error) {
    Simulation *simulation = output->simulation;
    double started = wall_seconds();
    if (output->with_surface)
        simulation_fetch_boundary_fluxes(simulation);
    bool written =
        (output->probes.line.count == 0 || probes_write_line(&output->probes, simulation, error)) &&
        (!output->with_surface || surface_write(&output->surface, simulation, error)) &&
        (!output->with_volume || volume_write(&output->volume, simulation, averages, error));
    chore_finish(&simulation->chores, CHORE_FIELDS, started);
    return written;
}

static void sample_probes(void *context) {
    Output *output = context;
    double started = wall_seconds();
    probes_sample(&output->probes, output->simulation);
    chore_pause(&output->simulation->chores, CHORE_PROBES, started);
}

void output_after_step(Output *output) {
    if (!output->probes.row)
        return;
    double started = wall_seconds();
    probes_add_row(&output->probes, output->simulation);
    chore_finish(&output->simulation->chores, CHORE_PROBES, started);
}

bool output_before_step(Output *output, const TimeAverages *averages, bool with_row, Error *error) {
    if (with_row && output->probes.probes.count > 0) {
        output->simulation->on_polynomials.call = sample_probes;
        output->simulation->on_polynomials.context = output;
    }
    if (!fields_are_due(output, false))
        return true;
    observe(output->simulation, false);
    return write_fields(output, averages, error);
}

bool output_last_state(Output *output, const TimeAverages *averages, bool complete, Error *error) {
    if (output->probes.probes.count > 0)
        sample_probes(output);
    output_after_step(output);
    return (!(complete && output->with_cell_table) ||
            cell_table_write(output->simulation, output->volume.folder, error)) &&
           (!fields_are_due(output, complete) || write_fields(output, averages, error));
}

bool output_close(Output *output, Error *error) {
    series_free(&output->volume);
    series_free(&output->surface);
    return probes_close(&output->probes, error);
}
