#include "bench/compare/differences.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/agreement.h"
#include "verify/search/parting.h"

bool pose_one_problem(const Configuration *a, const Configuration *b) {
    json_t *left = json_object_get(json_array_get(a->runs, 0), "settings");
    const json_t *right = json_object_get(json_array_get(b->runs, 0), "settings");
    const char *key = nullptr;
    json_t *value = nullptr;
    // One mesh may be named by two paths.
    bool has_same_mesh = json_equal(json_object_get(json_array_get(a->runs, 0), "mesh_hash"),
                                    json_object_get(json_array_get(b->runs, 0), "mesh_hash"));
    json_object_foreach(left, key, value) {
        if (json_object_get(right, key) && !(has_same_mesh && strcmp(key, "mesh.file") == 0) &&
            !json_equal(value, json_object_get(right, key)))
            return false;
    }
    return left && right;
}

static Verdict compare_launches(const LaunchResult *reference, const LaunchResult *launch) {
    const char *expected_hash = record_text(reference->run, "state_hash");
    const char *hash = record_text(launch->run, "state_hash");
    if (!expected_hash[0] || !hash[0])
        return VERDICT_UNCHECKED;
    if (launches_agree_by_tolerance(reference, launch)) {
        char *reason = nullptr;
        Verdict verdict = agreement_judge(reference, launch, &reason);
        free(reason);
        return verdict;
    }
    // A wrong bit may be rounded away before the last step.
    return strcmp(hash, expected_hash) != 0 || steps_part(reference->folder, launch->folder).found
               ? VERDICT_DIFFERS
               : VERDICT_IDENTICAL;
}

Verdict compare_states(const Configuration *a, const Configuration *b) {
    if (a->directories.count == 0 || b->directories.count == 0)
        return VERDICT_UNCHECKED;
    LaunchResult reference = {.folder = a->directories.items[0], .run = json_array_get(a->runs, 0)};
    Verdict result = VERDICT_IDENTICAL;
    for (int side = 0; side < 2; side++) {
        const Configuration *configuration = side ? b : a;
        for (size_t index = 0; index < configuration->directories.count; index++) {
            Verdict verdict = compare_launches(
                &reference, &(LaunchResult){.folder = configuration->directories.items[index],
                                            .run = json_array_get(configuration->runs, index)});
            if (verdict > result)
                result = verdict;
        }
    }
    return result;
}

// Dates are in ISO 8601 and UTC, so they sort as text.
static bool any_not_after(const json_t *runs, const json_t *others) {
    const char *extremes[2] = {"~", ""}; // the first of `runs`, the last of `others`
    for (int side = 0; side < 2; side++)
        for (size_t at = 0; at < json_array_size(side ? others : runs); at++) {
            const json_t *run = json_array_get(side ? others : runs, at);
            const char *date = record_text(json_object_get(run, "provenance"), "date");
            if ((strcmp(date, extremes[side]) > 0) == side)
                extremes[side] = date;
        }
    return strcmp(extremes[0], extremes[1]) <= 0;
}

bool took_turns(const Configuration *a, const Configuration *b) {
    return any_not_after(a->runs, b->runs) && any_not_after(b->runs, a->runs);
}

// `facts` maps a name to a pair of sets: the values that it has on each side.
static void note(json_t *facts, int side, const char *name, json_t *value) {
    const char *key = nullptr;
    json_t *member = nullptr;
    json_object_foreach(value, key, member) {
        note(facts, side, key, member);
    }
    for (size_t at = 0; at < json_array_size(value); at++)
        note(facts, side, name, json_array_get(value, at));
    if (!json_is_string(value) && !json_is_integer(value))
        return;
    if (!json_object_get(facts, name))
        json_object_set_new(facts, name, json_pack("[{}, {}]"));
    char *text = json_is_string(value) ? format_text("%s", json_string_value(value))
                                       : format_text("%lld", json_integer_value(value));
    json_object_set_new(json_array_get(json_object_get(facts, name), (size_t)side), text,
                        json_true());
    free(text);
}

