// A prediction as prediction.json.
#pragma once

#include "bench/prediction/forecast.h"

#define PREDICTION_FILE "prediction.json"

bool forecast_write(const Forecast *forecast, const char *folder, Error *error);
