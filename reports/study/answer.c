#include "reports/study/answer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reports/analysis/names.h"
#include "reports/analysis/prediction.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/agreement.h"

bool answer_is_pass(const Tally *tally) {
    size_t agreed = tally->with[VERDICT_REFERENCE] + tally->with[VERDICT_IDENTICAL] +
                    tally->with[VERDICT_CLOSE];
    return agreed > 0 && agreed + tally->with[VERDICT_OUTSIDE] == tally->points;
}

char *answer_on_bits(const Tally *tally) {
    if (answer_is_pass(tally) && tally->with[VERDICT_CLOSE] > 0)
        return format_text("Check passed: the coupled solver is compared by tolerance across rank "
                           "counts (%zu of %zu configurations), and all else bit for bit.",
                           tally->with[VERDICT_CLOSE],
                           tally->points - tally->with[VERDICT_OUTSIDE]);
    if (answer_is_pass(tally) && tally->with[VERDICT_IDENTICAL] == 0)
        return format_text(
            "Bitwise check passed, for repeats only: no problem was run in two ways.");
    if (answer_is_pass(tally))
        return format_text("Bitwise check passed: all %zu configurations%s gave the same bits%s.",
                           tally->points - tally->with[VERDICT_OUTSIDE],
                           tally->with[VERDICT_OUTSIDE] > 0 ? " of Lockstep" : "",
                           tally->with[VERDICT_REFERENCE] > 1 ? " as their references" : "");
    static const char *const OUTCOMES[VERDICT_COUNT] = {
        [VERDICT_IDENTICAL] = "matched the reference",
        [VERDICT_OUTSIDE] = "ran another program",
        [VERDICT_CLOSE] = "agreed within a tolerance",
        [VERDICT_UNCHECKED] = "proved nothing",
        [VERDICT_NOT_RUN] = "did not run",
        [VERDICT_UNCONVERGED] = "did not converge",
        [VERDICT_FAILED] = "failed to finish",
        [VERDICT_DIFFERS] = "gave other bits"};
    Words parts = {};
    for (int verdict = VERDICT_DIFFERS; verdict > VERDICT_REFERENCE; verdict--)
        if (tally->with[verdict] > 0)
            words_take(&parts, format_text("%zu %s", tally->with[verdict], OUTCOMES[verdict]));
    char *list = words_join(&parts, ", ");
    char *answer = format_text("Bitwise check %s: of %zu configuration%s, %s.",
                               tally->with[VERDICT_DIFFERS] > 0 ? "FAILED" : "incomplete",
                               tally->points, tally->points == 1 ? "" : "s", list);
    free(list);
    words_free(&parts);
    return answer;
}

static const Row *find_fastest(const Group *group) {
    const Row *fastest = nullptr;
    double least = INFINITY;
    for (const Row *row = group->rows; row < group->rows + group->count; row++) {
        double seconds = row_effort(row) / (group->weak ? row->cells : 1);
        if (row_is_ranked(row) && seconds < least) {
            fastest = row;
            least = seconds;
        }
    }
    return fastest;
}

static char *say_gain(const Row *row, const Row *peer, Metric metric) {
    return format_text(", %.1f times as fast as %s on as many %s", row->metric[metric],
                       peer->point->variant, row_cores(peer) == row_cores(row) ? "cores" : "nodes");
}

static void say_speed(const Group *group, const Row *row, Words *parts) {
    char *name = point_describe(row->point);
    char *time = format_seconds(row->metric[METRIC_SECONDS]);
    words_take(parts, format_text("Fastest%s is %s: %s per step", group->weak ? " per cell" : "",
                                  name, time));
    free(name);
    free(time);
    if (row->baseline && row->baseline != row)
        words_take(parts, say_gain(row, row->baseline, METRIC_SPEED_UP));
    if (row->outside)
        words_take(parts, say_gain(row, row->outside, METRIC_OUTSIDE_GAIN));
    if (row->outside && row_is_steady(row))
        words_add(parts, ", over all steps, each to its own criterion");
    words_add(parts, row->point->verdict == VERDICT_UNCHECKED ? " (bits unchecked)."
                     : row->point->outside ? " (an outside program: bits not compared)."
                                           : ".");
}

