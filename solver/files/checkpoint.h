// The checkpoint file, which docs/output.md describes. All calls are collective.
#pragma once

#include <jansson.h>

#include "solver/base/hash.h"
#include "solver/files/ordering.h"

typedef struct {
    int64_t step;
    double time;
    double latest_residual, largest_residual;
    double averaged_weight; // 0 if the file has no averages
} CheckpointNumbers;

typedef enum { CELL_FLOAT64, CELL_FLOAT32, CELL_INT32 } CellArrayType;

// A row for each cell.
typedef struct {
    const char *name;
    char columns[640];
    CellArrayType type;
    int width;        // in checkpoint_read, 0 takes the file's
    void *values;     // [this rank's cells][width]; null if an optional array is absent
    bool is_optional; // it is absent on all ranks or on none
} CellArray;

void cell_array_add_column(CellArray *array, const char *name, const char *suffix);

enum { CHECKPOINT_ARRAYS = 3 }; // the checksum depends on this number

typedef struct {
    const Ordering *cells; // by global id
    Hash mesh_hash;
    bool is_incompressible;
    int scalars;
    CheckpointNumbers numbers;
    json_t *settings;
    json_t *solver_state; // whatever else the solver continues from; null in version 1
    CellArray arrays[CHECKPOINT_ARRAYS];
} Checkpoint;

// Before MPI_Init. HDF5 crashes when it tidies up after a file that it failed to close, as on a
// full disk, so it is kept from doing that at exit and in MPI_Finalize.
void checkpoint_start_library(void);

bool checkpoint_write(const Checkpoint *checkpoint, const char *folder, Error *error);

// Takes the cells, the mesh's hash, the equations and the arrays' shapes, and refuses a file that
// does not fit. Sets the rest; the caller releases the JSON objects and the arrays' values either
// way.
bool checkpoint_read(Checkpoint *checkpoint, const char *path, Error *error);
// Releases those.
void checkpoint_release(Checkpoint *checkpoint);
