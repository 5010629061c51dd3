// `lockstep place`, against documented masks and captures of real nodes.
#include "solver/base/memory.h"
#include "verify/system/files.h"
#include "verify/tests/harness/support.h"

#define LUMI_WITHHELD "--set", "node.withheld=0,8,16,24,32,40,48,56"
#define LUMI                                                                                       \
    "--set", "node.synthetic=package:1 numa:4 l3:2 core:8 pu:1", LUMI_WITHHELD, "--set",           \
        "node.gpu_cores=48-55 56-63 16-23 24-31 0-7 8-15 32-39 40-47"
#define PLACE(code, ...) RUN(code, LOCKSTEP, "place", __VA_ARGS__)

// From the LUMI user guide.
static const char SEVEN_CORES[] =
    "mask_cpu:0xfe000000000000,0xfe00000000000000,0xfe0000,0xfe000000,"
    "0xfe,0xfe00,0xfe00000000,0xfe0000000000\n";
static const char SIX_CORES[] = "mask_cpu:0x7e000000000000,0x7e00000000000000,0x7e0000,0x7e000000,"
                                "0x7e,0x7e00,0x7e00000000,0x7e0000000000\n";

static void gives_the_masks_of_lumi(void **) {
    PLACE(0, LUMI, "--out", "plan");
    expect_in_file("stdout", SEVEN_CORES);
    assert_int_equal(count_in_file("plan/placement.svg", ">x</text>"), 8);
    PLACE(0, LUMI, "--threads", "6");
    expect_in_file("stdout", SIX_CORES);
}

static void follows_a_profile_and_its_base(void **) {
    PLACE(0, "--machine", "frontier");
    expect_in_file("stdout", SEVEN_CORES);
    write_file("mine.ini", "[machine]\nbase = lumi-g\n[node]\nwithheld =\n");
    PLACE(0, "--machine", "mine.ini");
    expect_in_file("stdout", "mask_cpu:0xff000000000000,");
    PLACE(0, "--machine", "perlmutter");
    expect_in_file("stdout", "mask_cpu:0xffff000000000000,0xffff00000000,0xffff0000,0xffff\n");
    PLACE(0, "--machine", "slurm");
    expect_in_file("stderr", "may not be a compute node");
}

static void spreads_cpu_variants(void **) {
    PLACE(0, LUMI, "--variant", "flat-cpu", "--ranks", "4", "--threads", "2");
    expect_in_file("stdout", "mask_cpu:0x6,0x60000,0x600000000,0x6000000000000\n");
    PLACE(0, "--set", "node.synthetic=numa:2 core:10 pu:1", "--set", "node.withheld=0-1");
    expect_in_file("stdout", "mask_cpu:0x3fc,0x3fc00\n");
}

static void warns_of_compromises_and_refuses_the_impossible(void **) {
    PLACE(0, LUMI, "--ranks", "1", "--threads", "9");
    expect_in_file("stdout", " 49-55,57-58 ");
    expect_in_file("stderr", "far from the GPU");
    PLACE(0, LUMI, "--ranks", "16");
    expect_in_file("stderr", "shared GPUs");
    PLACE(2, LUMI, "--threads", "8");
    expect_message("56 usable cores");
    PLACE(2, LUMI, "--set", "node.withheld=3-");
    expect_message("must list CPUs");
    write_file("cut.xml", "<topology version=\"2.0\">");
    PLACE(2, "--topology", "cut.xml");
    expect_message("cut.xml");
}

static void place_capture(int code, const char *name, const char *option, const char *value) {
    char *path = format_text(TOPOLOGIES "/%s.xml", name);
    PLACE(code, "--topology", path, option, value);
    free(path);
}

static void places_real_nodes(void **) {
    if (!file_exists(TOPOLOGIES, "eas-tioga.xml"))
        skip();
    place_capture(0, "eas-tioga", LUMI_WITHHELD);
    expect_in_file("stdout", SEVEN_CORES);
    place_capture(0, "coral-lassen", "--json", nullptr);
    expect_in_file("stdout", "\"rank\": 2, \"gpu_pci\": \"0035:03:00.0\", \"cpus\": [96, 100,");
    place_capture(0, "epyc-corona-p2", "--json", nullptr);
    expect_in_file("stdout", "\"rank\": 0, \"gpu_pci\": \"0000:63:00.0\", \"cpus\": [0, 1,");
    expect_in_file("stdout", "\"rank\": 4, \"gpu_pci\": \"0000:e3:00.0\", \"cpus\": [24, 25,");
    place_capture(2, "nvidiaDGX2", "--json", nullptr);
    place_capture(0, "nvidiaDGX2", "--json", "--ranks=4");
    expect_in_file("stdout", "\"rank\": 2, \"gpu_pci\": \"0000:b7:00.0\", \"cpus\": [24]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(gives_the_masks_of_lumi),
        SCRATCH_TEST(follows_a_profile_and_its_base),
        SCRATCH_TEST(spreads_cpu_variants),
        SCRATCH_TEST(warns_of_compromises_and_refuses_the_impossible),
        SCRATCH_TEST(places_real_nodes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
