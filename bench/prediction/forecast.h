// Decides which series a prediction has, how their ranks fill a node, and how kernel costs get from
// the measured machine to the target.
#pragma once

#include "bench/prediction/series.h"

typedef struct {
    const Request *request;
    const Measured *measured;
    const Machine *home, *target; // the same pointer if it was measured on the target
    Surveys surveys;
    Series *series;
    size_t count, capacity;
    Words notes;
} Forecast;

// Adds the series, and asks `surveys` for their partitions.
bool forecast_plan(Forecast *forecast, Error *error);

// What all series assume, in words. Release with free().
char *forecast_describe_model(const Forecast *forecast);
