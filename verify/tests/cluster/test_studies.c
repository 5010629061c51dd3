// Study files and machine profiles, seen through the commands that --dry-run prints.
#include "verify/tests/harness/support.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "bench/study/pairwise.h"
#include "solver/base/index.h"
#include "verify/system/files.h"

static void dry_run(int code, const char *study) {
    write_file("node.ini",
               "[node]\ncores = 4\n[launcher]\ncommand = start -n {ranks} -c {threads}\n"
               "[environment]\nGreeting = two words\n");
    RUN(code, LOCKSTEP, "bench", study, "--machine", "node.ini", "--dry-run", "--out", "out");
    assert_false(file_exists(".", "out"));
}

static void a_section_is_a_matrix_over_the_defaults(void **) {
    write_file("study.ini", "[defaults]\ncase = tgv\ntime.steps = 2\nscheme.order = 5\n"
                            "[a]\nscheme.order = 3,4\nvariants = aos-cpu, flat-cpu\nranks = 1, 2\n"
                            "threads = all\n[b]\nranks = all\n");
    dry_run(0, "study.ini");
    assert_int_equal(count_in_file("stdout", "time.steps=2"), 9);
    assert_int_equal(count_in_file("stdout", "scheme.order=3"), 4);
    assert_int_equal(count_in_file("stdout", "scheme.order=5"), 1);
    assert_int_equal(count_in_file("stdout", "solver-aos-cpu"), 4);
    assert_int_equal(count_in_file("stdout", "OMP_NUM_THREADS=4"), 4);
    assert_int_equal(count_in_file("stdout", "OMP_NUM_THREADS=2 start -n 2 -c 2 "), 4);
    assert_int_equal(count_in_file("stdout", "start -n 4 -c 1 "), 1);
    assert_int_equal(count_in_file("stdout", "'Greeting=two words'"), 9);
}

static void equal_settings_are_one_problem_and_repeats_interleave(void **) {
    write_file("study.ini", "[a]\ncase = tgv\nrepeats = 2\n"
                            "[b]\ncase = tgv\ntime.end = 20.0\nranks = 1, 2\n");
    dry_run(0, "study.ini");
    assert_int_equal(count_in_file("stdout", "solver-flat-cpu"), 3);
    RUN(0, "sh", "-c", "\"$0\" bench study.ini --dry-run | grep -o 'launches/[0-9.]*'", LOCKSTEP);
    expect_in_file("stdout", "launches/1.1.1\nlaunches/1.2.1\nlaunches/1.1.2\n");
}

static void paths_start_from_the_study(void **) {
    assert_int_equal(mkdir("my study", 0777), 0);
    write_file("my study/box.msh", "\n");
    write_file("my study/own.ini", "[time]\nsteps = 1\n");
    write_file("my study/study.ini", "[a]\ncase = own.ini\nmesh.file = box.msh\n");
    dry_run(0, "my study/study.ini");
    expect_in_file("stdout", "'my study/own.ini'");
    expect_in_file("stdout", "'mesh.file=my study/box.msh'");
}

static void mistakes_are_found_before_anything_runs(void **) {
    static const char *const MISTAKES[][2] = {
        {"variant = aos-cpu", "study.ini:3: unknown key 'variant'; did you mean 'variants'?"},
        {"order = 3", "study.ini:3: unknown key 'order'; did you mean 'scheme.order'?"},
        {"variants = flat-cpu, soa", "study.ini:3: variants must be aos-cpu, "},
        {"scheme.order = 3, 99", "study.ini:3: scheme.order must be"},
        {"ranks = 1, 0", "study.ini:3: ranks must be"},
        {"ranks = 1,, 2", "study.ini:3: ranks has an empty value"},
        {"time.cfl = 1,5", "study.ini:3: '1,5' is ambiguous"},
        {"mesh.cells = 32,768", "study.ini:3: '32,768' is ambiguous"},
        {"repeats = 1, 2", "study.ini:3: repeats takes one value"},
        {"builds = this, nowhere", "study.ini:3: builds must be"},
        {"[b]\ncase = tvg", "study.ini:4: 'tvg' is neither a file nor one of the shipped cases"},
        {"[b]", "study.ini:3: [b] names no case"},
        {"[A]", "study.ini:3: there is a section [A] already"},
    };
    for (size_t at = 0; at < COUNT_OF(MISTAKES); at++) {
        write_file("study.ini", "[a]\ncase = tgv\n%s\n", MISTAKES[at][0]);
        dry_run(2, "study.ini");
        expect_message(MISTAKES[at][1]);
    }
    write_file("node.ini", "[launcher]\ncomand = srun\n");
    RUN(2, LOCKSTEP, "run", "tgv", "--machine", "node.ini");
    expect_message("node.ini:2: unknown key 'launcher.comand'; did you mean 'launcher.command'?");
}

static size_t distinct_pairs(Matrix matrix, const bool *chosen, size_t axis, size_t other) {
    bool met[4][4] = {};
    size_t count = 0;
    for (size_t row = 0; row < matrix_row_count(matrix); row++) {
        bool *pair = &met[matrix_value(matrix, row, axis)][matrix_value(matrix, row, other)];
        count += chosen[row] && !*pair;
        *pair |= chosen[row];
    }
    return count;
}

static void a_pairwise_sample_is_small_and_holds_every_pair(void **) {
    enum { BLOCK = 4 * 4 * 2 };
    static const size_t LENGTHS[] = {2, 3, 4, 4, 2};
    Matrix matrix = {COUNT_OF(LENGTHS), LENGTHS};
    bool *chosen = pairwise_sample(matrix, BLOCK);
    for (size_t axis = 0; axis < matrix.axis_count; axis++)
        for (size_t other = 0; other < axis; other++)
            assert_int_equal(distinct_pairs(matrix, chosen, axis, other),
                             LENGTHS[axis] * LENGTHS[other]);
    size_t total = 0;
    for (size_t start = 0; start < matrix_row_count(matrix); start += BLOCK) {
        size_t in_block = 0;
        for (size_t row = start; row < start + BLOCK; row++)
            in_block += chosen[row];
        assert_true(in_block == 0 || (chosen[start] && in_block > 1));
        total += in_block;
    }
    assert_in_range(total, 16, 26);
    free(chosen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_section_is_a_matrix_over_the_defaults),
        SCRATCH_TEST(equal_settings_are_one_problem_and_repeats_interleave),
        SCRATCH_TEST(paths_start_from_the_study),
        SCRATCH_TEST(mistakes_are_found_before_anything_runs),
        cmocka_unit_test(a_pairwise_sample_is_small_and_holds_every_pair),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
