// `lockstep compare`: whether B is slower than A, and in which kernel.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/commands/criteria.h"
#include "bench/compare/comparison.h"
#include "bench/support/installation.h"
#include "bench/sweep/out_folder.h"
#include "reports/changes/comparison.h"
#include "solver/base/memory.h"
#include "solver/filesystem/output_directory.h"

static bool check_build(const char *path, const Timings *timings, const char *build, Error *error) {
    if (build && words_hold(&timings->builds, build))
        return true;
    char *list = words_join(&timings->builds, ", ");
    if (build)
        error_set_at(error, path, 0, "has no build '%s', only: %s", build, list);
    else if (timings->builds.count < 2)
        error_set_at(error, path, 0,
                     "has one build; give a second folder, or run the study with --builds A,B");
    else
        error_set_at(error, path, 0, "has the builds %s; choose two with --builds A,B", list);
    free(list);
    return false;
}

// Leaves `builds` empty if the sides are taken whole.
static bool choose_builds(const Options *options, const Timings timings[2], Words *builds,
                          Error *error) {
    bool alone = options->operand_count == 1;
    if (options->builds) {
        Words parts = {};
        words_split(&parts, options->builds, ",");
        for (size_t at = 0; at < parts.count; at++)
            words_take(builds, ini_bare_text(parts.items[at], strlen(parts.items[at])));
        words_free(&parts);
        if (builds->count != 2)
            return fail(error, STATUS_BAD_INPUT, "--builds takes two names, as in old,this");
    } else if (!alone) {
        return true;
    } else if (timings[0].builds.count == 2) {
        // The build that ran the study is the one on trial, wherever it stands in the list.
        size_t older = strcmp(timings[0].builds.items[0], THIS_BUILD) == 0;
        words_add(builds, timings[0].builds.items[older]);
        words_add(builds, timings[0].builds.items[1 - older]);
    } else {
        return check_build(options->operands[0], &timings[0], nullptr, error);
    }
    return check_build(options->operands[0], &timings[0], builds->items[0], error) &&
           check_build(options->operands[!alone], &timings[!alone], builds->items[1], error);
}

static json_t *compare(const Options *options, const Timings timings[2], Criteria criteria,
                       Error *error) {
    Words builds = {};
    json_t *comparison = nullptr;
    if (choose_builds(options, timings, &builds, error)) {
        Contender sides[2];
        for (int side = 0; side < 2; side++) {
            int operand = side && options->operand_count == 2;
            const char *build = builds.count ? builds.items[side] : nullptr;
            sides[side] = (Contender){format_text("%s%s%s", options->operands[operand],
                                                  build ? ", build " : "", build ? build : ""),
                                      &timings[operand], build};
        }
        comparison = comparison_make(
            sides[0], sides[1], criteria,
            (Allowances){options->allow_incomplete, options->allow_different_bits}, error);
        free((char *)sides[0].name);
        free((char *)sides[1].name);
    }
    words_free(&builds);
    return comparison;
}

static void present(const Options *options, json_t *comparison, Error *error) {
    if (options->json) {
        json_t *record = json_pack("{s:s, s:i}", "format", COMPARISON_RECORD.format, "version",
                                   COMPARISON_RECORD.version);
        json_object_update(record, comparison);
        json_dumpf(record, stdout, JSON_INDENT(2));
        putchar('\n');
        json_decref(record);
        fflush(stdout);
        dup2(STDERR_FILENO, STDOUT_FILENO); // whatever else is said must not spoil the JSON
    } else {
        comparison_print(comparison);
    }
    if (options->json && !options->out)
        return;
    char *folder = out_folder_name(options->out, "compare");
    char *templates = installation_templates();
    if (prepare_report_directory(folder, OUTPUT_OF_COMPARISON, options->force, error) &&
        comparison_store(comparison, folder, templates, error))
        printf("Page: %s/" COMPARISON_PAGE "\n", folder);
    free(templates);
    free(folder);
}

static Status run(Options *options, Error *error) {
    Criteria criteria;
    Timings timings[2] = {};
    json_t *comparison = nullptr;
    if (criteria_read(options, &criteria, error) &&
        timings_read(options->operands[0], &timings[0], error) &&
        (options->operand_count == 1 || timings_read(options->operands[1], &timings[1], error)))
        comparison = compare(options, timings, criteria, error);
    if (comparison)
        present(options, comparison, error);
    Status status = error->status == STATUS_PASSED ? comparison_status(comparison) : error->status;
    json_decref(comparison);
    timings_free(&timings[0]);
    timings_free(&timings[1]);
    return status;
}

const Command COMPARE_COMMAND = {
    .name = "compare",
    .operands = "A [B]",
    .least_operands = 1,
    .most_operands = 2,
    .options =
        " builds threshold alpha statistic allow-incomplete allow-different-bits json out force ",
    .summary = "Tells whether B is slower than A, and in which kernel.",
    .details =
        "A and B are output folders of `lockstep bench` or `run`, or folders of runs' folders.\n"
        "One study with two builds needs no B, and is best: the builds take turns, so a machine\n"
        "that drifts slows both. The exit code is 1 for a regression or different bits, 3 if a\n"
        "launch failed, and 4 if a configuration is unmatched or the launches are too few.\n\n"
        "Examples:\n"
        "  lockstep bench nightly-speed --builds ../old/build,this --out both\n"
        "  lockstep compare both\n"
        "  lockstep compare monday tuesday --threshold 2 --out changes\n"
        "  lockstep compare results --builds this,build/gcc --json\n",
    .run = run,
};
