#include "bench/machine/machine.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/support/installation.h"
#include "bench/support/units.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"

KEY_CHOICES(scheduler_name, [SCHEDULER_NONE] = "none", [SCHEDULER_SLURM] = "slurm")

#define FIELD(name) offsetof(Machine, name)

static const Key ROWS[] = {
    {"launcher.scheduler", &KEY_CHOICE, FIELD(launcher.scheduler), "none", "what hands out nodes",
     .choice = scheduler_name},
    {"launcher.max_nodes", &KEY_INT, FIELD(launcher.max_nodes), "0", "most nodes of one launch",
     .most = 1e6},
    {"launcher.command", &KEY_TEXT, FIELD(launcher.command), "mpirun -n {ranks}",
     .help = "starts the ranks"},
    {"launcher.options", &KEY_TEXT, FIELD(launcher.options), "", .help = "more of its options"},
    {"launcher.planned", &KEY_TEXT, FIELD(launcher.planned), "",
     .help = "options for ranks that follow the placement plan"},
    {"launcher.bound", &KEY_TEXT, FIELD(launcher.bound), "",
     .help = "options that give each rank its own cores"},
    {"launcher.unbound", &KEY_TEXT, FIELD(launcher.unbound), "",
     .help = "options for ranks that share cores"},
    {"slurm.account", &KEY_TEXT, FIELD(slurm.account), "", .help = "the project to charge"},
    {"slurm.partition", &KEY_TEXT, FIELD(slurm.partition), "", .help = "the queue"},
    {"slurm.qos", &KEY_TEXT, FIELD(slurm.qos), "", .help = "the quality of service"},
    {"slurm.options", &KEY_TEXT, FIELD(slurm.options), "", .help = "more options of sbatch"},
    {"slurm.modules", &KEY_TEXT, FIELD(slurm.modules), "", .help = "modules that each job loads"},
    {"slurm.max_jobs", &KEY_INT, FIELD(slurm.max_jobs), "0", "most jobs in the queue at once",
     .most = 1e6},
    {"slurm.max_total_jobs", &KEY_INT, FIELD(slurm.max_total_jobs), "0",
     "most jobs over all partitions", .most = 1e6},
    {"slurm.single_job_partitions", &KEY_TEXT, FIELD(slurm.single_job_partitions), "",
     .help = "partitions that allow one job per user"},
    {"slurm.max_time", &KEY_DURATION, FIELD(slurm.max_time), "none", .help = "the longest job"},
    {"slurm.time", &KEY_DURATION, FIELD(slurm.time), "none",
     .help = "time to ask for, in place of the estimate"},
    {"slurm.poll", &KEY_DURATION, FIELD(slurm.poll), "60 s",
     .help = "longest pause between calls of squeue"},
    {"node.cores", &KEY_INT, FIELD(cores.count), "0", "cores to use; 0 counts them", .most = 1e6},
    {"node.memory", &KEY_BYTES, FIELD(node.memory), "none", .help = "that jobs may use"},
    {"node.memory_bandwidth", &KEY_RATE, FIELD(node.memory_bandwidth), "none",
     .help = "of the node"},
    {"node.gpus", &KEY_INT, FIELD(node.gpus), "0", "GPUs or GCDs", .most = 1024},
    {"node.gpu_architecture", &KEY_TEXT, FIELD(node.gpu_architecture), "",
     .help = "such as gfx90a or sm_80"},
    {"node.gpu_memory", &KEY_BYTES, FIELD(node.gpu_memory), "none", .help = "of each GPU"},
    {"node.gpu_bandwidth", &KEY_RATE, FIELD(node.gpu_bandwidth), "none", .help = "of each GPU"},
    {"network.latency", &KEY_DURATION, FIELD(network.latency), "none",
     .help = "of a message between nodes"},
    {"network.bandwidth", &KEY_RATE, FIELD(network.bandwidth), "none", .help = "of one node"},
    {"machine.base", &KEY_TEXT, 0, nullptr, .help = "the profile that this one amends"},
    {"environment.NAME", &KEY_TEXT, 0, nullptr,
     .help = "a variable for the launcher and the solver"},
    {"preamble.NAME", &KEY_TEXT, 0, nullptr, .help = "a line of shell that starts each job"},
};
static const KeyTable MACHINE_KEYS = {ROWS, COUNT_OF(ROWS)};

// The rest of a heading such as [environment gpu], or null for another section.
static const char *environment_scope(const char *section) {
    size_t length = strlen("environment");
    if (strncasecmp(section, "environment", length) != 0 ||
        (section[length] && !isblank((unsigned char)section[length])))
        return nullptr;
    return section + length + strspn(section + length, " \t");
}

static bool store_variable(const IniEntry *entry, const char *scope, Machine *machine,
                           Error *error) {
    bool known = !scope[0] || !strcasecmp(scope, "cpu") || !strcasecmp(scope, "gpu") ||
                 !strcasecmp(scope, "wide") || !strcasecmp(scope, "unbound");
    for (size_t at = 0; variant_name(at); at++)
        known |= strcasecmp(scope, variant_name(at)) == 0;
    if (!known)
        return fail_at(error, entry->origin, 0,
                       "after 'environment' comes cpu, gpu, wide, unbound or a variant, not '%s'",
                       scope);
    if (!entry->key)
        return true;
    ini_file_add(&machine->variables, entry, scope, entry->key, entry->value);
    if (!scope[0])
        words_take(&machine->environment, format_text("%s=%s", entry->key, entry->value));
    return isalpha((unsigned char)entry->key[0]) || entry->key[0] == '_' ||
           fail_at(error, entry->origin, 0, "'%s' is not the name of a variable", entry->key);
}

