// Narrows a mismatch down: stored hashes give the step, one rerun the kernel, another the value.
#include <stdlib.h>
#include <string.h>

#include "solver/trace/dump.h"
#include "solver/trace/names.h"
#include "verify/search/finding.h"
#include "verify/search/inquiry.h"
#include "verify/search/parting.h"

#define FIRST_DIFFERENCE "First difference: "
#define DOES_NOT_REPEAT "The mismatch does not repeat. It was in "

static json_t *ulp_json(uint64_t distance) {
    return distance <= INT64_MAX ? json_integer((json_int_t)distance) : json_real((double)distance);
}

static json_t *value_json(double value, bool in_hex) {
    char text[64];
    snprintf(text, sizeof text, in_hex ? "%.13a" : "%.17g", value);
    return json_string(text);
}

static void add_values(Inquiry *inquiry, const char *variable, double a, double b) {
    json_object_update_new(inquiry->finding,
                           json_pack("{so s[oo] s[oo] so}", "variable", record_string(variable),
                                     "hex", value_json(a, true), value_json(b, true), "decimal",
                                     value_json(a, false), value_json(b, false), "ulp",
                                     ulp_json(ulp_distance(a, b))));
}

static void add_step(Inquiry *inquiry, const Parting *step) {
    json_object_set_new(inquiry->finding, "step", json_integer(step->label));
    json_object_set_new(inquiry->finding, "time", json_real(step->time));
}

static void add_kernel(Inquiry *inquiry, const Parting *kernel) {
    json_object_update_new(inquiry->finding, json_pack("{si si si so}", "try", kernel->attempt,
                                                       "stage", kernel->stage, "pass", kernel->pass,
                                                       "kernel", record_string(kernel->kernel)));
}

static json_t *extent_json(const DumpDifference *difference) {
    return json_pack("{sI sI sI so}", "places", (json_int_t)difference->places, "differing_places",
                     (json_int_t)difference->differing_places, "differing_values",
                     (json_int_t)difference->differing_values, "largest_ulp",
                     ulp_json(difference->largest_ulp));
}

static void add_place(Inquiry *inquiry, const Dump pair[SIDES], const DumpDifference *difference) {
    const DumpRow *a = difference->first[SIDE_A];
    const DumpRow *b = difference->first[SIDE_B];
    json_t *finding = inquiry->finding;
    add_values(inquiry, dump_entry_name(pair, difference->entry), a->values[difference->entry],
               b->values[difference->entry]);
    if (a->cell < 0)
        return;
    json_object_update_new(finding, json_pack("{sI s[fff] s[ii] s[bb]}", "cell",
                                              (json_int_t)a->cell, "position", a->position[0],
                                              a->position[1], a->position[2], "ranks", a->rank,
                                              b->rank, "copies", a->is_copy != 0, b->is_copy != 0));
    if (a->side != NOT_A_FACE)
        json_object_set_new(finding, "side", json_integer(a->side));
    if (a->neighbour >= 0)
        json_object_set_new(finding, "neighbour", json_integer(a->neighbour));
    json_object_update_new(finding, extent_json(difference));
}

// Names the first value that differs in the latest reruns' dumps or, without `first`, only counts.
static void read_dumps(Inquiry *inquiry, const char *name, bool first) {
    const char *const folders[SIDES] = {inquiry->reruns[SIDE_A], inquiry->reruns[SIDE_B]};
    Dump pair[SIDES];
    Error error = {};
    if (dumps_open(folders, name, pair, &error)) {
        DumpDifference difference = dumps_compare(pair, INT64_MIN, INT64_MAX);
        if (!first)
            json_object_set_new(inquiry->finding, "after_step", extent_json(&difference));
        else if (difference.first[SIDE_A])
            add_place(inquiry, pair, &difference);
        else
            inquiry_note(inquiry, "In the second reruns, that output did not differ.");
    } else if (first) {
        inquiry_note(inquiry, "The values could not be compared: %s.", error.message);
    }
    dumps_close(pair);
}

static void conclude_at(Inquiry *inquiry, const char *outcome, const char *before,
                        const char *after) {
    char *place = finding_place(inquiry->finding);
    inquiry_conclude(inquiry, outcome, "%s%s%s.", before, place, after);
    free(place);
}

// The more telling of the two sides' ends. B's dumps would be of no use without A's.
static RerunEnd rerun_both(Inquiry *inquiry, Round round) {
    RerunEnd a = inquiry_rerun(inquiry, SIDE_A, round);
    RerunEnd b = a != RERUN_REPEATS && round.states ? a : inquiry_rerun(inquiry, SIDE_B, round);
    return a == RERUN_DEPARTS || b == RERUN_REPEATS ? a : b;
}

