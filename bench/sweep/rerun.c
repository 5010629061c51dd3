#include "bench/sweep/rerun.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/launch/estimate.h"
#include "bench/launch/launch.h"
#include "bench/slurm/batch.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"

static const json_t *invocation_of(const StoredRun *stored) {
    return json_object_get(stored->run, "invocation");
}

// A path of the invocation, from the root; null if it has none. Release with free().
static char *stored_path(const StoredRun *stored, const char *key) {
    const char *path = record_text(invocation_of(stored), key);
    if (!path[0])
        return nullptr;
    return path[0] == '/'
               ? format_text("%s", path)
               : format_text("%s/%s", record_text(invocation_of(stored), "directory"), path);
}

bool stored_run_is_whole(const StoredRun *stored, Error *cause) {
    static const char *const KEYS[] = {"executable", "case", "restart"};
    const char *name = strrchr(record_text(invocation_of(stored), "executable"), '/');
    // A record that came from elsewhere must not get just any program started.
    if (!name || strncmp(name, "/solver-", strlen("/solver-")) != 0 ||
        !record_text(invocation_of(stored), "case")[0])
        return fail(cause, STATUS_NOT_RUN, "its record names no solver and case");
    for (size_t at = 0; at < COUNT_OF(KEYS); at++) {
        char *path = stored_path(stored, KEYS[at]);
        if (path && access(path, R_OK) != 0)
            error_set(cause, STATUS_NOT_RUN, "%s is not there", path);
        free(path);
    }
    return cause->status == STATUS_PASSED;
}

static int stored_count(const StoredRun *stored, const char *key) {
    json_int_t count = json_integer_value(json_object_get(stored->run, key));
    return count >= 1 && count <= INT32_MAX ? (int)count : 1;
}

static Setup stored_setup(const StoredRun *stored) {
    Setup setup = setup_defaults();
    for (unsigned variant = 0; variant_name(variant); variant++)
        if (strcmp(variant_name(variant), record_text(stored->run, "variant")) == 0)
            setup.variant = variant;
    int ranks = stored_count(stored, "ranks");
    int nodes = stored_count(stored, "nodes");
    setup.nodes = machine_is_remote(stored->machine) && ranks % nodes == 0 ? nodes : 1;
    setup.ranks = ranks / setup.nodes;
    setup.threads = stored_count(stored, "threads");
    return setup;
}

static double stored_seconds(const StoredRun *stored) {
    return record_number(stored->run, "setup_seconds") +
           record_number(stored->run, "steps") * record_number(stored->run, "seconds_per_step");
}

static bool gather_overrides(const StoredRun *stored, const Words *settings, IniFile *overrides,
                             Error *error) {
    const json_t *own = json_object_get(invocation_of(stored), "overrides");
    for (size_t at = 0; at < json_array_size(own); at++) {
        const char *text = json_string_value(json_array_get(own, at));
        if (!ini_file_add_override(overrides, text ? text : "", error))
            return false;
        IniEntry *entry = &overrides->entries[overrides->count - 1];
        free(entry->folder);
        entry->folder = format_text("%s/", record_text(invocation_of(stored), "directory"));
    }
    for (size_t at = 0; at < settings->count; at++)
        if (!ini_file_add_override(overrides, settings->items[at], error))
            return false;
    return true;
}

static void see_through(const Launch *launch, Error *error) {
    if (!machine_submits(launch->machine))
        *error = launch_run(launch, false).error;
    else if (batch_run(launch->machine, launch->folder, launch, 1, error))
        launch_state(launch->folder, error);
}

bool stored_run_again(void *context, const Words *settings, const char *folder, Error *error) {
    const StoredRun *stored = context;
    Setup setup = stored_setup(stored);
    IniFile overrides = {};
    Solver solver = {stored_path(stored, "executable"),
                     record_text(json_object_get(stored->run, "device"), "kind")};
    char *case_path = stored_path(stored, "case");
    char *restart = stored_path(stored, "restart");
    Launch launch = {.machine = stored->machine,
                     .setup = &setup,
                     .solver = &solver,
                     .case_path = case_path,
                     .overrides = &overrides,
                     .restart = restart,
                     .folder = format_text("%s", folder),
                     .name = format_text("%s", ""),
                     .label = format_text("a rerun"),
                     .seconds =
                         estimate_allowance((Estimate){.seconds = stored_seconds(stored)}, &setup)};
    if (gather_overrides(stored, settings, &overrides, error) &&
        check_machine_has(stored->machine, &setup, error))
        see_through(&launch, error);
    if (error->status == STATUS_RUN_FAILED && has_unconverged_run(folder)) // it may stop early
        *error = (Error){};
    launch_free(&launch);
    free(restart);
    free(case_path);
    free(solver.path);
    ini_file_free(&overrides);
    setup_free(&setup);
    return error->status == STATUS_PASSED;
}
