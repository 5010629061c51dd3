// The model of a step, on two ranks whose times can be worked out by hand.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "bench/prediction/costs.h"
#include "bench/prediction/extrapolate.h"

#undef fail // cmocka has a macro of the same name
#include <cmocka.h>

#define assert_near(found, expected) assert_float_equal((found), (expected), 1e-4)

typedef struct {
    Part parts[2];
    Message messages[2];
    Workload workload;
    Costs costs;
    Cluster cluster;
} Pair;

// On two nodes, each rank reconstructs for 8 s without ghosts and 2 s with them, and the averages
// take `bytes` seconds on the network.
static void make_pair(Pair *pair, double bytes) {
    Part part = {.cells = 100, .inner = {{8, 1}}, .rim = {{2, 1}}};
    *pair = (Pair){
        .parts = {part, part},
        .messages = {{0, 1, bytes}, {1, 0, bytes}},
        .workload = {.dimension = 3,
                     .stages = 5,
                     .part_count = 2,
                     .parts = pair->parts,
                     .message_count = {2},
                     .messages = {pair->messages, pair->messages}},
        .costs = {.phase = {1, 1}},
        .cluster = {.nodes = 2, .ranks_per_node = 1, .network = {0, 1}, .within_node = {0, 4}}};
}

static StepTime time_of(const Pair *pair) {
    return step_time(&pair->workload, &pair->costs, &pair->cluster);
}

static void work_hides_a_message_from_the_first_call_on(void **) {
    Pair pair;
    make_pair(&pair, 6);
    assert_near(time_of(&pair).seconds, 5 * 10);
    assert_near(time_of(&pair).network_bytes, 5 * 2 * 6);
    make_pair(&pair, 9);
    assert_near(time_of(&pair).halo, 5 * (2 + 9 - 8));
    pair.cluster.background_progress = true;
    assert_near(time_of(&pair).halo, 5 * (9 - 8));
}

static void latency_is_paid_by_messages_and_the_all_reduce(void **) {
    Pair pair;
    make_pair(&pair, 6);
    pair.cluster.network.latency = 0.5;
    pair.cluster.nodes = 1024;
    assert_near(time_of(&pair).all_reduce, 10 * 0.5);
    assert_near(time_of(&pair).seconds, 5 * 10.5 + 10 * 0.5);
}

static void a_copy_within_a_node_is_never_hidden(void **) {
    Pair pair;
    make_pair(&pair, 6);
    pair.cluster.nodes = 1;
    pair.cluster.ranks_per_node = 2;
    assert_near(time_of(&pair).halo, 5 * 6 / 4.0);
    assert_near(time_of(&pair).network_bytes, 0);
}

static void the_ranks_of_a_node_share_its_link(void **) {
    Pair pair;
    make_pair(&pair, 6);
    Part parts[] = {pair.parts[0], pair.parts[0], pair.parts[0], pair.parts[0]};
    Message messages[] = {{0, 2, 6}, {2, 0, 6}, {1, 3, 6}, {3, 1, 6}};
    pair.workload.parts = parts;
    pair.workload.messages[PHASE_RECONSTRUCTION] = messages;
    pair.workload.message_count[PHASE_RECONSTRUCTION] = 4;
    pair.workload.part_count = 4;
    pair.cluster.ranks_per_node = 2;
    assert_near(time_of(&pair).halo, 5 * (2 + 12 - 8));
}

static void a_gpu_pays_for_launches_and_hides_nothing(void **) {
    Pair pair;
    make_pair(&pair, 6);
    pair.costs.on_gpu = true;
    pair.costs.launch = 0.1;
    // In a stage: two reconstructions, the update, two copies and the unpacking. In a step: one
    // packing, and the copy of the time step.
    double launches = 0.1 * (5 * 6 + 2);
    assert_near(time_of(&pair).launches, launches);
    assert_near(time_of(&pair).seconds, 5 * (10 + 6) + launches);
}

static void test_large_gpu_partition_overlaps_its_second_half(void **) {
    Pair pair;
    make_pair(&pair, 6);
    pair.costs.on_gpu = true;
    pair.parts[0].cells = pair.parts[1].cells = 1e6;
    assert_near(time_of(&pair).halo, 5 * (4 + 6 - 8));
}

static void test_measured_launch_time_is_the_default(void **) {
    Pair pair;
    make_pair(&pair, 6);
    json_t *run = json_pack("{s{sf}}", "ceilings", "launch_seconds", 0.25);
    Request request = {.launch_seconds = INFINITY, .link_bandwidth = 1};
    Costs measured = costs_measured(run, &pair.workload, true, &request);
    assert_near(costs_carried(measured, 1, true, &request).launch, 0.25);
    request.launch_seconds = 0.5;
    assert_near(costs_carried(measured, 1, true, &request).launch, 0.5);
    json_decref(run);
}

static void the_slowest_rank_sets_the_pace(void **) {
    Pair pair;
    make_pair(&pair, 1);
    pair.parts[1].inner[PHASE_RECONSTRUCTION].amount = 12;
    assert_near(time_of(&pair).seconds, 5 * 14);
    assert_near(time_of(&pair).imbalance, 5 * 2);
}

static void a_gpus_launches_are_not_counted_twice(void **) {
    Pair pair;
    make_pair(&pair, 6);
    json_t *run =
        json_pack("{s{s{sf} s{sf} s{sf}}}", "kernels", "reconstruction", "seconds_per_step", 30.0,
                  "update", "seconds_per_step", 7.0, "halo_pack", "seconds_per_step", 8.0);
    Request request = {.launch_seconds = 0.1, .link_bandwidth = 1};
    pair.costs = costs_measured(run, &pair.workload, true, &request);
    assert_near(pair.costs.phase[PHASE_RECONSTRUCTION], (30 / 5.0 - 2 * 0.1) / 10);
    assert_near(time_of(&pair).kernels, 30 + 7);
    json_decref(run);
}

static void work_grows_with_volume_and_halos_with_surface(void **) {
    Pair pair;
    make_pair(&pair, 6);
    workload_scale(&pair.workload, 8);
    assert_near(pair.parts[0].cells, 800);
    assert_near(pair.parts[0].rim[PHASE_RECONSTRUCTION].amount, 2 * 4);
    assert_near(time_of(&pair).kernels, 5 * 10 * 8);
    assert_near(pair.messages[0].bytes, 6 * 4);
    // Parts of the same size if there are enough of them, and else those of eight nodes.
    assert_int_equal(sample_part_count(5e5, 8192e3, 8192, 8), 500);
    assert_int_equal(sample_part_count(5e5, 1e9, 8192, 16), 128);
    assert_int_equal(sample_part_count(5e5, 1e9, 16, 8), 16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_hides_a_message_from_the_first_call_on),
        cmocka_unit_test(latency_is_paid_by_messages_and_the_all_reduce),
        cmocka_unit_test(a_copy_within_a_node_is_never_hidden),
        cmocka_unit_test(the_ranks_of_a_node_share_its_link),
        cmocka_unit_test(a_gpu_pays_for_launches_and_hides_nothing),
        cmocka_unit_test(test_large_gpu_partition_overlaps_its_second_half),
        cmocka_unit_test(test_measured_launch_time_is_the_default),
        cmocka_unit_test(the_slowest_rank_sets_the_pace),
        cmocka_unit_test(a_gpus_launches_are_not_counted_twice),
        cmocka_unit_test(work_grows_with_volume_and_halos_with_surface),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
