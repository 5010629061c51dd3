#include "bench/history/night.h"

#include <stdlib.h>
#include <string.h>

#include "bench/compare/comparison.h"
#include "bench/compare/differences.h"
#include "reports/changes/comparison.h"
#include "solver/base/memory.h"
#include "solver/base/quantile.h"
#include "solver/filesystem/output_directory.h"
#include "verify/invariances/verification.h"
#include "verify/system/files.h"

static const RecordKind STEPS_RECORD = {"steps.json", "lockstep-night-steps", 1};
static const RecordKind NIGHT_RECORD = {"night.json", "lockstep-night", 1};

typedef struct {
    const char *folder;
    const NightOptions *options;
    json_t *record;
    Status status;
    const char *result;
    Error *error;
} Night;

// Takes ownership of `text`. Of several codes the lowest stands, as in every command.
static void find(Night *night, Status status, const char *result, char *text) {
    if (status != STATUS_PASSED && (night->status == STATUS_PASSED || status < night->status)) {
        night->status = status;
        night->result = result;
    }
    if (status == STATUS_BAD_INPUT || status == STATUS_RUN_FAILED)
        json_object_set_new(night->record, "failed", json_true());
    json_array_append_new(json_object_get(night->record, "findings"), record_string(text));
    free(text);
}

static void find_by_code(Night *night, int code, char *text) {
    static const char *const RESULTS[] = {"passed", "differs", "failed", "failed", "not run"};
    Status status = code >= 0 && code <= STATUS_NOT_RUN ? (Status)code : STATUS_RUN_FAILED;
    find(night, status, RESULTS[status], text);
}

static void note_hash(Night *night, const char *study, const char *title, const char *hash) {
    char *name = format_text("%s, %s", study, title);
    if (hash[0])
        json_object_set_new(json_object_get(night->record, "hashes"), name, json_string(hash));
    free(name);
}

static void read_verification(Night *night, int code) {
    char *folder = format_text("%s/verify", night->folder);
    Error cause = {};
    json_t *record = record_read(folder, &VERIFY_RECORD, &cause);
    const json_t *problems = json_object_get(record, "problems");
    for (size_t at = 0; at < json_array_size(problems); at++)
        note_hash(night, "verify", record_text(json_array_get(problems, at), "title"),
                  record_text(json_array_get(problems, at), "state_hash"));
    if (!record)
        find_by_code(night, code > STATUS_CHECK_FAILED ? code : STATUS_RUN_FAILED,
                     format_text("Bits: verify ended with code %d and left no record; see "
                                 "nightly.log.",
                                 code));
    else if (strcmp(record_text(record, "result"), "no baseline") == 0)
        find(night, STATUS_NOT_RUN, "no baseline",
             format_text("Bits: %s", record_text(record, "summary")));
    else
        find_by_code(night, code, format_text("Bits: %s", record_text(record, "summary")));
    json_decref(record);
    free(folder);
}

static void note_timing(Night *night, const Configuration *own) {
    if (own->lost)
        find_by_code(night, (int)own->status,
                     format_text("Speed: %zu launches of %s | %s gave no time: %s", own->lost,
                                 own->problem, own->label, own->cause));
    const json_t *run = json_array_get(own->runs, 0);
    if (!run)
        return;
    if (compare_states(own, own) == VERDICT_DIFFERS)
        find_by_code(night, STATUS_CHECK_FAILED,
                     format_text("Bits: the launches of %s | %s differ from one another.",
                                 own->problem, own->label));
    note_hash(night, "speed", own->problem, record_text(run, "state_hash"));
    if (json_object_get(run, "provenance"))
        json_object_set(night->record, "provenance", json_object_get(run, "provenance"));
    json_t *seconds = json_object();
    Measures measures = measures_take(own->runs, own->runs, night->options->criteria.statistic);
    for (const Measure *at = measures.items; at < measures.items + measures.count; at++)
        json_object_set_new(seconds, at->name,
                            json_real(median(at->sides[0].values, at->sides[0].count)));
    measures_free(&measures);
    char *name = format_text("%s | %s", own->problem, own->label);
    json_object_set_new(json_object_get(night->record, "seconds"), name, seconds);
    free(name);
}

// What the record keeps of a comparison: each configuration by its name, without the launches.
static json_t *abridge(const json_t *comparison) {
    json_t *kept = json_object();
    const json_t *entries = json_object_get(comparison, "configurations");
    for (size_t index = 0; index < json_array_size(entries); index++) {
        const json_t *entry = json_array_get(entries, index);
        const json_t *rows = json_object_get(entry, "rows");
        json_t *ratios = json_object();
        for (size_t at = 0; at < json_array_size(rows); at++) {
            const json_t *row = json_array_get(rows, at);
            if (json_is_number(json_object_get(row, "limit")))
                json_object_set_new(ratios, record_text(row, "name"),
                                    json_pack("{s:O, s:O, s:O, s:f}", "ratio",
                                              json_object_get(row, "ratio"), "low",
                                              json_object_get(row, "low"), "high",
                                              json_object_get(row, "high"), "other_seconds",
                                              record_number(json_object_get(row, "a"), "seconds")));
        }
        char *name = format_text("%s | %s", record_text(entry, "problem"),
                                 record_text(entry, "configuration"));
        json_object_set_new(kept, name,
                            json_pack("{s:s, s:s, s:o}", "verdict", record_text(entry, "verdict"),
                                      "finding", record_text(entry, "finding"), "rows", ratios));
        free(name);
    }
    return kept;
}

