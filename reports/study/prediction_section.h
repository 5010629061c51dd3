// Predicted scaling, apart from the measurements and labelled throughout.
#pragma once

#include <jansson.h>

#include "reports/page/page.h"

#define PREDICTION_ANCHOR "prediction"

void prediction_section(Page *page, const json_t *prediction);
