#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reports/changes/comparison.h"
#include "reports/figures/change.h"
#include "reports/page/page.h"
#include "solver/base/memory.h"

// Figures take gnuplot a while, so a long comparison draws only what was not within the limits.
enum { MOST_DRAWN_IN_FULL = 12 };

static Tone tone_of(const json_t *judged) {
    const char *verdict = record_text(judged, "verdict");
    return strcmp(verdict, "slower") == 0 || strcmp(verdict, "differs") == 0 ? TONE_FAIL
           : strcmp(verdict, "inconclusive") == 0 || strcmp(verdict, "incomplete") == 0
               ? TONE_INCOMPLETE
               : TONE_PASS;
}

static Chart changes_chart(const json_t *rows) {
    enum { GREY = 0, GREEN = 2, ORANGE = 3 };
    Chart chart = {.kind = CHART_BARS,
                   .title = "Change of time",
                   .caption =
                       "B against A, with the confidence intervals. Orange is slower, green is "
                       "faster, and grey is neither.",
                   .y = {.label = "change", .percent = true}};
    for (size_t at = 0; at < json_array_size(rows); at++) {
        const json_t *row = json_array_get(rows, at);
        const char *verdict = record_text(row, "verdict");
        if (!json_is_number(json_object_get(row, "limit")))
            continue;
        chart_begin_series(&chart, "",
                           strcmp(verdict, "slower") == 0   ? ORANGE
                           : strcmp(verdict, "faster") == 0 ? GREEN
                                                            : GREY,
                           STROKE_PLAIN);
        Sample sample = change_sample(row);
        sample.label = record_text(row, "name");
        chart_add(&chart, sample);
    }
    return chart;
}

static Chart launches_chart(const json_t *step) {
    Chart chart = {.kind = CHART_LINES,
                   .title = "Every launch",
                   .caption =
                       "The time of a step, in the order of the launches. Drift and outliers "
                       "show here.",
                   .x = {.label = "launch", .counts = true},
                   .y = {.label = "milliseconds per step"}};
    for (int side = 0; side < 2; side++) {
        const json_t *launches =
            json_object_get(json_object_get(step, side ? "b" : "a"), "launches");
        chart_begin_series(&chart, side ? "B" : "A", side, STROKE_POINTS);
        for (size_t at = 0; at < json_array_size(launches); at++)
            chart_add(&chart, (Sample){.x = (double)at + 1,
                                       .y = 1e3 * json_number_value(json_array_get(launches, at))});
    }
    return chart;
}

static void add_configuration(Page *page, const json_t *entry, size_t number, bool drawn) {
    char *text =
        format_text("%s | %s", record_text(entry, "problem"), record_text(entry, "configuration"));
    char name[48];
    snprintf(name, sizeof name, "c%zu", number);
    page_section(page, name, TONE_PLAIN, text);
    free(text);
    text = format_text("%s: %s", record_text(entry, "verdict"), record_text(entry, "finding"));
    page_paragraph(page, text);
    free(text);
    Table table = comparison_table(entry);
    page_table(page, &table);
    if (!drawn)
        return;
    const json_t *rows = json_object_get(entry, "rows");
    Chart chart = changes_chart(rows);
    snprintf(name, sizeof name, "%zu-change", number);
    page_chart(page, name, &chart);
    chart = launches_chart(json_array_get(rows, 0));
    snprintf(name, sizeof name, "%zu-launches", number);
    page_chart(page, name, &chart);
}

bool comparison_page_write(const json_t *comparison, const char *folder, const char *templates,
                           Error *error) {
    const json_t *a = json_object_get(comparison, "a");
    const json_t *b = json_object_get(comparison, "b");
    char *subtitle =
        format_text("A: %s, commit %s\nB: %s, commit %s", record_text(a, "name"),
                    record_text(a, "commit"), record_text(b, "name"), record_text(b, "commit"));
    Page page;
    page_open(&page, (PageFrame){folder, COMPARISON_PAGE, "comparison-figures", templates,
                                 "Lockstep comparison", "Is B slower than A?", subtitle});
    page_section(&page, nullptr, tone_of(comparison), record_text(comparison, "answer"));
    const json_t *entries = json_object_get(comparison, "configurations");
    size_t count = json_array_size(entries);
    for (size_t at = 0; at < count; at++) {
        const json_t *entry = json_array_get(entries, at);
        char anchor[32];
        snprintf(anchor, sizeof anchor, "c%zu", at + 1);
        char *link = format_text("%s | %s", record_text(entry, "problem"),
                                 record_text(entry, "configuration"));
        if (count > 1 && strcmp(record_text(entry, "verdict"), "within") != 0)
            page_pointer(&page, anchor, link, record_text(entry, "finding"));
        free(link);
    }
    char *legend = comparison_legend(comparison);
    page_note(&page, legend);
    const json_t *warnings = json_object_get(comparison, "warnings");
    if (json_array_size(warnings) > 0)
        page_section(&page, nullptr, TONE_INCOMPLETE, "Warnings");
    for (size_t at = 0; at < json_array_size(warnings); at++)
        page_paragraph(&page, json_string_value(json_array_get(warnings, at)));
    for (size_t at = 0; at < count; at++) {
        const json_t *entry = json_array_get(entries, at);
        add_configuration(&page, entry, at + 1,
                          count <= MOST_DRAWN_IN_FULL || tone_of(entry) == TONE_FAIL);
    }
    bool written = page_finish(&page, error);
    free(legend);
    free(subtitle);
    return written;
}
