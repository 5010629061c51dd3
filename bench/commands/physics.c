// `lockstep verify physics`: starts the runs that the checks ask for, or finds them done.
#include <stdlib.h>
#include <string.h>

#include "bench/commands/command.h"
#include "bench/launch/estimate.h"
#include "bench/launch/launch.h"
#include "bench/launch/previous_records.h"
#include "bench/slurm/site.h"
#include "bench/support/digest.h"
#include "bench/support/input_files.h"
#include "bench/support/installation.h"
#include "bench/sweep/out_folder.h"
#include "reports/physics/physics_page.h"
#include "solver/base/memory.h"
#include "solver/filesystem/output_directory.h"
#include "verify/physics/physics.h"
#include "verify/system/files.h"

#define RUNS_SUBFOLDER "physics-runs"

typedef struct {
    const Options *options;
    Machine machine;
    Solver solver;
    Digest solver_hash;
    char *folder;
    json_t *meshes; // sizes of mesh files, by path
    json_t *digest_cache;
    Words made;        // folders that this command has run
    size_t done, runs; // for the progress line
    size_t reused;
} Physics;

// By all that decides the run's results and their cost.
static char *run_folder(const Physics *physics, const Case *settings) {
    const Setup *setup = &physics->options->setup;
    json_t *keys = case_to_json(settings);
    Words paths = list_input_files(settings);
    if (paths.count > 0)
        json_object_set_new(
            keys, "mesh.file",
            json_string(compute_content_digest(&paths, physics->digest_cache).text));
    words_free(&paths);
    Digest digest = digest_of_json(json_pack("[o s i i]", keys, physics->solver_hash.text,
                                             setup_total_ranks(setup), setup->threads));
    char *name = profile_name(settings->path);
    char *folder = format_text("%s/" RUNS_SUBFOLDER "/%s-%s", physics->folder, name, digest.text);
    free(name);
    return folder;
}

// Whether the run has completed, and its files are as the solver wrote them.
static bool is_reusable_run(const char *directory) {
    OutputRequest request = {.directory = directory, .written_groups = OUTPUT_OF_SOLVER};
    return launch_state(directory, nullptr) == LAUNCH_COMPLETED &&
           check_output_directory(&request, &(Error){});
}

// Removes the files of an earlier attempt. Completed results are left to the solver, which removes
// them once it has accepted its input.
static bool prepare_run_directory(const Physics *physics, const char *directory, Error *error) {
    const char *name = directory + strlen(physics->folder) + 1;
    if (launch_state(directory, nullptr) != LAUNCH_COMPLETED)
        return recreate_launch_directory(physics->folder, name, error);
    return create_owned_directory(physics->folder, name, error) &&
           archive_launch_records(directory, error);
}

static void launch_order(void *context, Order *order, Error *error) {
    Physics *physics = context;
    const Setup *setup = &physics->options->setup;
    physics->done++;
    order->folder = run_folder(physics, order->settings);
    bool own = words_hold(&physics->made, order->folder);
    if ((own || !physics->options->force) && is_reusable_run(order->folder)) {
        order->reused = !own;
        physics->reused += !own;
        return;
    }
    Estimate estimate =
        estimate_launch(&physics->machine, setup, physics->solver.device, order->settings,
                        mesh_size(&order->settings->mesh, physics->meshes));
    if (!check_memory_fits(&physics->machine, setup, estimate, error) ||
        !prepare_run_directory(physics, order->folder, error))
        return;
    char *label = format_text("%s: run %zu of %zu", order->check, physics->done, physics->runs);
    if (order->lengthy)
        puts(label);
    Outcome outcome = launch_run(&(Launch){.machine = &physics->machine,
                                           .setup = setup,
                                           .solver = &physics->solver,
                                           .solver_hash = physics->solver_hash.text,
                                           .case_path = order->settings->path,
                                           .overrides = order->overrides,
                                           .all_output = true,
                                           .force = true,
                                           .folder = order->folder,
                                           .label = label},
                                 order->lengthy);
    free(label);
    *error = outcome.error;
    if (error->status == STATUS_BAD_INPUT)
        restore_launch_records(order->folder);
    order->interrupted = outcome.interrupted;
    words_add(&physics->made, order->folder);
}

static void show_check(void *, const json_t *check) {
    physics_print_check(check);
    fflush(stdout);
}

static json_t *overrides_json(const IniFile *overrides) {
    json_t *list = json_array();
    for (size_t at = 0; at < overrides->count; at++) {
        const IniEntry *entry = &overrides->entries[at];
        char *text = format_text("%s.%s=%s", entry->section, entry->key, entry->value);
        json_array_append_new(list, record_string(text));
        free(text);
    }
    return list;
}

