// `lockstep baseline`: accepts results as the baseline, and shows who accepted what.
#include <stdlib.h>
#include <string.h>

#include "bench/commands/command.h"
#include "bench/sweep/acceptance.h"
#include "verify/baseline/baseline.h"

static bool is_blank(const char *text) {
    return !text || !text[strspn(text, " \t\r\n")];
}

static void accept_results(const Options *options, Error *error) {
    if (options->operand_count < 2 || !options->baseline)
        error_set(error, STATUS_BAD_INPUT,
                  "expected `lockstep baseline accept OUT --baseline DIR --reason TEXT`");
    else if (is_blank(options->reason))
        error_set(error, STATUS_BAD_INPUT, "say why these bits are right, with --reason TEXT");
    else
        baseline_accept(&(Acceptance){options->operands[1], options->baseline, options->by,
                                      options->reason, options->force},
                        error);
}

static void print_problems(const Baseline *baseline) {
    printf("\nIn force: %s\n", baseline->folder);
    for (size_t at = 0; at < baseline->results.problem_count; at++) {
        const ProblemResult *problem = &baseline->results.problems[at];
        printf("  %-32s  %s\n",
               problem->reference ? record_text(problem->reference->run, "state_hash") : "damaged",
               problem->title);
    }
    const json_t *notes = json_object_get(baseline->record, "notes");
    for (size_t at = 0; at < json_array_size(notes); at++)
        if (json_is_string(json_array_get(notes, at)))
            printf("Note: %s.\n", json_string_value(json_array_get(notes, at)));
}

static void print_version(const json_t *record) {
    char *text = baseline_describe(record);
    printf("%s\n  study %s, commit %s\n", text, record_text(record, "study"),
           record_text(record, "commit"));
    free(text);
}

static void show(const char *store, bool as_json, Error *error) {
    Words versions = {};
    if (baseline_versions(store, &versions, error) && versions.count == 0)
        error_set(error, STATUS_NOT_RUN, "%s: no baseline has been accepted", store);
    json_t *records = json_array();
    for (size_t at = 0; at < versions.count; at++) {
        json_t *record = record_read(versions.items[at], &BASELINE_RECORD, error);
        if (record && !as_json)
            print_version(record);
        json_array_append_new(records, record);
    }
    Baseline baseline = {};
    if (as_json) {
        json_dumpf(records, stdout, JSON_INDENT(2));
        putchar('\n');
    } else if (versions.count > 0 && baseline_read(store, &baseline, error)) {
        print_problems(&baseline);
    }
    baseline_free(&baseline);
    json_decref(records);
    words_free(&versions);
}

static Status run(Options *options, Error *error) {
    const char *action = options->operands[0];
    const char *store = options->operand_count > 1 ? options->operands[1] : options->baseline;
    if (strcmp(action, "accept") == 0)
        accept_results(options, error);
    else if (strcmp(action, "show") == 0 && store)
        show(store, options->json, error);
    else
        error_set(error, STATUS_BAD_INPUT,
                  "expected `lockstep baseline accept OUT` or `lockstep baseline show DIR`. See "
                  "`lockstep baseline --help`");
    return error->status;
}

const Command BASELINE_COMMAND = {
    .name = "baseline",
    .operands = "ACTION",
    .least_operands = 1,
    .most_operands = 2,
    .options = " baseline reason by force json ",
    .summary = "Accepts verified results as the baseline, or shows its versions.",
    .details_list_options = true,
    .details = "  --baseline DIR  the baseline's folder; it is made if it is not there\n"
               "  --reason TEXT   why these bits are right\n"
               "  --by NAME       who accepts them (default: your login name)\n"
               "  --force         accept a run that does not pass by itself\n"
               "  --json          show the versions as JSON\n\n"
               "ACTION is `accept OUT`, where OUT is the output folder of `lockstep verify`, or\n"
               "`show DIR`. Accept before you rebuild: the baseline keeps a copy of the solver.\n\n"
               "Examples:\n"
               "  lockstep baseline accept tonight --baseline golden --reason \"new limiter\"\n"
               "  lockstep baseline show golden\n",
    .run = run,
};
