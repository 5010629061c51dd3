// A study file: named sections, each a matrix whose axes are its keys.
#pragma once

#include "bench/outside/program.h"
#include "solver/case/keys.h"

typedef struct {
    const Key *setup_key; // null for the case and for keys of the case
    IniFile values;       // an entry for each item of the list
} Axis;

typedef struct {
    char *name;
    // The case first, then its keys, then the keys of the setup: problems vary slowest.
    Axis *axes;
    size_t axis_count, capacity;
} Section;

typedef struct {
    Section *sections;
    size_t count, capacity;
    Programs programs; // its [program NAME] sections
} Study;

// Checks the keys' names, but not their values. Call study_free either way.
// Unless it is null, the list `builds` replaces every section's.
bool study_read(const char *path, const char *builds, Study *study, Error *error);
void study_free(Study *study);
