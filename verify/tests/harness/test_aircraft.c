// The shipped aircraft cases, on the coarsest meshes that there are.
#include "verify/tests/harness/support.h"

#if SANITIZED // the lowest order reaches the same code, at a fraction of the cost
#define WORK "scheme.order = 3\ntime.steps = 1\n"
#else
#define WORK "time.steps = 2\n"
#endif

static void variants_and_ranks_agree(void **) {
    write_file("study.ini",
               "[defaults]\ncase = lm1021, crm\nmesh.cells = 4000\ntime.residual = 0\n" WORK
               "[flat]\nvariants = flat-cpu\nranks = 1\n"
               "[aos]\nvariants = aos-cpu\nranks = 2\n");
    RUN(0, LOCKSTEP, "verify", "study.ini", "--out", "out");
    expect_in_file("stdout", "Verification passed");
}

static double imbalance(const char *partition) {
    RUN(0, LOCKSTEP, "run", "crm", "--ranks", "5", "--set", "mesh.cells=4000", "--set",
        "scheme.order=3", "--set", "time.steps=0", "--set", "time.residual=0", "--set",
        "output.fields=none", "--set", partition, "--out", "out", "--force");
    json_t *record = json_load_file("out/run.json", 0, nullptr);
    double found = record_number(record, "cost_imbalance");
    json_decref(record);
    return found;
}

static void ranks_get_equal_work(void **) {
    assert_true(imbalance("partition.method=graph") < 0.03);
    assert_true(imbalance("partition.method=stripes") > 0.03);
}

static void lm1021_writes_its_signature(void **) {
    RUN(0, LOCKSTEP, "run", "lm1021", "--set", "mesh.cells=4000", "--set", "scheme.order=3",
        "--set", "time.steps=0", "--set", "time.residual=0", "--out", "out");
    assert_int_equal(count_in_file("out/line.csv", "\n"), 1 + 441);
}

static void keys_of_the_box_are_refused(void **) {
    RUN(2, LOCKSTEP, "run", "crm", "--set", "mesh.shape=tet", "--dry-run");
    expect_message("mesh.shape is for the generated box");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(variants_and_ranks_agree),
        SCRATCH_TEST(ranks_get_equal_work),
        SCRATCH_TEST(lm1021_writes_its_signature),
        SCRATCH_TEST(keys_of_the_box_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
