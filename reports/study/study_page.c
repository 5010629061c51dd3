#include "reports/study/study_page.h"

#include <stdlib.h>

#include "reports/analysis/prediction.h"
#include "reports/exports/provenance.h"
#include "reports/figures/figures.h"
#include "reports/study/acceptance.h"
#include "reports/study/answer.h"
#include "reports/study/prediction_section.h"
#include "reports/tables/tables.h"
#include "reports/verification/verification.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"

// A study of thousands of problems must still give a page that opens, and give it in seconds.
enum { GROUPS_WITH_FIGURES = 8, GROUPS_WITH_DETAILS = 40, VALUES_OF_A_FACT = 12 };

static void write_verdict(Page *page, const Tally *tally, const Verification *verification) {
    if (verification) {
        verification_headline(page, verification);
        page_link(page, VERIFICATION_PAGE, "Verification",
                  "each invariance, and where any bits differ.");
        return;
    }
    bool failed = tally->with[VERDICT_DIFFERS] + tally->with[VERDICT_FAILED] +
                      tally->with[VERDICT_UNCONVERGED] >
                  0;
    char *bits = answer_on_bits(tally);
    page_section(page, nullptr,
                 answer_is_pass(tally) ? TONE_PASS
                 : failed              ? TONE_FAIL
                                       : TONE_INCOMPLETE,
                 bits);
    free(bits);
}

static void write_answer(Page *page, const Analysis *analysis, const json_t *prediction) {
    for (size_t at = 0; at < analysis->count && at < GROUPS_WITH_FIGURES; at++) {
        char *speed = answer_on_speed(&analysis->groups[at]);
        char *anchor = format_text("problem-%zu", at + 1);
        page_pointer(page, anchor, analysis->groups[at].title, speed ? speed : "No time to rank.");
        free(anchor);
        free(speed);
    }
    if (prediction) {
        char *accuracy = answer_on_prediction(prediction);
        page_pointer(page, PREDICTION_ANCHOR, "Prediction", accuracy);
        free(accuracy);
    }
    Words caveats = {};
    answer_on_caveats(analysis, &caveats);
    for (size_t at = 0; at < caveats.count; at++)
        page_note(page, caveats.items[at]);
    words_free(&caveats);
}

static void write_overview(Page *page, const Analysis *analysis) {
    static const char *const VARIANTS[] = {"flat-gpu", "flat-cpu"};
    page_section(page, nullptr, TONE_PLAIN, "Problems");
    Table table = problem_table(analysis->results, GROUPS_WITH_DETAILS);
    page_table(page, &table);
    table = cell_cost_table(analysis);
    page_table(page, &table);
    for (size_t at = 0; at < COUNT_OF(VARIANTS); at++) {
        Chart chart = overview_chart(analysis, VARIANTS[at]);
        char *name = format_text("efficiency-%s", VARIANTS[at]);
        page_chart(page, name, &chart);
        free(name);
    }
    Chart caches = cache_chart(analysis);
    page_chart(page, "caches", &caches);
    if (analysis->count <= GROUPS_WITH_FIGURES)
        return;
    char *note = format_text("Of %zu sections, the first %d have figures and the first %d have "
                             "details. The CSV files hold every number.",
                             analysis->count, GROUPS_WITH_FIGURES, GROUPS_WITH_DETAILS);
    page_note(page, note);
    free(note);
}

static void write_figures(Page *page, const Results *results, const Group *group, size_t number) {
    static const struct {
        const char *name;
        Chart (*make)(const Results *, const Group *);
    } FIGURES[] = {{"time", time_chart},
                   {"speed-up", speed_up_chart},
                   {"efficiency", efficiency_chart},
                   {"gains", gain_chart},
                   {"kernels", share_chart},
                   {"lost-efficiency", loss_chart},
                   {"roofline-cpu", cpu_roofline_chart},
                   {"roofline-gpu", gpu_roofline_chart},
                   {"memory", memory_chart},
                   {"set-up", setup_chart}};
    for (size_t at = 0; at < COUNT_OF(FIGURES); at++) {
        Chart chart = FIGURES[at].make(results, group);
        char *name = format_text("%zu-%s", number, FIGURES[at].name);
        page_chart(page, name, &chart);
        free(name);
    }
}

