#include "verify/search/finding.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "verify/search/inquiry.h"

static json_t *listed(const json_t *object, const char *list, size_t index) {
    return json_array_get(json_object_get(object, list), index);
}

const char *listed_text(const json_t *object, const char *list, size_t index) {
    const char *text = json_string_value(listed(object, list, index));
    return text ? text : "";
}

static bool has(const json_t *finding, const char *key) {
    return json_object_get(finding, key) != nullptr;
}

// These return text to be released with free().
static char *joined(Words *parts) {
    char *text = words_join(parts, ", ");
    words_free(parts);
    return text;
}

static char *describe_moment(const json_t *finding) {
    Words parts = {};
    words_take(&parts, format_text("step %.0f", record_number(finding, "step")));
    if (record_number(finding, "try") > 1)
        words_take(&parts, format_text("try %.0f", record_number(finding, "try")));
    if (record_number(finding, "stage") > 0)
        words_take(&parts, format_text("stage %.0f", record_number(finding, "stage")));
    if (record_number(finding, "pass") > 0)
        words_take(&parts, format_text("cascade pass %.0f", record_number(finding, "pass")));
    if (has(finding, "kernel"))
        words_add(&parts, record_text(finding, "kernel"));
    return joined(&parts);
}

static char *describe_cell(const json_t *finding) {
    double cell = record_number(finding, "cell");
    if (!has(finding, "side"))
        return format_text("cell %.0f", cell);
    if (!has(finding, "neighbour"))
        return format_text("the boundary face on side %.0f of cell %.0f",
                           record_number(finding, "side"), cell);
    return format_text("the face from cell %.0f (side %.0f) to cell %.0f", cell,
                       record_number(finding, "side"), record_number(finding, "neighbour"));
}

static char *describe_distance(const json_t *finding) {
    json_t *ulp = json_object_get(finding, "ulp");
    if (json_is_real(ulp))
        return format_text("%.3g ULP", json_real_value(ulp));
    long long count = json_integer_value(ulp);
    return format_text("%lld ULP%s", count, count == 0 ? " (the sign of zero)" : "");
}

char *finding_place(const json_t *finding) {
    Words parts = {};
    words_take(&parts, describe_moment(finding));
    if (has(finding, "cell"))
        words_take(&parts, describe_cell(finding));
    if (has(finding, "variable")) {
        char *distance = describe_distance(finding);
        words_take(&parts, format_text("%s, by %s", record_text(finding, "variable"), distance));
        free(distance);
    }
    return joined(&parts);
}

static void add_fact(Words *facts, const char *name, char *value) {
    words_add(facts, name);
    words_take(facts, value);
}

static char *describe_ranks(const json_t *finding) {
    Words parts = {};
    for (size_t side = 0; side < SIDES; side++)
        words_take(&parts,
                   format_text("%.0f in %c%s", json_number_value(listed(finding, "ranks", side)),
                               side_letter((int)side),
                               json_is_true(listed(finding, "copies", side))
                                   ? " (its copy, which differs from the owner's)"
                                   : ""));
    return joined(&parts);
}

static void add_place(Words *facts, const json_t *finding) {
    char *cell = describe_cell(finding);
    add_fact(facts, "where",
             format_text("%s, at (%g, %g, %g)", cell,
                         json_number_value(listed(finding, "position", 0)),
                         json_number_value(listed(finding, "position", 1)),
                         json_number_value(listed(finding, "position", 2))));
    free(cell);
    add_fact(facts, "rank", describe_ranks(finding));
}

static void add_values(Words *facts, const json_t *finding) {
    static const char *const NAMES[SIDES] = {"in A", "in B"};
    add_fact(facts, "variable", format_text("%s", record_text(finding, "variable")));
    for (size_t side = 0; side < SIDES; side++)
        add_fact(facts, NAMES[side],
                 format_text("%s = %s", listed_text(finding, "hex", side),
                             listed_text(finding, "decimal", side)));
    add_fact(facts, "distance", describe_distance(finding));
}

static char *describe_extent(const json_t *extent, const char *places, double less) {
    return format_text(
        "%.0f of %.0f %s; values that differ in all: %.0f, by up to %g ULP",
        record_number(extent, "differing_places") - less, record_number(extent, "places") - less,
        places, record_number(extent, "differing_values"), record_number(extent, "largest_ulp"));
}

Words finding_facts(const json_t *finding) {
    static const char *const NAMES[SIDES] = {"A", "B"};
    Words facts = {};
    for (size_t side = 0; side < SIDES; side++) {
        const json_t *run = listed(finding, "sides", side);
        add_fact(&facts, NAMES[side],
                 format_text("%s: %s", record_text(run, "name"), record_text(run, "folder")));
    }
    if (has(finding, "step"))
        add_fact(&facts, "when", describe_moment(finding));
    if (has(finding, "time"))
        add_fact(&facts, "time",
                 format_text("%g, after that step", record_number(finding, "time")));
    if (has(finding, "cell"))
        add_place(&facts, finding);
    if (has(finding, "variable"))
        add_values(&facts, finding);
    if (has(finding, "places"))
        add_fact(&facts, "others",
                 describe_extent(finding, has(finding, "side") ? "other faces" : "other cells", 1));
    if (has(finding, "after_step"))
        add_fact(&facts, "after the step",
                 describe_extent(json_object_get(finding, "after_step"), "cells", 0));
    if (has(finding, "field"))
        add_fact(&facts, "for ParaView", format_text("%s", record_text(finding, "field")));
    return facts;
}

void mismatch_print(const json_t *finding, FILE *stream) {
    fprintf(stream, "%s\n", mismatch_summary(finding));
    for (size_t at = 0; listed(finding, "notes", at); at++)
        fprintf(stream, "%s\n", listed_text(finding, "notes", at));
    Words facts = finding_facts(finding);
    for (size_t at = 0; at < facts.count; at += 2)
        fprintf(stream, "  %-15s %s\n", facts.items[at], facts.items[at + 1]);
    words_free(&facts);
    fputs(listed(finding, "differences", 0) ? "What differs in their provenance:\n"
                                            : "Nothing differs in their provenance.\n",
          stream);
    for (size_t at = 0; listed(finding, "differences", at); at++) {
        const json_t *difference = listed(finding, "differences", at);
        const char *values[] = {listed_text(difference, "values", SIDE_A),
                                listed_text(difference, "values", SIDE_B)};
        bool is_long = strlen(values[SIDE_A]) + strlen(values[SIDE_B]) > 60;
        fprintf(stream, "  %-15s A: %s%sB: %s\n", record_text(difference, "name"),
                values[SIDE_A][0] ? values[SIDE_A] : "-", is_long ? "\n                  " : "   ",
                values[SIDE_B][0] ? values[SIDE_B] : "-");
    }
}
