// The directories of an OpenFOAM case: what --force keeps, and what a resumed study compares.
#include "verify/system/files.h"

#include "verify/tests/harness/support.h"

#include <stdlib.h>
#include <unistd.h>

#define RUN_CASE LOCKSTEP, "run", "case", "--out", "out", "--set", "coupled.tolerance=none"
#define BENCH_STUDY LOCKSTEP, "bench", "study.ini", "--out", "out"
#define SHELL(command) RUN(0, "bash", "-e", "-c", (command))

// blockMesh rejects the space in the scratch directory's name, so it runs elsewhere.
static void create_case(void) {
    SHELL("work=$(mktemp -d); cp -RL " TUTORIALS "/pitzDaily $work/case; "
          "sed -i -E 's/^( *)\\([0-9]+ [0-9]+ 1\\)$/\\1(4 4 1)/' $work/case/system/blockMeshDict; "
          "(cd $work/case && blockMesh); mv $work/case .; rmdir $work");
}

static void test_force_keeps_user_files(void **) {
    create_case();
    RUN(0, RUN_CASE, "--set", "time.steps=2");
    SHELL("mkdir out/2024; echo mine | tee "
          "out/{2024/notes,2/yPlus,constant/body.stl,system/sample,system/fvSolution}");
    SHELL("cp -a out snapshot; cp case/constant/polyMesh/points .; echo '1(' "
          ">case/constant/polyMesh/points");
    RUN(2, RUN_CASE, "--force");
    SHELL("diff -r -x " MANIFEST_FILE " snapshot out; mv points case/constant/polyMesh");
    RUN(0, RUN_CASE, "--force", "--set", "time.steps=1");
    SHELL("test $(grep -rlx mine out | wc -l) = 5; cmp {case,out}/system/fvSolution");
    assert_true(file_exists("out", "1/U"));
    assert_false(file_exists("out", "2/U"));
}

static void test_resume_compares_mesh_content(void **) {
    create_case();
    write_file(
        "study.ini",
        "[a]\ncase = case\ntime.steps = 3\ncoupled.tolerance = none\ninstruments.ceilings = no\n");
    RUN(0, BENCH_STUDY);
    SHELL("touch case/constant/polyMesh{,/points}");
    RUN(0, BENCH_STUDY);
    expect_in_file("stdout", "0 are left");
    edit_file("case/constant/polyMesh/points", "0.0254", "0.0255");
    RUN(2, BENCH_STUDY);
    expect_message("polyMesh/points has changed");
}

int main(void) {
    enum { SKIPPED = 77 };
    if (access(TUTORIALS, F_OK) != 0)
        return SKIPPED;
    setenv("WM_PROJECT_DIR", "/usr/share/openfoam", false);
    const struct CMUnitTest tests[] = {SCRATCH_TEST(test_force_keeps_user_files),
                                       SCRATCH_TEST(test_resume_compares_mesh_content)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
