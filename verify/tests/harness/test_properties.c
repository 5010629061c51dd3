// Seeded meshes, changed in ways that leave the flow as it is: renumbered, mirrored, cut anew, and
// passed through each writer.
#include "verify/tests/harness/support.h"

#include <math.h>
#include <stdlib.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/physics/columns.h"

enum {
    SEEDS = 2,
    BRICKS = 6,
    ROW = BRICKS + 1,
    NODES = ROW * ROW * ROW,
    MOST_CELLS = 6 * BRICKS * BRICKS * BRICKS
};

// Sector operators are stored in single precision.
static constexpr double SAME_FLOW = 1e-7;

typedef struct {
    int seed;      // of the nodes' positions; an odd one gives tetrahedra
    int numbering; // the seed of the order of nodes, cells and corners; 0 for the lattice's
    double mirror; // the factor on x
} Disguise;

static void shuffle(int *items, int count, int seed) {
    unsigned short state[3] = {(unsigned short)seed, 1, (unsigned short)count};
    for (int at = 0; at < count; at++) {
        int other = seed ? (int)(erand48(state) * (at + 1)) : at;
        items[at] = items[other];
        items[other] = at;
    }
}

static void write_nodes(FILE *file, Disguise disguise, const int *tags) {
    unsigned short state[3] = {(unsigned short)disguise.seed, 2, 3};
    fprintf(file, "$Nodes\n%d\n", NODES);
    for (int node = 0; node < NODES; node++) {
        fprintf(file, "%d", 1 + tags[node]);
        for (int axis = 0, rest = node; axis < 3; axis++, rest /= ROW) {
            double jitter = rest % ROW % BRICKS ? 0.3 * (erand48(state) - 0.5) : 0;
            fprintf(file, " %.17g",
                    (axis ? 1 : disguise.mirror) * (rest % ROW + jitter) / (double)BRICKS);
        }
        fputc('\n', file);
    }
    fputs("$EndNodes\n", file);
}

// A tetrahedron is a path along the three axes, in one of their six orders. `turn` picks the corner
// that a cell starts from.
static void write_cell(FILE *file, int cell, bool tetrahedra, int turn, const int *tags) {
    static const int STEPS[] = {1, ROW, ROW * ROW};
    static const int ROUND[] = {0, 1, ROW + 1, ROW};
    int brick = tetrahedra ? cell / 6 : cell;
    int origin =
        brick % BRICKS + brick / BRICKS % BRICKS * ROW + brick / BRICKS / BRICKS * ROW * ROW;
    int first = STEPS[cell % 3];
    int path[] = {0, first, first + STEPS[(cell + 1 + cell / 3 % 2) % 3], 1 + ROW + ROW * ROW};
    fprintf(file, "%d %d 2 1 1", cell + 1, tetrahedra ? 4 : 5);
    for (int corner = 0; corner < (tetrahedra ? 4 : 8); corner++) {
        int place = (corner + turn) % 4;
        fprintf(
            file, " %d",
            1 + tags[origin + (tetrahedra ? path[place] : ROUND[place] + corner / 4 * ROW * ROW)]);
    }
    fputc('\n', file);
}

// The conserved variables are quadratic, so their averages do not depend on the order of the
// corners. The walls then make them anything but.
static void write_problem(Disguise disguise) {
    bool tetrahedra = disguise.seed % 2;
    int cells = tetrahedra ? MOST_CELLS : MOST_CELLS / 6;
    int tags[NODES] = {};
    int order[MOST_CELLS] = {};
    shuffle(tags, NODES, disguise.numbering);
    shuffle(order, cells, disguise.numbering);
    FILE *file = fopen("mesh.msh", "w");
    if (!file)
        abort();
    fputs("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n", file);
    write_nodes(file, disguise, tags);
    fprintf(file, "$Elements\n%d\n", cells);
    for (int at = 0; at < cells; at++)
        write_cell(file, order[at], tetrahedra, disguise.numbering ? at : 0, tags);
    fputs("$EndElements\n", file);
    assert_int_equal(fclose(file), 0);
    write_file("case.ini",
               "[mesh]\nfile = mesh.msh\nperiodic = none\n[scheme]\norder = 3\n[time]\nsteps = 3\n"
               "[boundaries]\nunnamed = slip-wall\n[output]\nfields = none\n[define]\nsense = %g\n"
               "[initial]\npressure = 1 + sense * x * y / 2\nvelocity_x = sense * (z - y / 2)\n"
               "velocity_y = (sense * x + z) / 3\n",
               disguise.mirror);
}

