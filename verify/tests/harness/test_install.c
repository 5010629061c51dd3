// An installed tree, moved elsewhere: its solvers, profiles, manual page and completion.
#include "verify/tests/harness/support.h"

static void expect_completion(const char *line, const char *choice) {
    const char *script =
        ". moved/share/bash-completion/completions/lockstep; PATH=$PWD/moved/bin:$PATH;"
        "read -ra COMP_WORDS <<<\"$0\"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
        "_lockstep; printf '<%s>' \"${COMPREPLY[@]}\"";
    RUN(0, "bash", "-c", script, line);
    expect_in_file("stdout", choice);
}

static void an_installed_tree_works_after_a_move(void **) {
    RUN(0, CMAKE, "--install", BUILD_FOLDER, "--prefix", "installed");
    RUN(0, "mv", "installed", "moved");
    write_file("study.ini", "[tiny]\n" TINY_PROBLEM "variants = aos-cpu, flat-cpu%s\nranks = 2\n",
               HAS_EMULATED_DEVICE ? ", flat-gpu" : "");
    RUN(0, "moved/bin/lockstep", "bench", "study.ini", "--out", "out");
    expect_in_file("stdout", "identical");
    expect_in_file("out/launches/1.1.1-aos-cpu-2x1/launch.json",
                   "moved/libexec/lockstep/solver-aos-cpu");
    RUN(0, "moved/bin/lockstep", "mesh", "make", "box.h5", "--set", "mesh.cells=27");
    RUN(0, "moved/bin/lockstep", "place", "--machine", "lumi-g");

    expect_in_file("moved/share/man/man1/lockstep.1", ".SH \"LOCKSTEP VERIFY PHYSICS\"");
    expect_in_file("moved/share/man/man1/lockstep.1", "\\-\\-restart FILE");
    expect_completion("lockstep pre", "<predict>");
    expect_completion("lockstep run tg", "<tgv>");
    expect_completion("lockstep run tgv --ran", "<--ranks>");
    expect_completion("lockstep run tgv --set scheme.or", "<scheme.order=>");
    expect_completion("lockstep bench quick --machine lu", "<lumi-g>");
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(an_installed_tree_works_after_a_move)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
