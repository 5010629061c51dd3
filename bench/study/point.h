// One way to run a problem on a machine: its executable, its cost, and what stands in its way.
#pragma once

#include "bench/launch/estimate.h"
#include "bench/machine/solvers.h"
#include "bench/outside/program.h"
#include "bench/support/digest.h"

// A case with the overrides of one row of a study.
typedef struct Input {
    char *case_name; // as the study spells it
    IniFile overrides;
    Case settings;
    json_t *deciding;  // the settings that make it a problem of its own
    char *instruments; // the overrides of [instruments] and [trace], in words
    MeshSize size;
    json_t *file_digests;  // of list_input_files, by absolute path
    Digest content_digest; // of those files together; empty if there are none
    struct Input *next;
} Input;

typedef struct {
    const Input *input;
    const Program *program; // null for Lockstep's own solver
    Setup setup;
    char *build_name; // as the study spells it; empty for this build
    Solver solver;
    Digest key;         // of all that makes it this point, but for the executable
    Digest legacy_key;  // the key that version 0.2.1 gives it
    Digest solver_hash; // of the executable
    Estimate estimate;
    char *obstacle; // why it cannot run here, or null
    Words launches; // a folder for each repeat, from the study's folder; see resume.h
} Point;

// What is known of the executables and meshes met so far.
typedef struct {
    const Machine *machine;
    Probes probes;
    json_t *hashes, *meshes; // by path
} Surveyor;

// Reads the case with the input's overrides, and fills in the rest.
bool input_read(const char *case_path, Surveyor *surveyor, Input *input, Error *error);
void input_free(Input *input);

// Whether the override makes another configuration of a problem, and not another problem.
bool override_only_configures(const IniEntry *entry);

// Of the problem that it poses.
Digest input_digest(const Input *input);

// Fills in what follows from the input, program, setup and build name. `series` may be null.
void point_complete(Surveyor *surveyor, const char *series, Point *point);
void point_free(Point *point);

// The variant or the program.
const char *point_name(const Point *point);

// "cpu", "gpu" or "emulated": the solver's device or, if there is no solver, the one asked for.
const char *point_wanted_device(const Machine *machine, const Point *point);

// What sets it apart besides variant, device, build, ranks and threads. Release with free().
char *point_note(const Point *point, bool with_instruments);

// Such as "flat-cpu on cpu, 2 nodes x 8 x 7". Release with free().
char *point_label(const Point *point);
