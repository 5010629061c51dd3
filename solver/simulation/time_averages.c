#include "solver/simulation/time_averages.h"

#include <string.h>

bool averaging_covers(const OutputSettings *settings, int64_t step, double time) {
    return step >= settings->average_from_step || time >= settings->average_from_time;
}

static Mirror statistics_create(const Simulation *simulation) {
    return mirror_create((size_t)simulation->store->cell_count * statistics_bytes(simulation));
}

void averages_add(TimeAverages *averages, Simulation *simulation, double weight) {
    if (!averages->cells.host)
        averages->cells = statistics_create(simulation);
    averages->weight += weight;
    add_to_statistics(simulation->store, averages->cells.device, statistics_bytes(simulation),
                      weight / averages->weight);
}

void *averages_fetch(const TimeAverages *averages) {
    mirror_update_host(&averages->cells);
    return averages->cells.host;
}

TimeAverages averages_resume(const Simulation *simulation, double weight, const void *cells) {
    TimeAverages averages = {.weight = weight};
    if (cells) {
        averages.cells = statistics_create(simulation);
        memcpy(averages.cells.host, cells, averages.cells.bytes);
        mirror_update_device(&averages.cells);
    }
    return averages;
}

void averages_free(TimeAverages *averages) {
    mirror_free(&averages->cells);
}
