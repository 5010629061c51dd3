// Checks of the solver's answers against exact solutions and published results.
#pragma once

#include <stdio.h>

#include "solver/case/case.h"
#include "verify/records.h"

extern const RecordKind PHYSICS_RECORD; // docs/physics.md describes it

// One run that a check wants. The launcher fills in the second part.
typedef struct {
    const Case *settings;
    const IniFile *overrides;
    const char *check;
    bool lengthy; // its progress is worth showing

    char *folder; // released by the caller
    bool reused, interrupted;
} Order;

typedef struct {
    bool quick;
    const char *only, *skip;  // patterns with commas between them, or null
    const char *reference;    // the folder of reference curves, or null
    const char *cases;        // the folder of shipped cases
    const IniFile *overrides; // for every run, after the check's own
    // Leaves a completed run in order->folder, or else says why not.
    void (*launch)(void *context, Order *order, Error *error);
    void (*show)(void *context, const json_t *check); // as soon as it is done
    void *context;
} PhysicsRequest;

// Reads every case and reference that the checks need, and runs nothing. Returns the runs that they
// would make, as a list of objects with `check`, `case` and `settings`; null on bad input.
json_t *physics_plan(const PhysicsRequest *request, Error *error);

// Returns the content of PHYSICS_RECORD, without how the runs were launched.
json_t *physics_run(const PhysicsRequest *request, Error *error);

// For --help.
void physics_list_checks(FILE *stream);
