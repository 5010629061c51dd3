// A prediction as tables on the terminal.
#pragma once

#include "bench/prediction/forecast.h"

void forecast_print(const Forecast *forecast);
