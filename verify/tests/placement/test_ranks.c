// How a rank follows a plan, and how its faults are flagged.
#include <sched.h>

#include "solver/system/assignment.h"
#include "solver/system/cpus.h"
#include "solver/system/flags.h"
#include "solver/system/gpu.h"
#include "verify/tests/harness/support.h"

static const char SOLVER[] = BUILD_FOLDER "/libexec/lockstep/solver-flat-cpu";
static const char CASE[] = SHIPPED "/cases/tgv.ini";

static void expect_gpu(const char *buses, int rank, int expected, const char *address) {
    static const char *const ARCHITECTURES[] = {"sm_90", "gfx90a"};
    setenv("BUSES", buses, 1);
    for (int at = 0; at < 2; at++) {
        int device = -1;
        assert_true(assignment_choose_gpu(ARCHITECTURES[at], ((int)strlen(buses) + 1) / 3, rank,
                                          &device, &(Error){}));
        assert_int_equal(device, expected);
        assert_string_equal(gpu_in_use()->pci.text, address);
    }
}

static void finds_the_planned_gpu_whatever_is_visible(void **) {
    setenv(ASSIGNED_GPUS, "0000:d1:00.0/0000:c6:00.0", 1);
    expect_gpu("c1 c6 c9 d1", 0, 3, "0000:d1:00.0");
    expect_gpu("d1 c6", 0, 0, "0000:d1:00.0");
    expect_gpu("c9", 1, 0, "0000:c9:00.0");
    setenv(ASSIGNED_GPUS, "3/2", 1);
    expect_gpu("c1 c6 c9 d1", 1, 2, "0000:c9:00.0");
    expect_gpu("c9", 1, 0, "0000:c9:00.0");
    int device = 0;
    assert_false(assignment_choose_gpu("sm_90", 1, 2, &device, &(Error){}));
    unsetenv(ASSIGNED_GPUS);
    expect_gpu("c1 c6", 3, 1, "0000:c6:00.0");
}

// Two ranks on two NUMA nodes, of which the first has a GPU. `expected` is the one flag, or null.
static void expect_flag(const char *first, const char *second, const char *gpu,
                        const char *expected) {
    static const char GPU[] = "<object type=\"PCIDev\" gp_index=\"99\" pci_busid=\"0000:c1:00.0\" "
                              "pci_type=\"0380 [1002:7408] [1002:0b0c] 00\"/>\n";
    hwloc_topology_t topology = nullptr;
    char *xml = nullptr;
    int length = 0;
    hwloc_topology_init(&topology);
    hwloc_topology_set_synthetic(topology, "package:2 [numa] core:2 pu:2");
    hwloc_topology_load(topology);
    hwloc_topology_export_xmlbuffer(topology, &xml, &length, 0);
    const char *core = strstr(xml, "<object type=\"Core\"");
    write_file("node.xml", "%.*s%s%s", (int)(core - xml), xml, GPU, core);
    hwloc_free_xmlbuffer(topology, xml);
    hwloc_topology_destroy(topology);
    hwloc_topology_init(&topology);
    hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_ALL);
    hwloc_topology_set_xml(topology, "node.xml");
    assert_int_equal(hwloc_topology_load(topology), 0);

    hwloc_bitmap_t none = hwloc_bitmap_alloc();
    RankSeen ranks[] = {{0, 1, hwloc_bitmap_alloc(), none, {"0000:c1:00.0"}},
                        {1, 1, hwloc_bitmap_alloc(), none, pci_address_parse(gpu)}};
    assert_true(cpus_parse(first, ranks[0].cpus) && cpus_parse(second, ranks[1].cpus));
    json_t *flags = json_array();
    placement_find_flags(topology, "n1", ranks, 2, flags);
    assert_int_equal(json_array_size(flags), expected != nullptr);
    if (expected)
        assert_non_null(strstr(json_string_value(json_array_get(flags, 0)), expected));
    json_decref(flags);
    hwloc_bitmap_free(none);
    hwloc_bitmap_free(ranks[0].cpus);
    hwloc_bitmap_free(ranks[1].cpus);
    hwloc_topology_destroy(topology);
}

static void flags_each_fault(void **) {
    expect_flag("0", "2", "", nullptr);
    expect_flag("0", "1", "", "shared cores: ranks 0-1 on n1");
    expect_flag("0", "2", "0000:c1:00.0", "shared GPUs: ranks 0-1 on n1");
    expect_flag("4", "2", "", "far placement: rank 0 on n1");
    expect_flag("0", "2,4", "", "far placement: rank 1 on n1");
}

// Both ranks are told to take one CPU, which no launcher would do by itself.
static void a_run_records_what_its_ranks_got(void **) {
    int cpu = sched_getcpu();
    char plan[64];
    snprintf(plan, sizeof plan, ASSIGNED_CPUS "=%d/%d", cpu, cpu);
    RUN(0, "env", plan, "OMP_NUM_THREADS=1", "OMPI_ALLOW_RUN_AS_ROOT=1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", "OMPI_MCA_rmaps_base_oversubscribe=1",
        "OMPI_MCA_mpi_yield_when_idle=1", "mpirun", "-n", "2", "--bind-to", "none", SOLVER, CASE,
        ".", "mesh.divisions=5 5 5", "scheme.order=3", "time.steps=1");
    json_t *run = json_load_file("run.json", 0, nullptr);
    int got[2] = {-1, -1};
    assert_int_equal(json_unpack(run, "{s[{s[i!] sn} {s[i!]} !]}", "placement", "cpus", &got[0],
                                 "gpu_pci", "cpus", &got[1]),
                     0);
    assert_int_equal(got[0], cpu);
    assert_int_equal(got[1], cpu);
    json_decref(run);
    expect_in_file("run.json", "shared cores: ranks 0-1");
}

static void doctor_names_what_it_finds_and_advises_on_the_rest(void **) {
    RUN(0, "env", "BUSES=c1", "PATH=/nowhere", LOCKSTEP, "doctor");
    expect_in_file("stdout", "Stand-in 0 (sm_90) at 0000:c1:00.0");
    expect_in_file("stdout", "missing  gnuplot");
    expect_in_file("stdout", "-> Install it");
    RUN(0, LOCKSTEP, "doctor", "--json");
    json_t *findings = json_load_file("stdout", 0, nullptr);
    assert_string_equal(record_text(json_array_get(findings, 0), "name"), "MPI");
    assert_true(json_is_true(json_object_get(json_array_get(findings, 0), "found")));
    json_decref(findings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_planned_gpu_whatever_is_visible),
        SCRATCH_TEST(flags_each_fault),
        SCRATCH_TEST(a_run_records_what_its_ranks_got),
        SCRATCH_TEST(doctor_names_what_it_finds_and_advises_on_the_rest),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
