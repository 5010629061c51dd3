// VTK's XML files: one .vtu for all ranks, and the .pvd that lists a series of them. All calls are
// collective.
#pragma once

#include "solver/files/draft.h"
#include "solver/files/element.h"

// A member, made of doubles, of each element's record.
typedef struct {
    const char *name;
    const void *records; // null on all ranks leaves the field out
    size_t record_size, offset, size;
} Field;

#define FIELD_OF(name, Record, records, member)                                                    \
    {name, records, sizeof(Record), offsetof(Record, member), sizeof(((Record *)nullptr)->member)}

typedef struct {
    size_t element_count, field_count;
    const Element *elements; // this rank's stretch; needed only for the first grid of a series
    const Field *fields;
    const Mesh *names_from; // a mesh whose boundaries' names go into the file, or null
} Grid;

enum { GEOMETRY_ARRAYS = 4 };

// The files NAME-STEP.vtu in FIELDS_FOLDER, and their index NAME.pvd. All have the same elements.
typedef struct {
    MPI_Comm comm;
    const char *folder, *name;
    char *entries;                   // of the index
    Piece geometry[GEOMETRY_ARRAYS]; // this rank's points, connectivity, offsets and types
} Series;

static inline bool series_needs_elements(const Series *series) {
    return !series->geometry[0].bytes;
}

// Writes the grid, and an index that ends with it.
bool series_add(Series *series, const Grid *grid, int64_t step, double time, Error *error);
void series_free(Series *series);
