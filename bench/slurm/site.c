#include "bench/slurm/site.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/slurm/queue.h"
#include "solver/base/memory.h"

// 0 stands for unknown or unlimited.
static double least(double a, double b) {
    return a > 0 && b > 0 ? fmin(a, b) : fmax(a, b);
}

// "[days-][hours:]minutes:seconds", or a word for no limit.
static double read_time(const char *text) {
    char *rest = (char *)text;
    double days = strchr(text, '-') ? strtod(text, &rest) : 0;
    rest += *rest == '-';
    double seconds = (double)strtol(rest, &rest, 10);
    while (*rest == ':')
        seconds = 60 * seconds + (double)strtol(rest + 1, &rest, 10);
    return days * 86400 + seconds;
}

static void read_line(const char *line, bool named, Partition *partition) {
    enum { NAME, TIME, SIZES, NODES, SOCKETS, CORES, THREADS, MEGABYTES, FIELDS };
    Words fields = {};
    words_split(&fields, line, "|");
    if (fields.count == FIELDS && (named || strchr(fields.items[NAME], '*'))) {
        double value[FIELDS];
        for (int at = NODES; at < FIELDS; at++)
            value[at] = (double)strtol(fields.items[at], nullptr, 10);
        const char *dash = strchr(fields.items[SIZES], '-'); // "1-16", "1-infinite" or "1"
        partition->max_nodes = (double)strtol(dash ? dash + 1 : fields.items[SIZES], nullptr, 10);
        partition->max_time = read_time(fields.items[TIME]);
        partition->nodes += value[NODES];
        partition->sockets = least(partition->sockets, value[SOCKETS]);
        partition->cores = least(partition->cores, value[SOCKETS] * value[CORES]);
        partition->threads_per_core = fmax(partition->threads_per_core, value[THREADS]);
        // A site that does not count memory leaves it at 1 MB.
        partition->memory =
            least(partition->memory, value[MEGABYTES] > 1 ? value[MEGABYTES] * 0x1p20 : 0);
    }
    words_free(&fields);
}

Partition partition_read(char *answer, bool named) {
    Partition partition = {};
    for (const char *line; (line = strsep(&answer, "\n"));)
        read_line(line, named, &partition);
    return partition;
}

static bool ask_partition(const char *name, Partition *partition, Error *error) {
    char *option = name[0] ? format_text("--partition=%s", name) : nullptr;
    Error complaint = {};
    char *answer =
        slurm_ask("sinfo --noheader --exact --format=%P|%l|%s|%D|%X|%Y|%Z|%m", option, &complaint);
    free(option);
    if (!answer)
        return fail(error, STATUS_NOT_RUN, "Slurm does not answer here: %s", complaint.message);
    *partition = partition_read(answer, name[0]);
    free(answer);
    return true;
}

static int variable_number(const char *name) {
    const char *value = getenv(name);
    return value ? (int)strtol(value, nullptr, 10) : 0;
}

// The least of a list such as "128(x2),64".
static int allocated_cpus(void) {
    double cpus = 0;
    for (const char *at = getenv("SLURM_JOB_CPUS_PER_NODE"); at; at = strchr(at, ','))
        cpus = least(cpus, (double)strtol(at += *at == ',', nullptr, 10));
    return (int)cpus;
}

// An allocation may hold part of each node, and masks for whole nodes would then be refused.
static void confine_to_allocation(Machine *machine, const Partition *partition) {
    int cpus = allocated_cpus();
    // Slurm counts either cores or hardware threads, depending on the site and the job's options.
    int cores = cpus == machine->cores.count
                    ? cpus
                    : (int)fmax(1, cpus / fmax(1, partition->threads_per_core));
    if (cpus > 0 && (machine->cores_guessed || cores < machine->cores.count)) {
        machine->cores.count = cores;
        machine->cores_guessed = false;
        machine->has_layout = false;
    }
    machine->launcher.max_nodes = variable_number("SLURM_JOB_NUM_NODES");
    machine->node.memory =
        least(machine->node.memory, variable_number("SLURM_MEM_PER_NODE") > 1
                                        ? variable_number("SLURM_MEM_PER_NODE") * 0x1p20
                                        : 0);
}

const char *slurm_get_partition_name(const Machine *machine) {
    // This variable overrides a script's own line.
    const char *name = getenv(machine->slurm.inside ? "SLURM_JOB_PARTITION" : "SBATCH_PARTITION");
    return name ? name : machine->slurm.partition;
}

bool slurm_survey(Machine *machine, bool dry_run, Error *error) {
    if (machine->launcher.scheduler != SCHEDULER_SLURM)
        return true;
    Partition partition = {};
    const char *name = slurm_get_partition_name(machine);
    Words single_job_partitions = {};
    words_split(&single_job_partitions, machine->slurm.single_job_partitions, " \t,");
    if (words_hold(&single_job_partitions, name))
        machine->slurm.max_jobs = 1;
    words_free(&single_job_partitions);
    bool asks = machine->slurm.inside || !dry_run || machine->cores_guessed;
    if (asks && !ask_partition(name, &partition, dry_run ? &(Error){} : error) && !dry_run)
        return false;
    // Some sites choose the partition by the job's options, and then the profile has to do.
    if (!dry_run && partition.nodes == 0 && machine_submits(machine) &&
        (name[0] || machine->cores_guessed))
        return fail(error, STATUS_BAD_INPUT,
                    "Slurm has no %spartition%s%s; set slurm.partition in the profile %s",
                    name[0] ? "" : "default ", name[0] ? " " : "", name, machine->name);
    if (!name[0] && !machine->cores_guessed &&
        (machine->slurm.qos[0] || strstr(machine->slurm.options, "--constraint")))
        partition = (Partition){};
    if (machine->cores_guessed && partition.cores > 0) {
        machine->cores.count = (int)partition.cores;
        machine->cores_guessed = false;
    }
    machine->node.sockets = (int)fmax(1, partition.sockets);
    machine->node.memory = machine->node.memory > 0 ? machine->node.memory : partition.memory;
    machine->slurm.max_time = least(machine->slurm.max_time, partition.max_time);
    machine->launcher.max_nodes =
        (int)least(machine->launcher.max_nodes, least(partition.max_nodes, partition.nodes));
    if (machine->slurm.inside)
        confine_to_allocation(machine, &partition);
    if (machine->cores_guessed) {
        printf("# Slurm does not describe its nodes here, so their limits are not checked, and "
               "'all' means %d cores.\n",
               machine->cores.count);
    }
    return true;
}
