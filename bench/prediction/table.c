#include "bench/prediction/table.h"

#include <stdio.h>
#include <stdlib.h>

#include "solver/base/memory.h"

static void print_heading(const Series *series) {
    const Group *group = series->group;
    printf("\n%s: %s | %s%s%s on %s%s\n",
           series->is_check ? "PREDICTED AGAINST MEASURED" : "PREDICTED", group->title,
           series->variant, group->build[0] ? ", build " : "", group->build, series->machine->name,
           group->weak ? ", weak scaling" : "");
    if (series->count == 0)
        return;
    printf("  %5s %6s %7s %11s %10s", "nodes", "ranks", "threads", "cells", "ms/step");
    if (series->is_check)
        printf(" %14s %7s %13s %13s  partition\n", "measured", "error", "halo B/step", "measured");
    else
        printf(" %10s %9s %6s %6s %6s %10s  partition\n", "efficiency", "imbalance", "halo",
               "reduce", "launch", "halo MB");
}

static void print_shares(const Row *row) {
    const StepTime *time = &row->time;
    double percent = 100 / time->seconds;
    printf(" %9.0f%% %8.1f%% %5.1f%% %5.1f%% %5.1f%% %10.1f", 100 * row->efficiency,
           percent * time->imbalance, percent * time->halo, percent * time->all_reduce,
           percent * time->launches, time->halo_bytes / 1e6);
}

static void print_errors(const Row *row) {
    double seconds = row_measured_seconds(row);
    if (seconds > 0)
        printf(" %14.3f %+6.1f%%", 1e3 * seconds, 100 * (row->time.seconds / seconds - 1));
    else
        printf(" %14s %7s", "oversubscribed", "-");
    printf(" %13.0f", row->time.halo_bytes);
    double bytes = measurement_halo_bytes(row->measured);
    if (bytes >= 0)
        printf(" %13.0f", bytes);
    else
        printf(" %13s", "-");
}

static void print_row(const Series *series, const Row *row) {
    printf("  %5d %6d %7d %11.0f %10.3f", row->nodes, row->ranks, row->threads, row->cells,
           1e3 * row->time.seconds);
    (series->is_check ? print_errors : print_shares)(row);
    char *partition = row_describe_partition(row);
    printf("  %s%s%s\n", partition, row->fits ? "" : "; DOES NOT FIT in memory",
           series->is_check && row->measured == series->basis ? "; the costs come from this run"
                                                              : "");
    free(partition);
}

void forecast_print(const Forecast *forecast) {
    for (size_t index = 0; index < forecast->count; index++) {
        const Series *series = &forecast->series[index];
        print_heading(series);
        for (size_t at = 0; at < series->count; at++)
            print_row(series, &series->rows[at]);
        for (size_t at = 0; at < series->notes.count; at++)
            printf("  %s\n", series->notes.items[at]);
    }
    char *model = forecast_describe_model(forecast);
    printf("\nThese times are predictions, not measurements. Imbalance, halo, reduce (the "
           "all-reduce) and launch\nare shares of the step; halo MB is what all ranks send in "
           "one.\n%s\n",
           model);
    free(model);
    for (size_t at = 0; at < forecast->notes.count; at++)
        puts(forecast->notes.items[at]);
}
