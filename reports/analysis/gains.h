// Speed-ups: each row against other variants of its problem on the same hardware.
#pragma once

#include "reports/analysis/analysis.h"

void gains_find(Group *group);
