// What each command writes into its output directory, and what --force removes from it.
#pragma once

#include "solver/base/error.h"

#define FOAM_MARKER_FILE "lockstep.foam" // ParaView opens an OpenFOAM case by such a file
// The records of an earlier launch have this suffix until the new solver has accepted its input.
#define PREVIOUS_SUFFIX ".previous"
// An extended fnmatch pattern for the name of an OpenFOAM time directory.
#define FOAM_TIME_PATTERN "+([0-9])?(.+([0-9]))?(e[-+]+([0-9]))"

// Groups of files, as a bit set. output_directory.c lists their names.
typedef enum {
    OUTPUT_OF_SOLVER = 1 << 0,
    OUTPUT_OF_FOAM_CASE = 1 << 1,
    OUTPUT_OF_LAUNCHER = 1 << 2,
    OUTPUT_OF_PREVIOUS_LAUNCHER = 1 << 3,
    OUTPUT_OF_SLURM_JOBS = 1 << 4,
    OUTPUT_OF_STUDY = 1 << 5,
    OUTPUT_OF_REPORT = 1 << 6,
    OUTPUT_OF_PREDICTION = 1 << 7,
    OUTPUT_OF_DIFF = 1 << 8,
    OUTPUT_OF_COMPARISON = 1 << 9,
    OUTPUT_OF_PHYSICS = 1 << 10,
    OUTPUT_OF_HISTORY = 1 << 11,
    OUTPUT_OF_PLACEMENT = 1 << 12,
    OUTPUT_OF_PHYSICS_REPORT = 1 << 13,
    // A directory holds the results of one run or one study.
    OUTPUT_RESULTS = OUTPUT_OF_SOLVER | OUTPUT_OF_FOAM_CASE | OUTPUT_OF_STUDY | OUTPUT_OF_REPORT |
                     OUTPUT_OF_PREDICTION,
} OutputGroup;

typedef struct {
    const char *directory;
    unsigned written_groups;  // that the command writes; a foreign file among them is an error
    unsigned replaced_groups; // whose recorded files require `force`, and are then removed
    bool force;
    const char *const *input_paths; // never removed; a null-terminated list, or null
} OutputRequest;

// Fails if the command would replace a foreign file or, without `force`, a modified file or a file
// of `replaced_groups`. It changes nothing, except that it calls adopt_unrecorded_output.
bool check_output_directory(const OutputRequest *request, Error *error);

// For a command that regenerates its own unmodified files: creates the directory and checks it.
bool prepare_report_directory(const char *directory, unsigned groups, bool force, Error *error);

// Whether any recorded file of `groups` exists.
bool has_recorded_output(const char *directory, unsigned groups);

// Removes the owned files of `replaced_groups`: see remove_owned_files.
bool clear_output_directory(const OutputRequest *request, Error *error);

// Both record the foreign files in and below `directory` that have the name and the header of one
// of Lockstep's files. Version 0.2.1 wrote no manifest, and a copy may lack it.

// Acts if `directory` has no manifest, but holds a file in one of Lockstep's own formats.
void adopt_unrecorded_output(const char *directory);

// Acts if history.csv is foreign: a study may select a solver of version 0.2.1 as another build.
void adopt_unrecorded_run(const char *directory);
