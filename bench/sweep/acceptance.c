#include "bench/sweep/acceptance.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/support/input_files.h"
#include "bench/sweep/out_folder.h"
#include "bench/sweep/study_record.h"
#include "solver/base/memory.h"
#include "verify/bitwise.h"
#include "verify/invariances/verification.h"
#include "verify/system/files.h"

// What a killed command left of a version. The store's lock gives it one writer.
#define DRAFT_FOLDER VERSION_PREFIX "partial"
#define INPUTS_FOLDER "inputs"

typedef struct {
    const Results *results;
    char *folder;
    json_t *problems, *digest_cache;
    Words notes;
    const char *commit;
    Error *error;
} Draft;

// `name` is from the draft's folder. A file that is there already is the same, by its name.
static bool keep_file(Draft *draft, const char *path, const char *name) {
    char *destination = format_text("%s/%s", draft->folder, name);
    SplitPath parts = split_path(destination);
    bool kept =
        file_exists(draft->folder, name) || (folder_make(parts.directory, draft->error) &&
                                             copy_to_owned_files(path, destination, draft->error));
    free(parts.directory);
    free(destination);
    return kept;
}

// Points the record's member at the copy.
static bool keep_input(Draft *draft, json_t *record, const char *member, const char *hash) {
    const char *path = record_text(record, member);
    const char *slash = strrchr(path, '/');
    char *name = format_text(INPUTS_FOLDER "/%s/%s", hash, slash ? slash + 1 : path);
    bool kept = keep_file(draft, path, name);
    json_object_set_new(record, member, record_string(name));
    free(name);
    return kept;
}

static bool keep_executable(Draft *draft, json_t *point) {
    const char *path = record_text(point, "executable");
    const char *hash = record_text(point, "executable_hash");
    if (hash[0] && strcmp(get_cached_digest(path, draft->digest_cache).text, hash) == 0)
        return keep_input(draft, point, "executable", hash);
    char *note = format_text("%s has changed since it ran, so the baseline cannot be run again; a "
                             "mismatch will be traced only to its step",
                             path);
    words_add_once(&draft->notes, note);
    free(note);
    return true;
}

// Version 0.2.1 recorded the mesh file's size and date in place of digests.
static bool is_mesh_unchanged(const json_t *problem, const Words *paths, json_t *cache) {
    const json_t *digests = json_object_get(problem, "input_files");
    if (!digests)
        return paths->count > 0 &&
               strcmp(file_stamp(paths->items[0]).text, record_text(problem, "mesh_stamp")) == 0;
    bool is_unchanged = paths->count > 0;
    for (size_t index = 0; is_unchanged && index < paths->count; index++)
        is_unchanged = strcmp(get_cached_digest(paths->items[index], cache).text,
                              record_text(digests, paths->items[index])) == 0;
    return is_unchanged;
}

static bool keep_mesh_files(Draft *draft, json_t *problem, const Words *paths) {
    Digest digest = compute_content_digest(paths, draft->digest_cache);
    bool is_kept = true;
    for (size_t index = 1; is_kept && index < paths->count; index++) {
        json_t *companion = json_pack("{s:o}", "path", record_string(paths->items[index]));
        is_kept = keep_input(draft, companion, "path", digest.text);
        json_decref(companion);
    }
    return is_kept && keep_input(draft, problem, "mesh_file", digest.text);
}

static bool keep_mesh(Draft *draft, json_t *problem) {
    const char *path = record_text(problem, "mesh_file");
    const char *left = is_directory(path) ? path : record_text(problem, "case_path");
    Words paths = list_mesh_files(path);
    char *note = nullptr;
    bool is_kept = true;
    if (is_directory(left))
        note = format_text("the folder %s is not copied; a rerun will look for it there", left);
    else if (path[0] && !is_mesh_unchanged(problem, &paths, draft->digest_cache))
        note = format_text("the mesh %s has changed since it ran, and is not copied", path);
    else if (path[0])
        is_kept = keep_mesh_files(draft, problem, &paths);
    if (note)
        words_add_once(&draft->notes, note);
    free(note);
    words_free(&paths);
    return is_kept;
}

// As it was when the study began.
static bool keep_case(Draft *draft, json_t *problem) {
    if (!json_object_get(problem, "case_text"))
        return true;
    char *name = format_text(INPUTS_FOLDER "/case-%zu.ini", json_array_size(draft->problems));
    NewFile file;
    bool kept = new_file_start(draft->folder, name, &file, draft->error);
    if (kept) {
        fputs(record_text(problem, "case_text"), file.stream);
        kept = new_file_finish(&file, draft->error);
    }
    json_object_del(problem, "case_text");
    json_object_set_new(problem, "case_path", json_string(name));
    free(name);
    return kept;
}

static bool keep_problem(Draft *draft, const ProblemResult *problem) {
    const PointResult *point = baseline_point(problem);
    if (!point || launch_emptiness(point->launches)) {
        words_take(&draft->notes,
                   format_text("'%s' has no sound run, and is left out", problem->title));
        return true;
    }
    draft->commit = record_text(json_object_get(point->launches->run, "provenance"), "commit");
    char *launch = format_text(LAUNCHES_FOLDER "/%zu", json_array_size(draft->problems) + 1);
    json_t *point_record = json_deep_copy(point->record);
    json_t *record = json_copy((json_t *)problem->record);
    json_object_set_new(point_record, "launches", json_pack("[s]", launch));
    json_object_set_new(record, "points", json_pack("[o]", point_record));
    json_array_append_new(draft->problems, record);
    bool kept = keep_file(draft, point->launches->folder, launch) &&
                keep_executable(draft, point_record) && keep_mesh(draft, record) &&
                keep_case(draft, record);
    free(launch);
    return kept;
}

