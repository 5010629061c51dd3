// A study's prediction.json, and how far it is from what was measured.
#pragma once

#include "verify/records.h"

// null if the folder has none, or if it cannot be read, which sets `error`.
json_t *prediction_read(const char *folder, Error *error);

// Predicted over measured time, less one; NAN if the point was not measured.
double prediction_error(const json_t *point);

typedef struct {
    size_t measured;    // points
    double mean, worst; // of the errors' magnitudes
} Accuracy;

// Leaves out the points that the model took its costs from, which it is bound to match.
Accuracy prediction_accuracy(const json_t *prediction);
