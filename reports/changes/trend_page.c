#include <stdlib.h>
#include <string.h>

#include "reports/changes/comparison.h"
#include "reports/changes/trend.h"
#include "reports/figures/change.h"
#include "reports/page/escape.h"
#include "reports/page/page.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

enum { DRAWN_NIGHTS = 90, LISTED_NIGHTS = 400, DETAILED_NIGHTS = 14 };

static size_t first_of_last(const json_t *nights, size_t most) {
    return json_array_size(nights) > most ? json_array_size(nights) - most : 0;
}

// Those of the night's files that are still there.
static void add_links(Page *page, const json_t *night) {
    static const char *const LINKS[][2] = {
        {"verify/verification.html", "Verification"},
        {"against-baseline/" COMPARISON_PAGE, "Speed against the baseline"},
        {"against-previous/" COMPARISON_PAGE, "Speed against the night before"},
        {"speed/report.html", "Timings"},
        {"nightly.log", "Log"}};
    fputs("<p class=\"soft\">", page->stream);
    for (size_t at = 0; at < COUNT_OF(LINKS); at++) {
        char *path = format_text("%s/%s", record_text(night, "folder"), LINKS[at][0]);
        if (file_exists(page->frame.folder, path)) {
            fputs("<a href=\"", page->stream);
            write_html_text(page->stream, path);
            fprintf(page->stream, "\">%s</a> &emsp;", LINKS[at][1]);
        }
        free(path);
    }
    fputs("</p>\n", page->stream);
}

static void add_findings(Page *page, const json_t *night) {
    const json_t *findings = json_object_get(night, "findings");
    for (size_t at = 0; at < json_array_size(findings); at++)
        page_paragraph(page, json_string_value(json_array_get(findings, at)));
    add_links(page, night);
}

static char *name_night(const json_t *night) {
    return format_text("Night %.0f, commit %s: %s", record_number(night, "number"),
                       record_text(night, "commit"), record_text(night, "result"));
}

static void add_changes_of(Page *page, const json_t *night) {
    const json_t *marks = json_object_get(night, "marks");
    char *name = format_text("Night %.0f, %.10s", record_number(night, "number"),
                             record_text(night, "date"));
    const char *label = name;
    if (json_object_get(night, "accepted")) {
        page_fact(page, label, record_text(night, "accepted"));
        label = nullptr;
    }
    const char *bisect = "";
    for (size_t at = 0; at < json_array_size(marks); at++, label = nullptr) {
        const json_t *mark = json_array_get(marks, at);
        char *text = format_text("%s %s.", record_text(mark, "what"), record_text(mark, "where"));
        page_fact(page, label, text);
        free(text);
        if (json_object_get(mark, "bisect") && strcmp(bisect, record_text(mark, "bisect")) != 0) {
            bisect = record_text(mark, "bisect");
            page_fact(page, nullptr, bisect);
        }
    }
    const json_t *commits = json_object_get(night, "commits");
    for (size_t at = 0; bisect[0] && at < json_array_size(commits); at++)
        page_fact(page, nullptr, json_string_value(json_array_get(commits, at)));
    free(name);
}

static void add_changes(Page *page, const json_t *nights) {
    page_section(page, "changes", TONE_PLAIN, "Changes");
    size_t marked = 0;
    for (size_t at = json_array_size(nights); at-- > first_of_last(nights, LISTED_NIGHTS);) {
        marked += json_array_size(json_object_get(json_array_get(nights, at), "marks"));
        add_changes_of(page, json_array_get(nights, at));
    }
    if (marked == 0)
        page_paragraph(page, "No change of bits or speed has been found.");
}

// Bits belong to every configuration.
static bool is_marked(const json_t *night, const char *kind, const char *configuration) {
    const json_t *marks = json_object_get(night, "marks");
    for (size_t at = 0; at < json_array_size(marks); at++) {
        const json_t *mark = json_array_get(marks, at);
        const char *own = record_text(mark, "configuration");
        if (strcmp(record_text(mark, "kind"), kind) == 0 &&
            (!own[0] || strcmp(own, configuration) == 0))
            return true;
    }
    return false;
}

