#include "solver/mesh/stored/tables.h"

#include "solver/base/collective.h"

const TableInfo TABLES[] = {
    [TABLE_PERIODS] = {"periods", "The translations of periodic pairs.", sizeof(Vector3)},
    [TABLE_BOUNDARIES] = {"boundaries", "Names, and the kinds that the source gave.",
                          sizeof(MeshBoundary)},
    [TABLE_CELLS] = {"cells", "How many rows of corners and of sides each cell takes.",
                     sizeof(MeshCell)},
    [TABLE_CORNERS] = {"corners", "Node numbers and positions, cell by cell.", sizeof(MeshCorner)},
    [TABLE_SIDES] = {"sides",
                     "Cell by cell. neighbour and boundary count from 0, and one of them is -1. "
                     "twin is the face's place among the neighbour's sides, and shift the number "
                     "of each period that moves the neighbour onto this side.",
                     sizeof(MeshSide)},
    [TABLE_VERTICES] = {"vertices",
                        "Side by side: places among the cell's corners, anticlockwise as seen "
                        "from outside.",
                        sizeof(uint16_t)},
};

hid_t text_type(size_t size) {
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, size);
    return type;
}

static hid_t triple_of(hid_t type) {
    return H5Tarray_create2(type, 1, (hsize_t[]){3});
}

static hid_t kind_type(void) {
    hid_t type = H5Tenum_create(H5T_NATIVE_INT);
    for (int kind = 0; kind < (int)COUNT_OF(BOUNDARY_KIND_NAMES); kind++)
        H5Tenum_insert(type, BOUNDARY_KIND_NAMES[kind], &kind);
    return type;
}

static void insert_and_close(hid_t row, const char *name, size_t offset, hid_t type) {
    H5Tinsert(row, name, offset, type);
    H5Tclose(type);
}
#define COLUMN(row, record, member, type)                                                          \
    insert_and_close(row, #member, offsetof(record, member), type)

hid_t table_row_type(Table table) {
    if (table == TABLE_PERIODS)
        return triple_of(H5T_NATIVE_DOUBLE);
    if (table == TABLE_VERTICES)
        return H5Tcopy(H5T_NATIVE_UINT16);
    hid_t row = H5Tcreate(H5T_COMPOUND, TABLES[table].row_bytes);
    if (table == TABLE_BOUNDARIES) {
        COLUMN(row, MeshBoundary, name, text_type(BOUNDARY_NAME_SIZE));
        COLUMN(row, MeshBoundary, kind, kind_type());
    } else if (table == TABLE_CELLS) {
        COLUMN(row, MeshCell, corner_count, H5Tcopy(H5T_NATIVE_UINT16));
        COLUMN(row, MeshCell, side_count, H5Tcopy(H5T_NATIVE_UINT16));
    } else if (table == TABLE_CORNERS) {
        COLUMN(row, MeshCorner, node, H5Tcopy(H5T_NATIVE_INT64));
        COLUMN(row, MeshCorner, position, triple_of(H5T_NATIVE_DOUBLE));
    } else {
        COLUMN(row, MeshSide, neighbour, H5Tcopy(H5T_NATIVE_INT64));
        COLUMN(row, MeshSide, boundary, H5Tcopy(H5T_NATIVE_INT32));
        COLUMN(row, MeshSide, twin, H5Tcopy(H5T_NATIVE_UINT16));
        COLUMN(row, MeshSide, vertex_count, H5Tcopy(H5T_NATIVE_UINT8));
        COLUMN(row, MeshSide, shift, triple_of(H5T_NATIVE_INT8));
    }
    return row;
}

hid_t stored_open(MPI_Comm comm, const char *path, bool create) {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    comm_prepare_to_open();
    H5Pset_fapl_mpio(access, comm, MPI_INFO_NULL);
    hid_t file = create ? H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access)
                        : H5Fopen(path, H5F_ACC_RDONLY, access);
    H5Pclose(access);
    return file;
}

// A rank's rows are one long stretch of the file, so it moves them by itself.
bool table_transfer(hid_t dataset, Table table, global_index first, global_index count, void *rows,
                    bool write) {
    enum { MOST_ROWS = 1 << 22 }; // MPI counts bytes in ints
    hid_t type = table_row_type(table);
    hid_t whole = H5Dget_space(dataset);
    bool good = H5Sget_simple_extent_ndims(whole) == 1;
    for (global_index done = 0; good && done < count; done += MOST_ROWS) {
        hsize_t start = (hsize_t)first + (hsize_t)done;
        hsize_t length = (hsize_t)(count - done < MOST_ROWS ? count - done : MOST_ROWS);
        char *place = (char *)rows + (size_t)done * TABLES[table].row_bytes;
        hid_t part = H5Screate_simple(1, &length, nullptr);
        good = H5Sselect_hyperslab(whole, H5S_SELECT_SET, &start, nullptr, &length, nullptr) >= 0 &&
               (write ? H5Dwrite(dataset, type, part, whole, H5P_DEFAULT, place)
                      : H5Dread(dataset, type, part, whole, H5P_DEFAULT, place)) >= 0;
        H5Sclose(part);
    }
    H5Sclose(whole);
    H5Tclose(type);
    return good;
}

Hash stored_checksum(MPI_Comm comm, const Mesh *mesh) {
    Hash sum = mesh_hash(comm, mesh);
    hash_add(&sum, hash_bytes((uint64_t)mesh->dimension, mesh->periods,
                              (size_t)mesh->period_count * sizeof *mesh->periods));
    hash_add(&sum, hash_bytes(mesh->corners_only, mesh->boundaries,
                              (size_t)mesh->boundary_count * sizeof *mesh->boundaries));
    return sum;
}
