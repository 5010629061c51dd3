// The keys of a case file.
#pragma once

#include "solver/case/case.h"
#include "solver/case/keys.h"

// Rows whose offsets are into a Case.
extern const KeyTable CASE_KEYS;

// Any key of [boundaries], with its offset into a BoundarySetting. It is also a row of CASE_KEYS.
extern const Key *const BOUNDARY_KEY;

// Whether a case takes the key SECTION.KEY, be it a row of CASE_KEYS or one that the user names.
bool is_case_key(const char *name);
// Whether the case's solver has a use for the key.
bool case_key_applies(const char *name, const Case *settings);

// Refuses the keys in `file` that only the box takes, if the mesh is an aircraft.
bool case_check_aircraft_keys(const IniFile *file, const Case *settings, Error *error);