static Chart time_chart(const json_t *nights, const char *configuration) {
    static const struct {
        const char *name, *mark;
        int colour;
    } SERIES[] = {{"baseline", nullptr, 0},
                  {"that night", nullptr, 1},
                  {"bits changed", "bits", 5},
                  {"slower", "slower", 3},
                  {"faster", "faster", 2}};
    Chart chart = {.kind = CHART_LINES,
                   .title = "Time of a step",
                   .caption = "The baseline's build runs again each night: where both lines move, "
                              "the machine has changed. Changes carry their commit.",
                   .x = {.label = "night", .counts = true},
                   .y = {.label = "milliseconds"}};
    for (size_t index = 0; index < COUNT_OF(SERIES); index++) {
        const char *mark = SERIES[index].mark;
        chart_begin_series(&chart, SERIES[index].name, SERIES[index].colour,
                           mark    ? STROKE_POINTS
                           : index ? STROKE_MARKED
                                   : STROKE_DASHED);
        for (size_t at = first_of_last(nights, DRAWN_NIGHTS); at < json_array_size(nights); at++) {
            const json_t *night = json_array_get(nights, at);
            const json_t *own = json_object_get(json_object_get(night, "seconds"), configuration);
            double seconds =
                index ? number_or_nan(own, "step")
                      : number_or_nan(trend_ratio(night, "baseline", configuration, "step"),
                                      "other_seconds");
            char commit[8];
            snprintf(commit, sizeof commit, "%.7s", mark ? record_text(night, "commit") : "");
            if (!mark || is_marked(night, mark, configuration))
                chart_add(&chart, (Sample){.x = record_number(night, "number"),
                                           .y = 1e3 * seconds,
                                           .label = commit});
        }
    }
    return chart;
}

static Chart ratio_chart(const json_t *nights, const char *configuration, json_t *rows) {
    Chart chart = {.kind = CHART_LINES,
                   .title = "Against the baseline",
                   .caption = "The change of each kernel's time, with its confidence interval. The "
                              "two builds take turns, so the machine's drift cancels.",
                   .x = {.label = "night", .counts = true},
                   .y = {.label = "change", .percent = true}};
    int colour = 0;
    for (void *row = json_object_iter(rows); row; row = json_object_iter_next(rows, row)) {
        const char *name = json_object_iter_key(row);
        chart_begin_series(&chart, name, colour++, STROKE_MARKED);
        for (size_t at = first_of_last(nights, DRAWN_NIGHTS); at < json_array_size(nights); at++) {
            const json_t *night = json_array_get(nights, at);
            Sample sample = change_sample(trend_ratio(night, "baseline", configuration, name));
            sample.x = record_number(night, "number");
            chart_add(&chart, sample);
        }
    }
    return chart;
}

static void add_speeds(Page *page, const json_t *nights) {
    json_t *configurations = json_object();
    for (size_t at = first_of_last(nights, DRAWN_NIGHTS); at < json_array_size(nights); at++)
        json_object_update(configurations, json_object_get(json_array_get(nights, at), "seconds"));
    size_t number = 0;
    const char *configuration = nullptr;
    json_t *rows = nullptr;
    json_object_foreach(configurations, configuration, rows) {
        page_section(page, nullptr, TONE_PLAIN, configuration);
        char name[48];
        snprintf(name, sizeof name, "%zu-time", ++number);
        Chart chart = time_chart(nights, configuration);
        page_chart(page, name, &chart);
        snprintf(name, sizeof name, "%zu-change", number);
        chart = ratio_chart(nights, configuration, rows);
        page_chart(page, name, &chart);
    }
    json_decref(configurations);
}

bool trend_page_write(const json_t *nights, const char *home, const char *templates, Error *error) {
    size_t count = json_array_size(nights);
    const json_t *last = json_array_get(nights, count - 1);
    char *subtitle = format_text("%zu night%s, up to %s", count, count == 1 ? "" : "s",
                                 record_text(last, "date"));
    Page page;
    page_open(&page, (PageFrame){home, TREND_PAGE, "trend-figures", templates, "Lockstep trend",
                                 "Bits and speed, night by night", subtitle});
    int code = (int)record_number(last, "exit_code");
    char *heading = name_night(last);
    page_section(&page, nullptr,
                 code == STATUS_PASSED    ? TONE_PASS
                 : code == STATUS_NOT_RUN ? TONE_INCOMPLETE
                                          : TONE_FAIL,
                 heading);
    free(heading);
    add_findings(&page, last);
    add_changes(&page, nights);
    add_speeds(&page, nights);
    page_section(&page, "nights", TONE_PLAIN, "Nights");
    Table table = trend_table(nights, LISTED_NIGHTS);
    page_table(&page, &table);
    for (size_t at = count - 1; at-- > first_of_last(nights, DETAILED_NIGHTS);) {
        heading = name_night(json_array_get(nights, at));
        page_fold(&page, heading);
        free(heading);
        add_findings(&page, json_array_get(nights, at));
    }
    bool written = page_finish(&page, error);
    free(subtitle);
    return written;
}
