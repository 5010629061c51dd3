#include "reports/analysis/gains.h"

#include <math.h>
#include <stdlib.h>

#include "solver/base/memory.h"

// How much of its hardware a peer shares with a row, from most to least.
typedef enum { SAME_RANKS, SAME_CORES, SAME_NODES, LIKENESS_COUNT } Likeness;

typedef struct {
    const Group *group;
    json_t *fastest; // a key of peer_key's, to the index of the fastest row with it
} Peers;

// A null variant stands for any outside program.
static char *peer_key(const Row *row, const char *variant, Likeness likeness) {
    const PointResult *point = row->point;
    return format_text("%p %d %d %d %s %s", (const void *)row->problem, point->nodes,
                       likeness <= SAME_CORES ? row_cores(row) : 0,
                       likeness == SAME_RANKS ? point->ranks : 0, variant ? variant : "",
                       variant ? point->build : "");
}

static const Row *look_up(const Peers *peers, const char *key) {
    const json_t *index = json_object_get(peers->fastest, key);
    return index ? &peers->group->rows[json_integer_value(index)] : nullptr;
}

static void enter(Peers *peers, size_t index) {
    const Row *row = &peers->group->rows[index];
    for (Likeness likeness = SAME_RANKS; likeness < LIKENESS_COUNT; likeness++) {
        char *key = peer_key(row, row->point->outside ? nullptr : row->point->variant, likeness);
        const Row *rival = look_up(peers, key);
        if (!rival || row->metric[METRIC_SECONDS] < rival->metric[METRIC_SECONDS])
            json_object_set_new(peers->fastest, key, json_integer((json_int_t)index));
        free(key);
    }
}

static const Row *find_peer(const Peers *peers, const Row *row, const char *variant,
                            Likeness likeness) {
    // Only a GPU, which few cores drive, is compared with a run on another number of them.
    Likeness least = point_is_on(row->point, "gpu") ? SAME_NODES : SAME_CORES;
    const Row *peer = nullptr;
    for (; !peer && likeness <= least; likeness++) {
        char *key = peer_key(row, variant, likeness);
        peer = look_up(peers, key);
        free(key);
    }
    return peer;
}

static double gain(const Row *from, const Row *to) {
    return from && to ? row_effort(from) / row_effort(to) : NAN;
}

static void compare(const Peers *peers, Row *row) {
    double *metric = row->metric;
    bool on_gpu = point_is_on(row->point, "gpu");
    row->baseline = find_peer(peers, row, BASELINE_VARIANT, SAME_RANKS);
    metric[METRIC_SPEED_UP] = gain(row->baseline, row);
    if (row->point->outside)
        return;
    row->outside = find_peer(peers, row, nullptr, on_gpu ? SAME_NODES : SAME_CORES);
    metric[METRIC_OUTSIDE_GAIN] = gain(row->outside, row);
    if (on_gpu && row_is_variant(row, "aos-gpu")) {
        metric[METRIC_GPU_GAIN] = gain(find_peer(peers, row, BASELINE_VARIANT, SAME_NODES), row);
    } else if (on_gpu) {
        const Row *aos = find_peer(peers, row, "aos-gpu", SAME_RANKS);
        bool as_many_gpus = aos && aos->point->ranks == row->point->ranks;
        metric[METRIC_LAYOUT_GAIN] = gain(as_many_gpus ? aos : nullptr, row);
        metric[METRIC_GPU_GAIN] = gain(find_peer(peers, row, "flat-cpu", SAME_NODES), row);
    } else if (row_is_variant(row, "flat-scalar")) {
        metric[METRIC_LAYOUT_GAIN] = metric[METRIC_SPEED_UP];
    } else if (row_is_variant(row, "flat-cpu")) {
        const Row *scalar = find_peer(peers, row, "flat-scalar", SAME_RANKS);
        metric[METRIC_LAYOUT_GAIN] = gain(row->baseline, scalar);
        metric[METRIC_SIMD_GAIN] = gain(scalar, row);
    }
}

void gains_find(Group *group) {
    Peers peers = {group, json_object()};
    for (size_t at = 0; at < group->count; at++)
        if (row_is_ranked(&group->rows[at]))
            enter(&peers, at);
    for (size_t at = 0; at < group->count; at++)
        if (row_is_ranked(&group->rows[at]))
            compare(&peers, &group->rows[at]);
    json_decref(peers.fastest);
}
