#include "verify/search/inquiry.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/memory.h"
#include "solver/files/names.h"
#include "solver/trace/names.h"
#include "verify/search/differences.h"
#include "verify/search/parting.h"
#include "verify/system/files.h"

[[gnu::format(printf, 1, 0)]] static json_t *sentence(const char *format, va_list arguments) {
    char *text = nullptr;
    if (vasprintf(&text, format, arguments) < 0)
        out_of_memory(BUFSIZ);
    json_t *string = record_string(text);
    free(text);
    return string;
}

void inquiry_note(Inquiry *inquiry, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_array_append_new(json_object_get(inquiry->finding, "notes"), sentence(format, arguments));
    va_end(arguments);
}

void inquiry_conclude(Inquiry *inquiry, const char *outcome, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_object_set_new(inquiry->finding, "outcome", json_string(outcome));
    json_object_set_new(inquiry->finding, "summary", sentence(format, arguments));
    va_end(arguments);
}

static bool has_failed(const json_t *run) {
    return strcmp(record_text(run, "status"), "completed") != 0 && !is_run_unconverged(run);
}

bool side_failed(const Inquiry *inquiry, int side) {
    return has_failed(inquiry->runs[side]);
}

int64_t side_first_step(const Inquiry *inquiry, int side) {
    return json_integer_value(
        json_object_get(json_object_get(inquiry->runs[side], "restart"), "step"));
}

int64_t side_last_step(const Inquiry *inquiry, int side) {
    return json_integer_value(json_object_get(inquiry->runs[side], "steps"));
}

static bool texts_differ(const json_t *first, const json_t *second, const char *key) {
    const char *texts[] = {record_text(first, key), record_text(second, key)};
    return texts[0][0] && texts[1][0] && strcmp(texts[0], texts[1]) != 0;
}

bool hashes_differ(const Inquiry *inquiry, const char *key) {
    return texts_differ(inquiry->runs[SIDE_A], inquiry->runs[SIDE_B], key);
}

// Every key of [trace] is given, since the first run may have set some.
static Words round_settings(Round round, const char *against) {
    Words settings = {};
    if (round.last_step >= 0)
        words_take(&settings, format_text("time.steps=%lld", (long long)round.last_step));
    words_add(&settings, "instruments.ceilings=no");
    words_add(&settings, "trace.hashes=yes");
    words_take(&settings, format_text("trace.step=%lld", (long long)round.step));
    words_take(&settings, format_text("trace.dump=%lld", (long long)round.dump));
    words_take(&settings,
               round.states ? format_text("trace.states_every=%lld", (long long)round.states_every)
                            : format_text("trace.states_every=none"));
    words_take(&settings, format_text("trace.against=%s", against ? against : "none"));
    return settings;
}

// What has changed since the first run that could explain other bits, or null.
static const char *what_has_changed(const json_t *first, const json_t *again) {
    if (texts_differ(json_object_get(first, "invocation"), json_object_get(again, "invocation"),
                     "executable_hash"))
        return "its executable";
    const char *key = nullptr;
    json_t *value = nullptr;
    json_t *settings = json_object_get(first, "settings");
    json_object_foreach(settings, key, value) {
        if (strcmp(key, "time.steps") != 0 &&
            texts_differ(settings, json_object_get(again, "settings"), key))
            return key;
    }
    return texts_differ(first, again, "mesh_hash") ? "its mesh" : nullptr;
}

// Another machine or environment should not change a bit, but is the first thing to suspect.
static void note_circumstances(Inquiry *inquiry, const json_t *first, const json_t *again) {
    json_t *before = json_pack("{sO*}", "provenance", json_object_get(first, "provenance"));
    json_t *now = json_pack("{sO*}", "provenance", json_object_get(again, "provenance"));
    json_t *differences = provenance_differences(before, now);
    Words names = {};
    for (size_t at = 0; at < json_array_size(differences); at++)
        words_add(&names, record_text(json_array_get(differences, at), "name"));
    char *list = words_join(&names, ", ");
    if (names.count > 0)
        inquiry_note(inquiry, "That rerun differed from its first run in %s.", list);
    free(list);
    words_free(&names);
    json_decref(differences);
    json_decref(now);
    json_decref(before);
}