static void print_settings(const json_t *settings) {
    for (size_t at = 0; at < json_array_size(settings); at++) {
        char *word = shell_word(json_string_value(json_array_get(settings, at)));
        printf(" --set %s", word);
        free(word);
    }
}

static void print_plan(const json_t *plan, const IniFile *overrides) {
    json_t *users = overrides_json(overrides);
    for (size_t at = 0; at < json_array_size(plan); at++) {
        const json_t *run = json_array_get(plan, at);
        printf("lockstep run %s", record_text(run, "case"));
        print_settings(json_object_get(run, "settings"));
        print_settings(users);
        printf(" # %s\n", record_text(run, "check"));
    }
    json_decref(users);
}

static bool prepare(Options *options, Physics *physics, Error *error) {
    Machine *machine = &physics->machine;
    if (!machine_read(options->machine, machine, error) || !slurm_survey(machine, false, error))
        return false;
    if (machine_submits(machine))
        return fail(error, STATUS_NOT_RUN,
                    "the checks are many short runs, too many for a queue; start this command "
                    "inside an allocation of %s",
                    machine->name);
    machine_fill_setup(machine, &options->setup);
    Probes probes = {};
    bool found = check_machine_has(machine, &options->setup, error) &&
                 solver_find(machine, &options->setup, false, &probes, &physics->solver, error);
    probes_free(&probes);
    if (!found)
        return false;
    physics->solver_hash = digest_of_file(physics->solver.path);
    physics->folder = out_folder_name(options->out, "physics");
    return out_folder_lock(physics->folder, error) &&
           prepare_report_directory(physics->folder, OUTPUT_OF_PHYSICS | OUTPUT_OF_PHYSICS_REPORT,
                                    options->force, error);
}

static Status carry_out(Physics *physics, const PhysicsRequest *request, Error *error) {
    const Setup *setup = &physics->options->setup;
    printf("Checking physics in %zu run%s: %s on %s, ranks x threads = %d x %d, into %s\n",
           physics->runs, physics->runs == 1 ? "" : "s", variant_name(setup->variant),
           physics->solver.device, setup_total_ranks(setup), setup->threads, physics->folder);
    json_t *record = physics_run(request, error);
    if (!record)
        return error->status;
    json_object_update_new(
        record, json_pack("{ss ss si si so}", "variant", variant_name(setup->variant), "device",
                          physics->solver.device, "ranks", setup_total_ranks(setup), "threads",
                          setup->threads, "overrides", overrides_json(request->overrides)));
    if (!record_write(physics->folder, &PHYSICS_RECORD, record, error))
        return error->status;
    if (physics->reused > 0)
        printf("\nTaken from an earlier command: %zu of the runs.\n", physics->reused);
    char *templates = installation_templates();
    Status status = physics_report(physics->folder, templates, false, error);
    free(templates);
    return status;
}

static Status run(Options *options, Error *error) {
    char *root = installation_root();
    char *cases = format_text("%s/" SHARED_FOLDER "/cases", root);
    Physics physics = {.options = options, .meshes = json_object(), .digest_cache = json_object()};
    PhysicsRequest request = {.quick = options->quick,
                              .only = options->only,
                              .skip = options->skip,
                              .reference = options->reference,
                              .cases = cases,
                              .overrides = &options->overrides,
                              .launch = launch_order,
                              .show = show_check,
                              .context = &physics};
    json_t *plan = physics_plan(&request, error);
    physics.runs = json_array_size(plan);
    Status status = STATUS_PASSED;
    if (options->dry_run)
        print_plan(plan, &options->overrides);
    else if (plan && prepare(options, &physics, error))
        status = carry_out(&physics, &request, error);
    json_decref(plan);
    json_decref(physics.meshes);
    json_decref(physics.digest_cache);
    words_free(&physics.made);
    free(physics.folder);
    free(physics.solver.path);
    machine_free(&physics.machine);
    free(cases);
    free(root);
    return status != STATUS_PASSED ? status : error->status;
}

const Command PHYSICS_COMMAND = {
    .name = "verify physics",
    .operands = "",
    .options =
        " quick only skip reference variant ranks threads device set machine out force dry-run ",
    .summary = "Checks the answers against exact solutions and published results.",
    .details =
        "Repeated with the same --out, it keeps every run that has finished with the same\n"
        "executable and settings. Without --reference it goes by quoted values.\n\n"
        "Examples:\n"
        "  lockstep verify physics --quick\n"
        "  lockstep verify physics --skip 'tgv*' --out physics\n"
        "  lockstep verify physics --only shock-tubes,sedov --set scheme.riemann=roe\n"
        "  lockstep verify physics --only tgv-supersonic --variant flat-gpu --reference curves\n\n"
        "Checks:\n",
    .print_more_help = physics_list_checks,
    .run = run,
};
