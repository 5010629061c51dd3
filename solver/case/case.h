// A case: everything that decides the answer of a run.
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "solver/base/error.h"
#include "solver/case/coupled.h"
#include "solver/case/flow.h"
#include "solver/case/ini_file.h"
#include "solver/case/mesh_requirements.h"
#include "solver/domain/partition_limits.h"
#include "solver/mesh/source.h"
#include "solver/physics/choices.h"

typedef struct {
    char *name; // of the mesh's boundary
    BoundaryCondition condition;
    char *origin; // "file:line" or the --set argument, for messages
} BoundarySetting;

// What the coefficients of force and moment refer to.
typedef struct {
    double area, length;
    Vector3 centre;
    char *walls; // of the coupled solver: names with blanks between them; empty for all
} ForceSettings;

enum { MAX_PROBES = 64 };

typedef struct {
    int count;
    Vector3 points[MAX_PROBES];
} PointList;

typedef enum { FIELDS_AUTO, FIELDS_NONE, FIELDS_VOLUME, FIELDS_SURFACE, FIELDS_ALL } FieldChoice;

typedef struct {
    int64_t history_every; // steps between rows; 0 for the first and last state only
    FieldChoice fields;
    int64_t fields_every;      // steps; 0 for never
    double fields_interval;    // time; infinite for never
    int64_t average_from_step; // INT64_MAX for never
    double average_from_time;  // infinite for never
    unsigned cell_table;       // true or false
    PointList probes;
    int line_points;
    Vector3 line_start, line_end;
} OutputSettings;

typedef struct {
    int64_t every;              // steps; 0 for never
    double seconds, wall_limit; // of wall time; infinite for never
    unsigned final;             // true or false
} CheckpointSettings;

typedef enum { MARKERS_AUTO, MARKERS_NO, MARKERS_YES } MarkerChoice;

typedef struct {
    char *counters; // PAPI events, with spaces between them
    MarkerChoice markers;
    unsigned timeline, ceilings; // true or false
} InstrumentSettings;

typedef struct {
    unsigned hashes;      // true or false
    int64_t step, dump;   // 0 for none
    int64_t states_every; // steps; 0 for the last state only; INT64_MAX for none
    char *against;        // another run's folder, or null
} TraceSettings;

typedef enum { HALOS_AUTO, HALOS_STAGED, HALOS_DIRECT } HaloPath;

// Only the GPU variants read these.
typedef struct {
    HaloPath halos;
    double memory_gb; // that a run may take on each GPU; 0 asks the driver
    unsigned fused;   // true or false
} GpuSettings;

// For the settings that count steps between two events.
static inline bool is_multiple(int64_t step, int64_t every) {
    return every > 0 && step % every == 0;
}

typedef struct {
    char *path; // of the case file
    MeshSource mesh;
    MeshRequirements mesh_requirements;
    PartitionMethod partition;
    FlowSettings flow;
    Scheme scheme;
    CoupledSettings coupled;
    Steady *foam; // the rest of an OpenFOAM case; else null
    struct {
        int64_t steps; // INT64_MAX if only `end` is given
        double end;    // infinite if only `steps` is given
        double cfl;    // 0 gives each cell the number that is stable for it
        TimeMethod method;
        Stepping stepping;
        StepRule step_rule;
        double residual;      // stop once the residual is this share of its largest; 0 for never
        int64_t warmup_steps; // left out of the timings, if the run is longer than that
    } time;
    ForceSettings forces;
    OutputSettings output;
    CheckpointSettings checkpoint;
    InstrumentSettings instruments;
    TraceSettings trace;
    GpuSettings gpu;
    int boundary_count;
    BoundarySetting *boundaries;
} Case;

// Whether it is for the coupled solver, and not the explicit one.
static inline bool case_is_coupled(const Case *settings) {
    return settings->flow.equations == EQUATIONS_INCOMPRESSIBLE;
}

// Whether the path is another program's case.
bool case_is_folder(const char *path);

// Every key at its default, with no limit on steps or time.
Case case_defaults(void);

// Reads the file, then applies overrides of the form SECTION.KEY=VALUE. Call case_free either way.
bool case_read(const char *path, int override_count, const char *const *overrides, Case *result,
               Error *error);

// The same, with overrides that name their own origin, such as the lines of a study.
bool case_read_with(const char *path, const IniFile *overrides, Case *result, Error *error);

// Reads settings as a run record lists them, which includes keys that have no effect.
bool case_read_recorded(int count, const char *const *settings, Case *result, Error *error);

// Every key's value, defaults included, as a new object {"section.key": "text"}.
json_t *case_to_json(const Case *settings);

// The two parts of that: the keys about fields, probes, checkpoints and instruments, which change
// neither the state nor history.csv, and the rest, by which runs are compared.
json_t *case_output_settings(const Case *settings);
json_t *case_deciding_settings(const Case *settings);

void case_free(Case *settings);
