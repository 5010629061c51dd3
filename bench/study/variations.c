#include "bench/study/variations.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "bench/support/installation.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

#define PEER_FOLDER "gcc" // as in CMakePresets.json

static const char *const STRIPES[] = {"partition.method=stripes", nullptr};
static const char *const GRAPH[] = {"partition.method=graph", nullptr};
// An event that the machine lacks is noted and left out, so one of these needs no hardware.
static const char *const INSTRUMENTS_ON[] = {"instruments.counters=PAPI_TOT_CYC perf::TASK-CLOCK",
                                             "instruments.markers=yes", "instruments.timeline=yes",
                                             nullptr};
static const char *const INSTRUMENTS_OFF[] = {"instruments.counters=", "instruments.markers=no",
                                              "instruments.timeline=no", "trace.hashes=no",
                                              nullptr};

static Variation *add(Variations *list, Invariance invariance, const Setup *model) {
    Variation *variation = &list->items[list->count++];
    *variation = (Variation){.invariance = invariance, .setup = *model};
    variation->setup.repeats = 1;
    variation->setup.build = variation->setup.baseline = variation->setup.second_build = nullptr;
    return variation;
}

static void add_device(Variations *list, Invariance invariance, const Setup *model) {
    Variation *variation = add(list, invariance, model);
    variation->setup.device = invariance == INVARIANCE_GPU ? DEVICE_GPU : DEVICE_EMULATED;
    variation->spare = strcmp(variant_name(model->variant), "flat-gpu") != 0;
    if (invariance == INVARIANCE_EMULATED && model->device == DEVICE_GPU)
        variation->impossible = "the section has device = gpu";
}

static void add_variants(Variations *list, const Setup *reference) {
    Setup model = *reference;
    for (model.variant = 0; variant_name(model.variant); model.variant++) {
        if (setup_offloads(&model)) {
            add_device(list, INVARIANCE_GPU, &model);
            add_device(list, INVARIANCE_EMULATED, &model);
            continue;
        }
        add(list, INVARIANCE_LAYOUT, &model);
        if (setup_offloads(reference) && model.variant == setup_defaults().variant) {
            add(list, INVARIANCE_GPU, &model);
            add(list, INVARIANCE_EMULATED, &model);
        }
    }
}

// Fewer where there can be fewer, so that they fit wherever the reference does.
static Setup with_other_ranks(const Setup *reference) {
    Setup other = *reference;
    other.ranks = reference->ranks > 1 ? reference->ranks / 2 : 2;
    if (reference->ranks == 1 && reference->threads > 1)
        other.threads = reference->threads / 2;
    return other;
}

static void add_ranks(Variations *list, const Setup *reference) {
    Setup other = with_other_ranks(reference);
    if (other.threads != reference->threads)
        add(list, INVARIANCE_RANKS, reference)->setup.threads = other.threads;
    add(list, INVARIANCE_RANKS, &other);
    // A count that divides nothing evenly.
    other.ranks = reference->ranks > 2 ? reference->ranks - 1 : 3;
    add(list, INVARIANCE_RANKS, &other)->spare = true;
}

static void add_threads(Variations *list, const Setup *reference, int cores) {
    Setup model = *reference;
    if (model.threads == 1 && model.ranks > 1 && 2 * model.ranks > cores) {
        model.ranks /= 2;
        add(list, INVARIANCE_THREADS, &model);
    }
    model.threads = model.threads > 1 ? model.threads / 2 : 2;
    add(list, INVARIANCE_THREADS, &model);
}

static void add_partition(Variations *list, const Setup *reference, const Case *settings) {
    Setup model = setup_total_ranks(reference) > 1 ? *reference : with_other_ranks(reference);
    add(list, INVARIANCE_PARTITION, &model);
    add(list, INVARIANCE_PARTITION, &model)->settings =
        settings->partition == PARTITION_GRAPH ? STRIPES : GRAPH;
}

Variations variations_list(const Machine *machine, const Setup *reference, const Case *settings) {
    Variations list = {};
    add_variants(&list, reference);
    add_ranks(&list, reference);
    add_threads(&list, reference, machine->cores.count);
    add_partition(&list, reference, settings);
    add(&list, INVARIANCE_COMPILER, reference)->of_second_build = true;
    add(&list, INVARIANCE_INSTRUMENTS, reference)->settings = INSTRUMENTS_ON;
    add(&list, INVARIANCE_INSTRUMENTS, reference)->settings = INSTRUMENTS_OFF;
    Variation *restart = add(&list, INVARIANCE_RESTART, reference);
    // The coupled solver's bits depend on the partition.
    restart->setup.first_leg_ranks =
        case_is_coupled(settings) ? reference->ranks : with_other_ranks(reference).ranks;
    if (restart_step(settings) < 1)
        restart->impossible = "a restart needs at least two steps";
    for (size_t at = 0; case_is_coupled(settings) && at < list.count; at++) {
        Invariance invariance = list.items[at].invariance;
        if (invariance == INVARIANCE_LAYOUT || invariance == INVARIANCE_GPU ||
            invariance == INVARIANCE_EMULATED)
            list.items[at].impossible = "the coupled solver has no variants";
    }
    return list;
}

char *second_build_find(Error *error) {
    char *root = installation_root();
    const char *name = strrchr(root, '/');
    char *folder = name && strcmp(name + 1, PEER_FOLDER) == 0
                       ? format_text("%s", dirname(root))
                       : format_text("%s/" PEER_FOLDER, root);
    free(root);
    if (file_exists(folder, SOLVER_FOLDER))
        return folder;
    error_set(error, STATUS_NOT_RUN,
              "there is no second build in %s; make one with the CMake preset gcc, or set "
              "second_build in the study",
              folder);
    free(folder);
    return nullptr;
}

// Early, since time.end or time.residual may end the run long before time.steps.
int64_t restart_step(const Case *settings) {
    enum { LATEST = 10 };
    int64_t half = settings->time.steps == INT64_MAX ? 1 : settings->time.steps / 2;
    return half < LATEST ? half : LATEST;
}
