// `lockstep diff`: where two runs part.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/commands/command.h"
#include "bench/slurm/site.h"
#include "bench/support/installation.h"
#include "bench/sweep/out_folder.h"
#include "bench/sweep/rerun.h"
#include "bench/sweep/solver_trust.h"
#include "reports/mismatch/mismatch_page.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/filesystem/output_directory.h"
#include "verify/system/files.h"

static bool read_tolerance(const char *text, double *tolerance, Error *error) {
    const Key key = {"its value", &KEY_REAL, .least = 0, .most = INFINITY};
    IniEntry entry = {.value = (char *)text, .origin = "--tolerance", .folder = ""};
    return !text || key_store(&key, &entry, tolerance, error);
}

// A run is named by its folder or by its record. Release with free().
static char *run_folder(const char *operand) {
    const char *slash = strrchr(operand, '/');
    if (strcmp(slash ? slash + 1 : operand, RUN_RECORD.file) != 0)
        return format_text("%s", operand);
    return slash ? format_text("%.*s", (int)(slash - operand), operand) : format_text(".");
}

static json_t *read_run(const char *folder, Error *error) {
    if (!file_exists(folder, STUDY_RECORD.file))
        return record_read(folder, &RUN_RECORD, error);
    error_set_at(error, folder, 0,
                 "this is a study; name one of the runs in its folder " LAUNCHES_FOLDER);
    return nullptr;
}

// Release with free().
static char *describe_run(const json_t *run) {
    return format_text("%s on %s, ranks x threads = %.0f x %.0f", record_text(run, "variant"),
                       record_text(json_object_get(run, "device"), "kind"),
                       record_number(run, "ranks"), record_number(run, "threads"));
}

static bool claim(const char *folder, bool force, Error *error) {
    OutputRequest request = {.directory = folder,
                             .written_groups = OUTPUT_OF_DIFF,
                             .replaced_groups = OUTPUT_OF_DIFF,
                             .force = force};
    return out_folder_lock(folder, error) && check_output_directory(&request, error);
}

static Status search_and_show(const Options *options, const Search *search, Error *error) {
    json_t *finding =
        claim(search->folder, options->force, error) ? mismatch_search(search, error) : nullptr;
    if (!finding)
        return error->status;
    Status status = mismatch_status(finding);
    mismatch_print(finding, stdout);
    char *templates = installation_templates();
    if (mismatch_page_write(finding, search->folder, templates, error))
        printf("Report: %s/" MISMATCH_PAGE "\n", search->folder);
    free(templates);
    json_decref(finding);
    return status != STATUS_PASSED ? status : error->status;
}

static Status compare(const Options *options, char *const folders[SIDES],
                      const StoredRun stored[SIDES], double tolerance, Error *error) {
    char *folder = out_folder_name(options->out, "diff");
    Search search = {.folder = folder, .tolerance = tolerance};
    Error causes[SIDES] = {};
    char *names[SIDES];
    for (int side = 0; side < SIDES; side++) {
        if (options->dry_run)
            error_set(&causes[side], STATUS_NOT_RUN, "this is a dry run");
        bool whole = stored_run_is_whole(&stored[side], &causes[side]) &&
                     authorize_stored_solver(&(SolverTrust){.trusts_all = options->trust_solvers},
                                             (json_t *)stored[side].run, &causes[side]);
        names[side] = describe_run(stored[side].run);
        search.sides[side] =
            (SearchSide){names[side], folders[side], whole ? stored_run_again : nullptr,
                         (void *)&stored[side], causes[side].message};
    }
    Status status = search_and_show(options, &search, error);
    free(names[SIDE_A]);
    free(names[SIDE_B]);
    free(folder);
    return status;
}

static Status run(Options *options, Error *error) {
    Machine machine = {};
    double tolerance = 0;
    char *folders[SIDES] = {run_folder(options->operands[SIDE_A]),
                            run_folder(options->operands[SIDE_B])};
    json_t *a = read_run(folders[SIDE_A], error);
    json_t *b = read_run(folders[SIDE_B], error);
    bool ready = a && b && read_tolerance(options->tolerance, &tolerance, error) &&
                 machine_read(options->machine, &machine, error) &&
                 slurm_survey(&machine, options->dry_run, error);
    const StoredRun stored[SIDES] = {{&machine, a}, {&machine, b}};
    Status status = ready ? compare(options, folders, stored, tolerance, error) : error->status;
    machine_free(&machine);
    json_decref(a);
    json_decref(b);
    free(folders[SIDE_A]);
    free(folders[SIDE_B]);
    return status;
}

const Command DIFF_COMMAND = {
    .name = "diff",
    .operands = "RUN RUN",
    .least_operands = 2,
    .most_operands = 2,
    .options = " tolerance machine out force dry-run trust-solvers ",
    .summary = "Names the first step, kernel and cell at which two runs' bits differ.",
    .details =
        "  --tolerance X             accept differences up to this share of each variable's "
        "largest\n"
        "                            magnitude, and plot their growth (default: equal bits)\n"
        "  --machine M               machine profile for the reruns (default local)\n"
        "  --out DIR                 where the finding goes (default: a new folder under runs/)\n"
        "  --force                   replace a finding that DIR holds already\n"
        "  --trust-solvers           rerun solvers other than this installation's\n"
        "  --dry-run                 rerun nothing: name only the first step that differs\n\n"
        "Each RUN is a run.json or its folder. If they differ, both are run again up to that "
        "step,\n"
        "by this installation's solvers; others need --trust-solvers.\n\n"
        "Examples:\n"
        "  lockstep diff on-cpu on-gpu\n"
        "  lockstep diff strict fast-math --tolerance 1e-10 --out growth\n",
    .details_list_options = true,
    .run = run,
};