// What the reruns say of a mismatch that at least one of them did not repeat.
static void compare_departed(Inquiry *inquiry, int64_t step) {
    if (inquiry->unusable[SIDE_A] || inquiry->unusable[SIDE_B])
        return;
    Parting steps = steps_part(inquiry->reruns[SIDE_A], inquiry->reruns[SIDE_B]);
    Parting kernel = kernels_part(inquiry->reruns[SIDE_A], inquiry->reruns[SIDE_B]);
    if (!steps.found)
        inquiry_note(inquiry, "The two reruns agree up to step %lld.", (long long)step);
    else if (steps.label == step && kernel.found)
        inquiry_note(inquiry, "The two reruns differ too, from stage %d of that step, in %s.",
                     kernel.stage, kernel.kernel);
    else
        inquiry_note(inquiry, "The two reruns differ too, from step %lld.", (long long)steps.label);
}

// Returns how the reruns ended.
static RerunEnd narrow_down(Inquiry *inquiry, const Parting *step, bool at_start) {
    Round round = {.name = "kernels", .last_step = step->label, .step = at_start ? 0 : step->label};
    RerunEnd end = rerun_both(inquiry, round);
    if (end == RERUN_DEPARTS)
        compare_departed(inquiry, step->label);
    if (end != RERUN_REPEATS)
        return end;
    Parting kernel = kernels_part(inquiry->reruns[SIDE_A], inquiry->reruns[SIDE_B]);
    if (kernel.found)
        add_kernel(inquiry, &kernel);
    if (kernel.other_kernel) {
        inquiry_note(inquiry, "At that point B runs another kernel.");
        return end;
    }
    if (!kernel.found && strcmp(step->column, "hash") != 0)
        return end;
    if (!kernel.found && kernel.shared > 0)
        inquiry_note(inquiry, "Every kernel of that step gave the same output in both: the state "
                              "was changed outside them.");
    round.name = "values";
    round.dump = kernel.found ? kernel.label : 0;
    round.states = true;
    end = rerun_both(inquiry, round);
    if (end == RERUN_REPEATS) {
        read_dumps(inquiry, kernel.found ? KERNEL_DUMP : LAST_STATE_DUMP, true);
        if (kernel.found)
            read_dumps(inquiry, LAST_STATE_DUMP, false);
        inquiry_keep_field(inquiry, step->label);
    }
    return end;
}

static void locate(Inquiry *inquiry, const Parting *step) {
    add_step(inquiry, step);
    bool in_state = strcmp(step->column, "hash") == 0;
    bool at_start = step->label == side_first_step(inquiry, SIDE_A) ||
                    step->label == side_first_step(inquiry, SIDE_B);
    if (!at_start && step->shared == 1)
        inquiry_note(inquiry, "The runs have no earlier hash in common.");
    RerunEnd end = narrow_down(inquiry, step, at_start);
    if (!in_state && !json_object_get(inquiry->finding, "kernel")) {
        add_values(inquiry, step->column, step->values[SIDE_A], step->values[SIDE_B]);
        if (strcmp(step->column, "stable_step") == 0)
            add_kernel(inquiry, &(Parting){.attempt = 1, .kernel = "time_step"});
    }
    if (end == RERUN_DEPARTS)
        conclude_at(inquiry, "not_repeated", DOES_NOT_REPEAT, "");
    else if (at_start && in_state)
        conclude_at(inquiry, "initial_state",
                    step->label == 0 ? "The initial states already differ: "
                                     : "The states already differ at the restart: ",
                    "");
    else if (json_object_get(inquiry->finding, "variable"))
        conclude_at(inquiry, "located", FIRST_DIFFERENCE, "");
    else
        conclude_at(inquiry, "step_only", FIRST_DIFFERENCE,
                    end == RERUN_REPEATS ? "" : "; without a rerun of both it cannot be narrowed");
}

// A row of the history comes from the next step's first stage. It can show a difference that the
// state never does, as when that step failed and was taken again. Returns whether it has concluded.
static bool locate_behind_history(Inquiry *inquiry, Parting history) {
    long long row = history.label++;
    if (row >= side_last_step(inquiry, SIDE_A) || row >= side_last_step(inquiry, SIDE_B) ||
        narrow_down(inquiry, &history, false) != RERUN_REPEATS)
        return false;
    bool repeats = histories_part(inquiry->reruns[SIDE_A], inquiry->reruns[SIDE_B]).found;
    if (repeats && !json_object_get(inquiry->finding, "kernel"))
        return false;
    inquiry_note(inquiry,
                 "The states agree after step %lld, but " HISTORY_FILE " differs in its row for "
                 "step %lld, in %s.",
                 row + 1, row, history.column);
    json_object_set_new(inquiry->finding, "step", json_integer(history.label));
    conclude_at(inquiry, repeats ? "located" : "not_repeated",
                repeats ? FIRST_DIFFERENCE : DOES_NOT_REPEAT, "");
    return true;
}

