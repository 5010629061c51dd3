// study.json: what a sweep sets out to run.
#pragma once

#include "bench/support/units.h"
#include "bench/sweep/sweep.h"

bool study_record_write(const Sweep *sweep, Error *error);

// Of the profile's keys that may change a timing.
Digest machine_digest(const Machine *machine);

json_t *words_record(const Words *words);

// Such as "2027-01-04 09:30 UTC".
Quantity date_now(void);
