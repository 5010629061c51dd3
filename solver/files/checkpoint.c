#include "solver/files/checkpoint.h"

#include <hdf5.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/files/draft.h"
#include "solver/files/names.h"
#include "solver/mesh/stored/attribute.h"

static const char FORMAT[] = "lockstep-checkpoint";
enum {
    VERSION = 2,
    MAX_ARRAY_WIDTH = 1024,
    ROOM_FOR_METADATA = 1 << 16,
    MOST_BYTES_AT_ONCE = 1 << 22
};

#define NUMBER(name) #name, offsetof(CheckpointNumbers, name)
static const struct {
    const char *name;
    size_t offset;
    bool integer;
} NUMBERS[] = {{NUMBER(step), true},
               {NUMBER(time), false},
               {NUMBER(latest_residual), false},
               {NUMBER(largest_residual), false},
               {NUMBER(averaged_weight), false}};

static MPI_Comm comm_of(const Checkpoint *checkpoint) {
    return checkpoint->cells->route.comm;
}

void cell_array_add_column(CellArray *array, const char *name, const char *suffix) {
    size_t used = strlen(array->columns);
    snprintf(array->columns + used, sizeof array->columns - used, " %s%s", name, suffix);
}

static bool is_array_present(const CellArray *array) {
    return !array->is_optional || array->values;
}

static size_t row_bytes(const CellArray *array) {
    return (size_t)array->width * (array->type == CELL_FLOAT64 ? sizeof(double) : sizeof(int32_t));
}

// Where this rank's rows lie in every array.
typedef struct {
    hsize_t first, count, total;
} Stretch;

static Stretch stretch_of(const Checkpoint *checkpoint) {
    size_t count = checkpoint->cells->count;
    return (Stretch){(hsize_t)count_before(comm_of(checkpoint), count), count,
                     (hsize_t)comm_sum(comm_of(checkpoint), (global_index)count)};
}

static void add_rows_to_hash(Hash *sum, int index, const CellArray *array, Stretch stretch,
                             const char *rows) {
    for (hsize_t row = 0; row < stretch.count; row++)
        hash_add(sum, hash_bytes((stretch.first + row) * CHECKPOINT_ARRAYS + (hsize_t)index,
                                 rows + row * row_bytes(array), row_bytes(array)));
}

static HashText checksum_of(const Checkpoint *checkpoint, Hash own_rows) {
    Hash sum = hash_total(comm_of(checkpoint), own_rows);
    hash_add(&sum, hash_bytes(0, &checkpoint->numbers, sizeof checkpoint->numbers));
    if (checkpoint->solver_state) {
        char *text = json_dumps(checkpoint->solver_state, JSON_ENSURE_ASCII);
        hash_add(&sum, hash_bytes(1, text, strlen(text)));
        free(text);
    }
    return hash_text(sum);
}

// Without time stamps, the same run gives the same file.
static hid_t timeless_options(hid_t kind) {
    hid_t options = H5Pcreate(kind);
    H5Pset_obj_track_times(options, false);
    return options;
}

// The newer format has checksums on its metadata.
static hid_t open_file(MPI_Comm comm, const char *path, bool create) {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    comm_prepare_to_open();
    H5Pset_fapl_mpio(access, comm, MPI_INFO_NULL);
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    hid_t options = timeless_options(H5P_FILE_CREATE);
    hid_t file = create ? H5Fcreate(path, H5F_ACC_TRUNC, options, access)
                        : H5Fopen(path, H5F_ACC_RDONLY, access);
    H5Pclose(options);
    H5Pclose(access);
    return file;
}

// In the machine's own types.
static hid_t number_type(bool integer) {
    return integer ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE;
}

static hid_t array_type(const CellArray *array) {
    return array->type == CELL_INT32     ? H5T_NATIVE_INT32
           : array->type == CELL_FLOAT32 ? H5T_NATIVE_FLOAT
                                         : H5T_NATIVE_DOUBLE;
}