static bool store_key(const IniEntry *entry, Machine *machine, Error *error) {
    char *name = format_text("%s.%s", entry->section, entry->key ? entry->key : "");
    Nearest own = {.wanted = name};
    Nearest of_layout = {.wanted = name};
    keys_offer(MACHINE_KEYS, &own);
    keys_offer(NODE_KEYS, &of_layout);
    bool is_layout = entry->key && of_layout.distance < own.distance;
    const Key *key = keys_find(MACHINE_KEYS, name);
    free(name);
    if (key && !key->initial) // read elsewhere
        return true;
    if (key && key->offset == FIELD(launcher.command) && !strstr(entry->value, "{ranks}"))
        return fail_at(error, entry->origin, 0,
                       "launcher.command must hold {ranks}, as in: mpirun -n {ranks}");
    if (key && key->offset == FIELD(slurm.options) &&
        (strstr(entry->value, "--clusters") || strncmp(entry->value, "-M", 2) == 0 ||
         strstr(entry->value, " -M")))
        return fail_at(error, entry->origin, 0,
                       "slurm.options names a cluster, where the jobs could not be followed; set "
                       "the variable SLURM_CLUSTERS instead");
    return is_layout ? keys_store(NODE_KEYS, entry, &machine->spec, error)
                     : keys_store(MACHINE_KEYS, entry, machine, error);
}

static bool store_entry(const IniEntry *entry, Machine *machine, Error *error) {
    const char *scope = environment_scope(entry->section);
    if (scope)
        return store_variable(entry, scope, machine, error);
    if (!entry->key || strcasecmp(entry->section, "preamble") != 0)
        return store_key(entry, machine, error);
    words_add(&machine->preamble, entry->value);
    return true;
}

// Stores the profile's base, and then the profile.
static bool store_profile(const char *path, int depth, Machine *machine, Error *error) {
    enum { MAX_DEPTH = 8 };
    IniFile file = {};
    bool valid = ini_file_read(path, &file, error);
    const IniEntry *base = valid ? ini_file_find(&file, "machine", "base") : nullptr;
    if (base && depth == MAX_DEPTH) {
        valid = fail_at(error, base->origin, 0, "the profiles are each other's base");
    } else if (base) {
        char *base_path = profile_find("machines", base, error);
        valid = base_path && store_profile(base_path, depth + 1, machine, error);
        free(base_path);
    }
    for (size_t at = 0; valid && at < file.count; at++)
        valid = store_entry(&file.entries[at], machine, error);
    ini_file_free(&file);
    return valid;
}

static void take_this_machine(Machine *machine) {
    Cores found = cores_find();
    int usable =
        machine->layout.core_count < found.count ? machine->layout.core_count : found.count;
    if (machine->cores.count == 0)
        machine->cores.count = usable;
    machine->cores.bindable = found.bindable && machine->cores.count <= usable;
    machine->has_layout = machine->cores.bindable;
    if (machine->node.memory == 0)
        machine->node.memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

static void complete(Machine *machine) {
    bool has_slurm = machine->launcher.scheduler == SCHEDULER_SLURM;
    machine->slurm.inside = has_slurm && getenv("SLURM_JOB_ID");
    if (!has_slurm && machine->launcher.max_nodes == 0)
        machine->launcher.max_nodes = 1;
    machine->cores.bindable = true;
    if (!machine->layout.is_live) {
        machine->has_layout = true;
        machine->cores.count =
            machine->cores.count ? machine->cores.count : machine->layout.core_count;
        machine->node.gpus = machine->node.gpus ? machine->node.gpus : machine->layout.gpu_count;
    } else if (!has_slurm) {
        take_this_machine(machine);
    } else if (machine->cores.count == 0) {
        machine->cores.count = cores_find().count;
        machine->cores_guessed = true;
    }
}

bool machine_read(const char *profile, Machine *machine, Error *error) {
    *machine = (Machine){.node.sockets = 1};
    keys_store_defaults(MACHINE_KEYS, machine);
    keys_store_defaults(NODE_KEYS, &machine->spec);
    char *path = profile_find_argument("machines", profile ? profile : "local", error);
    if (!path)
        return false;
    machine->name = profile_name(path);
    Error cause = {};
    bool valid = store_profile(path, 0, machine, error) &&
                 (node_load(&machine->spec, &machine->layout, &cause) ||
                  fail_at(error, path, 0, "%s", cause.message));
    free(path);
    if (valid)
        complete(machine);
    return valid;
}

void machine_free(Machine *machine) {
    keys_release(MACHINE_KEYS, machine);
    keys_release(NODE_KEYS, &machine->spec);
    node_free(&machine->layout);
    ini_file_free(&machine->variables);
    words_free(&machine->environment);
    words_free(&machine->preamble);
    free(machine->name);
}

bool machine_is_remote(const Machine *machine) {
    return machine->launcher.scheduler != SCHEDULER_NONE || !machine->layout.is_live;
}

bool machine_submits(const Machine *machine) {
    return machine->launcher.scheduler == SCHEDULER_SLURM && !machine->slurm.inside;
}

void machine_fill_setup(const Machine *machine, Setup *setup) {
    int gpus = setup_offloads(setup) ? machine->node.gpus : 0;
    if (gpus == 0 && setup_offloads(setup) && machine->has_layout &&
        setup->ranks == ONE_FOR_EACH_DOMAIN)
        gpus = machine->layout.gpu_count;
    if (gpus > 0 && setup->ranks <= ALL_CORES)
        setup->ranks = gpus;
    else if (setup->ranks == ONE_FOR_EACH_DOMAIN)
        setup->ranks =
            machine->has_layout ? node_domain_count(&machine->layout) : machine->node.sockets;
    setup_share_cores(setup, machine->cores.count);
}