static void write_details(Page *page, const Results *results, const Group *group) {
    static const struct {
        const char *title;
        Table (*make)(const Results *, const Group *);
    } TABLES[] = {{"Speed-up by cause", gain_table}, {"Lost efficiency", loss_table},
                  {"Kernel shares", share_table},    {"Roofline", roofline_table},
                  {"Counters", counter_table},       {"Memory", memory_table},
                  {"Set-up time", setup_table},      {"Placement", placement_table},
                  {"Placement by rank", rank_table}};
    for (size_t at = 0; at < COUNT_OF(TABLES); at++) {
        Table table = TABLES[at].make(results, group);
        if (table.cells.count > 0)
            page_fold(page, TABLES[at].title);
        page_table(page, &table);
    }
    const ProblemResult *problem = group->rows[0].problem;
    page_fold(page, group->weak ? "Hashes and settings of the first size" : "Hashes and settings");
    for (int at = 0; problem->reference && at < RUN_HASH_COUNT; at++)
        page_fact(page, RUN_HASHES[at].key,
                  record_text(problem->reference->run, RUN_HASHES[at].key));
    const char *name = nullptr;
    json_t *value = nullptr;
    json_object_foreach((json_t *)problem->settings, name, value) {
        page_fact(page, name, record_text(problem->settings, name));
    }
}

static void write_group(Page *page, const Analysis *analysis, size_t index) {
    const Group *group = &analysis->groups[index];
    char *anchor = format_text("problem-%zu", index + 1);
    char *size = answer_on_size(group);
    char *speed = answer_on_speed(group);
    page_section(page, anchor, TONE_PLAIN, group->title);
    page_note(page, size);
    if (speed)
        page_paragraph(page, speed);
    Table table = timing_table(group, &(Words){});
    page_table(page, &table);
    if (index < GROUPS_WITH_FIGURES)
        write_figures(page, analysis->results, group, index + 1);
    if (index < GROUPS_WITH_DETAILS)
        write_details(page, analysis->results, group);
    free(speed);
    free(size);
    free(anchor);
}

static void write_provenance(Page *page, const Results *results) {
    page_section(page, nullptr, TONE_PLAIN, "Provenance");
    page_note(page, "Where runs differ, each value is listed.");
    json_t *facts = provenance_gather(results);
    const char *name = nullptr;
    json_t *values = nullptr;
    json_object_foreach(facts, name, values) {
        for (size_t at = 0; at < json_array_size(values) && at < VALUES_OF_A_FACT; at++)
            page_fact(page, at ? nullptr : name, json_string_value(json_array_get(values, at)));
        if (json_array_size(values) > VALUES_OF_A_FACT)
            page_fact(page, nullptr, "and more, in results.json");
    }
    json_decref(facts);
}

static void write_legend(Page *page) {
    page_section(page, nullptr, TONE_PLAIN, "How to read this");
    page_note(page, TIMING_LEGEND);
    page_note(page,
              "Figures leave out emulated devices and runs that failed or gave other bits, and "
              "hold at most 40 bars or 12 curves. Labels give ranks x threads. A star or a "
              "hollow point marks an oversubscribed run.\n"
              "Beside this page are results.csv, kernels.csv, counters.csv, problems.csv and "
              "results.json, and in figures/ each figure's PDF, script and data.");
}

bool study_page_write(const Analysis *analysis, const Tally *tally,
                      const Verification *verification, const json_t *acceptance,
                      const char *templates, Error *error) {
    const Results *results = analysis->results;
    const json_t *study = results->study;
    Error prediction_fault = {};
    json_t *prediction = prediction_read(results->folder, &prediction_fault);
    char *subtitle =
        format_text("%s \u00b7 machine %s \u00b7 %.0f cores a node", record_text(study, "date"),
                    record_text(study, "machine"), record_number(study, "cores"));
    Page page;
    page_open(&page, (PageFrame){results->folder, REPORT_PAGE, "figures", templates,
                                 "Lockstep report", record_text(study, "name"), subtitle});
    write_verdict(&page, tally, verification);
    acceptance_section(&page, acceptance);
    write_answer(&page, analysis, prediction);
    write_overview(&page, analysis);
    for (size_t at = 0; at < analysis->count; at++)
        write_group(&page, analysis, at);
    if (prediction)
        prediction_section(&page, prediction);
    if (prediction_fault.status != STATUS_PASSED) {
        page_section(&page, nullptr, TONE_INCOMPLETE, "The prediction cannot be read");
        page_paragraph(&page, prediction_fault.message);
    }
    write_provenance(&page, results);
    write_legend(&page);
    json_decref(prediction);
    bool written = page_finish(&page, error);
    free(subtitle);
    return written;
}
