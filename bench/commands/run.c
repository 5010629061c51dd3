// `lockstep run`: one case, one launch.
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/commands/command.h"
#include "bench/launch/estimate.h"
#include "bench/launch/launch.h"
#include "bench/launch/previous_records.h"
#include "bench/launch/relay.h"
#include "bench/slurm/batch.h"
#include "bench/slurm/jobs.h"
#include "bench/slurm/site.h"
#include "bench/support/installation.h"
#include "bench/support/units.h"
#include "bench/sweep/out_folder.h"
#include "reports/study/terminal.h"
#include "solver/base/memory.h"
#include "solver/case/case.h"
#include "solver/case/ucns3d.h"
#include "solver/filesystem/output_directory.h"
#include "solver/filesystem/run_directory.h"
#include "verify/records.h"

// Before any rank starts, so that a mistake is reported once and at once.
static bool check_case(const char *path, const IniFile *overrides, Case *settings, Error *error) {
    bool valid = case_read_with(path, overrides, settings, error);
    if (valid)
        ucns3d_print_notes(path, overrides, stdout);
    return valid;
}

static bool check_restart(const char *path, Error *error) {
    return !path || access(path, R_OK) == 0 ||
           fail_at(error, path, 0, "the checkpoint cannot be opened: %s", strerror(errno));
}

static void announce(const Launch *launch, bool coupled) {
    const Setup *setup = launch->setup;
    int cores = launch->machine->cores.count;
    printf("Running %s: %s on %s, ranks x threads = %d x %d", launch->case_path,
           coupled ? COUPLED_SOLVER : variant_name(setup->variant), launch->solver->device,
           setup_total_ranks(setup), setup->threads);
    if (setup->nodes > 1)
        printf(" on %d nodes", setup->nodes);
    if (setup_is_oversubscribed(setup, cores))
        printf(" (oversubscribed: there are %d cores)", cores);
    putchar('\n');
}

static Status summarise(const Launch *launch, Error *error) {
    bool has_results = error->status == STATUS_PASSED ||
                       (error->status == STATUS_RUN_FAILED && has_unconverged_run(launch->folder) &&
                        !has_recorded_output(launch->folder, OUTPUT_OF_PREVIOUS_LAUNCHER));
    json_t *run = has_results ? record_read(launch->folder, &RUN_RECORD, error) : nullptr;
    if (!run)
        return error->status;
    terminal_print_run(run);
    printf("  stopped by  %s\n", record_text(run, "stop_reason"));
    printf("  results     %s\n", launch->folder);
    json_decref(run);
    return error->status;
}

static Status solve(const Launch *launch, const Case *settings, Error *error) {
    Status status = STATUS_PASSED;
    bool submits = machine_submits(launch->machine);
    if (!submits && !relay_start(launch->folder, &status, error))
        return status;
    announce(launch, case_is_coupled(settings));
    if (!submits)
        *error = launch_run(launch, true).error;
    else if (batch_run(launch->machine, launch->folder, launch, 1, error))
        launch_state(launch->folder, error);
    if (error->status == STATUS_BAD_INPUT)
        restore_launch_records(launch->folder);
    return summarise(launch, error);
}

// Whether this very command has left a job in the folder that nobody has seen to its end.
static bool has_own_job(const Launch *launch) {
    Jobs jobs = jobs_read(launch->folder);
    json_t *stored =
        jobs.count > 0 ? record_read(launch->folder, &TASK_RECORD, &(Error){}) : nullptr;
    bool is_own = false;
    Launch candidate = *launch;
    for (int force = 0; stored && force < 2; force++) { // it may have been submitted with --force
        candidate.force = force;
        json_t *task = launch_task(&candidate);
        is_own |=
            json_equal(json_object_get(stored, "command"), json_object_get(task, "command")) &&
            json_object_get(jobs.items[0].record, "id");
        json_decref(task);
    }
    json_decref(stored);
    jobs_free(&jobs);
    return is_own;
}

static bool claim(const Options *options, const Case *settings, const Launch *launch,
                  Error *error) {
    const char *folder = launch->folder;
    if (!out_folder_lock(folder, error))
        return false;
    if (!options->force && machine_submits(launch->machine) && has_own_job(launch))
        return true;
    RunDirectory directory = {.path = folder,
                              .foam_case = settings->foam ? settings->path : nullptr,
                              .force = options->force,
                              .restart_path = options->restart};
    unsigned groups = OUTPUT_OF_LAUNCHER | OUTPUT_OF_PREVIOUS_LAUNCHER |
                      (machine_submits(launch->machine) ? OUTPUT_OF_SLURM_JOBS : 0);
    return (options->force || jobs_clear(folder, false, error)) &&
           check_run_directory(&directory, groups, error) &&
           (!options->force || jobs_clear(folder, true, error)) &&
           archive_launch_records(folder, error);
}

