#include <string.h>

#include "solver/base/collective.h"
#include "solver/mesh/raw.h"
#include "solver/mesh/stored/tables.h"

static bool put_attribute(hid_t owner, const char *name, hid_t type, const void *value) {
    hid_t space = H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    bool good = H5Awrite(attribute, type, value) >= 0;
    H5Aclose(attribute);
    H5Sclose(space);
    return good;
}

static bool put_text(hid_t owner, const char *name, const char *text) {
    hid_t type = text_type(strlen(text) + 1);
    bool good = put_attribute(owner, name, type, text);
    H5Tclose(type);
    return good;
}

// A cell's rows of one table.
static const void *rows_of(const MeshCell *cell, Table table, size_t *count) {
    const MeshSide *last = &cell_sides(cell)[cell->side_count - 1];
    switch (table) {
    case TABLE_CORNERS:
        *count = cell->corner_count;
        return cell_corners(cell);
    case TABLE_SIDES:
        *count = cell->side_count;
        return cell_sides(cell);
    case TABLE_VERTICES:
        *count = (size_t)last->first_vertex + last->vertex_count;
        return side_vertices(cell, cell_sides(cell));
    default:
        *count = 1;
        return cell;
    }
}

// Collective. Each rank's rows follow those of the ranks before it.
static bool put_table(MPI_Comm comm, hid_t file, Table table, global_index count, void *rows) {
    global_index end = 0;
    MPI_Scan(&count, &end, 1, MPI_INT64_T, MPI_SUM, comm);
    hsize_t total = (hsize_t)comm_sum(comm, count);
    hid_t space = H5Screate_simple(1, &total, nullptr);
    hid_t type = table_row_type(table);
    if (H5Tget_class(type) == H5T_COMPOUND)
        H5Tpack(type);
    // Without times, the same mesh gives the same file.
    hid_t options = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_obj_track_times(options, false);
    hid_t dataset =
        H5Dcreate2(file, TABLES[table].name, type, space, H5P_DEFAULT, options, H5P_DEFAULT);
    bool good = put_text(dataset, "description", TABLES[table].description) &&
                table_transfer(dataset, table, end - count, count, rows, true);
    H5Dclose(dataset);
    H5Pclose(options);
    H5Tclose(type);
    H5Sclose(space);
    return good;
}

static bool put_cell_table(MPI_Comm comm, hid_t file, Table table, const Mesh *mesh) {
    size_t row_bytes = TABLES[table].row_bytes;
    LIST_OF(char) bytes = {};
    for (local_index cell = 0; cell < mesh->cell_count; cell++) {
        size_t count = 0;
        const void *rows = rows_of(mesh_cell(mesh, cell), table, &count);
        RESERVE(bytes.items, bytes.capacity, bytes.count + count * row_bytes);
        memcpy(bytes.items + bytes.count, rows, count * row_bytes);
        bytes.count += count * row_bytes;
    }
    bool good = put_table(comm, file, table, (global_index)(bytes.count / row_bytes), bytes.items);
    free(bytes.items);
    return good;
}

size_t stored_mesh_bytes(MPI_Comm comm, const Mesh *mesh) {
    return (size_t)comm_sum(comm, (global_index)mesh->word_count) * sizeof *mesh->words;
}

// Every rank makes every call, even after a failure, or the others would wait for it.
bool stored_mesh_write(MPI_Comm comm, const Mesh *mesh, const char *path, Error *error) {
    HashText checksum = hash_text(stored_checksum(comm, mesh));
    hid_t file = stored_open(comm, path, true);
    bool good = !comm_sum(comm, file < 0);
    if (good) {
        good &= put_text(file, "format", STORED_FORMAT);
        good &= put_attribute(file, "version", H5T_NATIVE_INT, &(int){STORED_VERSION});
        good &= put_attribute(file, "dimension", H5T_NATIVE_INT, &mesh->dimension);
        good &= put_attribute(file, "corners_only", H5T_NATIVE_INT, &(int){mesh->corners_only});
        good &= put_text(file, "checksum", checksum.digits);
        bool leads = comm_rank(comm) == 0;
        good &= put_table(comm, file, TABLE_PERIODS, leads ? mesh->period_count : 0,
                          (void *)mesh->periods);
        good &= put_table(comm, file, TABLE_BOUNDARIES, leads ? mesh->boundary_count : 0,
                          mesh->boundaries);
        for (Table table = TABLE_CELLS; table < TABLE_COUNT; table++)
            good &= put_cell_table(comm, file, table, mesh);
        good &= H5Fflush(file, H5F_SCOPE_GLOBAL) >= 0; // closing alone drops a late error
        good &= H5Fclose(file) >= 0;
    }
    if (!good)
        error_set(error, STATUS_RUN_FAILED, "%s: HDF5 cannot write the file", path);
    return all_succeeded(comm, error);
}
