// Periodic boxes that Gmsh itself meshed, in each format and with each choice of physical groups.
#include "verify/tests/mesh/support.h"

#include <glob.h>
#include <string.h>

#include "solver/base/portable_math.h"

static void every_box_is_fully_periodic(void **) {
    glob_t files;
    assert_int_equal(glob("../periodic-box-*.msh", 0, nullptr, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        // Only these files may lack their periodicity, which the case then supplies.
        bool bare = strstr(files.gl_pathv[i], "msh22-1");
        Mesh mesh = load_checked(
            &(MeshSource){.file = files.gl_pathv[i], .box.periodic = {bare, bare, bare}});
        Census census = take_census(&mesh);
        assert_int_equal(census.shapes[SHAPE_TETRAHEDRON], census.cells);
        assert_int_equal(census.boundary_faces, 0);
        assert_near(census.volume, 8 * PI * PI * PI, 1e-10);
        assert_int_equal(mesh.corners_only, strstr(files.gl_pathv[i], "quadratic") != nullptr);
        assert_int_equal(mesh.period_count, 3);
        for (int axis = 0; axis < 3; axis++)
            assert_near(mesh.periods[axis].at[axis], 2 * PI, 1e-12);
        mesh_free(&mesh);
    }
    globfree(&files);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_box_is_fully_periodic)};
    return run_on_all_ranks(tests, COUNT_OF(tests));
}
