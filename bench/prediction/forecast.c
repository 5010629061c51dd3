#include "bench/prediction/forecast.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

typedef struct {
    int ranks, threads; // of one node, and of each rank
} Filling;

static Series *add_series(Forecast *forecast, Series series) {
    RESERVE(forecast->series, forecast->capacity, forecast->count + 1);
    forecast->series[forecast->count] = series;
    return &forecast->series[forecast->count++];
}

static void add_row(Series *series, Row row) {
    RESERVE(series->rows, series->capacity, series->count + 1);
    series->rows[series->count++] = row;
}

static bool sample_measured(Forecast *forecast, const Measurement *point, Cut *sample,
                            Error *error) {
    MeshChoice mesh = mesh_of_run(point->run, &forecast->request->mesh_keys);
    Wish wish = {
        .mesh = &mesh, .ranks = point->ranks, .ranks_per_node = point->ranks / point->nodes};
    bool asked = surveys_ask(&forecast->surveys, wish, sample, error);
    mesh_choice_free(&mesh);
    return asked;
}

static double thread_slowdown(const Series *series, int threads) {
    return series->on_gpu ? 1 : (double)series->basis->threads / threads;
}

// The measured points, predicted from the basis like any other.
static bool add_check(Forecast *forecast, Series model, Error *error) {
    model.is_check = true;
    model.machine = forecast->home;
    Series *series = add_series(forecast, model);
    for (size_t at = 0; at < model.group->count; at++) {
        const Measurement *point = &model.group->points[at];
        Row row = {.nodes = point->nodes,
                   .ranks = point->ranks,
                   .threads = point->threads,
                   .slowdown = thread_slowdown(series, point->threads),
                   .measured = point};
        if (!sample_measured(forecast, point, &row.sample, error))
            return false;
        add_row(series, row);
    }
    return true;
}

// As measured where that holds; else a rank for each GPU, which also suits the processors of a node
// with GPUs; else the measured threads on all cores.
static Filling fill_node(const Forecast *forecast, const Series *series) {
    const Measurement *basis = series->basis;
    const Machine *target = forecast->target;
    int ranks = forecast->request->ranks_per_node;
    if (!ranks && target == forecast->home && series->on_gpu == series->group->on_gpu &&
        !basis->oversubscribed)
        return (Filling){basis->ranks / basis->nodes, basis->threads};
    if (!ranks)
        ranks = target->node.gpus ? target->node.gpus
                                  : (int)fmax(1, (double)target->cores.count / basis->threads);
    return (Filling){ranks, (int)fmax(1, (double)target->cores.count / ranks)};
}

static bool check_filling(const Forecast *forecast, const Series *series, Error *error) {
    const Machine *target = forecast->target;
    bool by_gpus = series->on_gpu && target->node.gpus > 0;
    int most = by_gpus ? target->node.gpus : target->cores.count;
    return forecast->request->ranks_per_node <= most ||
           fail(error, STATUS_BAD_INPUT, "model.ranks_per_node is %d, but a node of %s has %d %s",
                forecast->request->ranks_per_node, target->name, most, by_gpus ? "GPUs" : "cores");
}

static void note_basis(const Forecast *forecast, Series *series) {
    const Measurement *basis = series->basis;
    words_take(&series->notes,
               format_text("Kernel costs are those of %s on %s, with %d x %d ranks x threads and "
                           "%.0f cells%s.",
                           series->group->variant, forecast->home->name, basis->ranks,
                           basis->threads, record_number(basis->run, "cells"),
                           basis->oversubscribed
                               ? "; that run was oversubscribed, so all times are too long"
                               : ""));
    if (basis->spread > 0.1)
        words_take(
            &series->notes,
            format_text(
                "That point's launches differ by %.0f%%, so the times are no surer than that: "
                "measure again on idle cores.",
                100 * basis->spread));
}

// Says how in the series' notes, and returns Row.slowdown.
static double carry_costs(const Forecast *forecast, Series *series, Filling filling) {
    const Machine *target = forecast->target;
    note_basis(forecast, series);
    bool same_device = series->on_gpu == series->group->on_gpu;
    if (target == forecast->home && same_device)
        return thread_slowdown(series, filling.threads);
    double measured = series->basis->ceiling / series->basis->ranks;
    double offered =
        series->on_gpu ? target->node.gpu_bandwidth : target->node.memory_bandwidth / filling.ranks;
    if (measured > 0 && offered > 0) {
        words_take(&series->notes,
                   format_text("They are carried to %s by memory bandwidth: a rank had a measured "
                               "ceiling of %.3g GB/s, and the profile gives it %.4g GB/s.%s",
                               target->name, measured / 1e9, offered / 1e9,
                               same_device ? ""
                                           : " No GPU was measured: this takes a GPU to reach the "
                                             "same share of its bandwidth as the processor did."));
        return measured / offered;
    }
    words_take(&series->notes,
               format_text("A %s of %s is taken to be as fast, since %s.",
                           series->on_gpu ? "GPU" : "core", target->name,
                           offered > 0 ? "the run measured no ceiling (instruments.ceilings)"
                                       : "its profile gives no memory bandwidth"));
    return thread_slowdown(series, filling.threads);
}

