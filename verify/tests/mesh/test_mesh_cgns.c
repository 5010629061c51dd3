// CGNS files that libcgns writes here. They are HDF5 inside, so these tests also show that its HDF5
// and the project's can share a process.
#include "verify/tests/mesh/support.h"

#include <cgns_io.h>
#include <cgnslib.h>
#include <unistd.h>

#include "solver/base/collective.h"
#include "solver/base/portable_math.h"
#include "solver/mesh/stored/stored.h"

#define ASSERT_OK(call) assert_int_equal(call, CG_OK)
enum { BASE = 1 };

static MeshSource write_cgns(int dimension, void (*fill)(int file)) {
    if (comm_rank(MPI_COMM_WORLD) == 0) {
        int file = 0;
        int base = 0;
        unlink("made.cgns");
        ASSERT_OK(cg_open("made.cgns", CG_MODE_WRITE, &file));
        ASSERT_OK(cg_base_write(file, "base", dimension, dimension, &base));
        fill(file);
        ASSERT_OK(cg_close(file));
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return (MeshSource){.file = "made.cgns"};
}

static void write_axis(int file, int zone, const char *name, const double *values) {
    int axis = 0;
    ASSERT_OK(cg_coord_write(file, BASE, zone, CGNS_ENUMV(RealDouble), name, values, &axis));
}

// Two unit cubes along x. The second is a HEXA_20 in a mixed section with its top face.
static void fill_cubes(int file) {
    int index = 0;
    for (int block = 0, zone = 0; block < 2; block++) {
        ASSERT_OK(cg_zone_write(file, BASE, block ? "b" : "a", (cgsize_t[]){8, 1, 0},
                                CGNS_ENUMV(Unstructured), &zone));
        double low = block;
        double high = block + 1;
        write_axis(file, zone, "CoordinateX",
                   (double[]){low, high, high, low, low, high, high, low});
        write_axis(file, zone, "CoordinateY", (double[]){0, 0, 1, 1, 0, 0, 1, 1});
        write_axis(file, zone, "CoordinateZ", (double[]){0, 0, 0, 0, 1, 1, 1, 1});
    }
    ASSERT_OK(cg_section_write(file, BASE, 1, "cells", CGNS_ENUMV(HEXA_8), 1, 1, 0,
                               (cgsize_t[]){1, 2, 3, 4, 5, 6, 7, 8}, &index));
    ASSERT_OK(cg_section_write(file, BASE, 1, "ends", CGNS_ENUMV(QUAD_4), 2, 3, 0,
                               (cgsize_t[]){1, 4, 8, 5, 2, 3, 7, 6}, &index));
    ASSERT_OK(cg_boco_write(file, BASE, 1, "floor", CGNS_ENUMV(BCWallInviscid),
                            CGNS_ENUMV(PointList), 4, (cgsize_t[]){4, 2, 3, 1}, &index));

    cgsize_t mixed[26] = {
        CGNS_ENUMV(QUAD_4), 5, 6, 7, 8, CGNS_ENUMV(HEXA_20), 1, 2, 3, 4, 5, 6, 7, 8};
    ASSERT_OK(cg_poly_section_write(file, BASE, 2, "all", CGNS_ENUMV(MIXED), 1, 2, 0, mixed,
                                    (cgsize_t[]){0, 5, 26}, &index));
    ASSERT_OK(cg_boco_write(file, BASE, 2, "lid", CGNS_ENUMV(FamilySpecified),
                            CGNS_ENUMV(PointRange), 2, (cgsize_t[]){1, 1}, &index));
    ASSERT_OK(cg_boco_gridlocation_write(file, BASE, 2, index, CGNS_ENUMV(FaceCenter)));
    ASSERT_OK(cg_goto(file, BASE, "Zone_t", 2, "ZoneBC_t", 1, "BC_t", index, "end"));
    ASSERT_OK(cg_famname_write("outer"));
    ASSERT_OK(cg_family_write(file, BASE, "outer", &index));
    ASSERT_OK(cg_fambc_write(file, BASE, index, "FamBC", CGNS_ENUMV(BCFarfield), &index));
}

static void unstructured_zones_are_joined(void **) {
    MeshSource source = write_cgns(3, fill_cubes);
    Mesh mesh = load_checked(&source);
    assert_near(take_census(&mesh).volume, 2, 1e-15);
    assert_int_equal(take_census(&mesh).boundary_faces, 10);
    assert_boundary(&mesh, "floor", 1, KIND_SLIP_WALL);
    assert_boundary(&mesh, "lid", 1, KIND_FAR_FIELD);
    assert_boundary(&mesh, "ends", 1, KIND_UNKNOWN);
    assert_true(mesh.corners_only && !mesh.period_count);
    assert_int_equal(cell_corners(mesh_cell(&mesh, 1))[0].node,
                     cell_corners(mesh_cell(&mesh, 0))[1].node);

    Error error = {};
    assert_true(comm_rank(MPI_COMM_WORLD) ||
                stored_mesh_write(MPI_COMM_SELF, &mesh, "stored.h5", &error));
    MPI_Barrier(MPI_COMM_WORLD);
    Mesh stored = load_file_checked("stored.h5");
    assert_same_cells(&stored, &mesh);
    mesh_free(&stored);
    mesh_free(&mesh);

    assert_int_equal(truncate(source.file, 3000), 0);
    assert_refused(&source, "made.cgns", "libcgns cannot read");
}

// An O-grid between two squares, periodic along z by a length that a float cannot hold.
static void fill_ring(int file) {
    enum { AROUND = 5, NODES = AROUND * 2 * 3 };
    double at[3][NODES];
    for (int node = 0; node < NODES; node++) {
        SinCos turn = portable_sincos(PI / 2 * (node % AROUND));
        int radius = 1 + node / AROUND % 2;
        int layer = node / AROUND / 2;
        at[0][node] = radius * turn.cos;
        at[1][node] = radius * turn.sin;
        at[2][node] = 0.05 * layer;
    }
    int zone = 0;
    int index = 0;
    ASSERT_OK(cg_zone_write(file, BASE, "ring", (cgsize_t[9]){AROUND, 2, 3, AROUND - 1, 1, 2},
                            CGNS_ENUMV(Structured), &zone));
    write_axis(file, zone, "CoordinateX", at[0]);
    write_axis(file, zone, "CoordinateY", at[1]);
    write_axis(file, zone, "CoordinateZ", at[2]);
    ASSERT_OK(cg_boco_write(file, BASE, zone, "body", CGNS_ENUMV(BCWall), CGNS_ENUMV(PointRange), 2,
                            (cgsize_t[]){AROUND, 1, 1, 1, 1, 3}, &index));
    ASSERT_OK(cg_boco_write(file, BASE, zone, "out", CGNS_ENUMV(BCOutflow), CGNS_ENUMV(PointRange),
                            2, (cgsize_t[]){1, 2, 1, AROUND - 1, 2, 2}, &index));
    ASSERT_OK(cg_boco_gridlocation_write(file, BASE, zone, index, CGNS_ENUMV(JFaceCenter)));
    ASSERT_OK(cg_1to1_write(file, BASE, zone, "span", "ring", (cgsize_t[]){1, 1, 1, AROUND, 2, 1},
                            (cgsize_t[]){1, 1, 3, AROUND, 2, 3}, (int[]){1, 2, 3}, &index));
    ASSERT_OK(cg_1to1_periodic_write(file, BASE, zone, index, (float[3]){}, (float[3]){},
                                     (float[]){0, 0, 0.1F}));
}

static void a_structured_zone_meets_itself(void **) {
    Mesh mesh = load_file_checked(write_cgns(3, fill_ring).file);
    assert_near(take_census(&mesh).volume, 0.6, 1e-14);
    assert_int_equal(mesh.boundary_count, 2);
    assert_boundary(&mesh, "body", 8, KIND_WALL);
    assert_boundary(&mesh, "out", 8, KIND_OUTFLOW);
    assert_true(mesh.period_count == 1 && mesh.periods[0].at[2] == 0.1);
    mesh_free(&mesh);
}

// A square beside a column of two half squares.
static void fill_mismatch(int file) {
    for (int rows = 1, zone = 0; rows <= 2; rows++) {
        ASSERT_OK(cg_zone_write(file, BASE, rows == 1 ? "a" : "b",
                                (cgsize_t[6]){2, rows + 1, 1, rows}, CGNS_ENUMV(Structured),
                                &zone));
        double right = rows + 1;
        double step = 1.0 / rows;
        write_axis(file, zone, "CoordinateX", (double[]){rows, right, rows, right, rows, right});
        write_axis(file, zone, "CoordinateY", (double[]){0, 0, step, step, 1, 1});
    }
}

static void zones_that_do_not_conform_are_refused(void **) {
    MeshSource source = write_cgns(2, fill_mismatch);
    assert_refused(&source, "made.cgns", "non-conforming");
}

static void a_later_major_version_is_named(void **) {
    MeshSource source = write_cgns(3, fill_cubes);
    if (comm_rank(MPI_COMM_WORLD) == 0) {
        int file = 0;
        double root = 0;
        double node = 0;
        float version = (float)CGNS_DOTVERS + 1;
        ASSERT_OK(cgio_open_file(source.file, CGIO_MODE_MODIFY, CGIO_FILE_NONE, &file));
        ASSERT_OK(cgio_get_root_id(file, &root));
        ASSERT_OK(cgio_get_node_id(file, root, "CGNSLibraryVersion", &node));
        ASSERT_OK(cgio_write_all_data(file, node, &version));
        ASSERT_OK(cgio_close_file(file));
    }
    MPI_Barrier(MPI_COMM_WORLD);
    assert_refused(&source, "the file is of CGNS version", "build Lockstep with a newer libcgns");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unstructured_zones_are_joined),
        cmocka_unit_test(a_structured_zone_meets_itself),
        cmocka_unit_test(zones_that_do_not_conform_are_refused),
        cmocka_unit_test(a_later_major_version_is_named),
    };
    return run_on_all_ranks(tests, COUNT_OF(tests));
}
