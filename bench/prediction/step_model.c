#include "bench/prediction/step_model.h"

#include <math.h>
#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/domain/overlap.h"

// A rank's share in one halo.
typedef struct {
    double sent, received; // bytes
    double copy_seconds;   // from the ranks of its own node, which it does itself
    double
        network_seconds; // from the start of its messages from other nodes to the end of the last
} Traffic;

typedef struct {
    const Workload *workload;
    const Costs *costs;
    const Cluster *cluster;
    Traffic *traffic[PHASES]; // [parts]
    double *clock;            // [parts]
    double *posted;           // [parts] when the last of a rank's peers had sent
} Play;

static bool leaves_node(const Cluster *cluster, const Message *message) {
    return message->from / cluster->ranks_per_node != message->to / cluster->ranks_per_node;
}

// A rank's messages share its node's link with those of the other ranks there, and each must also
// leave the sender's node.
static void add_link_times(const Workload *workload, const Cluster *cluster, Phase phase,
                           Traffic *traffic) {
    int per_node = cluster->ranks_per_node;
    const Message *first = workload->messages[phase];
    const Message *end = first + workload->message_count[phase];
    double *in = NEW(double, workload->part_count / per_node + 1);
    double *out = NEW(double, workload->part_count / per_node + 1);
    for (const Message *message = first; message < end; message++) {
        if (leaves_node(cluster, message)) {
            in[message->to / per_node] += message->bytes;
            out[message->from / per_node] += message->bytes;
        }
    }
    for (const Message *message = first; message < end; message++) {
        double *seconds = &traffic[message->to].network_seconds;
        double busiest = fmax(in[message->to / per_node], out[message->from / per_node]);
        if (leaves_node(cluster, message))
            *seconds = fmax(*seconds, busiest / cluster->network.bandwidth);
    }
    free(out);
    free(in);
}

static Traffic *tally_traffic(const Workload *workload, const Cluster *cluster, Phase phase,
                              StepTime *time) {
    Traffic *traffic = NEW(Traffic, workload->part_count);
    add_link_times(workload, cluster, phase, traffic);
    for (size_t at = 0; at < workload->message_count[phase]; at++) {
        const Message *message = &workload->messages[phase][at];
        traffic[message->from].sent += message->bytes;
        traffic[message->to].received += message->bytes;
        time->halo_bytes += workload->stages * message->bytes;
        if (leaves_node(cluster, message)) {
            traffic[message->to].network_seconds += cluster->network.latency;
            time->network_bytes += workload->stages * message->bytes;
        } else {
            traffic[message->to].copy_seconds +=
                cluster->within_node.latency + message->bytes / cluster->within_node.bandwidth;
        }
    }
    return traffic;
}

LaunchCounts count_launches(const Workload *workload, const Part *part) {
    double per_step = 1.0 / workload->stages;
    // A halo takes a copy, and a kernel that packs or unpacks it. The update packs the averages,
    // except before the first stage.
    LaunchCounts counts = {.boundary = part->boundary.batches,
                           .update = 1 + per_step,
                           .send = {[PHASE_RECONSTRUCTION] = 1 + per_step, [PHASE_FLUX] = 2},
                           .receive = {2, 2}};
    for (Phase phase = 0; phase < PHASES; phase++) {
        int slices = workload->message_count[phase] > 0 ? get_slice_count(true, part->cells) : 1;
        counts.inner[phase] = part->inner[phase].batches * slices;
        counts.rim[phase] = part->rim[phase].batches;
    }
    return counts;
}

// The seconds that each piece of a rank's stage takes, launches included.
typedef struct {
    double overlapped[PHASES], rim[PHASES], update;
    double send[PHASES], receive[PHASES];
    double first_slice[PHASES]; // until MPI is first called
} StageSeconds;

static StageSeconds compute_stage_seconds(const Play *play, const Costs *costs, int rank) {
    const Part *part = &play->workload->parts[rank];
    LaunchCounts counts = count_launches(play->workload, part);
    StageSeconds seconds = {.update =
                                part->cells * costs->cell_update + counts.update * costs->launch};
    for (Phase phase = 0; phase < PHASES; phase++) {
        const Traffic *traffic = &play->traffic[phase][rank];
        seconds.overlapped[phase] =
            part->inner[phase].amount * costs->phase[phase] + counts.inner[phase] * costs->launch;
        seconds.first_slice[phase] =
            seconds.overlapped[phase] / get_slice_count(costs->on_gpu, part->cells);
        seconds.rim[phase] =
            part->rim[phase].amount * costs->phase[phase] + counts.rim[phase] * costs->launch;
        if (traffic->sent > 0)
            seconds.send[phase] =
                traffic->sent * costs->packed_byte + counts.send[phase] * costs->launch;
        if (traffic->received > 0)
            seconds.receive[phase] =
                traffic->received * costs->packed_byte + counts.receive[phase] * costs->launch;
    }
    seconds.overlapped[PHASE_FLUX] +=
        part->boundary.amount * costs->boundary_point + counts.boundary * costs->launch;
    return seconds;
}