static void judge_against(Night *night, const json_t *comparison, const char *build) {
    bool binding = strcmp(build, "baseline") == 0;
    Status status = comparison_status(comparison);
    // The night before is only there to date a change: doubt about it fails nothing.
    find(night, binding || status == STATUS_CHECK_FAILED ? status : STATUS_PASSED,
         status == STATUS_CHECK_FAILED ? "slower" : "inconclusive",
         format_text("Speed (B) against the %s (A): %s", binding ? build : "night before",
                     record_text(comparison, "answer")));
    const json_t *entries = json_object_get(comparison, "configurations");
    size_t differing = 0;
    for (size_t at = 0; at < json_array_size(entries); at++)
        differing += strcmp(record_text(json_array_get(entries, at), "bits"), "differs") == 0;
    if (binding && differing)
        find_by_code(night, STATUS_CHECK_FAILED,
                     format_text("Bits: %zu of %zu timed configurations differ from the baseline.",
                                 differing, json_array_size(entries)));
}

// A night judges bits and lost launches by its own rules.
static const Allowances ALLOWANCES = {.incomplete = true, .different_bits = true};

static void compare_with(Night *night, const Timings *timings, const char *build) {
    if (!words_hold(&timings->builds, build))
        return;
    json_t *comparison = comparison_make((Contender){build, timings, build},
                                         (Contender){"tonight", timings, THIS_BUILD},
                                         night->options->criteria, ALLOWANCES, night->error);
    if (!comparison)
        return;
    char *folder = format_text("%s/against-%s", night->folder, build);
    if (prepare_report_directory(folder, OUTPUT_OF_COMPARISON, false, night->error))
        comparison_store(comparison, folder, night->options->templates, night->error);
    judge_against(night, comparison, build);
    json_object_set_new(json_object_get(night->record, "against"), build, abridge(comparison));
    json_decref(comparison);
    free(folder);
}

// `code` also tells of the older builds' launches, so it counts only where there are no records.
static void read_speed(Night *night, int code) {
    char *folder = format_text("%s/speed", night->folder);
    Timings timings;
    if (timings_read(folder, &timings, &(Error){})) {
        for (size_t at = 0; at < timings.count; at++)
            if (strcmp(timings.items[at].build, THIS_BUILD) == 0)
                note_timing(night, &timings.items[at]);
        if (!words_hold(&timings.builds, "baseline"))
            find(night, STATUS_NOT_RUN, "no baseline",
                 format_text("Speed: no baseline has been accepted."));
        compare_with(night, &timings, "baseline");
        compare_with(night, &timings, "previous");
        json_t *against = json_object_get(night->record, "against");
        if (json_is_true(json_object_get(night->record, "previous_is_baseline")))
            json_object_set(against, "previous", json_object_get(against, "baseline"));
    } else {
        find_by_code(night, code > STATUS_CHECK_FAILED ? code : STATUS_RUN_FAILED,
                     format_text("Speed: bench ended with code %d and left no record; see "
                                 "nightly.log.",
                                 code));
    }
    timings_free(&timings);
    free(folder);
}

static json_t *read_commits(const char *folder) {
    char *text = file_read(folder, "commits.txt");
    Words lines = {};
    words_split(&lines, text ? text : "", "\n");
    json_t *commits = json_array();
    for (size_t at = 0; at < lines.count; at++)
        json_array_append_new(commits, record_string(lines.items[at]));
    words_free(&lines);
    free(text);
    return commits;
}

// A step that did not end has no code.
static void read_steps(Night *night, const char *ending) {
    const json_t *codes = json_object_get(night->record, "codes");
    if (record_number(codes, "pull") != 0)
        find(night, STATUS_RUN_FAILED, "failed", format_text("git pull failed; see nightly.log."));
    if (record_number(codes, "build") != 0)
        find(night, STATUS_RUN_FAILED, "failed", format_text("The build failed; see nightly.log."));
    if (json_object_get(codes, "verify"))
        read_verification(night, (int)record_number(codes, "verify"));
    if (json_object_get(codes, "speed"))
        read_speed(night, (int)record_number(codes, "speed"));
    if (strcmp(ending, "finished") != 0) {
        find(night, STATUS_NOT_RUN, ending, format_text("The night did not finish: %s.", ending));
        if (night->status == STATUS_NOT_RUN)
            night->result = ending;
    }
}

json_t *night_read(const char *folder, bool last, const NightOptions *options, Error *error) {
    if (file_exists(folder, NIGHT_RECORD.file))
        return record_read_verdict(folder, &NIGHT_RECORD, error);
    json_t *record = record_read(folder, &STEPS_RECORD, error);
    if (!record)
        return nullptr;
    json_object_del(record, "format");
    json_object_del(record, "version");
    json_object_update_new(record, json_pack("{s:o, s:[], s:{}, s:{}, s:{}}", "commits",
                                             read_commits(folder), "findings", "hashes", "seconds",
                                             "against"));
    const char *ending = record_text(record, "ending");
    Night night = {folder, options, record, STATUS_PASSED, "passed", error};
    read_steps(&night, ending[0] ? ending : last ? "running or killed" : "killed");
    json_object_update_new(
        record, json_pack("{s:s, s:i, s:b}", "result", night.result, "exit_code", (int)night.status,
                          "timed", json_object_size(json_object_get(record, "seconds")) > 0));
    if (error->status == STATUS_PASSED &&
        ((last && !ending[0]) || record_write(folder, &NIGHT_RECORD, json_incref(record), error)))
        return record;
    json_decref(record);
    return nullptr;
}
