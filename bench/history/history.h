// The nights that scripts/nightly has left in a folder. Each has a subfolder and a record of its
// own, so the history grows by a rename and no kill can damage an earlier night.
#pragma once

#include "bench/history/night.h"

// The nights' records from the oldest, each with its `number`, `folder` (from `home`), `accepted`
// if it was, and `marks`. One that cannot be read has the result "unreadable". null on error.
// Other readers of `home` wait until this process ends.
json_t *history_read(const char *home, const NightOptions *options, Error *error);