static RerunEnd judge_rerun(Inquiry *inquiry, int side, const json_t *again) {
    const json_t *first = inquiry->runs[side];
    Parting parting = steps_part(inquiry->search->sides[side].folder, inquiry->reruns[side]);
    int64_t steps = json_integer_value(json_object_get(again, "steps"));
    if (!parting.found &&
        !(steps == side_last_step(inquiry, side) && texts_differ(first, again, "state_hash")))
        return RERUN_REPEATS;
    const char *changed = what_has_changed(first, again);
    if (changed)
        inquiry_note(inquiry, "%c cannot be rerun: %s has changed since, and gives other bits.",
                     side_letter(side), changed);
    else
        inquiry_note(inquiry, "Run again, %c gave other bits than before, %s step %lld.",
                     side_letter(side), parting.found ? "from" : "by",
                     (long long)(parting.found ? parting.label : steps));
    note_circumstances(inquiry, first, again);
    return changed ? RERUN_IMPOSSIBLE : RERUN_DEPARTS;
}

static RerunEnd run_again(Inquiry *inquiry, int side, Round round) {
    const SearchSide *own = &inquiry->search->sides[side];
    const char *folder = inquiry->reruns[side];
    const char *other = inquiry->reruns[SIDE_A];
    bool against = side == SIDE_B && round.states && other && file_exists(other, LAST_STATE_DUMP);
    Words settings = round_settings(round, against ? other : nullptr);
    Error error = {};
    char *name = format_text(RERUNS_FOLDER "%s", strrchr(folder, '/'));
    bool is_created = create_owned_directory(inquiry->search->folder, name, &error) &&
                      clear_owned_directory(folder, &error);
    free(name);
    bool completed = is_created && own->rerun(own->context, &settings, folder, &error);
    words_free(&settings);
    json_t *again = record_read(folder, &RUN_RECORD, &error);
    // A run that blew up has left its hashes, and is expected to do so again.
    bool fails_alike = side_failed(inquiry, side) && has_failed(again) &&
                       record_number(again, "steps") == (double)side_last_step(inquiry, side);
    RerunEnd end = RERUN_IMPOSSIBLE;
    if (again && (completed || fails_alike))
        end = judge_rerun(inquiry, side, again);
    else
        inquiry_note(inquiry, "The rerun of %c failed: %s.", side_letter(side), error.message);
    json_decref(again);
    return end;
}

RerunEnd inquiry_rerun(Inquiry *inquiry, int side, Round round) {
    const SearchSide *own = &inquiry->search->sides[side];
    if (inquiry->unusable[side])
        return RERUN_IMPOSSIBLE;
    RerunEnd end = RERUN_IMPOSSIBLE;
    if (own->rerun) {
        char *root = path_absolute(inquiry->search->folder);
        free(inquiry->reruns[side]);
        inquiry->reruns[side] =
            format_text("%s/" RERUNS_FOLDER "/%s-%c", root, round.name, "ab"[side]);
        free(root);
        end = run_again(inquiry, side, round);
    } else {
        inquiry_note(inquiry, "%c %s%s.", side_letter(side),
                     own->why_no_rerun ? "was not rerun: " : "cannot be rerun",
                     own->why_no_rerun ? own->why_no_rerun : "");
    }
    inquiry->unusable[side] = end == RERUN_IMPOSSIBLE;
    return end;
}

void inquiry_keep_field(Inquiry *inquiry, int64_t step) {
    const char *rerun = inquiry->reruns[SIDE_B];
    char *from = format_text("%s/" FIELDS_FOLDER "/" DIFFERENCE_SERIES "-%08lld.vtu", rerun,
                             (long long)step);
    char *to = format_text("%s/" DIFFERENCE_FILE, inquiry->search->folder);
    if (move_owned_file(from, to, &(Error){}) && access(to, F_OK) == 0) {
        json_object_set_new(inquiry->finding, "field", record_string(to));
        remove_owned_files(rerun, DIFFERENCE_INDEX, &(Error){});
        remove_owned_files(rerun, FIELDS_FOLDER, &(Error){});
    }
    free(from);
    free(to);
}
