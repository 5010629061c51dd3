// `lockstep bench`, `verify` and `report`.
#include <stdlib.h>

#include "bench/commands/command.h"
#include "bench/slurm/jobs.h"
#include "bench/slurm/site.h"
#include "bench/support/installation.h"
#include "bench/sweep/out_folder.h"
#include "bench/sweep/preflight.h"
#include "bench/sweep/resume.h"
#include "bench/sweep/searches.h"
#include "reports/physics/physics_page.h"
#include "reports/study/report.h"
#include "solver/base/memory.h"
#include "solver/filesystem/output_directory.h"
#include "verify/baseline/baseline.h"
#include "verify/physics/physics.h"
#include "verify/system/files.h"

static void report(const char *folder, Status *status, Error *error) {
    char *templates = installation_templates();
    report_make(folder, templates, status, error);
    free(templates);
}

// Without --out, an unfinished run of the same study is resumed, and a finished one is repeated.
static char *choose_folder(const Options *options, const Sweep *sweep) {
    char *unfinished = options->out || options->force ? nullptr : resume_find(sweep);
    char *name = profile_name(sweep->study_path);
    char *folder = unfinished ? unfinished : out_folder_name(options->out, name);
    free(name);
    return folder;
}

// Returns what the results deserve.
static Status run_and_report(const Sweep *sweep, Error *error) {
    bool stopped = false;
    if (!sweep_run(sweep, &stopped, error))
        return STATUS_PASSED;
    if (sweep->verifies && !stopped && !searches_run(sweep, error)) {
        stopped = true;
        puts("The search was cut short. The same command resumes it.");
    }
    Status status = STATUS_PASSED;
    Error of_report = {};
    report(sweep->folder, &status, &of_report);
    if (of_report.status == STATUS_PASSED)
        resume_mark_end(sweep, stopped);
    else
        error_set(error, of_report.status, "%s", of_report.message);
    return status;
}

static Words list_input_paths(const Plan *plan) {
    Words paths = {};
    for (size_t index = 0; index < plan->count; index++) {
        const char *path = nullptr;
        json_t *digest = nullptr;
        json_object_foreach(plan->problems[index].input->file_digests, path, digest) {
            words_add_once(&paths, path);
        }
    }
    return paths;
}

// With --force, earlier results are removed only after every problem has passed the solver's
// set-up.
static bool prepare_directory(const Options *options, const Sweep *sweep, bool afresh,
                              Error *error) {
    OutputRequest request = {.directory = sweep->folder,
                             .written_groups = OUTPUT_OF_REPORT | (afresh ? OUTPUT_OF_STUDY : 0),
                             .replaced_groups = afresh ? OUTPUT_RESULTS : 0,
                             .force = options->force};
    if (!check_output_directory(&request, error))
        return false;
    if (!afresh)
        return true;
    if (!jobs_clear(sweep->folder, options->force, error) ||
        (has_recorded_output(sweep->folder, OUTPUT_RESULTS) &&
         !preflight_check_inputs(sweep, error)))
        return false;
    Words paths = list_input_paths(sweep->plan);
    request.input_paths = (const char *const *)paths.items;
    request.replaced_groups |=
        OUTPUT_OF_LAUNCHER | OUTPUT_OF_PREVIOUS_LAUNCHER | OUTPUT_OF_SLURM_JOBS;
    bool is_cleared = !options->force || clear_output_directory(&request, error);
    words_free(&paths);
    return is_cleared;
}

static Status carry_out(const Options *options, const Sweep *sweep, const Baseline *baseline,
                        Error *error) {
    if (!options->dry_run && !out_folder_lock(sweep->folder, error))
        return STATUS_PASSED;
    bool afresh = options->force || !file_exists(sweep->folder, STUDY_RECORD.file);
    if ((!options->dry_run && !prepare_directory(options, sweep, afresh, error)) ||
        !resume_name_launches(sweep, afresh, error))
        return STATUS_PASSED;
    if (options->dry_run)
        sweep_print(sweep, afresh, error);
    else if (report_withdraw_verdict(sweep->folder, error) &&
             baseline_write_copy(baseline, sweep->folder, error))
        return run_and_report(sweep, error);
    return STATUS_PASSED;
}

