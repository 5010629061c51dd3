#include "reports/study/terminal.h"

#include <stdlib.h>
#include <string.h>

#include "reports/analysis/names.h"
#include "reports/study/answer.h"
#include "reports/tables/tables.h"
#include "verify/agreement.h"

void terminal_print_study(const Analysis *analysis, const Tally *tally) {
    for (const Group *group = analysis->groups; group < analysis->groups + analysis->count;
         group++) {
        char *size = answer_on_size(group);
        char *speed = answer_on_speed(group);
        Table table = timing_table(group, &analysis->results->kernels);
        printf(size[0] ? "\n%s (%s)\n" : "\n%s%s\n", group->title, size);
        table_print(&table);
        if (speed)
            printf("  %s\n", speed);
        table_free(&table);
        free(size);
        free(speed);
    }
    printf("\n%s\nThe percentages after these are the kernels' shares; pack and wait belong to the "
           "halo exchange.\n",
           TIMING_LEGEND);
    Table costs = cell_cost_table(analysis);
    if (costs.cells.count > 0) {
        putchar('\n');
        table_print(&costs);
    }
    table_free(&costs);
    char *answer = tally ? answer_on_bits(tally) : nullptr;
    if (answer)
        printf("\n%s\n", answer);
    free(answer);
}

static void print_kernels(json_t *kernels) {
    const char *name = nullptr;
    json_t *kernel = nullptr;
    double total = 0;
    json_object_foreach(kernels, name, kernel) {
        total += record_number(kernel, "seconds_per_step");
    }
    const char *separator = "  kernels     ";
    json_object_foreach(kernels, name, kernel) {
        printf("%s%s %.0f%%", separator, name,
               100 * record_number(kernel, "seconds_per_step") / total);
        separator = ", ";
    }
    putchar('\n');
}

static void print_residuals(json_t *residuals) {
    const char *equation = nullptr;
    json_t *residual = nullptr;
    const char *separator = "  residuals   ";
    json_object_foreach(residuals, equation, residual) {
        double latest = record_number(residual, "latest");
        double largest = record_number(residual, "largest");
        printf("%s%s ", separator, equation);
        if (latest <= record_number(residual, "rounding_level"))
            fputs("at rounding level", stdout);
        else
            printf(largest > 0 ? "%.1e of its largest" : "%.1e",
                   largest > 0 ? latest / largest : latest);
        separator = ", ";
    }
    putchar('\n');
}

void terminal_print_run(json_t *run) {
    const json_t *device = json_object_get(run, "device");
    bool emulated = strcmp(record_text(device, "kind"), "emulated") == 0;
    const json_t *coupled = coupled_part(run);
    const json_t *converged = json_object_get(run, "converged");
    const char *verdict = !converged                ? ""
                          : json_is_true(converged) ? ": converged"
                                                    : ": NOT converged";
    if (coupled)
        printf("\n  reached     a change of %.1e after %.0f steps and %.2f s on %.0f cells%s\n",
               record_number(coupled, "change"), record_number(run, "steps"),
               record_number(coupled, "solve_seconds"), record_number(run, "cells"), verdict);
    else
        printf("\n  reached     time %.6g after %.0f steps on %.0f cells at order %.0f%s\n",
               record_number(run, "time"), record_number(run, "steps"), record_number(run, "cells"),
               record_number(run, "order"), verdict);
    if (converged)
        print_residuals(json_object_get(run, "residuals"));
    printf("  device      %s: %s\n", record_text(device, "kind"), record_text(device, "name"));
    printf("  set-up      %.2f s; peak memory %.0f MB\n", record_number(run, "setup_seconds"),
           1e-6 * record_number(run, "peak_rss_bytes"));
    if (record_number(run, "seconds_per_step") > 0) {
        char *time = format_seconds(record_number(run, "seconds_per_step"));
        printf("  time/step   %s%s\n", time, emulated ? " (emulated: not a GPU's time)" : "");
        print_kernels(json_object_get(run, "kernels"));
        free(time);
    }
    if (record_number(run, "limited_cells") > 0)
        printf("  limiter     touched %.0f cells\n", record_number(run, "limited_cells"));
    if (record_number(run, "reduced_order_cells") > 0)
        printf("  order       reduced in %.0f cells\n", record_number(run, "reduced_order_cells"));
    const json_t *norms = json_object_get(json_object_get(run, "errors"), "density");
    if (norms)
        printf("  error       L1 %.3e, L2 %.3e, largest %.3e, in density\n",
               record_number(norms, "l1"), record_number(norms, "l2"),
               record_number(norms, "linf"));
    printf("  state hash  %s\n", record_text(run, "state_hash"));
}