#define SOLVE(folder, ...)                                                                         \
    RUN(0, LOCKSTEP, "run", "case.ini", "--out", folder, "--force", __VA_ARGS__)

static double gap_from_first(const char *folder) {
    static const char *const NAMES[] = {"time", "kinetic_energy", "solenoidal_dissipation",
                                        "residual"};
    Columns first = {};
    Columns second = {};
    Error error = {};
    assert_true(columns_read("first", "history.csv", &first, &error));
    assert_true(columns_read(folder, "history.csv", &second, &error));
    double gap = 0;
    for (size_t at = 0; at < COUNT_OF(NAMES); at++)
        gap += fabs(columns_named(&second, 3, NAMES[at]) / columns_named(&first, 3, NAMES[at]) - 1);
    columns_free(&first);
    columns_free(&second);
    print_message("%s: %.2g\n", folder, gap);
    return gap;
}

static void renumbering_and_mirroring_keep_the_flow(void **) {
    for (int seed = 1; seed <= SEEDS; seed++) {
        write_problem((Disguise){seed, 0, 1});
        SOLVE("first", "--ranks", "1");
        write_problem((Disguise){seed, seed, 1});
        SOLVE("renumbered", "--ranks", "1");
        assert_true(gap_from_first("renumbered") < SAME_FLOW);
        write_problem((Disguise){seed, 0, -1});
        SOLVE("mirrored", "--ranks", "1");
        assert_true(gap_from_first("mirrored") < SAME_FLOW);
        write_problem((Disguise){seed + 2, 0, 1});
        SOLVE("another", "--ranks", "1");
        assert_true(gap_from_first("another") > 100 * SAME_FLOW);
    }
}

static void partitions_and_writers_keep_the_flow(void **) {
    for (int seed = 1; seed <= SEEDS; seed++) {
        write_problem((Disguise){seed, seed, -1});
        SOLVE("first", "--ranks", "1");
        SOLVE("cut", "--ranks", "3", "--set",
              seed % 2 ? "partition.method=stripes" : "partition.method=graph");
        RUN(0, LOCKSTEP, "diff", "first", "cut", "--out", "difference", "--force");
        RUN(0, LOCKSTEP, "mesh", "convert", "mesh.msh", "copy.h5", "--force");
        SOLVE("stored", "--ranks", "2", "--set", "mesh.file=copy.h5");
        RUN(0, "cmp", "first/hashes.csv", "stored/hashes.csv");
        RUN(0, LOCKSTEP, "mesh", "convert", "copy.h5", "copy.msh", "--force");
        SOLVE("fluent", "--set", "mesh.file=copy.msh");
        assert_true(gap_from_first("fluent") < SAME_FLOW);
    }
}

// Low orders have the fewest layers of ghosts, and an open boundary is looked for through them.
static void open_boundaries_survive_any_cut(void **) {
    write_problem((Disguise){1, 1, 1});
    for (int order = 1; order <= 3; order++) {
        char *setting = format_text("scheme.order=%d", order);
        SOLVE("first", "--set", setting, "--set", "boundaries.unnamed=initial");
        SOLVE("cut", "--set", setting, "--set", "boundaries.unnamed=initial", "--ranks", "2");
        RUN(0, "cmp", "first/hashes.csv", "cut/hashes.csv");
        free(setting);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(renumbering_and_mirroring_keep_the_flow),
                                       SCRATCH_TEST(partitions_and_writers_keep_the_flow),
                                       SCRATCH_TEST(open_boundaries_survive_any_cut)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
