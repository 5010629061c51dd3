// `lockstep history`: the nights of scripts/nightly, and their trend page.
#include "bench/history/history.h"

#include <stdlib.h>

#include "bench/commands/criteria.h"
#include "bench/support/installation.h"
#include "reports/changes/trend.h"
#include "solver/filesystem/output_directory.h"

static Status run(Options *options, Error *error) {
    const char *home = options->operands[0];
    char *templates = installation_templates();
    NightOptions of_nights = {.templates = templates};
    json_t *nights = criteria_read(options, &of_nights.criteria, error)
                         ? history_read(home, &of_nights, error)
                         : nullptr;
    if (nights) {
        trend_print(nights);
        if (prepare_report_directory(home, OUTPUT_OF_HISTORY, options->force, error) &&
            trend_store(nights, home, templates, error))
            printf("Trend: %s/" TREND_PAGE "\n", home);
    }
    const json_t *last = json_array_get(nights, json_array_size(nights) - 1);
    Status status =
        error->status == STATUS_PASSED ? (Status)record_number(last, "exit_code") : error->status;
    json_decref(nights);
    free(templates);
    return status;
}

const Command HISTORY_COMMAND = {
    .name = "history",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .options = " threshold alpha statistic force ",
    .summary = "Lists the nights of scripts/nightly and rebuilds their trend page.",
    .details =
        "DIR is the script's --home. Nights that have ended and have no record yet are judged\n"
        "first, and the options apply to those alone. The exit code is the last night's.\n\n"
        "Example:\n"
        "  lockstep history runs/nightly\n",
    .run = run,
};
