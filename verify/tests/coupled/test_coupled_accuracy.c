// The coupled solver against published and exact solutions.
#include <math.h>
#include <stdlib.h>

#include "solver/base/memory.h"
#include "verify/tests/coupled/support.h"

enum { EXTREMA = 3, FINEST = 320 };

// The top of the parabola through the largest of `sign * values` and its neighbours.
static double peak(const double *values, size_t count, double sign) {
    size_t top = 1;
    for (size_t at = 2; at + 1 < count; at++)
        top = sign * values[at] > sign * values[top] ? at : top;
    double slope = (values[top + 1] - values[top - 1]) / 2;
    return values[top] -
           slope * slope / (2 * (values[top + 1] - 2 * values[top] + values[top - 1]));
}

// Gives the least u on the vertical centreline, and the largest and least v on the horizontal one.
static void solve_cavity(const char *reynolds, size_t side, double extrema[EXTREMA]) {
    char *size = format_text("mesh.cells=%zu", side * side);
    RUN(0, LOCKSTEP, "run", "cavity", "--out", "out", "--force", "--set", reynolds, "--set", size,
        "--set", "output.fields=none", WITH_CELLS);
    assert_true(coupled_number("out", "mass_imbalance") < 1e-9);
    size_t count = 0;
    TableCell *cells = read_cells("out", &count);
    double lines[2][FINEST] = {};
    double checkerboard = 0;
    for (const TableCell *cell = cells; cell < cells + count; cell++) {
        size_t place[] = {(size_t)(cell->centre[0] * (double)side),
                          (size_t)(cell->centre[1] * (double)side)};
        for (int axis = 0; axis < 2; axis++)
            if (place[axis] == side / 2 || place[axis] + 1 == side / 2)
                lines[axis][place[1 - axis]] += cell->velocity[axis] / 2;
        // The window hides the singular corners.
        double window = pow(sin(M_PI * cell->centre[0]) * sin(M_PI * cell->centre[1]), 4);
        checkerboard +=
            ((place[0] + place[1]) % 2 ? 1 : -1) * window * cell->pressure * cell->volume;
    }
    assert_true(fabs(checkerboard) < 1e-9);
    extrema[0] = peak(lines[0], side, -1);
    extrema[1] = peak(lines[1], side, 1);
    extrema[2] = peak(lines[1], side, -1);
    free(cells);
    free(size);
}

static void check_cavity(const char *reynolds, const double references[EXTREMA]) {
    double coarse[EXTREMA];
    double fine[EXTREMA];
    solve_cavity(reynolds, FINEST / 2, coarse);
    solve_cavity(reynolds, FINEST, fine);
    for (int at = 0; at < EXTREMA; at++) {
        expect_near(reynolds, fine[at], references[at], 0.005);
        expect_near("  order", log2((coarse[at] - references[at]) / (fine[at] - references[at])), 2,
                    0.1);
    }
}

// Botella and Peyret, Computers & Fluids 27 (1998), mirrored for a lid that moves along +x.
static void cavities_converge_at_second_order(void **) {
    check_cavity("flow.reynolds=100", (double[]){-0.2140424, 0.1795728, -0.2538030});
    check_cavity("flow.reynolds=1000", (double[]){-0.3885698, 0.3769447, -0.5270771});
}

// Schaefer and Turek's case 2D-1, with the value of Nabh (1998).
static void a_cylinder_has_the_published_drag_on_triangles(void **) {
    static const char GEOMETRY[] = SHIPPED "/cases/cylinder.geo";
    RUN(0, "gmsh", "-2", GEOMETRY, "-o", "cylinder.msh");
    RUN(0, LOCKSTEP, "run", "cylinder", "--set", "mesh.file=cylinder.msh", "--out", "out");
    expect_near("drag", last_in_history("out", "drag"), 5.57954, 0.005);
}

static double channel_error(const char *divisions) {
    RUN(0, LOCKSTEP, "run", "channel.ini", "--out", "out", "--force", "--ranks", "2", "--set",
        divisions, WITH_CELLS);
    size_t count = 0;
    TableCell *cells = read_cells("out", &count);
    double squares = 0;
    for (const TableCell *cell = cells; cell < cells + count; cell++)
        squares +=
            cell->volume * pow(cell->velocity[0] - 4 * cell->centre[1] * (1 - cell->centre[1]), 2);
    free(cells);
    return sqrt(squares);
}

static void a_periodic_channel_of_skewed_cells_tends_to_poiseuille_flow(void **) {
    write_file("channel.ini",
               "[mesh]\nshape = hybrid\njitter = 0.2\nsize = 1 1 1\nperiodic = x z\n"
               "[flow]\nequations = incompressible\nreynolds = 10\n[source]\nmomentum_x = 0.8\n"
               "[boundaries]\nymin = wall\nymax = wall\n");
    double coarse = channel_error("mesh.divisions=8 8 8");
    double fine = channel_error("mesh.divisions=16 16 16");
    print_message("errors %.2e and %.2e\n", coarse, fine);
    assert_true(fine < coarse / 3 && fine < 0.005);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(cavities_converge_at_second_order),
        SCRATCH_TEST(a_cylinder_has_the_published_drag_on_triangles),
        SCRATCH_TEST(a_periodic_channel_of_skewed_cells_tends_to_poiseuille_flow),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
