#include "verify/search/search.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/trace/names.h"
#include "verify/search/differences.h"
#include "verify/search/inquiry.h"
#include "verify/system/files.h"
#include "verify/validation.h"

const RecordKind MISMATCH_RECORD = {"mismatch.json", "lockstep-mismatch", 1};

static bool clear_folder(const Search *search, Error *error) {
    for (int side = 0; side < SIDES; side++)
        if (folder_holds(search->folder, RERUNS_FOLDER, search->sides[side].folder))
            return fail_at(error, search->sides[side].folder, 0,
                           "this run would be replaced by the search's own; choose another --out");
    return folder_make(search->folder, error) &&
           remove_owned_files(search->folder, MISMATCH_RECORD.file, error) &&
           remove_owned_files(search->folder, DIFFERENCE_FILE, error) &&
           remove_owned_files(search->folder, RERUNS_FOLDER, error);
}

static void begin_finding(Inquiry *inquiry) {
    const Search *search = inquiry->search;
    json_t *sides = json_array();
    inquiry->finding = json_pack(
        "{ss ss so s[] so}", "outcome", "", "summary", "", "sides", sides, "notes", "differences",
        provenance_differences(inquiry->runs[SIDE_A], inquiry->runs[SIDE_B]));
    if (search->tolerance > 0)
        json_object_set_new(inquiry->finding, "tolerance", json_real(search->tolerance));
    for (int side = 0; side < SIDES; side++) {
        json_array_append_new(sides,
                              json_pack("{so so}", "name", record_string(search->sides[side].name),
                                        "folder", record_string(search->sides[side].folder)));
        if (side_failed(inquiry, side))
            inquiry_note(inquiry, "%c did not complete: %s.", side_letter(side),
                         record_text(inquiry->runs[side], "error"));
    }
}

// Agreement counts only if the records that show it are intact.
static void reject_damaged_records(Inquiry *inquiry) {
    for (int side = 0; side < SIDES && mismatch_status(inquiry->finding) == STATUS_PASSED; side++) {
        Error cause = {};
        if (!side_failed(inquiry, side) &&
            !validate_run_tables(inquiry->search->sides[side].folder, inquiry->runs[side], &cause))
            inquiry_conclude(inquiry, "not_checked", "The steps cannot be compared: %s.",
                             cause.message);
    }
}

json_t *mismatch_search(const Search *search, Error *error) {
    Inquiry inquiry = {.search = search};
    for (int side = 0; side < SIDES; side++)
        inquiry.runs[side] = record_read(search->sides[side].folder, &RUN_RECORD, error);
    bool stored = inquiry.runs[SIDE_A] && inquiry.runs[SIDE_B] && clear_folder(search, error);
    if (stored) {
        begin_finding(&inquiry);
        (search->tolerance > 0 ? search_within_tolerance : search_for_first_bit)(&inquiry);
        reject_damaged_records(&inquiry);
        stored =
            record_write(search->folder, &MISMATCH_RECORD, json_incref(inquiry.finding), error);
    }
    for (int side = 0; side < SIDES; side++) {
        if (inquiry.reruns[side]) // dumps are large, and only a side's last rerun makes any
            remove_owned_files(inquiry.reruns[side], DUMPS_FOLDER, &(Error){});
        free(inquiry.reruns[side]);
        json_decref(inquiry.runs[side]);
    }
    if (stored)
        return inquiry.finding;
    json_decref(inquiry.finding);
    return nullptr;
}

Status mismatch_status(const json_t *finding) {
    const char *outcome = record_text(finding, "outcome");
    if (strcmp(outcome, "identical") == 0 || strcmp(outcome, "within_tolerance") == 0)
        return STATUS_PASSED;
    return strcmp(outcome, "not_checked") == 0 ? STATUS_NOT_RUN : STATUS_CHECK_FAILED;
}

const char *mismatch_summary(const json_t *finding) {
    return record_text(finding, "summary");
}