static Status run_study(const Options *options, const char *study, bool verifies, Error *error) {
    char *path = profile_find_argument("studies", study, error);
    Baseline baseline = {};
    Machine machine = {};
    Plan plan = {};
    Status status = STATUS_PASSED;
    if (path && (!options->baseline || baseline_read(options->baseline, &baseline, error)) &&
        machine_read(options->machine, &machine, error) &&
        slurm_survey(&machine, options->dry_run, error) &&
        plan_make(path, options->builds, &machine, &plan, error)) {
        Sweep sweep = {.plan = &plan,
                       .machine = &machine,
                       .study_path = path,
                       .baseline = options->baseline,
                       .verifies = verifies,
                       .ceilings = !verifies,
                       .trusts_solvers = options->trust_solvers};
        char *folder = choose_folder(options, &sweep);
        sweep.folder = folder;
        status = carry_out(options, &sweep, &baseline, error);
        free(folder);
    }
    plan_free(&plan);
    machine_free(&machine);
    baseline_free(&baseline);
    free(path);
    // Wrong bits count for more than a job that was refused.
    return status_graver(status, error->status);
}

static Status run_bench(Options *options, Error *error) {
    return run_study(options, options->operands[0], false, error);
}

static Status run_verify(Options *options, Error *error) {
    return run_study(options, options->operand_count ? options->operands[0] : "bitwise", true,
                     error);
}

static Status run_report(Options *options, Error *error) {
    const char *directory = options->operands[0];
    bool is_study = file_exists(directory, STUDY_RECORD.file);
    bool is_physics = !is_study && file_exists(directory, PHYSICS_RECORD.file);
    if ((is_study || is_physics) &&
        !prepare_report_directory(directory, is_study ? OUTPUT_OF_REPORT : OUTPUT_OF_PHYSICS_REPORT,
                                  options->force, error))
        return error->status;
    if (is_physics) {
        char *templates = installation_templates();
        Status status = physics_report(options->operands[0], templates, true, error);
        free(templates);
        return status;
    }
    Status status = STATUS_PASSED;
    report(options->operands[0], &status, error);
    return status_graver(status, error->status);
}

const Command BENCH_COMMAND = {
    .name = "bench",
    .operands = "STUDY",
    .least_operands = 1,
    .most_operands = 1,
    .options = " machine builds out force dry-run ",
    .summary = "Times a study's runs, checks their bits and writes a report.",
    .details = "STUDY is an INI file or a shipped study: quick, bitwise, gpu-acceptance, paper or\n"
               "ucns3d. The same command resumes a study that was cut short.\n"
               "Each section of the file is a matrix:\n\n"
               "  [layouts]\n"
               "  case = tgv\n"
               "  time.steps = 10\n"
               "  scheme.order = 3, 4, 5\n"
               "  variants = aos-cpu, flat-cpu\n"
               "  ranks = 1, 2\n"
               "  repeats = 3\n\n"
               "Examples:\n"
               "  lockstep bench quick\n"
               "  lockstep bench layouts.ini --dry-run\n"
               "  lockstep bench paper --machine lumi-g --dry-run\n"
               "  lockstep bench layouts.ini --machine my-node.ini --out results\n",
    .run = run_bench,
};

const Command VERIFY_COMMAND = {
    .name = "verify",
    .operands = "[STUDY]",
    .most_operands = 1,
    .options = " machine baseline trust-solvers out force dry-run ",
    .summary = "Checks that no way of running a problem changes a bit.",
    .details =
        "STUDY is as for `lockstep bench`: bitwise (the default), nightly, or a file. Its key\n"
        "`invariances` takes `all`, or some of: rerun, layout, gpu, emulated, ranks, threads,\n"
        "partition, compiler, restart, instruments. Where bits differ, both sides are run again\n"
        "to find the first. DIR gains verification.html, verify.json and junit.xml.\n\n"
        "Exit codes: 0 passed, 1 differs, 3 failed, 4 not run or no baseline. A missing GPU,\n"
        "emulated device or second build gives 4 only if the study has `require = gpu` or the\n"
        "like, or the machine profile lists GPUs.\n\n"
        "`lockstep verify physics` checks the answers instead, and has a --help of its own.\n\n"
        "Examples:\n"
        "  lockstep verify\n"
        "  lockstep verify nightly --baseline golden --out tonight\n"
        "  lockstep baseline accept tonight --baseline golden --reason \"first baseline\"\n"
        "  lockstep verify my-study.ini --out results\n",
    .run = run_verify,
};

const Command REPORT_COMMAND = {
    .name = "report",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .options = " force ",
    .summary = "Rebuilds the report from a study's stored records.",
    .details =
        "DIR is the output folder of `lockstep bench` or `verify`, from any machine. The exit\n"
        "code is the one that command gives for the same records.\n\n"
        "Example:\n"
        "  lockstep report results\n",
    .run = run_report,
};
