#include "bench/slurm/script.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/support/installation.h"
#include "solver/base/memory.h"

#define UNKNOWN_SECONDS 3600.0 // for a launch of unknown length, where the queue has no limit

void pack_add(Pack *pack, const Launch *launch) {
    RESERVE(pack->launches, pack->capacity, pack->count + 1);
    pack->launches[pack->count++] = launch;
}

Pack pack_take(const Machine *machine, Pack *waiting) {
    const SlurmSettings *slurm = &machine->slurm;
    double limit = slurm->max_time > 0 ? slurm->max_time : INFINITY;
    int nodes = waiting->launches[0]->setup->nodes;
    Pack pack = {};
    size_t left = 0;
    bool full = false;
    for (size_t at = 0; at < waiting->count; at++) {
        const Launch *launch = waiting->launches[at];
        // In a study, launches of unknown length share a job, and those that it does not reach get
        // another.
        double seconds = launch->seconds > 0                     ? launch->seconds
                         : launch->all_output && isfinite(limit) ? limit
                                                                 : UNKNOWN_SECONDS;
        full |= launch->setup->nodes == nodes && pack.count > 0 && pack.seconds + seconds > limit;
        if (launch->setup->nodes == nodes && !full) {
            pack_add(&pack, launch);
            pack.seconds += seconds;
        } else {
            waiting->launches[left++] = launch;
        }
    }
    waiting->count = left;
    double wanted = slurm->time > 0 ? slurm->time : pack.seconds;
    pack.seconds = 60 * fmax(1, fmin(ceil(wanted / 60), floor(limit / 60)));
    return pack;
}

static void print_quoted(FILE *stream, const char *before, const char *word) {
    char *quoted = shell_word(word);
    fprintf(stream, "%s%s", before, quoted);
    free(quoted);
}

static void print_option(FILE *stream, const char *option, const char *value) {
    if (!value[0])
        return;
    fprintf(stream, "#SBATCH %s", option);
    print_quoted(stream, "", value);
    fputc('\n', stream);
}

static void print_requests(const Machine *machine, const Pack *pack, FILE *stream) {
    const SlurmSettings *slurm = &machine->slurm;
    bool uses_gpus = false;
    for (size_t at = 0; at < pack->count; at++)
        uses_gpus |= strcmp(pack->launches[at]->solver->device, "gpu") == 0;
    long minutes = lround(pack->seconds / 60);
    fprintf(stream,
            "#SBATCH --nodes=%d\n#SBATCH --time=%ld:%02ld:00\n#SBATCH --exclusive\n#SBATCH "
            "--no-requeue\n",
            pack->launches[0]->setup->nodes, minutes / 60, minutes % 60);
    if (uses_gpus && !strstr(slurm->options, "--gpus") && !strstr(slurm->options, "--gres"))
        fprintf(stream, "#SBATCH --gpus-per-node=%d\n", machine->node.gpus);
    // Slurm may send the signal a minute early, which would leave a short job no time at all.
    if (pack->launches[0]->all_output && pack->seconds >= 4 * CHECKPOINT_SECONDS)
        fprintf(stream, "#SBATCH --signal=USR2@%d\n", CHECKPOINT_SECONDS);
    print_option(stream, "--account=", slurm->account);
    print_option(stream, "--partition=", slurm->partition);
    print_option(stream, "--qos=", slurm->qos);
    if (slurm->options[0])
        fprintf(stream, "#SBATCH %s\n", slurm->options);
}

// A line that fails ends the job. `set -e` would also reach into the site's own shell functions.
static void print_preamble(const Machine *machine, FILE *stream) {
    Words modules = {};
    words_split(&modules, machine->slurm.modules, " \t,");
    for (size_t at = 0; at < modules.count; at++)
        print_quoted(stream, at ? " " : "module load ", modules.items[at]);
    if (modules.count > 0)
        fputs(" || exit\n", stream);
    words_free(&modules);
    for (size_t at = 0; at < machine->preamble.count; at++)
        fprintf(stream, "{ %s\n} || exit\n", machine->preamble.items[at]);
    char *here = get_current_dir_name();
    print_quoted(stream, "cd ", here ? here : ".");
    fputs(" || exit\n", stream);
    free(here);
}

void script_print(const Machine *machine, const Pack *pack, FILE *stream) {
    fputs("#!/bin/bash\n", stream);
    print_requests(machine, pack, stream);
    // After --export=NONE, srun would pass none of a launch's variables on.
    fputs("export SLURM_EXPORT_ENV=ALL\n", stream);
    print_preamble(machine, stream);
    char *tool = installation_tool(LAUNCH_TOOL);
    for (size_t at = 0; at < pack->count; at++) {
        Legs legs;
        legs_open(pack->launches[at], &legs);
        for (const Launch *leg = legs.items; leg < legs.items + legs.count; leg++) {
            char *command = launch_describe(leg);
            print_quoted(stream, "", tool);
            print_quoted(stream, " ", leg->folder);
            fprintf(stream, " %s || exit\n", command);
            free(command);
        }
        legs_close(&legs);
    }
    free(tool);
}
