// What the reader and the writer of stored meshes share. The file is a set of tables. Those of
// corners, sides and vertices run through the cells in order.
#pragma once

#include <hdf5.h>

#include "solver/base/hash.h"
#include "solver/mesh/stored/stored.h"

#define STORED_FORMAT "lockstep-mesh"
enum { STORED_VERSION = 1 };

typedef enum {
    TABLE_PERIODS,
    TABLE_BOUNDARIES,
    TABLE_CELLS,
    TABLE_CORNERS,
    TABLE_SIDES,
    TABLE_VERTICES,
    TABLE_COUNT
} Table;

typedef struct {
    const char *name, *description;
    size_t row_bytes; // in memory
} TableInfo;

extern const TableInfo TABLES[TABLE_COUNT];

// These two release with H5Tclose.
hid_t table_row_type(Table table);
hid_t text_type(size_t size);

// For all ranks to share; negative on failure. HDF5 then prints no messages of its own.
hid_t stored_open(MPI_Comm comm, const char *path, bool create);
// Reads or writes `count` rows from `first`.
bool table_transfer(hid_t dataset, Table table, global_index first, global_index count, void *rows,
                    bool write);

// Collective. Covers the cells and all that describes them.
Hash stored_checksum(MPI_Comm comm, const Mesh *mesh);
