// pin MASK,MASK... PROGRAM...: started by an MPI launcher, it binds itself to the mask of its rank
// on the node, and becomes the program.
#include <errno.h>
#include <hwloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/error.h"
#include "solver/base/index.h"
#include "verify/system/words.h"

static size_t rank_on_node(void) {
    static const char *const NAMES[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                        "PALS_LOCAL_RANKID", "SLURM_LOCALID"};
    for (size_t at = 0; at < COUNT_OF(NAMES); at++) {
        const char *value = getenv(NAMES[at]);
        if (value)
            return strtoul(value, nullptr, 10);
    }
    return SIZE_MAX;
}

static bool bind_to(const char *mask, Error *error) {
    hwloc_topology_t topology = nullptr;
    hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
    bool bound = (hwloc_topology_init(&topology) == 0 && hwloc_topology_load(topology) == 0 &&
                  hwloc_bitmap_taskset_sscanf(cpus, mask) == 0 &&
                  hwloc_set_cpubind(topology, cpus, 0) == 0) ||
                 fail(error, STATUS_RUN_FAILED, "cannot bind a rank to the CPUs %s: %s", mask,
                      strerror(errno));
    hwloc_bitmap_free(cpus);
    if (topology)
        hwloc_topology_destroy(topology);
    return bound;
}

int main(int count, char **arguments) {
    Error error = {};
    Words masks = {};
    if (count >= 3)
        words_split(&masks, arguments[1], ",");
    size_t rank = masks.count == 1 ? 0 : rank_on_node();
    if (masks.count == 0)
        error_set(&error, STATUS_BAD_INPUT, "usage: pin MASK,MASK... PROGRAM [ARGUMENT]...");
    else if (rank >= masks.count)
        error_set(&error, STATUS_RUN_FAILED,
                  "the launcher gives no rank on the node below %zu; leave launcher.planned empty",
                  masks.count);
    else if (bind_to(masks.items[rank], &error) && execvp(arguments[2], arguments + 2) != 0)
        error_set(&error, STATUS_NOT_RUN, "cannot start %s: %s", arguments[2], strerror(errno));
    words_free(&masks);
    return error_report(&error);
}
