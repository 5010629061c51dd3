#include "bench/history/marks.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/system/words.h"

// Such as " The compiler changed too." Release with free().
static char *describe_surroundings(const json_t *before, const json_t *night) {
    static const char *const FACTS[] = {"compiler", "flags", "mpi", "processor", "environment"};
    const json_t *old = json_object_get(before, "provenance");
    const json_t *new = json_object_get(night, "provenance");
    Words changed = {};
    for (size_t at = 0; old && new && at < COUNT_OF(FACTS); at++)
        if (!json_equal(json_object_get(old, FACTS[at]), json_object_get(new, FACTS[at])))
            words_add(&changed, FACTS[at]);
    char *list = words_join(&changed, ", ");
    char *text = format_text("%s%s", changed.count ? "; these changed too: " : "", list);
    free(list);
    words_free(&changed);
    return text;
}

// The change lies after the commit `good`, whose night is `before`.
static json_t *add_mark(json_t *night, const json_t *before, const char *good, const char *kind,
                        json_t *what) {
    const char *commit = record_text(night, "commit");
    bool counted = strcmp(good, record_text(night, "since")) == 0;
    double count = counted ? record_number(night, "commits_since") : 0;
    bool dirty = strstr(commit, "-dirty") || strstr(good, "-dirty");
    const char *line = json_string_value(json_array_get(json_object_get(night, "commits"), 0));
    char *surroundings = describe_surroundings(before, night);
    json_t *mark = json_pack("{s:s, s:o}", "kind", kind, "what", what);
    json_t *where = nullptr;
    if (dirty) {
        where = json_sprintf("between %s and %s, with uncommitted changes%s", good, commit,
                             surroundings);
    } else if (strcmp(good, commit) == 0) {
        where = json_sprintf("with no new commit since %s%s", commit, surroundings);
    } else if (count == 1) {
        where = json_sprintf("at commit %s%s", line ? line : commit, surroundings);
    } else {
        char among[48] = "";
        if (count > 1)
            snprintf(among, sizeof among, "in the %.0f commits ", count);
        where = json_sprintf("%safter %s, up to %s%s", among, good, commit, surroundings);
        if (strcmp(kind, "faster") != 0)
            json_object_set_new(
                mark, "bisect",
                json_sprintf("git bisect start %s %s && git bisect run scripts/nightly --bisect %s",
                             commit, good, strcmp(kind, "bits") == 0 ? "bits" : "speed"));
    }
    json_object_set_new(mark, "where", where);
    json_array_append_new(json_object_get(night, "marks"), mark);
    free(surroundings);
    return mark;
}

// `latest` maps each problem to the last night that has its hash.
static void mark_bits(json_t *night, json_t *latest) {
    json_t *hashes = json_object_get(night, "hashes");
    const char *first = nullptr;
    json_t *before = nullptr;
    size_t changed = 0;
    const char *name = nullptr;
    json_t *hash = nullptr;
    json_object_foreach(hashes, name, hash) {
        json_t *earlier = json_object_get(latest, name);
        if (earlier &&
            !json_equal(hash, json_object_get(json_object_get(earlier, "hashes"), name)) &&
            changed++ == 0) {
            first = name;
            before = earlier;
        }
        json_object_set(latest, name, night);
    }
    if (changed)
        add_mark(night, before, record_text(before, "commit"), "bits",
                 json_sprintf("Bits changed in %zu of %zu problems (first: %s)", changed,
                              json_object_size(hashes), first));
}

static const json_t *against(const json_t *night, const char *build, const char *configuration) {
    return json_object_get(json_object_get(json_object_get(night, "against"), build),
                           configuration);
}

static bool says(const json_t *judged, const char *verdict) {
    return strcmp(record_text(judged, "verdict"), verdict) == 0;
}

// `latest` maps each configuration to the last night that timed it.
static void mark_speed(json_t *night, json_t *latest) {
    json_t *timed = json_object_get(night, "seconds");
    for (void *at = json_object_iter(timed); at; at = json_object_iter_next(timed, at)) {
        const char *name = json_object_iter_key(at);
        const json_t *before = json_object_get(latest, name);
        const json_t *step = against(night, "previous", name);
        const json_t *whole = against(night, "baseline", name);
        const char *baseline = record_text(night, "baseline");
        bool known = says(against(before, "baseline", name), "slower") &&
                     strcmp(record_text(before, "baseline"), baseline) == 0;
        json_t *mark = nullptr;
        if (says(step, "slower") || says(step, "faster"))
            mark =
                add_mark(night, before, record_text(night, "since"), record_text(step, "verdict"),
                         json_sprintf("%s got %s (%s)", name, record_text(step, "verdict"),
                                      record_text(step, "finding")));
        else if (says(whole, "slower") && !known) // by steps that were each too small to see
            mark = add_mark(night, nullptr, baseline, "slower",
                            json_sprintf("%s is now slower than the baseline (%s)", name,
                                         record_text(whole, "finding")));
        if (mark)
            json_object_set_new(mark, "configuration", json_string(name));
        json_object_set(latest, name, night);
    }
}

void marks_add(json_t *nights) {
    json_t *hashed = json_object();
    json_t *timed = json_object();
    for (size_t at = 0; at < json_array_size(nights); at++) {
        json_t *night = json_array_get(nights, at);
        json_object_set_new(night, "marks", json_array());
        mark_bits(night, hashed);
        mark_speed(night, timed);
    }
    json_decref(timed);
    json_decref(hashed);
}
