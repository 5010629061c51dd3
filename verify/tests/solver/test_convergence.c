// Order of convergence of the default scheme, on the isentropic vortex. The 3D meshes are slabs one
// brick thick, jittered along all axes.
#include "verify/tests/solver/support.h"

#include "solver/base/portable_math.h"
#include "solver/output/errors.h"
#include "verify/tests/solver/grid.h"

#define VORTEX "flow.initial=isentropic-vortex;flow.equations=euler"

static double final_error(Simulation *simulation) {
    march(simulation);
    double error = error_norms(simulation).of[DENSITY].l2;
    finish(simulation);
    return error;
}

static double error_in_slab(const char *settings, int order, int divisions) {
    return final_error(
        start(nullptr, VORTEX ";%s;scheme.order=%d;mesh.divisions=%d %d 1;mesh.size=2pi 2pi %.17g",
              settings, order, divisions, divisions, 2 * PI / divisions));
}

static Vector3 jittered_node(int column, int row, const void *context) {
    int divisions = *(const int *)context;
    global_index node = column % divisions + (global_index)divisions * (row % divisions);
    // The box's sides stay straight, so that the reader can pair them.
    double x = column + (column % divisions ? 0.2 * noise(node, 0) : 0);
    double y = row + (row % divisions ? 0.2 * noise(node, 1) : 0);
    return vector_scale(2 * PI / divisions, (Vector3){{x, y}});
}

// `cells` is "triangles" or anything else for quadrilaterals.
static double error_in_2d(const char *cells, int order, int divisions) {
    write_grid("square.msh",
               (Grid){divisions, divisions, jittered_node, &divisions, cells[0] == 't', false});
    return final_error(
        start(nullptr, VORTEX ";mesh.file=square.msh;time.end=0.8;scheme.order=%d", order));
}

static void expect_design_order(double error_with(const char *, int, int), const char *settings,
                                int coarse, int fine) {
    for (int order = 3; order <= 5; order++) {
        double observed =
            log(error_with(settings, order, coarse) / error_with(settings, order, fine)) /
            log((double)fine / coarse);
        assert_below(fabs(observed - order), 0.3, "order %d, observed %.2f, gap", order, observed);
    }
}

static void converges_on_jittered_hexahedra(void **) {
    expect_design_order(error_in_slab, "mesh.shape=hex;mesh.jitter=0.2;time.end=0.6;time.cfl=2.5",
                        64, 96);
}

static void converges_on_tetrahedra(void **) {
    expect_design_order(error_in_slab, "mesh.shape=tet;mesh.jitter=0.1;time.end=0.5;time.cfl=3", 32,
                        48);
}

static void converges_in_two_dimensions(void **) {
    expect_design_order(error_in_2d, "quadrilaterals", 80, 120);
    expect_design_order(error_in_2d, "triangles", 60, 90);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(converges_in_two_dimensions),
                                       cmocka_unit_test(converges_on_jittered_hexahedra),
                                       cmocka_unit_test(converges_on_tetrahedra)};
    return cmocka_run_group_tests(tests, start_mpi, stop_mpi);
}
