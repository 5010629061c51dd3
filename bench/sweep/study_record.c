#include "bench/sweep/study_record.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bench/support/installation.h"
#include "solver/base/memory.h"
#include "solver/case/case_keys.h"
#include "verify/system/files.h"

json_t *words_record(const Words *words) {
    json_t *list = json_array();
    for (size_t at = 0; at < words->count; at++)
        json_array_append_new(list, record_string(words->items[at]));
    return list;
}

Digest machine_digest(const Machine *machine) {
    json_t *keys =
        json_pack("[s, s, s, s, s, s, s, s, o]", machine->launcher.command,
                  machine->launcher.options, machine->launcher.planned, machine->launcher.bound,
                  machine->launcher.unbound, machine->slurm.partition, machine->slurm.modules,
                  machine->spec.withheld, words_record(&machine->preamble));
    for (size_t at = 0; at < machine->variables.count; at++) {
        const IniEntry *entry = &machine->variables.entries[at];
        json_array_append_new(keys,
                              json_pack("[s, s, s]", entry->section, entry->key, entry->value));
    }
    return digest_of_json(keys);
}

Quantity date_now(void) {
    Quantity date;
    struct tm now;
    strftime(date.text, sizeof date.text, "%Y-%m-%d %H:%M UTC",
             gmtime_r(&(time_t){time(nullptr)}, &now));
    return date;
}

// Takes the text, which may be null.
static json_t *text_record(char *text) {
    json_t *record = text ? record_string(text) : nullptr;
    free(text);
    return record;
}

static json_t *path_record(const char *path) {
    return path ? text_record(path_absolute(path)) : nullptr;
}

// Those that make the problem, as the study spells them.
static json_t *overrides_record(const Input *input) {
    json_t *list = json_array();
    for (size_t at = 0; at < input->overrides.count; at++) {
        const IniEntry *entry = &input->overrides.entries[at];
        if (!override_only_configures(entry))
            json_array_append_new(list, text_record(format_text("%s.%s=%s", entry->section,
                                                                entry->key, entry->value)));
    }
    return list;
}

// What names its invariances, and the solver that a baseline keeps.
static json_t *point_details(const Machine *machine, const Point *point) {
    const Input *input = point->input;
    return json_pack(
        "{s:s, s:o, s:o, s:i, s:f, s:o*}", "wanted_device", point_wanted_device(machine, point),
        "instruments", record_string(input->instruments), "partition",
        text_record(key_format(keys_find(CASE_KEYS, "partition.method"), &input->settings)),
        "first_leg_ranks", point->setup.first_leg_ranks, "tolerance", point->setup.tolerance,
        "executable", path_record(point->solver.path));
}

// What a baseline needs to know it again and to run it again, and what is left unchecked.
static json_t *problem_details(const Problem *problem) {
    const Input *input = problem->input;
    const char *path = input->settings.path;
    bool in_folder = case_is_folder(path);
    const char *mesh = !in_folder || ini_file_find(&input->overrides, "mesh", "file")
                           ? input->settings.mesh.file
                           : nullptr;

    return json_pack("{s:[o, o], s:o, s:o*, s:o*, s:O, s:o, s:O}", "request",
                     record_string(input->case_name), overrides_record(input), "case_path",
                     path_record(path), "case_text",
                     in_folder ? nullptr : text_record(file_read(path[0] == '/' ? "" : ".", path)),
                     "mesh_file", path_record(mesh), "input_files", input->file_digests, "required",
                     invariances_to_json(problem->required), "omitted", problem->omitted);
}

static json_t *point_record(const Machine *machine, const Point *point, bool with_note) {
    const Setup *setup = &point->setup;
    json_t *record = json_pack(
        "{s:s, s:s, s:s, s:o, s:b, s:i, s:i, s:i, s:b, s:s, s:s, s:f, s:o*, s:o}", "variant",
        point_name(point), "device", point->solver.device, "build", point->build_name, "note",
        text_record(point_note(point, with_note)), "outside", point->program != nullptr, "nodes",
        setup->nodes, "ranks", setup_total_ranks(setup), "threads", setup->threads,
        "oversubscribed", setup_is_oversubscribed(setup, machine->cores.count), "key",
        point->key.text, "executable_hash", point->solver_hash.text, "estimated_rank_bytes",
        point->estimate.rank_bytes, "obstacle",
        point->obstacle ? record_string(point->obstacle) : nullptr, "launches",
        words_record(&point->launches));
    json_object_update_new(record, point_details(machine, point));
    if (setup->criteria != CRITERIA_NONE && setup_offloads(setup))
        json_object_set_new(record, "criteria", json_string(criteria_name(setup->criteria)));
    return record;
}

static json_t *problem_record(const Machine *machine, const Problem *problem) {
    bool instruments_vary = false;
    for (size_t at = 0; at < problem->point_count; at++)
        instruments_vary |=
            strcmp(problem->points[at].input->instruments, problem->input->instruments) != 0;
    json_t *points = json_array();
    for (size_t at = 0; at < problem->point_count; at++)
        json_array_append_new(points,
                              point_record(machine, &problem->points[at], instruments_vary));
    json_t *record = json_pack("{s:o, s:o*, s:o, s:O, s:o}", "title", record_string(problem->title),
                               "series", problem->series ? record_string(problem->series) : nullptr,
                               "case", record_string(problem->input->settings.path), "settings",
                               problem->input->deciding, "points", points);
    json_object_update_new(record, problem_details(problem));
    return record;
}

bool study_record_write(const Sweep *sweep, Error *error) {
    const Machine *machine = sweep->machine;
    json_t *problems = json_array();
    for (size_t index = 0; index < sweep->plan->count; index++)
        json_array_append_new(problems, problem_record(machine, &sweep->plan->problems[index]));
    Quantity date = date_now();
    json_t *earlier = record_read(sweep->folder, &STUDY_RECORD, &(Error){});
    char *name = profile_name(sweep->study_path);
    json_t *record =
        json_pack("{s:o, s:o, s:s, s:o, s:s, s:i, s:b, s:o}", "name", record_string(name), "file",
                  record_string(sweep->study_path), "date",
                  earlier ? record_text(earlier, "date") : date.text, "machine",
                  record_string(machine->name), "machine_hash", machine_digest(machine).text,
                  "cores", machine->cores.count, "ceilings", sweep->ceilings, "problems", problems);
    json_object_set_new(record, "generated", json_boolean(sweep->plan->generated));
    if (sweep->verifies)
        json_object_set_new(record, "verification",
                            json_pack("{s:o*}", "baseline",
                                      sweep->baseline ? record_string(sweep->baseline) : nullptr));
    free(name);
    json_decref(earlier);
    return record_write(sweep->folder, &STUDY_RECORD, record, error);
}
