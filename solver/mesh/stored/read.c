#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "solver/base/collective.h"
#include "solver/mesh/raw.h"
#include "solver/mesh/stored/attribute.h"
#include "solver/mesh/stored/tables.h"

typedef struct {
    MPI_Comm comm;
    const char *path;
    Error *error;
    hid_t file, datasets[TABLE_COUNT];
    global_index lengths[TABLE_COUNT];
    void *rows[TABLE_COUNT]; // this rank's
} Reader;

static bool has_text(hid_t file, const char *name, const char *expected) {
    char text[64] = "";
    hid_t type = text_type(sizeof text);
    bool same = read_attribute(file, name, type, text) && !strcmp(text, expected);
    H5Tclose(type);
    return same;
}

static bool is_regular_file(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode);
}

// CGNS files are HDF5 too. One that is too damaged to tell goes by its name.
bool is_stored_mesh(MPI_Comm comm, const char *path) {
    bool stored = false;
    if (comm_rank(comm) == 0 && is_regular_file(path)) {
        H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
        hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
        const char *extension = strrchr(path, '.');
        stored = (extension && !strcasecmp(extension, ".h5")) ||
                 (file >= 0 && has_text(file, "format", STORED_FORMAT));
        H5Fclose(file);
    }
    return comm_sum(comm, stored);
}

static bool fail_as_corrupt(const Reader *reader, const char *part) {
    return fail_at(reader->error, reader->path, 0, "the file is corrupt: see its %s", part);
}

static bool open_tables(Reader *reader) {
    hsize_t file_bytes = 0;
    H5Fget_filesize(reader->file, &file_bytes);
    for (Table table = 0; table < TABLE_COUNT; table++) {
        reader->datasets[table] = H5Dopen2(reader->file, TABLES[table].name, H5P_DEFAULT);
        hid_t space = H5Dget_space(reader->datasets[table]);
        global_index length = reader->lengths[table] = H5Sget_simple_extent_npoints(space);
        H5Sclose(space);
        if (length < 0)
            return fail_as_corrupt(reader, TABLES[table].name);
        if ((hsize_t)length > file_bytes)
            return fail_at(reader->error, reader->path, 0,
                           "the file cannot hold the %" PRId64 " %s that it claims", length,
                           TABLES[table].name);
    }
    return true;
}

static bool get_rows(Reader *reader, Table table, global_index first, global_index count) {
    if (first + count > reader->lengths[table])
        return fail_as_corrupt(reader, TABLES[table].name);
    reader->rows[table] = allocate((size_t)count, TABLES[table].row_bytes);
    return table_transfer(reader->datasets[table], table, first, count, reader->rows[table],
                          false) ||
           fail_as_corrupt(reader, TABLES[table].name);
}

// Collective. Each rank's rows follow those of the ranks before it.
static bool get_share(Reader *reader, Table table, global_index count) {
    global_index end = 0;
    MPI_Scan(&count, &end, 1, MPI_INT64_T, MPI_SUM, reader->comm);
    bool good = get_rows(reader, table, end - count, count);
    return all_succeeded(reader->comm, reader->error) && good;
}

static bool read_description(Reader *reader, Mesh *mesh) {
    int version = 0;
    int corners_only = 0;
    if (!has_text(reader->file, "format", STORED_FORMAT) ||
        !read_attribute(reader->file, "version", H5T_NATIVE_INT, &version))
        return fail_at(reader->error, reader->path, 0,
                       "this HDF5 file is not a mesh from `lockstep mesh convert`");
    if (version != STORED_VERSION)
        return fail_at(reader->error, reader->path, 0,
                       "the mesh file has version %d, and this build reads version %d", version,
                       STORED_VERSION);
    if (!open_tables(reader))
        return false;
    if (!read_attribute(reader->file, "dimension", H5T_NATIVE_INT, &mesh->dimension) ||
        !read_attribute(reader->file, "corners_only", H5T_NATIVE_INT, &corners_only) ||
        reader->lengths[TABLE_PERIODS] > MAX_PERIODS || !reader->lengths[TABLE_CELLS])
        return fail_as_corrupt(reader, "header");
    if (!get_rows(reader, TABLE_PERIODS, 0, reader->lengths[TABLE_PERIODS]) ||
        !get_rows(reader, TABLE_BOUNDARIES, 0, reader->lengths[TABLE_BOUNDARIES]))
        return false;
    mesh->corners_only = corners_only;
    mesh->global_cells = reader->lengths[TABLE_CELLS];
    mesh->period_count = (int)reader->lengths[TABLE_PERIODS];
    memcpy(mesh->periods, reader->rows[TABLE_PERIODS],
           (size_t)mesh->period_count * sizeof(Vector3));
    mesh->boundary_count = (int)reader->lengths[TABLE_BOUNDARIES];
    mesh->boundaries = reader->rows[TABLE_BOUNDARIES];
    reader->rows[TABLE_BOUNDARIES] = nullptr;
    return check_cells_per_rank(reader->comm, reader->path, mesh->global_cells, reader->error);
}