// The states agree at every step that can be compared.
static void compare_the_rest(Inquiry *inquiry, const Parting *steps, Parting history) {
    long long last[SIDES] = {side_last_step(inquiry, SIDE_A), side_last_step(inquiry, SIDE_B)};
    bool from_zero = side_first_step(inquiry, SIDE_A) + side_first_step(inquiry, SIDE_B) == 0;
    bool one_end = last[SIDE_A] == last[SIDE_B] && !side_failed(inquiry, SIDE_A) &&
                   !side_failed(inquiry, SIDE_B);
    if (from_zero && hashes_differ(inquiry, "initial_hash")) {
        inquiry_conclude(inquiry, "initial_state", "The initial states already differ.");
    } else if (one_end && hashes_differ(inquiry, "state_hash")) {
        inquiry_conclude(inquiry, "last_state",
                         "The last states differ, and " STEP_HASHES_FILE
                         " does not say since when.");
    } else if (history.found) {
        add_step(inquiry, &history);
        add_values(inquiry, history.column, history.values[SIDE_A], history.values[SIDE_B]);
        conclude_at(inquiry, "history",
                    steps->shared > 0 || one_end ? "The states agree, but " HISTORY_FILE
                                                   " differs: "
                                                 : HISTORY_FILE " differs: ",
                    "");
    } else if (!one_end && steps->shared > 0) {
        inquiry_conclude(
            inquiry, "length",
            "The runs agree up to step %lld, but end differently: A at step %lld and B "
            "at step %lld.",
            (long long)steps->label, last[SIDE_A], last[SIDE_B]);
    } else if (!one_end) {
        inquiry_conclude(inquiry, "length",
                         "The runs have no hash in common: A ends at step %lld and B at step %lld.",
                         last[SIDE_A], last[SIDE_B]);
    } else if (history.shared == 0 || !record_text(inquiry->runs[SIDE_A], "state_hash")[0] ||
               !record_text(inquiry->runs[SIDE_B], "state_hash")[0]) {
        inquiry_conclude(inquiry, "not_checked",
                         "A state hash or " HISTORY_FILE
                         " is missing, so the runs cannot be compared.");
    } else {
        inquiry_conclude(inquiry, "identical",
                         "The runs are identical, up to their end at step %lld.", last[SIDE_A]);
    }
}

// A run that kept no step hashes is run again for them. Sets `departed` if that gave other bits.
static Parting compare_steps(Inquiry *inquiry, bool *departed) {
    const char *folders[SIDES];
    for (int side = 0; side < SIDES; side++) {
        folders[side] = inquiry->search->sides[side].folder;
        if (steps_part(folders[side], folders[side]).shared > 0 ||
            !hashes_differ(inquiry, "state_hash"))
            continue;
        inquiry_note(inquiry, "%c has no " STEP_HASHES_FILE " of this version.", side_letter(side));
        RerunEnd end = inquiry_rerun(inquiry, side, (Round){.name = "steps", .last_step = -1});
        *departed |= end == RERUN_DEPARTS;
        if (end == RERUN_REPEATS)
            folders[side] = inquiry->reruns[side];
    }
    return steps_part(folders[SIDE_A], folders[SIDE_B]);
}

void search_for_first_bit(Inquiry *inquiry) {
    if (hashes_differ(inquiry, "mesh_hash")) {
        inquiry_conclude(inquiry, "mesh", "The meshes already differ, before any step.");
        return;
    }
    if (hashes_differ(inquiry, "operator_hash")) {
        inquiry_conclude(inquiry, "operators",
                         "The operators already differ, before any step; the meshes agree.");
        return;
    }
    bool departed = false;
    Parting steps = compare_steps(inquiry, &departed);
    const SearchSide *sides = inquiry->search->sides;
    Parting history = histories_part(sides[SIDE_A].folder, sides[SIDE_B].folder);
    bool history_leads = history.found && history.label + steps.found < steps.label;
    if (departed)
        inquiry_conclude(inquiry, "not_repeated",
                         "The last states differ, but that does not repeat.");
    else if (history_leads && locate_behind_history(inquiry, history))
        return;
    else if (steps.found)
        locate(inquiry, &steps);
    else
        compare_the_rest(inquiry, &steps, history);
}