static void play_phase(const Play *play, Phase phase) {
    const Workload *workload = play->workload;
    for (int rank = 0; rank < workload->part_count; rank++) {
        play->clock[rank] += compute_stage_seconds(play, play->costs, rank).send[phase];
        play->posted[rank] = 0;
    }
    for (size_t at = 0; at < workload->message_count[phase]; at++) {
        const Message *message = &workload->messages[phase][at];
        play->posted[message->to] = fmax(play->posted[message->to], play->clock[message->from]);
    }
    for (int rank = 0; rank < workload->part_count; rank++) {
        StageSeconds seconds = compute_stage_seconds(play, play->costs, rank);
        const Traffic *traffic = &play->traffic[phase][rank];
        double sent = play->clock[rank];
        double delay = play->cluster->background_progress ? 0 : seconds.first_slice[phase];
        double started = fmax(play->posted[rank], sent + delay);
        double copied =
            fmax(play->posted[rank], sent + seconds.overlapped[phase]) + traffic->copy_seconds;
        play->clock[rank] = fmax(copied, started + traffic->network_seconds) +
                            seconds.receive[phase] + seconds.rim[phase];
    }
}

static double sum_kernel_seconds(StageSeconds seconds) {
    double sum = seconds.update;
    for (Phase phase = 0; phase < PHASES; phase++)
        sum += seconds.overlapped[phase] + seconds.rim[phase];
    return sum;
}

static double launch_seconds(const Play *play, int rank) {
    StageSeconds seconds =
        compute_stage_seconds(play, &(Costs){.launch = play->costs->launch}, rank);
    double sum = sum_kernel_seconds(seconds);
    for (Phase phase = 0; phase < PHASES; phase++)
        sum += seconds.send[phase] + seconds.receive[phase];
    return play->workload->stages * sum;
}

// Recursive doubling, within the nodes and then between them.
static double all_reduce_seconds(const Cluster *cluster) {
    return ceil(log2(cluster->ranks_per_node)) * cluster->within_node.latency +
           ceil(log2(cluster->nodes)) * cluster->network.latency;
}

static void sum_up(const Play *play, StepTime *time) {
    const Workload *workload = play->workload;
    double last = 0;
    double slowest = 0;
    for (int rank = 0; rank < workload->part_count; rank++) {
        double kernels =
            workload->stages * sum_kernel_seconds(compute_stage_seconds(play, play->costs, rank));
        last = fmax(last, play->clock[rank]);
        slowest = fmax(slowest, kernels);
        time->kernels += kernels / workload->part_count;
        time->launches += launch_seconds(play, rank) / workload->part_count;
    }
    time->imbalance = fmax(0, slowest - time->kernels);
    time->halo = time->halo_bytes > 0 ? fmax(0, last - slowest) : 0;
    time->all_reduce = all_reduce_seconds(play->cluster);
    time->seconds = time->kernels + time->imbalance + time->halo + time->all_reduce;
}

StepTime step_time(const Workload *workload, const Costs *costs, const Cluster *cluster) {
    StepTime time = {};
    Play play = {.workload = workload,
                 .costs = costs,
                 .cluster = cluster,
                 .clock = NEW(double, workload->part_count),
                 .posted = NEW(double, workload->part_count)};
    for (Phase phase = 0; phase < PHASES; phase++)
        play.traffic[phase] = tally_traffic(workload, cluster, phase, &time);
    for (int stage = 0; stage < workload->stages; stage++) {
        for (Phase phase = 0; phase < PHASES; phase++)
            play_phase(&play, phase);
        for (int rank = 0; rank < workload->part_count; rank++)
            play.clock[rank] += compute_stage_seconds(&play, costs, rank).update;
    }
    sum_up(&play, &time);
    for (Phase phase = 0; phase < PHASES; phase++)
        free(play.traffic[phase]);
    free(play.posted);
    free(play.clock);
    return time;
}