static void build_cells(const Reader *reader, global_index first, global_index count, Mesh *mesh) {
    const MeshCell *given = reader->rows[TABLE_CELLS];
    const MeshCorner *corners = reader->rows[TABLE_CORNERS];
    MeshSide *sides = reader->rows[TABLE_SIDES];
    const uint16_t *vertices = reader->rows[TABLE_VERTICES];
    for (global_index id = first; id < first + count; id++, given++) {
        int vertex_count = 0;
        for (MeshSide *side = sides; side < sides + given->side_count; side++) {
            side->first_vertex = (uint16_t)vertex_count;
            vertex_count += side->vertex_count;
        }
        MeshCell *cell =
            mesh_add_cell(mesh, id, given->corner_count, given->side_count, vertex_count);
        memcpy(cell_corners(cell), corners, cell->corner_count * sizeof *corners);
        memcpy(cell_sides(cell), sides, cell->side_count * sizeof *sides);
        memcpy(cell_sides(cell) + cell->side_count, vertices,
               (size_t)vertex_count * sizeof *vertices);
        corners += cell->corner_count;
        sides += cell->side_count;
        vertices += vertex_count;
    }
}

static bool read_cells(Reader *reader, Mesh *mesh) {
    int rank = comm_rank(reader->comm);
    int ranks = comm_size(reader->comm);
    global_index first = share_start(mesh->global_cells, ranks, rank);
    global_index cells = share_start(mesh->global_cells, ranks, rank + 1) - first;
    if (!get_share(reader, TABLE_CELLS, cells))
        return false;
    global_index corners = 0;
    global_index sides = 0;
    for (global_index cell = 0; cell < cells; cell++) {
        corners += ((const MeshCell *)reader->rows[TABLE_CELLS])[cell].corner_count;
        sides += ((const MeshCell *)reader->rows[TABLE_CELLS])[cell].side_count;
    }
    if (!get_share(reader, TABLE_CORNERS, corners) || !get_share(reader, TABLE_SIDES, sides))
        return false;
    global_index vertices = 0;
    for (global_index side = 0; side < sides; side++)
        vertices += ((const MeshSide *)reader->rows[TABLE_SIDES])[side].vertex_count;
    if (!get_share(reader, TABLE_VERTICES, vertices))
        return false;
    build_cells(reader, first, cells, mesh);
    // The cells were checked before they were stored, so it is enough that they are unchanged.
    return has_text(reader->file, "checksum",
                    hash_text(stored_checksum(reader->comm, mesh)).digits) ||
           fail_as_corrupt(reader, "checksum");
}

bool stored_mesh_read(MPI_Comm comm, const char *path, Mesh *mesh, Error *error) {
    *mesh = (Mesh){};
    Reader reader = {comm, path, error, .file = stored_open(comm, path, false)};
    if (reader.file < 0)
        error_set_at(error, path, 0, "HDF5 cannot open the file: it is truncated, or not HDF5");
    if (!all_succeeded(comm, error))
        return false;
    read_description(&reader, mesh);
    if (all_succeeded(comm, error))
        read_cells(&reader, mesh);
    for (Table table = 0; table < TABLE_COUNT; table++) {
        if (reader.datasets[table] > 0)
            H5Dclose(reader.datasets[table]);
        free(reader.rows[table]);
    }
    H5Fclose(reader.file);
    if (all_succeeded(comm, error))
        return true;
    mesh_free(mesh);
    return false;
}
