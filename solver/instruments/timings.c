#include "solver/instruments/timings.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/instruments/gather.h"

// Over regions [first, end) of seconds[ranks][REGION_COUNT].
static double slowest_rank(const double *seconds, int ranks, Region first, Region end) {
    double slowest = 0;
    for (int rank = 0; rank < ranks; rank++, seconds += REGION_COUNT) {
        double sum = 0;
        for (Region region = first; region < end; region++)
            sum += seconds[region];
        slowest = fmax(slowest, sum);
    }
    return slowest;
}

static json_t *kernel_json(const Counters *counters, Region region, const double *seconds,
                           int ranks, double steps) {
    json_t *per_rank = json_array();
    double sum = 0;
    for (int rank = 0; rank < ranks; rank++) {
        double per_step = seconds[(size_t)rank * REGION_COUNT + region] / steps;
        json_array_append_new(per_rank, json_real(per_step));
        sum += per_step;
    }
    return json_pack("{sf so so}", "seconds_per_step", sum / ranks, "per_rank", per_rank,
                     "counters", counters ? counters_json(counters, region, steps) : json_object());
}

static void add_resources(json_t *record, MPI_Comm comm) {
    MPI_Comm node = comm_of_node(comm);
    set_count(record, "nodes", comm_sum(comm, comm_rank(node) == 0));
    MPI_Comm_free(&node);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    set_count(record, "peak_rss_bytes", comm_sum(comm, usage.ru_maxrss * 1024));
}

static void add_setup(json_t *record, const double *seconds, int ranks) {
    set_real(record, "setup_seconds",
             slowest_rank(seconds, ranks, FIRST_SETUP_REGION, FIRST_KERNEL_REGION));
    json_t *phases = json_object();
    for (Region region = FIRST_SETUP_REGION; region < FIRST_KERNEL_REGION; region++)
        set_real(phases, region_name(region), slowest_rank(seconds, ranks, region, region + 1));
    json_object_set_new(record, "setup_phases", phases);
}

void timings_add_to_record(json_t *record, MPI_Comm comm, const Timer *timer,
                           const Instruments *instruments, unsigned kernels, int64_t timed_steps) {
    add_resources(record, comm);
    int ranks = comm_size(comm);
    double *seconds = NEW(double, (size_t)ranks *REGION_COUNT);
    MPI_Gather(timer->seconds, REGION_COUNT, MPI_DOUBLE, seconds, REGION_COUNT, MPI_DOUBLE, 0,
               comm);
    add_setup(record, seconds, ranks);
    set_count(record, "timed_steps", timed_steps);
    if (timed_steps > 0) {
        double steps = (double)timed_steps;
        set_real(record, "seconds_per_step",
                 slowest_rank(seconds, ranks, FIRST_KERNEL_REGION, REGION_COUNT) / steps);
        json_t *by_name = json_object();
        for (Region region = FIRST_KERNEL_REGION; region < REGION_COUNT; region++)
            if (kernels >> region & 1)
                json_object_set_new(
                    by_name, region_name(region),
                    kernel_json(instruments->counters, region, seconds, ranks, steps));
        json_object_set_new(record, "kernels", by_name);
        json_object_set_new(record, "instrumentation",
                            instruments_json(instruments, comm, timer, steps));
    }
    free(seconds);
}

double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

void timings_add_cpu_time(json_t *record, MPI_Comm comm, double marching) {
    set_real(record, "cpu_seconds", comm_sum_real(comm, cpu_seconds()));
    set_real(record, "marching_cpu_seconds", comm_sum_real(comm, marching));
}
