// Bad input and blow-ups: the right exit code and one message, on one rank and on several.
#include "verify/tests/harness/support.h"

#include "solver/base/index.h"
#include "verify/system/files.h"

static const char *const RANKS[] = {"1", "3"};

static void expect_bad_input(const char *place, const char *cause) {
    for (size_t at = 0; at < COUNT_OF(RANKS); at++) {
        RUN(2, LOCKSTEP, "run", "case.ini", "--ranks", RANKS[at], "--out", "out");
        expect_message(place);
        expect_message(cause);
        // `lockstep` passes on one message, so look at what the ranks themselves said too.
        if (file_exists("out", "solver.log"))
            assert_int_equal(count_in_file("out/solver.log", "lockstep: "), 1);
    }
}

static void write_case(void) {
    write_file("case.ini", "[time]\nsteps = 1\n[mesh]\nfile = box.msh\n");
}

static void a_bad_key(void **) {
    write_file("case.ini", "[time]\nstesp = 1\n");
    expect_bad_input("case.ini:2: ", "did you mean 'time.steps'?");
}

static void a_missing_mesh(void **) {
    write_case();
    expect_bad_input("case.ini:4: ", "box.msh cannot be opened: No such file");
}

static void a_truncated_mesh(void **) {
    write_case();
    make_gmsh_box("whole.msh", "3");
    RUN(0, "sh", "-c", "head -n 300 whole.msh >box.msh");
    expect_bad_input("box.msh:30", "ends");
}

// One brick whose sides at x = 0 and x = 1 are declared periodic, but differ in height.
static void unmatched_periodic_faces(void **) {
    write_case();
    write_file("box.msh",
               "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n8\n"
               "1 0 0 0\n2 1 0 0\n3 1 1 0\n4 0 1 0\n5 0 0 1\n6 1 0 1\n7 1 1 1.5\n8 0 1 1\n"
               "$EndNodes\n$Elements\n3\n"
               "1 3 2 0 1 1 4 8 5\n2 3 2 0 2 2 3 7 6\n3 5 2 0 1 1 2 3 4 5 6 7 8\n"
               "$EndElements\n$Periodic\n1\n2 2 1\n"
               "Affine 1 0 0 1 0 1 0 0 0 0 1 0 0 0 0 1\n4\n2 1\n3 4\n6 5\n7 8\n"
               "$EndPeriodic\n");
    expect_bad_input("box.msh:", "periodic");
}

static void a_blow_up(void **) {
    for (size_t at = 0; at < COUNT_OF(RANKS); at++) {
        RUN(3, LOCKSTEP, "run", "tgv", "--set", "mesh.cells=216", "--set", "time.cfl=50", "--ranks",
            RANKS[at], "--out", "out", "--force");
        expect_message("step ");
        expect_message("cell ");
        expect_message(" at position (");
        assert_int_equal(count_in_file("out/solver.log", "lockstep: "), 1);
        expect_in_file("out/run.json", "\"failed\"");
        expect_not_in_file("out/run.json", "seconds");
        expect_not_in_file("stdout", "time/step");
    }
}

static void a_missing_launcher(void **) {
    write_file("node.ini", "[launcher]\ncommand = no-such-launcher -n {ranks}\n");
    RUN(4, LOCKSTEP, "run", "tgv", "--ranks", "2", "--machine", "node.ini");
    expect_message("cannot start no-such-launcher");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_bad_key),        SCRATCH_TEST(a_missing_mesh),
        SCRATCH_TEST(a_truncated_mesh), SCRATCH_TEST(unmatched_periodic_faces),
        SCRATCH_TEST(a_blow_up),        SCRATCH_TEST(a_missing_launcher),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
