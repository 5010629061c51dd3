#include "bench/prediction/series.h"

#include <math.h>
#include <stdlib.h>

#include "bench/prediction/costs.h"
#include "solver/base/memory.h"
#include "solver/domain/partition_limits.h"

static const Channel PLAIN_NETWORK = {2e-6, 12.5e9};

static double first_given(double user, double profile, double otherwise) {
    return user > 0 ? user : profile > 0 ? profile : otherwise;
}

Channel network_of(const Machine *machine, const Request *request) {
    return (Channel){
        first_given(request->network.latency, machine->network.latency, PLAIN_NETWORK.latency),
        first_given(request->network.bandwidth, machine->network.bandwidth,
                    PLAIN_NETWORK.bandwidth)};
}

static bool operators_fit(const Series *series, const Row *row, const Workload *workload) {
    double bytes = 0;
    for (int at = 0; at < workload->part_count; at++)
        bytes += workload->parts[at].inner[PHASE_RECONSTRUCTION].amount +
                 workload->parts[at].rim[PHASE_RECONSTRUCTION].amount;
    double room = series->on_gpu ? series->machine->node.gpu_memory
                                 : series->machine->node.memory * row->nodes / row->ranks;
    return room == 0 || bytes / workload->part_count <= room;
}

static void time_row(const Series *series, const Workload *workload, Costs measured,
                     const Request *request, Row *row) {
    Costs costs = costs_carried(measured, row->slowdown, series->on_gpu, request);
    // A network that the user asks about is not the one that the measured points ran on.
    static const Request NOTHING_ASKED;
    Cluster cluster = {.nodes = row->nodes,
                       .ranks_per_node = (row->ranks + row->nodes - 1) / row->nodes,
                       .network =
                           network_of(series->machine, series->is_check ? &NOTHING_ASKED : request),
                       .within_node = request->within_node,
                       .background_progress = request->background_progress};
    row->time = step_time(workload, &costs, &cluster);
    double ranks_per_part = (double)row->ranks / workload->part_count;
    row->time.halo_bytes *= ranks_per_part;
    row->time.network_bytes *= ranks_per_part;
    row->cells = round(workload_cells(workload) * ranks_per_part);
    row->fits = operators_fit(series, row, workload);
}

static void drop_tiny_parts(Series *series) {
    size_t kept = 0;
    while (kept < series->count &&
           series->rows[kept].cells / series->rows[kept].ranks >= (double)FEWEST_CELLS_TO_PARTITION)
        kept++;
    if (kept < series->count)
        words_take(&series->notes,
                   format_text("From %d nodes on, a rank would have fewer than %d cells, so "
                               "nothing is predicted; try a larger mesh.cells.",
                               series->rows[kept].nodes, FEWEST_CELLS_TO_PARTITION));
    series->count = kept;
}

static double workers(const Series *series, const Row *row) {
    return (double)row->ranks * (series->on_gpu ? 1 : row->threads);
}

// Cells a second for each core or GPU, against the row with the fewest: right for weak scaling too.
static void find_efficiencies(Series *series) {
    const Row *first = series->rows;
    for (size_t at = 0; at < series->count; at++)
        if (workers(series, &series->rows[at]) < workers(series, first))
            first = &series->rows[at];
    for (size_t at = 0; at < series->count; at++) {
        Row *row = &series->rows[at];
        row->efficiency = row->cells / (row->time.seconds * workers(series, row)) /
                          (first->cells / (first->time.seconds * workers(series, first)));
    }
}

static bool measure_costs(const Series *series, const Surveys *surveys, const Request *request,
                          Costs *costs, Error *error) {
    Workload workload;
    Origin origin;
    bool read = surveys_workload(surveys, series->basis_sample, &workload, &origin, error);
    if (read)
        *costs = costs_measured(series->basis->run, &workload, series->group->on_gpu, request);
    workload_free(&workload);
    return read && (costs->phase[PHASE_RECONSTRUCTION] > 0 ||
                    fail(error, STATUS_BAD_INPUT, "%s, %s: the record has no time for its kernels",
                         series->group->title, series->group->variant));
}

bool series_evaluate(Series *series, const Surveys *surveys, const Request *request, Error *error) {
    Costs costs = {};
    bool going = measure_costs(series, surveys, request, &costs, error);
    series->launch_seconds = costs_carried(costs, 1, series->on_gpu, request).launch;
    for (size_t at = 0; going && at < series->count; at++) {
        Row *row = &series->rows[at];
        Workload workload;
        going = surveys_workload(surveys, row->sample, &workload, &row->origin, error);
        if (going)
            time_row(series, &workload, costs, request, row);
        workload_free(&workload);
    }
    if (!going)
        return false;
    if (!series->is_check)
        drop_tiny_parts(series);
    find_efficiencies(series);
    return true;
}

double row_measured_seconds(const Row *row) {
    return row->measured && !row->measured->oversubscribed
               ? record_number(row->measured->run, "seconds_per_step")
               : 0;
}

char *row_describe_partition(const Row *row) {
    const Origin *origin = &row->origin;
    if (row->sample.cells == 0)
        return format_text("%s", origin->as_in_a_run ? "real, as in a run" : "real");
    char *growth = fabs(origin->growth - 1) < 0.05
                       ? format_text("of the same size")
                       : format_text("scaled %.3g times", origin->growth);
    char *text = format_text("extrapolated from %d parts of %.0f cells, %s", row->sample.parts,
                             origin->sample_cells / row->sample.parts, growth);
    free(growth);
    return text;
}

void series_free(Series *series) {
    words_free(&series->notes);
    free(series->rows);
}
