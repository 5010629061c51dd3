#include "verify/tests/reports/sweep_records.h"

#include <stdlib.h>

#include "solver/base/memory.h"
#include "verify/records.h"
#include "verify/system/files.h"

static const struct {
    const char *name, *device;
    double seconds;
} VARIANTS[] = {{"aos-cpu", "cpu", 12},
                {"flat-scalar", "cpu", 8},
                {"flat-cpu", "cpu", 2},
                {"flat-gpu", "gpu", 0.5},
                {"other", "cpu", 20}};
enum { GPU = 3, OUTSIDE = 4 };

typedef struct {
    int problem, variant, doublings, nodes, ranks;
    double cells, work;
} Run;

static json_t *kernels_json(Run run, double step) {
    static const char *const NAMES[] = {"reconstruction", "flux",      "update",
                                        "boundary",       "halo_pack", "halo_wait"};
    static const double SHARES[] = {0.6, 0.3, 0.05, 0.03, 0.02, 0};
    static const double FLOPS[] = {1e5, 6e4, 500, 500, 0, 0}; // per cell
    static const double BYTES[] = {1e5, 1e4, 4000, 500, 500, 0};
    json_t *kernels = json_object();
    for (int at = 0; at < 6; at++) {
        json_t *per_rank = json_array();
        for (int rank = 0; rank < run.ranks; rank++) {
            double work = run.work * (1 + (rank % 2 ? 0.01 : -0.01) * run.doublings);
            json_array_append_new(per_rank, json_real(at < 5 ? SHARES[at] * work : step - work));
        }
        json_object_set_new(kernels, NAMES[at],
                            json_pack("{sf so sf sf s{s{sf} s{ss}}}", "seconds_per_step",
                                      at < 5 ? SHARES[at] * run.work : step - run.work, "per_rank",
                                      per_rank, "flops_per_step", FLOPS[at] * run.cells,
                                      "bytes_per_step", BYTES[at] * run.cells, "counters",
                                      "PAPI_TOT_CYC", "per_step", 1234.0, "PAPI_DP_OPS",
                                      "unavailable", "no such <event>"));
    }
    return kernels;
}

static json_t *placement_json(Run run) {
    json_t *placement = json_array();
    for (int rank = 0; rank < run.ranks; rank++) {
        int local = rank % (run.ranks / run.nodes);
        json_array_append_new(placement,
                              json_pack("{si so s[iii] s[i] sn}", "rank", rank, "host",
                                        json_sprintf("node%d", rank * run.nodes / run.ranks),
                                        "cpus", 8 * local + 1, 8 * local + 2, 8 * local + 3, "numa",
                                        local / 2, "gpu_pci"));
    }
    return placement;
}

static void write_launch(const char *folder, Run run, int repeat) {
    static const double SPREAD[] = {1, 1.03, 0.98};
    run.work *= SPREAD[repeat % 3];
    double step = run.work * (1 + 0.01 * run.doublings + 0.005 * (run.nodes - 1));
    json_t *record =
        json_pack("{sf sf sf sf}", "seconds_per_step", step, "cells", run.cells, "setup_seconds",
                  1 + 10 * run.work, "peak_rss_bytes", 2e4 * run.cells + 1e8 * run.ranks);
    json_object_update_new(record, json_pack("{si si si s{ss}}", "nodes", run.nodes, "ranks",
                                             run.ranks, "threads", run.variant == GPU ? 1 : 3,
                                             "output_settings", "trace.hashes", "no"));
    double roof = run.nodes * (run.variant == GPU ? 8 : 1);
    if (run.variant != OUTSIDE)
        json_object_update_new(
            record,
            json_pack("{s{ss ss} si si sf sf sf ss ss ss ss so so s{sf sf} so s{ss}}", "device",
                      "kind", VARIANTS[run.variant].device, "name", "made up", "order",
                      3 + run.problem % 3, "steps", 100, "faces", 3 * run.cells, "unknowns",
                      50 * run.cells, "quadrature_points", 24 * run.cells, "mesh_hash", "m",
                      "operator_hash", "o", "initial_hash", "i", "state_hash", "s", "kernels",
                      kernels_json(run, step), "placement", placement_json(run), "ceilings",
                      "bandwidth", 2e11 * roof, "peak_flops", 2e12 * roof, "placement_flags",
                      run.variant == GPU && run.nodes == 2 && repeat == 1
                          ? json_pack("[s]", "ranks 0 and 1 share a GPU")
                          : json_array(),
                      "provenance", "compiler", "none: made-up records"));
    Error error = {};
    NewFile history;
    if (!folder_make(folder, &error) ||
        !record_write(folder, run.variant == OUTSIDE ? &OUTSIDE_RECORD : &RUN_RECORD, record,
                      &error) ||
        !record_write(folder, &LAUNCH_RECORD, json_pack("{si}", "exit_code", 0), &error) ||
        !new_file_start(folder, HISTORY_FILE, &history, &error))
        exit(error_report(&error));
    fputs("step\n0\n100\n", history.stream);
    new_file_finish(&history, &error);
}

static json_t *write_point(const char *folder, SweepShape shape, int problem, int variant,
                           int doublings) {
    int nodes = 1 << doublings;
    double growth = shape.weak ? nodes : 1;
    Run run = {problem,
               variant,
               doublings,
               nodes,
               nodes * shape.ranks_per_node,
               1e6 * growth,
               VARIANTS[variant].seconds * growth * (1 + 0.02 * (problem + 1) * doublings) / nodes};
    json_t *launches = json_array();
    for (int repeat = 0; repeat < shape.repeats; repeat++) {
        char *name = format_text("launches/%d.%d.%d.%d", problem, variant, nodes, repeat);
        char *path = format_text("%s/%s", folder, name);
        write_launch(path, run, repeat);
        json_array_append_new(launches, json_string(name));
        free(path);
        free(name);
    }
    return json_pack("{ss ss ss si si si sb sb so}", "variant", VARIANTS[variant].name, "device",
                     VARIANTS[variant].device, "build", "", "nodes", nodes, "ranks", run.ranks,
                     "threads", variant == GPU ? 1 : 3, "oversubscribed", false, "outside",
                     variant == OUTSIDE, "launches", launches);
}

void write_sweep(const char *folder, SweepShape shape) {
    json_t *problems = json_array();
    for (int problem = 0; problem < shape.problems; problem++) {
        json_t *points = nullptr;
        for (int size = 0; size < shape.sizes; size++) {
            if (size == 0 || shape.weak) {
                points = json_array();
                json_array_append_new(
                    problems,
                    json_pack("{so ss so}", "title", json_sprintf("case %d.%d", problem + 1, size),
                              "series", shape.weak ? "growing box" : "", "points", points));
            }
            for (int variant = 0; variant < shape.variants; variant++)
                json_array_append_new(points, write_point(folder, shape, problem, variant, size));
        }
    }
    Error error = {};
    if (!record_write(folder, &STUDY_RECORD,
                      json_pack("{ss ss si so}", "name", "made-up sweep", "machine", "none",
                                "cores", 64, "problems", problems),
                      &error))
        exit(error_report(&error));
}
