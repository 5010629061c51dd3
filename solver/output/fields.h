// The flow in the cells and on the boundaries, as observe left it. All calls are collective.
#pragma once

#include "solver/files/ordering.h"
#include "solver/files/vtk.h"
#include "solver/simulation/time_averages.h"

// This rank's stretch of the cells. Release with free().
Element *sorted_elements(const Domain *domain, const Ordering *ordering);

bool volume_write(Series *series, Simulation *simulation, const TimeAverages *averages,
                  Error *error);
// Also replaces SURFACE_FILE.
bool surface_write(Series *series, const Simulation *simulation, Error *error);

// The fields of a grid: room for those of the gas, and for three of each passive scalar.
typedef struct {
    size_t count;
    Field of[16 + 3 * MAX_SCALARS];
    char names[16 + 3 * MAX_SCALARS][32];
} FieldList;

void fields_add(FieldList *list, size_t count, const Field *fields);
// One for each of `count` scalars, named `first.name`, the scalar's name and `suffix`. Each lies
// `stride` bytes after the one before.
void fields_add_scalars(FieldList *list, int count, Field first, const char *suffix, size_t stride);

// What a series calls the time. Local steps have none, so their count stands in.
static inline double series_time(const Simulation *simulation) {
    return simulation->settings->time.stepping == STEPPING_LOCAL ? (double)simulation->steps
                                                                 : simulation->time;
}