static bool move_at_once(hid_t dataset, const CellArray *array, Stretch stretch, void *rows,
                         bool writing) {
    const hsize_t start[] = {stretch.first, 0};
    const hsize_t shape[] = {stretch.count, (hsize_t)array->width};
    hid_t in_memory = H5Screate_simple(2, shape, nullptr);
    hid_t in_file = H5Dget_space(dataset);
    hid_t type = array_type(array);
    bool moved =
        H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, nullptr, shape, nullptr) >= 0 &&
        (writing ? H5Dwrite(dataset, type, in_memory, in_file, H5P_DEFAULT, rows)
                 : H5Dread(dataset, type, in_memory, in_file, H5P_DEFAULT, rows)) >= 0;
    H5Sclose(in_file);
    H5Sclose(in_memory);
    return moved;
}

// HDF5 1.10 and 1.12 refuse 2 GiB in one call. The transfers are independent.
static bool move_rows(hid_t dataset, const CellArray *array, Stretch stretch, char *rows,
                      bool writing) {
    hsize_t most = MOST_BYTES_AT_ONCE / row_bytes(array);
    bool moved = true;
    for (hsize_t done = 0; moved && done < stretch.count; done += most) {
        Stretch part = {stretch.first + done,
                        stretch.count - done < most ? stretch.count - done : most, stretch.total};
        moved = move_at_once(dataset, array, part, rows + done * row_bytes(array), writing);
    }
    return moved;
}

// The writers report no errors: reading the file back finds any, even those that MPI swallows.
static void write_attribute(hid_t owner, const char *name, hid_t type, const void *value) {
    hid_t space = H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    H5Awrite(attribute, type, value);
    H5Aclose(attribute);
    H5Sclose(space);
}

static void write_text(hid_t owner, const char *name, const char *text) {
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, strlen(text) + 1);
    write_attribute(owner, name, type, text);
    H5Tclose(type);
}

static void write_json(hid_t owner, const char *name, const json_t *object) {
    char *text = json_dumps(object, JSON_ENSURE_ASCII);
    write_text(owner, name, text);
    free(text);
}

static void write_content(Draft *draft, hid_t file, const Checkpoint *checkpoint, Stretch stretch,
                          Error *error) {
    Hash sum = {};
    hid_t options = timeless_options(H5P_DATASET_CREATE);
    for (int index = 0; index < CHECKPOINT_ARRAYS; index++) {
        const CellArray *array = &checkpoint->arrays[index];
        if (!is_array_present(array))
            continue;
        char *rows = ordering_apply(checkpoint->cells, array->values, row_bytes(array));
        hid_t space =
            H5Screate_simple(2, (hsize_t[]){stretch.total, (hsize_t)array->width}, nullptr);
        hid_t dataset = H5Dcreate2(file, array->name, array_type(array), space, H5P_DEFAULT,
                                   options, H5P_DEFAULT);
        write_text(dataset, "columns", array->columns);
        move_rows(dataset, array, stretch, rows, true);
        draft_start_flush(draft, error);
        add_rows_to_hash(&sum, index, array, stretch, rows);
        H5Dclose(dataset);
        H5Sclose(space);
        free(rows);
    }
    H5Pclose(options);
    write_text(file, "format", FORMAT);
    write_attribute(file, "version", number_type(true), &(int64_t){VERSION});
    write_text(file, "mesh_hash", hash_text(checkpoint->mesh_hash).digits);
    write_text(file, "checksum", checksum_of(checkpoint, sum).digits);
    write_json(file, "settings", checkpoint->settings);
    write_json(file, "solver_state", checkpoint->solver_state);
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++)
        write_attribute(file, NUMBERS[i].name, number_type(NUMBERS[i].integer),
                        (const char *)&checkpoint->numbers + NUMBERS[i].offset);
}