static Estimate estimate_run(const Launch *launch, const Case *settings, MeshSize size) {
    Estimate estimate =
        estimate_launch(launch->machine, launch->setup, launch->solver->device, settings, size);
    estimate.rank_bytes += estimate.field_bytes;
    return estimate;
}

static bool weigh(const Options *options, const Case *settings, Launch *launch, Error *error) {
    // A local run does not read its mesh twice if the largest mesh of that file size would fit.
    if (!options->dry_run && !machine_submits(launch->machine) &&
        check_memory_fits(launch->machine, launch->setup,
                          estimate_run(launch, settings, mesh_size_upper_bound(&settings->mesh)),
                          &(Error){}))
        return true;
    json_t *known = json_object();
    Estimate estimate = estimate_run(launch, settings, mesh_size(&settings->mesh, known));
    json_decref(known);
    launch->seconds = estimate_allowance(estimate, launch->setup);
    if (isfinite(settings->checkpoint.wall_limit)) {
        double limit = settings->checkpoint.wall_limit + 2 * CHECKPOINT_SECONDS;
        launch->seconds = launch->seconds > 0 ? fmin(launch->seconds, limit) : limit;
    }
    if (options->dry_run)
        launches_print(launch->machine, launch, 1);
    if (options->dry_run && estimate.rank_bytes > 0)
        printf("# About %s of memory for each rank.\n", bytes_text(estimate.rank_bytes).text);
    return check_memory_fits(launch->machine, launch->setup, estimate, error);
}

static Status run_case(const Options *options, const Machine *machine, const Case *settings,
                       const Solver *solver, Error *error) {
    char *name = profile_name(settings->path);
    Launch launch = {.machine = machine,
                     .setup = &options->setup,
                     .solver = solver,
                     .case_path = settings->path,
                     .overrides = &options->overrides,
                     .restart = options->restart,
                     .all_output = true,
                     .force = options->force,
                     .folder = out_folder_name(options->out, name),
                     .name = format_text("%s", "")};
    Status status = STATUS_PASSED;
    if (weigh(options, settings, &launch, error) && !options->dry_run &&
        claim(options, settings, &launch, error))
        status = solve(&launch, settings, error);
    launch_free(&launch);
    free(name);
    return status;
}

static bool read_nodes(Options *options, Error *error) {
    IniEntry entry = {.value = (char *)options->nodes, .origin = "--nodes", .folder = ""};
    return !options->nodes ||
           key_store(keys_find(SETUP_KEYS, "nodes"), &entry, &options->setup, error);
}

static bool prepare_machine(Options *options, Machine *machine, Error *error) {
    if (!read_nodes(options, error) || !machine_read(options->machine, machine, error) ||
        !slurm_survey(machine, options->dry_run, error))
        return false;
    machine_fill_setup(machine, &options->setup);
    return check_machine_has(machine, &options->setup, error);
}

static Status run(Options *options, Error *error) {
    char *case_path = profile_find_argument("cases", options->operands[0], error);
    Case settings = {};
    Machine machine = {};
    Probes probes = {};
    Solver solver = {};
    Status status = STATUS_PASSED;
    if (case_path && check_case(case_path, &options->overrides, &settings, error) &&
        check_restart(options->restart, error) && prepare_machine(options, &machine, error) &&
        solver_find(&machine, &options->setup, case_is_coupled(&settings), &probes, &solver, error))
        status = run_case(options, &machine, &settings, &solver, error);
    free(solver.path);
    probes_free(&probes);
    machine_free(&machine);
    case_free(&settings);
    free(case_path);
    return status != STATUS_PASSED ? status : error->status;
}

const Command RUN_COMMAND = {
    .name = "run",
    .operands = "CASE",
    .least_operands = 1,
    .most_operands = 1,
    .options = " variant nodes ranks threads device set restart machine out force dry-run ",
    .summary = "Solves one case and writes its records, fields and checkpoints.",
    .details =
        "CASE is an INI file, a folder with UCNS3D.DAT, an OpenFOAM case, or a shipped case\n"
        "such as tgv, lm1021, crm or cavity. `--ranks all` fills the cores; `auto` gives one to\n"
        "each GPU, or else to each L3 cache or NUMA node.\n\n"
        "Examples:\n"
        "  lockstep run tgv --set time.steps=20\n"
        "  lockstep run tgv --ranks all --set mesh.cells=1e5 --set time.end=2 --out tgv-fine\n"
        "  lockstep run tgv --set mesh.file=box.msh --variant flat-gpu --device gpu\n"
        "  lockstep run crm --machine lumi-g --nodes 4 --ranks auto --threads all\n"
        "  lockstep run pitzDaily --ranks 4 --out pitzDaily-solved\n"
        "  lockstep run tgv --restart first/checkpoint.h5 --out second\n\n"
        "SIGUSR1 writes a checkpoint; Ctrl-C or SIGTERM writes one and stops the run.\n",
    .lists_case_keys = true,
    .run = run,
};
