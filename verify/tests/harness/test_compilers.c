// The CPU variants give the same bits as those of a build by another compiler.
#include "verify/tests/harness/support.h"

#include <unistd.h>

#include "verify/system/files.h"

static void both_builds_agree(void **) {
    assert_int_equal(symlink(PEER_BUILD_FOLDER, "peer"), 0);
    write_file("study.ini", "[compilers]\n" INVARIANCE_MATRIX
                            "variants = flat-cpu, flat-scalar, aos-cpu\nbuilds = this, peer\n");
    RUN(0, LOCKSTEP, "verify", "study.ini", "--out", "out");
    expect_in_file("stdout", "Verification passed");
    expect_in_file("out/report.html", "<dd>Clang ");
    expect_in_file("out/report.html", "<dd>GNU ");
}

int main(void) {
    enum { SKIPPED = 77 };
    if (!file_exists(PEER_BUILD_FOLDER, "libexec/lockstep")) {
        puts("Skipped: " PEER_BUILD_FOLDER " is not built.");
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {SCRATCH_TEST(both_builds_agree)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