static bool read_file(Checkpoint *checkpoint, const char *path, bool with_values, Error *error);

static void fill_draft(Draft *draft, const Checkpoint *checkpoint, Stretch stretch, Error *error) {
    hid_t file = open_file(draft->comm, draft->temporary_path, true);
    bool written = comm_sum(draft->comm, file < 0) == 0;
    if (written) {
        write_content(draft, file, checkpoint, stretch, error);
        written = H5Fclose(file) >= 0;
        Checkpoint copy = *checkpoint;
        written &= read_file(&copy, draft->temporary_path, false, &(Error){});
        checkpoint_release(&copy);
    }
    if (!written)
        error_set(error, STATUS_RUN_FAILED, "%s: cannot write; is the disk full?", draft->path);
}

void checkpoint_start_library(void) {
    H5dont_atexit();
    H5open();
}

bool checkpoint_write(const Checkpoint *checkpoint, const char *folder, Error *error) {
    Stretch stretch = stretch_of(checkpoint);
    size_t bytes =
        ROOM_FOR_METADATA + json_dumpb(checkpoint->settings, nullptr, 0, JSON_ENSURE_ASCII);
    for (int index = 0; index < CHECKPOINT_ARRAYS; index++)
        if (is_array_present(&checkpoint->arrays[index]))
            bytes += stretch.total * row_bytes(&checkpoint->arrays[index]);
    Draft draft;
    if (draft_start(&draft, comm_of(checkpoint), folder, CHECKPOINT_FILE, bytes, error))
        fill_draft(&draft, checkpoint, stretch, error);
    return draft_finish(&draft, error);
}

// Empty if there is none. Release with free().
static char *read_text(hid_t file, const char *name) {
    H5A_info_t facts = {};
    H5Aget_info_by_name(file, ".", name, &facts, H5P_DEFAULT);
    char *text = NEW(char, facts.data_size + 1);
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, facts.data_size + 1);
    read_attribute(file, name, type, text);
    H5Tclose(type);
    return text;
}

// null if the attribute is missing or is not JSON.
static json_t *read_json(hid_t file, const char *name) {
    char *text = read_text(file, name);
    json_t *object = json_loads(text, 0, nullptr);
    free(text);
    return object;
}

static bool has_text(hid_t file, const char *name, const char *expected) {
    char *text = read_text(file, name);
    bool same = strcmp(text, expected) == 0;
    free(text);
    return same;
}

static bool fail_as_damaged(const char *path, const char *part, Error *error) {
    return fail_at(error, path, 0, "the checkpoint is damaged: its %s is missing or wrong", part);
}

static bool read_header(hid_t file, Checkpoint *checkpoint, const char *path, Error *error) {
    int64_t version = 0;
    if (!has_text(file, "format", FORMAT) ||
        !read_attribute(file, "version", number_type(true), &version))
        return fail_at(error, path, 0, "this is not a Lockstep checkpoint, or it is damaged");
    if (version < 1 || version > VERSION)
        return fail_at(
            error, path, 0,
            "the checkpoint has version %lld, but this Lockstep reads versions 1 to %d; use "
            "the Lockstep that wrote it, or a newer one",
            (long long)version, VERSION);
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++)
        if (!read_attribute(file, NUMBERS[i].name, number_type(NUMBERS[i].integer),
                            (char *)&checkpoint->numbers + NUMBERS[i].offset))
            return fail_as_damaged(path, NUMBERS[i].name, error);
    checkpoint->settings = read_json(file, "settings");
    if (!checkpoint->settings)
        return fail_as_damaged(path, "list of settings", error);
    checkpoint->solver_state = version > 1 ? read_json(file, "solver_state") : nullptr;
    if (version > 1 && !checkpoint->solver_state)
        return fail_as_damaged(path, "solver_state", error);
    const char *equations =
        json_string_value(json_object_get(checkpoint->settings, "flow.equations"));
    if (equations && (strcmp(equations, "incompressible") == 0) != checkpoint->is_incompressible)
        return fail_at(error, path, 0,
                       "the checkpoint has flow.equations = %.20s, but the case is %scompressible",
                       equations, checkpoint->is_incompressible ? "in" : "");
    const char *scalars = json_string_value(json_object_get(checkpoint->settings, "flow.scalars"));
    if (scalars && strtol(scalars, nullptr, 10) != checkpoint->scalars)
        return fail_at(error, path, 0,
                       "the checkpoint has flow.scalars = %.20s, but the case has %d", scalars,
                       checkpoint->scalars);
    return has_text(file, "mesh_hash", hash_text(checkpoint->mesh_hash).digits) ||
           fail_at(error, path, 0,
                   "the checkpoint is of another mesh; restart with the mesh and the [mesh] keys "
                   "of the run that wrote it");
}

