#include "bench/prediction/results_file.h"

#include <math.h>
#include <stdlib.h>

#include "solver/base/memory.h"

static const RecordKind KIND = {PREDICTION_FILE, "lockstep-prediction", 1};

// Takes over the text.
static json_t *text_record(char *text) {
    json_t *string = record_string(text);
    free(text);
    return string;
}

static void add_measured(json_t *record, const Series *series, const Row *row) {
    double seconds = row_measured_seconds(row);
    double bytes = measurement_halo_bytes(row->measured);
    json_object_set_new(record, "basis", json_boolean(row->measured == series->basis));
    if (seconds > 0)
        json_object_update_new(record, json_pack("{sf sf}", "measured_seconds_per_step", seconds,
                                                 "error", row->time.seconds / seconds - 1));
    if (bytes >= 0)
        json_object_set_new(record, "measured_halo_bytes_per_step", json_integer(llround(bytes)));
}

static json_t *row_record(const Series *series, const Row *row) {
    const StepTime *time = &row->time;
    json_t *record = json_pack("{si si si sI sf sf}", "nodes", row->nodes, "ranks", row->ranks,
                               "threads", row->threads, "cells", llround(row->cells),
                               "seconds_per_step", time->seconds, "efficiency", row->efficiency);
    json_object_update_new(record, json_pack("{sf sf sf sf sf}", "kernel_seconds", time->kernels,
                                             "imbalance", time->imbalance / time->kernels,
                                             "halo_seconds", time->halo, "all_reduce_seconds",
                                             time->all_reduce, "launch_seconds", time->launches));
    json_object_update_new(record, json_pack("{sI sI sb sb so}", "halo_bytes_per_step",
                                             llround(time->halo_bytes), "network_bytes_per_step",
                                             llround(time->network_bytes), "fits", row->fits,
                                             "extrapolated", row->sample.cells > 0, "partition",
                                             text_record(row_describe_partition(row))));
    if (series->is_check) // only there, so that no reader counts a measured point twice
        add_measured(record, series, row);
    return record;
}

// A check is about the measured machine, which a reader of the title alone must not take for the
// target.
static char *series_title(const Series *series) {
    const char *title = series->group->title;
    return series->is_check ? format_text("%s, as measured on %s", title, series->machine->name)
                            : format_text("%s", title);
}

static json_t *series_record(const Series *series) {
    json_t *points = json_array();
    for (size_t at = 0; at < series->count; at++)
        json_array_append_new(points, row_record(series, &series->rows[at]));
    const Group *group = series->group;
    return json_pack("{so so so so ss ss so so}", "problem", text_record(series_title(series)),
                     "variant", record_string(series->variant), "build",
                     record_string(group->build), "machine", record_string(series->machine->name),
                     "kind", series->is_check ? "check" : "sweep", "scaling",
                     group->weak ? "weak" : "strong", "basis",
                     text_record(words_join(&series->notes, " ")), "points", points);
}

// Each sentence once, in the order of the first series that has it.
static char *describe_basis(const Forecast *forecast) {
    Words sentences = {};
    for (size_t index = 0; index < forecast->count; index++)
        for (size_t at = 0; at < forecast->series[index].notes.count; at++)
            words_add_once(&sentences, forecast->series[index].notes.items[at]);
    words_take(&sentences, forecast_describe_model(forecast));
    for (size_t at = 0; at < forecast->notes.count; at++)
        words_add(&sentences, forecast->notes.items[at]);
    char *text = words_join(&sentences, " ");
    words_free(&sentences);
    return text;
}

bool forecast_write(const Forecast *forecast, const char *folder, Error *error) {
    json_t *series = json_array();
    for (size_t at = 0; at < forecast->count; at++)
        if (forecast->series[at].count > 0)
            json_array_append_new(series, series_record(&forecast->series[at]));
    return record_write(folder, &KIND,
                        json_pack("{so so so so}", "machine", record_string(forecast->target->name),
                                  "measured_on", record_string(forecast->home->name), "basis",
                                  text_record(describe_basis(forecast)), "series", series),
                        error);
}
