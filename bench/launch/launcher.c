#include "bench/launch/launcher.h"

#include <stdlib.h>
#include <string.h>

#include "bench/placement/placement.h"
#include "bench/support/installation.h"
#include "bench/support/template.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"

static bool is_on_gpu(const Launch *launch) {
    return strcmp(launch->solver->device, "gpu") == 0;
}

// A lone rank on this machine needs no launcher. It also needs no plan unless it has a GPU to be
// near or cores to avoid: lone ranks of different commands would all take the first core.
static bool is_lone(const Launch *launch) {
    return setup_total_ranks(launch->setup) == 1 && !machine_is_remote(launch->machine);
}

// Returns whether the ranks follow a plan. Call placement_free either way.
static bool make_plan(const Launch *launch, Placement *plan) {
    const Machine *machine = launch->machine;
    const Setup *setup = launch->setup;
    PlacementRequest request = {setup->ranks, setup->threads,
                                is_on_gpu(launch) && machine->layout.gpu_count > 0};
    *plan = (Placement){};
    if (!machine->launcher.planned[0] || !machine->has_layout ||
        setup_is_oversubscribed(setup, machine->cores.count))
        return false;
    if (is_lone(launch) && setup->threads == 1 && !request.wants_gpus && !machine->spec.withheld[0])
        return false;
    return placement_plan(&machine->layout, request, plan, &(Error){});
}

static bool spans_numa_nodes(const Placement *plan) {
    for (int rank = 0; rank < plan->count; rank++)
        if (hwloc_bitmap_weight(plan->ranks[rank].numa) > 1)
            return true;
    return false;
}

static void add_unless_set(Words *environment, const char *name, const char *value) {
    if (!getenv(name))
        words_take(environment, format_text("%s=%s", name, value));
}

// Later scopes, and later profiles within one, replace what came before.
static void add_profile_environment(const Launch *launch, const Placement *plan, bool unbound,
                                    Words *environment) {
    const char *const scopes[] = {"", is_on_gpu(launch) ? "gpu" : "cpu",
                                  spans_numa_nodes(plan) ? "wide" : nullptr,
                                  unbound ? "unbound" : nullptr,
                                  launch->outside ? nullptr : variant_name(launch->setup->variant)};
    const IniFile *variables = &launch->machine->variables;
    json_t *values = json_object();
    for (size_t scope = 0; scope < COUNT_OF(scopes); scope++)
        for (size_t at = 0; scopes[scope] && at < variables->count; at++) {
            const IniEntry *entry = &variables->entries[at];
            if (strcasecmp(entry->section, scopes[scope]) == 0)
                json_object_set_new(values, entry->key, record_string(entry->value));
        }
    const char *name = nullptr;
    json_t *value = nullptr;
    json_object_foreach(values, name, value) {
        words_take(environment, format_text("%s=%s", name, json_string_value(value)));
    }
    json_decref(values);
}

static json_t *launcher_values(const Launch *launch, const Placement *plan) {
    const Setup *setup = launch->setup;
    int share = launch->machine->cores.count / setup->ranks;
    char *masks = plan ? placement_masks(plan) : nullptr;
    json_t *values = json_pack("{s:i, s:i, s:i, s:i, s:i, s:s, s:s}", "nodes", setup->nodes,
                               "ranks", setup_total_ranks(setup), "ranks_per_node", setup->ranks,
                               "threads", setup->threads, "share", share > 0 ? share : 1, "masks",
                               masks ? masks : "", "pmi", LOCKSTEP_PMI);
    free(masks);
    return values;
}

// With --cpus-per-task, Slurm confines a step to that many cores a rank, and refuses masks beyond
// them. So where equal shares leave cores over, the option goes, and the step gets the whole node.
static void drop_share(Words *templates, Words *environment) {
    Words kept = {};
    for (size_t at = 0; at < templates->count; at++)
        if (!strstr(templates->items[at], "{share}"))
            words_add(&kept, templates->items[at]);
    if (kept.count < templates->count)
        words_split(environment, "SLURM_CPUS_PER_TASK SRUN_CPUS_PER_TASK SLURM_TRES_PER_TASK", " ");
    words_free(templates);
    *templates = kept;
}

static void add_launcher(const Launch *launch, const char *binding, const Placement *plan,
                         Process *process) {
    const Machine *machine = launch->machine;
    Words templates = {};
    words_split(&templates, machine->launcher.command, " \t");
    words_split(&templates, machine->launcher.options, " \t");
    words_split(&templates, binding, " \t");
    if (plan && machine->cores.count % launch->setup->ranks != 0)
        drop_share(&templates, &process->environment);
    json_t *values = launcher_values(launch, plan);
    for (size_t at = 0; at < templates.count; at++)
        words_take(&process->arguments, fill_template(templates.items[at], values));
    json_decref(values);
    words_free(&templates);
}

Process launcher_start(const Launch *launch) {
    const Machine *machine = launch->machine;
    const Setup *setup = launch->setup;
    Placement plan;
    bool planned = make_plan(launch, &plan);
    bool oversubscribed =
        !machine->cores_guessed && setup_is_oversubscribed(setup, machine->cores.count);
    bool bound = machine->cores.bindable && !oversubscribed;
    Process process = {.local_mpi = !machine_is_remote(machine)};
    process.reaps_ranks = process.local_mpi && !is_lone(launch) && !launch->outside;
    if (bound && setup->threads > 1 && (!planned || launch->outside)) {
        add_unless_set(&process.environment, "OMP_PLACES", "cores");
        add_unless_set(&process.environment, "OMP_PROC_BIND", "close");
    }
    if (oversubscribed)
        add_unless_set(&process.environment, "OMP_WAIT_POLICY", "passive");
    add_profile_environment(launch, &plan, !planned && !bound && !is_lone(launch),
                            &process.environment);
    if (planned)
        placement_add_environment(&plan, &process.environment);
    words_take(&process.environment, format_text("OMP_NUM_THREADS=%d", setup->threads));
    if (!is_lone(launch))
        add_launcher(launch,
                     planned ? machine->launcher.planned
                     : bound ? machine->launcher.bound
                             : machine->launcher.unbound,
                     planned ? &plan : nullptr, &process);
    // Solvers follow the plan by themselves; another program has to be put in its place.
    if (planned && launch->outside && !strstr(machine->launcher.planned, "{masks}")) {
        words_take(&process.arguments, installation_tool("pin"));
        words_take(&process.arguments, placement_masks(&plan));
    }
    placement_free(&plan);
    return process;
}
