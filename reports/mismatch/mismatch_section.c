#include "reports/mismatch/mismatch_section.h"

#include <stdlib.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/search/finding.h"

// Not a table, since flags and paths are long and must wrap.
static void add_differences(Page *page, const json_t *differences) {
    page_paragraph(page, json_array_size(differences) > 0 ? "What differs in their provenance:"
                                                          : "Nothing differs in their provenance.");
    for (size_t at = 0; at < json_array_size(differences); at++) {
        const json_t *difference = json_array_get(differences, at);
        for (size_t side = 0; side < SIDES; side++) {
            const char *value = listed_text(difference, "values", side);
            char *text = format_text("%c: %s", "AB"[side], value[0] ? value : "-");
            page_fact(page, side == SIDE_A ? record_text(difference, "name") : nullptr, text);
            free(text);
        }
    }
}

static void add_growth(Page *page, const char *name, const json_t *finding) {
    const json_t *samples = json_object_get(finding, "growth");
    Chart chart = {.kind = CHART_LINES,
                   "Growth of the difference",
                   "Over cells and variables, as a share of each variable's largest magnitude. "
                   "Steps with no difference are left out.",
                   .x = {.label = "step"},
                   .y = {.label = "difference", .log = true}};
    static const char *const KEYS[] = {"largest", "rms", "tolerance"};
    static const char *const NAMES[] = {"largest", "root mean square", "tolerance"};
    for (int curve = 0; curve < (int)COUNT_OF(KEYS); curve++) {
        bool is_limit = curve == COUNT_OF(KEYS) - 1;
        chart_begin_series(&chart, NAMES[curve], curve, is_limit ? STROKE_DASHED : STROKE_MARKED);
        for (size_t at = 0; at < json_array_size(samples); at++) {
            const json_t *sample = json_array_get(samples, at);
            chart_add(&chart,
                      (Sample){.x = record_number(sample, "step"),
                               .y = record_number(is_limit ? finding : sample, KEYS[curve])});
        }
    }
    page_chart(page, name, &chart);
}

void mismatch_section(Page *page, const char *anchor, const char *heading, const json_t *finding) {
    Status status = mismatch_status(finding);
    page_section(page, anchor,
                 status == STATUS_PASSED    ? TONE_PASS
                 : status == STATUS_NOT_RUN ? TONE_INCOMPLETE
                                            : TONE_FAIL,
                 heading);
    page_paragraph(page, mismatch_summary(finding));
    for (size_t at = 0; listed_text(finding, "notes", at)[0]; at++)
        page_paragraph(page, listed_text(finding, "notes", at));
    Words facts = finding_facts(finding);
    for (size_t at = 0; at < facts.count; at += 2)
        page_fact(page, facts.items[at], facts.items[at + 1]);
    words_free(&facts);
    add_growth(page, anchor, finding);
    add_differences(page, json_object_get(finding, "differences"));
}
