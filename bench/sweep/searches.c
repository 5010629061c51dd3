#include "bench/sweep/searches.h"

#include <stdlib.h>
#include <string.h>

#include "bench/launch/launch.h"
#include "bench/sweep/rerun.h"
#include "bench/sweep/solver_trust.h"
#include "solver/base/memory.h"
#include "verify/bitwise.h"
#include "verify/invariances/verification.h"
#include "verify/search/search.h"
#include "verify/system/files.h"

typedef struct {
    const Machine *machine;
    SolverTrust trust;
    char *baseline; // the version's folder, which holds its inputs
    bool stopped;
} Searcher;

// One side of a search.
typedef struct {
    Searcher *searcher;
    char *name, *folder;
    json_t *run; // its run.json, with the paths that hold today
    Error obstacle;
} Witness;

static bool rerun(void *context, const Words *settings, const char *folder, Error *error) {
    const Witness *witness = context;
    Searcher *searcher = witness->searcher;
    if (searcher->stopped)
        return fail(error, STATUS_NOT_RUN, "stopped on request");
    bool completed =
        stored_run_again(&(StoredRun){searcher->machine, witness->run}, settings, folder, error);
    // Launches and jobs alike begin with this word when a signal has reached this process.
    searcher->stopped =
        error->status == STATUS_NOT_RUN && strstr(error->message, "stopped") == error->message;
    return completed;
}

// A baseline names the inputs that it keeps from its own folder.
static json_t *kept_input(const Searcher *searcher, const char *prefix, const json_t *record,
                          const char *member) {
    const char *path = record_text(record, member);
    char *text = path[0] == '/' ? format_text("%s%s", prefix, path)
                                : format_text("%s%s/%s", prefix, searcher->baseline, path);
    json_t *string = record_string(text);
    free(text);
    return string;
}

static void use_kept_inputs(const Searcher *searcher, const Side *side, json_t *invocation) {
    const json_t *problem = side->problem->record;
    json_object_set_new(invocation, "executable",
                        kept_input(searcher, "", side->point->record, "executable"));
    json_object_set_new(invocation, "case", kept_input(searcher, "", problem, "case_path"));
    if (json_object_get(problem, "mesh_file"))
        json_array_append_new(json_object_get(invocation, "overrides"),
                              kept_input(searcher, "mesh.file=", problem, "mesh_file"));
}

// Of a launch in two legs, it takes the leg in which that parts from the other side.
static Witness witness_make(Searcher *searcher, const Check *check, const Side *side) {
    const LaunchResult *launch = side->launch;
    const Side *other = side == &check->found ? &check->expected : &check->found;
    bool early = launch->first_leg && !first_leg_agrees(launch, other->launch);
    Witness witness = {.searcher = searcher,
                       .name = side_describe(check, side),
                       .folder =
                           format_text("%s%s", launch->folder, early ? "/" FIRST_LEG_FOLDER : ""),
                       .run = json_deep_copy(early ? launch->first_leg : launch->run)};
    if (side->results != check->found.results)
        use_kept_inputs(searcher, side, json_object_get(witness.run, "invocation"));
    if (stored_run_is_whole(&(StoredRun){searcher->machine, witness.run}, &witness.obstacle))
        authorize_stored_solver(&searcher->trust, witness.run, &witness.obstacle);
    return witness;
}

static void witness_free(Witness *witness) {
    free(witness->name);
    free(witness->folder);
    json_decref(witness->run);
}

static SearchSide search_side(Witness *witness) {
    bool whole = witness->obstacle.status == STATUS_PASSED;
    return (SearchSide){.name = witness->name,
                        .folder = witness->folder,
                        .rerun = whole ? rerun : nullptr,
                        .context = witness,
                        .why_no_rerun = whole ? nullptr : witness->obstacle.message};
}

static void search_one(Searcher *searcher, const Check *check, const char *folder, Error *error) {
    char *name = check_describe(check);
    printf("Searching the mismatch of %s\n", name);
    fflush(stdout);
    free(name);
    Witness expected = witness_make(searcher, check, &check->expected);
    Witness found = witness_make(searcher, check, &check->found);
    Search search = {.sides = {search_side(&expected), search_side(&found)},
                     .folder = folder,
                     .tolerance = check->tolerance};
    json_decref(mismatch_search(&search, error));
    if (searcher->stopped) // what it found is only that it was stopped
        remove_owned_files(folder, MISMATCH_RECORD.file, error);
    witness_free(&found);
    witness_free(&expected);
}

static Words list_planned_solvers(const Plan *plan) {
    Words paths = {};
    for (const Problem *problem = plan->problems; problem < plan->problems + plan->count; problem++)
        for (size_t index = 0; index < problem->point_count; index++)
            if (problem->points[index].solver.path && !problem->points[index].program)
                words_add_once(&paths, problem->points[index].solver.path);
    return paths;
}

// A search that lacked a rerun of an untrusted solver is repeated once all solvers are trusted.
static bool needs_search(const Check *check, bool trusts_all) {
    const json_t *notes = json_object_get(check->finding, "notes");
    bool lacks_rerun = false;
    for (size_t index = 0; index < json_array_size(notes); index++) {
        const char *note = json_string_value(json_array_get(notes, index));
        lacks_rerun |= note && strstr(note, TRUST_OPTION);
    }
    return check->search && (!check->finding || (trusts_all && lacks_rerun));
}

bool searches_run(const Sweep *sweep, Error *error) {
    const char *folder = sweep->folder;
    Results results;
    Verification verification = {};
    if (results_read(folder, &results, error))
        verification_make(&results, &verification, error);
    char *store =
        path_absolute(record_text(json_object_get(results.study, "verification"), "baseline"));
    long version = (long)record_number(verification.baseline.record, "number");
    Searcher searcher = {.machine = sweep->machine,
                         .trust = {list_planned_solvers(sweep->plan), sweep->trusts_solvers},
                         .baseline = baseline_version_folder(store, version)};
    free(store);
    Words searched = {}; // checks with the same difference share a search
    for (size_t at = 0; at < verification.count && !searcher.stopped; at++) {
        const Check *check = &verification.checks[at];
        if (!needs_search(check, sweep->trusts_solvers) || words_hold(&searched, check->search))
            continue;
        words_add(&searched, check->search);
        char *place = format_text("%s/%s", folder, check->search);
        if (recreate_launch_directory(folder, check->search, error))
            search_one(&searcher, check, place, error);
        free(place);
    }
    free(searcher.baseline);
    words_free(&searcher.trust.solver_paths);
    words_free(&searched);
    verification_free(&verification);
    results_free(&results);
    return !searcher.stopped;
}