static const Measurement *find_measured(const Forecast *forecast, const Series *series,
                                        const Row *row) {
    const Request *request = forecast->request;
    if (forecast->target != forecast->home || series->on_gpu != series->group->on_gpu ||
        request->mesh_keys.count > 0 || request->network.latency + request->network.bandwidth > 0)
        return nullptr;
    for (size_t at = 0; at < series->group->count; at++) {
        const Measurement *point = &series->group->points[at];
        if (point->nodes == row->nodes && point->ranks == row->ranks &&
            point->threads == row->threads)
            return point;
    }
    return nullptr;
}

// In weak scaling mesh.cells is that of one node; without it, a rank keeps its measured cells.
static double cells_for(const Forecast *forecast, const Series *series, const Row *row) {
    double wanted = mesh_wanted_cells(&forecast->request->mesh_keys);
    const Measurement *basis = series->basis;
    if (!series->group->weak)
        return wanted;
    return wanted > 0 ? wanted * row->nodes
                      : round(record_number(basis->run, "cells") / basis->ranks * row->ranks);
}

static bool add_sweep(Forecast *forecast, Series model, Error *error) {
    const Request *request = forecast->request;
    model.machine = forecast->target;
    Series *series = add_series(forecast, model);
    Filling filling = fill_node(forecast, series);
    double slowdown = carry_costs(forecast, series, filling);
    MeshChoice mesh = mesh_changed(model.basis->run, &request->mesh_keys);
    bool going = check_filling(forecast, series, error);
    for (int at = 0; going && at < request->node_count_total; at++) {
        int nodes = request->node_counts[at];
        Row row = {.nodes = nodes,
                   .ranks = nodes * filling.ranks,
                   .threads = filling.threads,
                   .slowdown = slowdown};
        row.measured = find_measured(forecast, series, &row);
        Wish wish = {&mesh, cells_for(forecast, series, &row), row.ranks, filling.ranks,
                     model.group->weak};
        going = row.measured ? sample_measured(forecast, row.measured, &row.sample, error)
                             : surveys_ask(&forecast->surveys, wish, &row.sample, error);
        add_row(series, row);
    }
    mesh_choice_free(&mesh);
    return going;
}

// flat-gpu streams the same bytes as flat-cpu, so that can stand in where no GPU was measured.
static bool stands_in_for_gpu(Forecast *forecast, const Series *model) {
    const Group *group = model->group;
    if (forecast->target->node.gpus == 0 || strcmp(group->variant, "flat-cpu") != 0)
        return false;
    for (size_t at = 0; at < forecast->measured->count; at++) {
        const Group *other = &forecast->measured->groups[at];
        if (other->on_gpu && strcmp(other->title, group->title) == 0)
            return false;
    }
    bool known = model->basis->ceiling > 0 && forecast->target->node.gpu_bandwidth > 0;
    if (!known)
        words_add_once(&forecast->notes,
                       "flat-gpu is not predicted. That takes a run on a GPU, or else a run with "
                       "instruments.ceilings and a profile with node.gpu_bandwidth.");
    return known;
}

static bool plan_group(Forecast *forecast, const Group *group, Error *error) {
    Series model = {.group = group,
                    .variant = group->variant,
                    .on_gpu = group->on_gpu,
                    .basis = group_basis(group)};
    if (!sample_measured(forecast, model.basis, &model.basis_sample, error))
        return false;
    if (group->on_gpu && forecast->target != forecast->home && forecast->target->node.gpus == 0)
        words_add_once(&forecast->notes, "GPU variants are not predicted: the target has no GPUs.");
    else if (!add_sweep(forecast, model, error))
        return false;
    Series on_gpu = model;
    on_gpu.variant = "flat-gpu";
    on_gpu.on_gpu = true;
    return (!stands_in_for_gpu(forecast, &model) || add_sweep(forecast, on_gpu, error)) &&
           add_check(forecast, model, error);
}

bool forecast_plan(Forecast *forecast, Error *error) {
    for (size_t at = 0; at < forecast->measured->count; at++)
        if (!plan_group(forecast, &forecast->measured->groups[at], error))
            return false;
    return true;
}

char *forecast_describe_model(const Forecast *forecast) {
    const Request *request = forecast->request;
    const Machine *target = forecast->target;
    Channel network = network_of(target, request);
    bool assumed = request->network.latency + target->network.latency == 0 ||
                   request->network.bandwidth + target->network.bandwidth == 0;
    Words sentences = {};
    words_take(&sentences,
               format_text("Between nodes a message takes %.3g us, and a node moves %.4g GB/s%s.",
                           1e6 * network.latency, network.bandwidth / 1e9,
                           assumed ? " (assumed, where the profile does not say)" : ""));
    words_take(&sentences, format_text("Within a node, %.3g us and %.4g GB/s a rank are assumed.",
                                       1e6 * request->within_node.latency,
                                       request->within_node.bandwidth / 1e9));
    for (const Series *series = forecast->series; series < forecast->series + forecast->count;
         series++) {
        char *sentence =
            format_text("On a GPU, %.3g us a launch and %.4g GB/s to the host are assumed.",
                        1e6 * series->launch_seconds, request->link_bandwidth / 1e9);
        if (series->on_gpu)
            words_add_once(&sentences, sentence);
        free(sentence);
    }
    char *text = words_join(&sentences, " ");
    words_free(&sentences);
    return text;
}
