// From a folder of measured runs to a prediction: printed, and stored beside them.
#pragma once

#include "bench/prediction/request.h"

// `profile` names the target, or is null for the machine that was measured.
bool predict(const char *folder, const char *profile, const Request *request, Error *error);