static json_t *gather_facts(const Configuration *const sides[2]) {
    static const char *const MEMBERS[] = {
        "provenance", "settings", "output_settings", "variant", "nodes",
        "ranks",      "threads",  "lanes",           "cells",   "placement_flags"};
    json_t *facts = json_object();
    for (int side = 0; side < 2; side++)
        for (size_t at = 0; at < json_array_size(sides[side]->runs); at++) {
            const json_t *run = json_array_get(sides[side]->runs, at);
            for (size_t member = 0; member < COUNT_OF(MEMBERS); member++)
                note(facts, side, MEMBERS[member], json_object_get(run, MEMBERS[member]));
            const json_t *device = json_object_get(run, "device");
            if (strcmp(record_text(device, "kind"), "gpu") == 0)
                note(facts, side, "gpu", json_object_get(device, "model"));
        }
    // The first two are meant to differ, and ceilings are measured after the last step.
    static const char *const IGNORED[] = {"lockstep", "date", "instruments.ceilings"};
    for (size_t at = 0; at < COUNT_OF(IGNORED); at++)
        json_object_del(facts, IGNORED[at]);
    return facts;
}

static char *list_values(json_t *set) {
    enum { MOST_LISTED = 4 };
    Words values = {};
    for (void *at = json_object_iter(set); at && values.count < MOST_LISTED;
         at = json_object_iter_next(set, at))
        words_take(&values, format_text("'%s'", json_object_iter_key(at)));
    if (json_object_size(set) > MOST_LISTED)
        words_take(&values, format_text("%zu more", json_object_size(set) - MOST_LISTED));
    char *text = values.count ? words_join(&values, " and ") : format_text("not set");
    words_free(&values);
    return text;
}

static void warn(Words *warnings, char *sentence) {
    words_add_once(warnings, sentence);
    free(sentence);
}

static void list_facts(json_t *facts, Words *warnings) {
    const char *name = nullptr;
    json_t *sets = nullptr;
    json_object_foreach(facts, name, sets) {
        json_t *a = json_array_get(sets, 0);
        json_t *b = json_array_get(sets, 1);
        // A key of the case that one side's version lacks says nothing.
        bool unknown = strchr(name, '.') && (!json_object_size(a) || !json_object_size(b));
        bool is_commit = strcmp(name, "commit") == 0;
        if (is_commit ? json_object_size(a) < 2 && json_object_size(b) < 2
                      : unknown || json_equal(a, b))
            continue;
        char *texts[2] = {list_values(a), list_values(b)};
        warn(warnings, format_text("%s %s: %s in A, %s in B.", name,
                                   is_commit ? "is mixed" : "differs", texts[0], texts[1]));
        free(texts[0]);
        free(texts[1]);
    }
}

void differences_list(const Configuration *a, const Configuration *b, Words *warnings) {
    const Configuration *const sides[2] = {a, b};
    for (int side = 0; side < 2; side++) {
        const Configuration *own = sides[side];
        if (own->lost)
            warn(warnings, format_text("%c, %s, %s: %zu of %zu launches gave no time: %s",
                                       'A' + side, own->problem, own->label, own->lost,
                                       own->lost + json_array_size(own->runs), own->cause));
        if (own->oversubscribed)
            warn(warnings, format_text("%s has more ranks and threads than cores.", own->label));
        const json_t *device = json_object_get(json_array_get(own->runs, 0), "device");
        if (strcmp(record_text(device, "kind"), "emulated") == 0)
            words_add_once(warnings, "Times on the emulated device say nothing about a GPU.");
    }
    if (json_array_size(a->runs) == 0 || json_array_size(b->runs) == 0)
        return;
    json_t *facts = gather_facts(sides);
    list_facts(facts, warnings);
    json_decref(facts);
    if (json_equal(json_array_get(a->runs, 0), json_array_get(b->runs, 0)))
        words_add_once(warnings, "A and B hold the same launches, so they are not independent.");
}
