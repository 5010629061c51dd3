// Round trips through the two formats that are written.
#include "verify/tests/mesh/support.h"

#include <hdf5.h>
#include <unistd.h>

#include "solver/base/collective.h"
#include "solver/mesh/formats/fluent_write.h"
#include "solver/mesh/measure.h"
#include "solver/mesh/stored/stored.h"

static const MeshSource BOXES[] = {
    {.box = {BOX_HYBRID, {1, 2, 3}, {4, 3, 3}, .jitter = 0.2, .periodic = {true, false, true}}},
    {.box = {BOX_HEX, {1, 2, 3}, {1, 1, 1}, .periodic = {true, true, true}}},
};

static MeshSource store(const MeshSource *source) {
    Mesh share;
    Error error = {};
    assert_true(mesh_load(MPI_COMM_WORLD, source, &share, &error));
    share.corners_only = true;
    for (int boundary = 0; boundary < share.boundary_count; boundary++)
        share.boundaries[boundary].kind = KIND_FAR_FIELD;
    assert_true(stored_mesh_write(MPI_COMM_WORLD, &share, "stored.h5", &error));
    mesh_free(&share);
    return (MeshSource){.file = "stored.h5"};
}

static void hdf5_gives_the_same_bytes(void **) {
    for (size_t i = 0; i < COUNT_OF(BOXES); i++) {
        Mesh original = load_checked(&BOXES[i]);
        Mesh mesh = load_file_checked(store(&BOXES[i]).file);
        assert_same_cells(&mesh, &original);
        assert_true(mesh.dimension == 3 && mesh.corners_only);
        assert_boundary(&mesh, "ymax", boundary_faces(&original, "ymax"), KIND_FAR_FIELD);
        mesh_free(&mesh);
        mesh_free(&original);
    }
}

// Overwrites a whole attribute, or a whole table of vertices.
static void damage(const char *path, const char *attribute) {
    static const int junk[1 << 14] = {2};
    if (comm_rank(MPI_COMM_WORLD) == 0) {
        hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
        hid_t part = attribute ? H5Aopen(file, attribute, H5P_DEFAULT)
                               : H5Dopen2(file, "vertices", H5P_DEFAULT);
        assert_true(
            (attribute ? H5Awrite(part, H5T_NATIVE_INT, junk)
                       : H5Dwrite(part, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, junk)) >= 0);
        H5Idec_ref(part);
        H5Fclose(file);
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

static void damaged_hdf5_is_refused(void **) {
    MeshSource source = store(BOXES);
    assert_refused(&(MeshSource){source.file, .periodic_pairs = "ymin ymax"}, "stored.h5",
                   "mesh convert");
    damage(source.file, nullptr);
    assert_refused(&source, "stored.h5", "checksum");
    damage(source.file, "version");
    assert_refused(&source, "stored.h5", "version 2");
    assert_int_equal(truncate(source.file, 9000), 0);
    assert_refused(&source, "stored.h5", "truncated");
}

// Fluent orders a cell's corners and sides anew, so only their geometry can be compared.
static void check_fluent_copy(const Mesh *original) {
    Error error = {};
    MPI_Barrier(MPI_COMM_WORLD);
    assert_true(comm_rank(MPI_COMM_WORLD) || fluent_write(original, "copy.msh", &error));
    MPI_Barrier(MPI_COMM_WORLD);
    Mesh mesh = load_file_checked("copy.msh");
    assert_int_equal(mesh.cell_count, original->cell_count);
    assert_int_equal(mesh.period_count, original->period_count);
    assert_int_equal(mesh.boundary_count, original->boundary_count);
    for (int i = 0; i < mesh.boundary_count; i++) {
        const MeshBoundary *boundary = &original->boundaries[i];
        assert_boundary(&mesh, boundary->name, boundary_faces(original, boundary->name),
                        boundary->kind == KIND_UNKNOWN ? KIND_WALL : boundary->kind);
    }
    for (local_index place = 0; place < mesh.cell_count; place++) {
        const MeshCell *cell = mesh_cell(&mesh, place);
        const MeshCell *expected = mesh_cell(original, place);
        assert_int_equal(cell_shape(cell), cell_shape(expected));
        assert_near(cell_volume(cell), cell_volume(expected), 1e-14);
        assert_true(vector_length(vector_subtract(cell_middle(cell), cell_middle(expected))) <
                    1e-14);
    }
    mesh_free(&mesh);
}

static void fluent_keeps_pairs_and_kinds(void **) {
    static const BoundaryKind kinds[] = {KIND_SYMMETRY, KIND_FAR_FIELD, KIND_INFLOW, KIND_OUTFLOW};
    MeshSource flat =
        write_text("flat.su2", "NDIME= 2\nNPOIN= 5\n0 0\n1 0\n1 1\n0 1\n2 0\nNELEM= 2\n"
                               "9 0 1 2 3\n5 1 2 4\nNMARK= 0\n");
    const MeshSource sources[] = {
        BOXES[0], BOXES[1], flat, {.box = {BOX_PRISM, {1, 1, 1}, .divisions = {2, 2, 2}}}};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        Mesh mesh = load_checked(&sources[i]);
        for (int boundary = 0; boundary < mesh.boundary_count && boundary < 4; boundary++)
            mesh.boundaries[boundary].kind = kinds[boundary];
        check_fluent_copy(&mesh);
        mesh_free(&mesh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hdf5_gives_the_same_bytes),
        cmocka_unit_test(damaged_hdf5_is_refused),
        cmocka_unit_test(fluent_keeps_pairs_and_kinds),
    };
    return run_on_all_ranks(tests, COUNT_OF(tests));
}