// 0 unless the dataset is a table of `row_count` rows.
static int read_width(hid_t dataset, hsize_t row_count) {
    hid_t space = H5Dget_space(dataset);
    hsize_t shape[H5S_MAX_RANK] = {};
    int axes = H5Sget_simple_extent_dims(space, shape, nullptr);
    H5Sclose(space);
    return axes == 2 && shape[0] == row_count && shape[1] <= MAX_ARRAY_WIDTH ? (int)shape[1] : 0;
}

static void read_arrays(hid_t file, Checkpoint *checkpoint, const char *path, bool with_values,
                        Error *error) {
    Stretch stretch = stretch_of(checkpoint);
    Hash sum = {};
    for (int index = 0; index < CHECKPOINT_ARRAYS; index++) {
        CellArray *array = &checkpoint->arrays[index];
        if (array->is_optional && H5Lexists(file, array->name, H5P_DEFAULT) <= 0)
            continue;
        hid_t dataset = H5Dopen2(file, array->name, H5P_DEFAULT);
        int width = read_width(dataset, stretch.total);
        if (array->width == 0)
            array->width = width > 0 ? width : 1;
        char *rows = allocate_unset(stretch.count, row_bytes(array));
        if (width != array->width || !move_rows(dataset, array, stretch, rows, false))
            fail_as_damaged(path, array->name, error);
        H5Dclose(dataset);
        add_rows_to_hash(&sum, index, array, stretch, rows);
        if (with_values)
            array->values = ordering_undo(checkpoint->cells, rows, row_bytes(array));
        free(rows);
    }
    if (!has_text(file, "checksum", checksum_of(checkpoint, sum).digits))
        error_set_at(error, path, 0, "the checkpoint is damaged: it does not match its checksum");
}

static bool read_file(Checkpoint *checkpoint, const char *path, bool with_values, Error *error) {
    MPI_Comm comm = comm_of(checkpoint);
    checkpoint->settings = checkpoint->solver_state = nullptr;
    for (int index = 0; index < CHECKPOINT_ARRAYS; index++)
        checkpoint->arrays[index].values = nullptr;
    hid_t file = open_file(comm, path, false);
    if (file < 0)
        error_set_at(error, path, 0,
                     "cannot be read as a checkpoint: it is not HDF5, or is cut short or damaged");
    if (!all_succeeded(comm, error))
        return false;
    read_header(file, checkpoint, path, error);
    if (all_succeeded(comm, error))
        read_arrays(file, checkpoint, path, with_values, error);
    H5Fclose(file);
    return all_succeeded(comm, error);
}

bool checkpoint_read(Checkpoint *checkpoint, const char *path, Error *error) {
    return read_file(checkpoint, path, true, error);
}

void checkpoint_release(Checkpoint *checkpoint) {
    json_decref(checkpoint->settings);
    json_decref(checkpoint->solver_state);
    for (int index = 0; index < CHECKPOINT_ARRAYS; index++)
        free(checkpoint->arrays[index].values);
}