// Of the largest run that has both, and fits its cores if any does.
static void say_layout_and_simd(const Group *group, Words *parts) {
    const Row *best = nullptr;
    for (const Row *row = group->rows; row < group->rows + group->count; row++)
        if (isfinite(row->metric[METRIC_LAYOUT_GAIN] * row->metric[METRIC_SIMD_GAIN]) &&
            (!best || (row->point->oversubscribed == best->point->oversubscribed
                           ? row->size > best->size
                           : best->point->oversubscribed)))
            best = row;
    if (!best)
        return;
    char *size = name_size(group, best);
    words_take(parts,
               format_text(" On %s%s, the flat layout gives %.2fx and SIMD a further %.2fx.", size,
                           best->point->oversubscribed ? " (oversubscribed)" : "",
                           best->metric[METRIC_LAYOUT_GAIN], best->metric[METRIC_SIMD_GAIN]));
    free(size);
}

static void say_scaling(const Group *group, const Row *end, Words *parts) {
    static const char *const CAUSES[] = {"kernel slow-down", "imbalance", "halo wait"};
    double efficiency = end->metric[METRIC_EFFICIENCY];
    if (!isfinite(efficiency))
        return;
    char *size = name_size(group, end);
    words_take(parts,
               format_text(" From %.0f to %s%s, %s scales at %.0f%% efficiency", end->first->size,
                           size, end->point->oversubscribed ? " (oversubscribed)" : "",
                           end->point->variant, 100 * efficiency));
    free(size);
    const double *losses = &end->metric[METRIC_LOST_TO_KERNELS];
    int worst = 0;
    for (int at = 1; at < 3; at++)
        worst = losses[at] > losses[worst] ? at : worst;
    if (efficiency < 0.98 && isfinite(losses[worst]))
        words_take(parts, format_text("; the largest loss is %s (%.0f%%)", CAUSES[worst],
                                      100 * losses[worst]));
    words_add(parts, ".");
}

char *answer_on_speed(const Group *group) {
    const Row *fastest = find_fastest(group);
    if (!fastest)
        return nullptr;
    Words parts = {};
    say_speed(group, fastest, &parts);
    say_scaling(group, curve_end(fastest), &parts);
    say_layout_and_simd(group, &parts);
    char *answer = words_join(&parts, "");
    words_free(&parts);
    return answer;
}

void answer_on_caveats(const Analysis *analysis, Words *sentences) {
    static const char *const CAVEATS[] = {
        "oversubscribed, marked *: more ranks and threads than cores",
        "on an emulated device, whose time says nothing about a GPU",
        "with flagged placement, marked !", "of an outside program, whose bits are not compared",
        "with launches more than 10% apart: small gains and losses may be noise"};
    size_t counts[COUNT_OF(CAVEATS)] = {};
    for (const Group *group = analysis->groups; group < analysis->groups + analysis->count; group++)
        for (const Row *row = group->rows; row < group->rows + group->count; row++) {
            if (!row->middle[0])
                continue;
            counts[0] += row->point->oversubscribed;
            counts[1] += point_is_on(row->point, "emulated");
            counts[2] += row->flags.count > 0;
            counts[3] += row->point->outside;
            counts[4] += row->metric[METRIC_SPREAD] > 0.1;
        }
    for (size_t at = 0; at < COUNT_OF(CAVEATS); at++)
        if (counts[at] > 0)
            words_take(sentences, format_text("%zu timing%s %s.", counts[at],
                                              counts[at] == 1 ? "" : "s", CAVEATS[at]));
}

char *answer_on_size(const Group *group) {
    const LaunchResult *reference = group->rows[0].problem->reference;
    if (!reference)
        return format_text("%s", group->weak ? "weak scaling" : "");
    char *cells = format_count(record_number(reference->run, "cells"));
    char *scheme = coupled_part(reference->run)
                       ? format_text("incompressible")
                       : format_text("order %.0f", record_number(reference->run, "order"));
    char *size = format_text(
        "%s%s cells, %s, %.0f steps%s", group->weak ? "weak scaling from " : "", cells, scheme,
        record_number(reference->run, "steps"),
        json_is_false(json_object_get(reference->run, "converged")) ? ", not converged" : "");
    free(scheme);
    free(cells);
    return size;
}

char *answer_on_prediction(const json_t *prediction) {
    Accuracy accuracy = prediction_accuracy(prediction);
    if (accuracy.measured == 0)
        return format_text(
            "Predicted times have no independent measurement to be compared with, so their "
            "error is unknown.");
    const char *machine = record_text(prediction, "measured_on");
    return format_text("At %zu point%s measured%s%s, predicted times are off by %.1f%% on average "
                       "and %.1f%% at worst.",
                       accuracy.measured, accuracy.measured == 1 ? "" : "s",
                       machine[0] ? " on " : "", machine, 100 * accuracy.mean,
                       100 * accuracy.worst);
}
