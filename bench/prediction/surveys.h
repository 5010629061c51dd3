// The partitions that a prediction needs. All are asked for first, so that each mesh is made and
// its stencils are chosen only once.
#pragma once

#include "bench/machine/machine.h"
#include "bench/prediction/meshes.h"
#include "bench/prediction/request.h"
#include "solver/prediction/workload.h"

typedef struct {
    Words keys;
    char *name;       // the keys, joined
    double cells;     // or 0 if unknown
    const char *hash; // that the mesh must have, or null
    Words counts;     // numbers of parts
    Words as_in_runs; // those of them whose cut is to be a run's own
} Survey;

typedef struct {
    const Machine *here;
    double most_cells;      // of a mesh that is generated for a prediction: limited by time
    double most_held_cells; // of one that was measured or is a file: limited by memory
    int most_processes;
    char *scratch; // folder
    Survey *items;
    size_t count, capacity;
} Surveys;

// A partition of a mesh, or what stands for it.
typedef struct {
    size_t survey;
    int parts, ranks;
    double cells; // that it is extrapolated to; 0 if it is the real thing
} Cut;

typedef struct {
    const MeshChoice *mesh;
    double cells; // 0 for the mesh's own size
    int ranks, ranks_per_node;
    bool weak; // then a few nodes' parts stand for any number, and no larger mesh is made
} Wish;

Surveys surveys_start(const Machine *here, const Request *request);
bool surveys_ask(Surveys *surveys, Wish wish, Cut *sample, Error *error);

// Works in a scratch folder inside `folder`, until surveys_free.
bool surveys_run(Surveys *surveys, const char *folder, Words *notes, Error *error);

// Where a workload came from.
typedef struct {
    bool as_in_a_run;    // the very cut that a run on these ranks gets
    double sample_cells; // of the mesh that was partitioned
    double growth;       // of each part, to the size wanted
} Origin;

// Call workload_free either way.
bool surveys_workload(const Surveys *surveys, Cut sample, Workload *workload, Origin *origin,
                      Error *error);

void surveys_free(Surveys *surveys);
