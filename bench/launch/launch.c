#include "bench/launch/launch.h"

#include <stdlib.h>
#include <string.h>

#include "bench/launch/launcher.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/case/case_keys.h"
#include "solver/files/names.h"
#include "solver/filesystem/output_directory.h"
#include "verify/system/files.h"

static char *override_argument(const IniEntry *entry) {
    char *name = format_text("%s.%s", entry->section, entry->key);
    const Key *key = keys_find(CASE_KEYS, name);
    char *value = format_text("%s", entry->value);
    if (key && key->type == &KEY_PATH) // the solver takes it from the current folder
        KEY_PATH.parse(key, entry, &value);
    char *argument = format_text("%s=%s", name, value ? value : "none");
    free(name);
    free(value);
    return argument;
}

static void add_solver_arguments(const Launch *launch, Words *arguments) {
    if (launch->all_output)
        words_add(arguments, "--all-output");
    if (launch->force)
        words_add(arguments, "--force");
    if (launch->restart) {
        words_add(arguments, "--restart");
        words_add(arguments, launch->restart);
    }
    words_add(arguments, launch->case_path);
    words_add(arguments, launch->folder);
    for (size_t at = 0; at < launch->overrides->count; at++)
        words_take(arguments, override_argument(&launch->overrides->entries[at]));
    if (launch->ceilings && !ini_file_find(launch->overrides, "instruments", "ceilings"))
        words_add(arguments, "instruments.ceilings=yes");
}

static Process make_process(const Launch *launch) {
    Process process = launcher_start(launch);
    words_add(&process.arguments, launch->solver->path);
    if (!launch->outside)
        add_solver_arguments(launch, &process.arguments);
    const json_t *arguments = json_object_get(launch->outside, "arguments");
    for (size_t at = 0; at < json_array_size(arguments); at++)
        words_add(&process.arguments, json_string_value(json_array_get(arguments, at)));
    return process;
}

void legs_open(const Launch *launch, Legs *legs) {
    *legs = (Legs){.items = {*launch, *launch}, .count = 1};
    if (launch->setup->first_leg_ranks == 0)
        return;
    legs->count = 2;
    legs->setups[0] = setup_of_first_leg(launch->setup);
    legs->setups[1] = *launch->setup;
    legs->setups[1].first_leg_ranks = 0;
    ini_file_append(&legs->overrides, launch->overrides);
    char steps[48];
    snprintf(steps, sizeof steps, "time.steps=%lld", (long long)launch->first_leg_steps);
    const char *const settings[] = {steps, "checkpoint.final=yes", "output.fields=none"};
    for (size_t at = 0; at < COUNT_OF(settings); at++)
        ini_file_add_override(&legs->overrides, settings[at], &(Error){});
    Launch *first = &legs->items[0];
    first->setup = &legs->setups[0];
    first->overrides = &legs->overrides;
    first->all_output = true;
    first->ceilings = false;
    first->folder = format_text("%s/" FIRST_LEG_FOLDER, launch->folder);
    Launch *second = &legs->items[1];
    second->setup = &legs->setups[1];
    second->restart = legs->checkpoint = format_text("%s/" CHECKPOINT_FILE, first->folder);
    second->after_first_leg = true;
}

void legs_close(Legs *legs) {
    if (legs->count == 2)
        free(legs->items[0].folder);
    free(legs->checkpoint);
    ini_file_free(&legs->overrides);
}

char *launch_describe(const Launch *launch) {
    Legs legs;
    legs_open(launch, &legs);
    Words commands = {};
    for (size_t at = 0; at < legs.count; at++) {
        Process process = make_process(&legs.items[at]);
        words_take(&commands, process_describe(&process));
        process_free(&process);
    }
    char *text = words_join(&commands, " && ");
    words_free(&commands);
    legs_close(&legs);
    return text;
}

json_t *launch_task(const Launch *launch) {
    const Setup *setup = launch->setup;
    // A path that is not UTF-8 cannot be stored, and so goes unchecked.
    json_t *executable = json_string(launch->solver->path);
    char *command = launch_describe(launch);
    json_t *text = record_string(command);
    free(command);
    return json_pack("{s:o, s:o*, s:s*, s:i, s:i, s:i, s:f, s:b, s:b, s:O*}", "command", text,
                     "executable", executable, "executable_hash",
                     executable ? launch->solver_hash : nullptr, "nodes", setup->nodes, "ranks",
                     setup_total_ranks(setup), "threads", setup->threads, "time_limit",
                     setup->time_limit, "oversubscribed",
                     setup_is_oversubscribed(setup, launch->machine->cores.count),
                     "after_first_leg", launch->after_first_leg, "outside", launch->outside);
}

bool launch_write_tasks(const Launch *launch, Error *error) {
    Legs legs;
    legs_open(launch, &legs);
    bool written = true;
    for (size_t at = 0; written && at < legs.count; at++)
        written =
            record_write(legs.items[at].folder, &TASK_RECORD, launch_task(&legs.items[at]), error);
    legs_close(&legs);
    return written;
}

// The last leg's task records the end of the whole, also where the first has failed.
Outcome launch_run(const Launch *launch, bool echoes) {
    Legs legs;
    legs_open(launch, &legs);
    Outcome outcome = {};
    for (size_t at = 0; at < legs.count && !outcome.interrupted; at++) {
        Process process = make_process(&legs.items[at]);
        json_t *task = launch_task(&legs.items[at]);
        outcome = task_run(legs.items[at].folder, task, &process,
                           (Ticker){.echoes = echoes, .title = launch->label});
        json_decref(task);
        process_free(&process);
    }
    legs_close(&legs);
    return outcome;
}

bool launch_prepare(const Launch *launch, Error *error) {
    // Only a launch of a study has a name. Any other's directory has been prepared by its caller.
    if (!launch->name[0])
        return true;
    char *parent = format_text("%.*s", (int)(strlen(launch->folder) - strlen(launch->name) - 1),
                               launch->folder);
    bool is_prepared = recreate_launch_directory(parent, launch->name, error) &&
                       (launch->setup->first_leg_ranks == 0 ||
                        create_owned_directory(launch->folder, FIRST_LEG_FOLDER, error));
    free(parent);
    return is_prepared;
}

bool recreate_launch_directory(const char *parent, const char *name, Error *error) {
    char *path = format_text("%s/%s", parent, name);
    bool is_created = create_owned_directory(parent, name, error);
    if (is_created)
        adopt_unrecorded_run(path);
    is_created = is_created && clear_owned_directory(path, error);
    free(path);
    return is_created;
}

void launch_free(Launch *launch) {
    free(launch->folder);
    free(launch->name);
    free(launch->label);
}