static json_t *describe(const Acceptance *acceptance, const Draft *draft, long number,
                        bool forced) {
    const struct passwd *user = getpwuid(getuid());
    char login[256];
    if (user)
        snprintf(login, sizeof login, "%s", user->pw_name);
    else
        snprintf(login, sizeof login, "uid %u", getuid());
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    char *source = path_absolute(acceptance->study_folder);
    json_t *record = json_pack(
        "{s:I, s:o, s:o, s:o, s:s, s:o, s:b, s:s, s:s, s:o, s:I, s:o}", "number",
        (json_int_t)number, "by", record_string(acceptance->by ? acceptance->by : login), "login",
        record_string(login), "host", record_string(host), "date", date_now().text, "reason",
        record_string(acceptance->reason), "forced", forced, "study",
        record_text(draft->results->study, "name"), "commit", draft->commit, "from",
        record_string(source), "problems", (json_int_t)json_array_size(draft->problems), "notes",
        words_record(&draft->notes));
    free(source);
    return record;
}

static bool fill(Draft *draft) {
    const Results *results = draft->results;
    char *inputs = format_text("%s/" INPUTS_FOLDER, draft->folder);
    bool filled =
        create_scratch_directory(draft->folder, draft->error) && folder_make(inputs, draft->error);
    for (size_t at = 0; filled && at < results->problem_count; at++)
        filled = keep_problem(draft, &results->problems[at]);

    free(inputs);
    if (!filled)
        return false;
    if (json_array_size(draft->problems) == 0)
        return fail(draft->error, STATUS_CHECK_FAILED, "%s has no sound run to accept",
                    results->folder);
    json_t *study = json_copy(results->study);
    json_object_del(study, "verification");
    json_object_set(study, "problems", draft->problems);
    return record_write(draft->folder, &STUDY_RECORD, study, draft->error);
}

// The one step that changes the store.
static bool publish(const Draft *draft, const char *store, long number) {
    char *version = baseline_version_folder(store, number);
    bool published = flush_directory_tree(draft->folder, draft->error) &&
                     rename_durably(draft->folder, version, draft->error) &&
                     manifest_add_entry(draft->folder, ENTRY_REMOVED, nullptr, draft->error);
    if (published)
        printf("Accepted %zu problem%s as %s\n", json_array_size(draft->problems),
               json_array_size(draft->problems) == 1 ? "" : "s", version);
    for (size_t at = 0; published && at < draft->notes.count; at++)
        printf("Note: %s.\n", draft->notes.items[at]);
    free(version);
    return published;
}

// A version that cannot be read is no obstacle: a new one is the remedy.
static void note_lost_problems(const char *store, Draft *draft) {
    Baseline before;
    if (baseline_read(store, &before, &(Error){}) && before.record) {
        const Baseline after = {.results = *draft->results};
        for (size_t at = 0; at < before.results.problem_count; at++)
            if (!baseline_find(&after, &before.results.problems[at]))
                words_take(&draft->notes,
                           format_text("'%s' was in the last version, and is not in this one",
                                       before.results.problems[at].title));
    }
    baseline_free(&before);
}

static bool add_version(const Acceptance *acceptance, const Results *results, bool forced,
                        Error *error) {
    const char *store = acceptance->store;
    Words versions = {};
    if (!folder_lock(store, error) || !baseline_versions(store, &versions, error))
        return false;
    long number = versions.count
                      ? strtol(strrchr(versions.items[versions.count - 1], '-') + 1, nullptr, 10)
                      : 0;
    words_free(&versions);
    Draft draft = {.results = results,
                   .folder = format_text("%s/" DRAFT_FOLDER, store),
                   .problems = json_array(),
                   .digest_cache = json_object(),
                   .error = error};
    note_lost_problems(store, &draft);
    bool added = fill(&draft) &&
                 record_write(draft.folder, &BASELINE_RECORD,
                              describe(acceptance, &draft, number + 1, forced), error) &&
                 publish(&draft, store, number + 1);
    if (!added)
        remove_owned_files(store, DRAFT_FOLDER, &(Error){});
    json_decref(draft.problems);
    json_decref(draft.digest_cache);
    words_free(&draft.notes);
    free(draft.folder);
    return added;
}

static bool refuse(const char *folder, const Check *check, Error *error) {
    char *name = check_describe(check);
    error_set(error, STATUS_CHECK_FAILED,
              "%s is not accepted, since it does not pass by itself (%s: %s: %s); mend that, or "
              "add --force",
              folder, name, result_name(check->result), check->reason);
    free(name);
    return false;
}

bool baseline_accept(const Acceptance *acceptance, Error *error) {
    Results results;
    Verification verification = {};
    bool accepted = results_read(acceptance->study_folder, &results, error) &&
                    verification_make(&results, &verification, error);
    Standing own =
        verification_standing(&verification, ALL_INVARIANCES & ~set_of(INVARIANCE_BASELINE));
    bool sound = own.status == STATUS_PASSED;
    accepted = accepted &&
               (sound || acceptance->force || refuse(results.folder, own.gravest, error)) &&
               add_version(acceptance, &results, !sound, error);
    verification_free(&verification);
    results_free(&results);
    return accepted;
}
