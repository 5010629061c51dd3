#include "bench/sweep/resume.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "bench/launch/task.h"
#include "bench/slurm/jobs.h"
#include "bench/support/installation.h"
#include "bench/sweep/out_folder.h"
#include "bench/sweep/study_record.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

#define REMEDY "; choose another --out, or add --force to start afresh"

static LaunchState state_of(const char *folder, const char *name) {
    char *path = format_text("%s/%s", folder, name);
    LaunchState state = launch_state(path, nullptr);
    free(path);
    return state;
}

// By key, and by legacy key for a study that version 0.2.1 began.
static json_t *index_plan(const Plan *plan) {
    json_t *index = json_object();
    for (const Problem *problem = plan->problems; problem < plan->problems + plan->count; problem++)
        for (const Point *point = problem->points; point < problem->points + problem->point_count;
             point++) {
            json_t *entry = json_pack("{s:s, s:s, s:i}", "key", point->key.text, "executable_hash",
                                      point->solver_hash.text, "repeats", point->setup.repeats);
            if (point->legacy_key.text[0])
                json_object_set(index, point->legacy_key.text, entry);
            json_object_set_new(index, point->key.text, entry);
        }
    return index;
}

// The first input file of a stored problem whose content has changed, or null.
static const char *find_changed_input(const json_t *problem) {
    const char *path = nullptr;
    json_t *digest = nullptr;
    json_object_foreach(json_object_get(problem, "input_files"), path, digest) {
        if (json_is_string(digest) &&
            strcmp(digest_of_file(path).text, json_string_value(digest)) != 0)
            return path;
    }
    return nullptr;
}

// How many of its repeats the plan must keep: up to the last that has completed or is in the queue.
static size_t repeats_to_keep(const char *folder, const json_t *point, const json_t *queued) {
    const json_t *launches = json_object_get(point, "launches");
    size_t count = json_array_size(launches);
    for (; count > 0; count--) {
        const char *name = json_string_value(json_array_get(launches, count - 1));
        if (name && (json_object_get(queued, name) || state_of(folder, name) == LAUNCH_COMPLETED))
            break;
    }
    return count;
}

static bool check_point_is_kept(const char *folder, const json_t *problem, const json_t *point,
                                size_t repeats, const json_t *index, Error *error) {
    const json_t *planned = json_object_get(index, record_text(point, "key"));
    const char *title = record_text(problem, "title");
    const char *changed_path = repeats > 0 && !planned ? find_changed_input(problem) : nullptr;
    if (changed_path)
        return fail_at(error, folder, 0,
                       "holds results already of '%s', whose input %s has changed since" REMEDY,
                       title, changed_path);
    if (repeats > 0 && record_number(planned, "repeats") < (double)repeats)
        return fail_at(
            error, folder, 0,
            "holds results already that this study does not ask for (%s: %s on %.0f ranks)" REMEDY,
            title, record_text(point, "variant"), record_number(point, "ranks"));
    return repeats == 0 ||
           strcmp(record_text(planned, "executable_hash"), record_text(point, "executable_hash")) ==
               0 ||
           fail_at(error, folder, 0, "holds results already from another build of %s" REMEDY,
                   record_text(point, "variant"));
}

// Returns {key: [the lists of launches of the stored points with that key]}, or null if the plan
// cannot take over the stored study.
static json_t *stored_launches(const Sweep *sweep, const char *folder, const json_t *stored,
                               Error *error) {
    json_t *index = index_plan(sweep->plan);
    json_t *queued = jobs_open_launches(folder);
    json_t *launches = json_object();
    bool fits = strcmp(record_text(stored, "machine"), sweep->machine->name) == 0 ||
                fail_at(error, folder, 0, "holds results already from the machine %s" REMEDY,
                        record_text(stored, "machine"));
    const json_t *problems = json_object_get(stored, "problems");
    for (size_t problem = 0; fits && problem < json_array_size(problems); problem++) {

        const json_t *points = json_object_get(json_array_get(problems, problem), "points");
        for (size_t at = 0; fits && at < json_array_size(points); at++) {
            const json_t *point = json_array_get(points, at);
            const char *key = record_text(json_object_get(index, record_text(point, "key")), "key");
            fits = check_point_is_kept(folder, json_array_get(problems, problem), point,
                                       repeats_to_keep(folder, point, queued), index, error);
            if (!json_object_get(launches, key))
                json_object_set_new(launches, key, json_array());
            json_array_append(json_object_get(launches, key), json_object_get(point, "launches"));
        }
    }
    json_decref(index);
    json_decref(queued);
    if (!fits)
        json_decref(launches);
    return fits ? launches : nullptr;
}

static bool is_unfinished_twin(const Sweep *sweep, const char *folder, const char *name) {
    json_t *stored = file_exists(folder, UNFINISHED_FILE)
                         ? record_read(folder, &STUDY_RECORD, &(Error){})
                         : nullptr;
    bool same_command = stored && strcmp(record_text(stored, "name"), name) == 0 &&
                        strcmp(record_text(stored, "machine"), sweep->machine->name) == 0 &&
                        json_is_true(json_object_get(stored, "ceilings")) == sweep->ceilings;
    json_t *launches = same_command ? stored_launches(sweep, folder, stored, &(Error){}) : nullptr;
    if (same_command && !launches)
        printf("# %s is unfinished, but the study or the build has changed since; it is left as it "
               "is.\n",
               folder);
    bool is_twin = launches != nullptr;
    json_decref(launches);
    json_decref(stored);
    return is_twin;
}

char *resume_find(const Sweep *sweep) {
    char *name = profile_name(sweep->study_path);
    struct dirent **entries = nullptr;
    int count = scandir(RUNS_FOLDER, &entries, nullptr, alphasort); // names hold their dates
    char *found = nullptr;
    for (int at = count - 1; at >= 0; at--) {
        char *folder = format_text(RUNS_FOLDER "/%s", entries[at]->d_name);
        if (!found && strncmp(entries[at]->d_name, name, strlen(name)) == 0 &&
            is_unfinished_twin(sweep, folder, name))
            found = folder;
        else
            free(folder);
        free(entries[at]);
    }
    free(entries);
    free(name);
    return found;
}

// Only names as new_name makes them are taken over, since a launch's folder is emptied.
static bool is_launch_name(const char *name) {
    size_t length = strlen(LAUNCHES_FOLDER "/");
    return name && strncmp(name, LAUNCHES_FOLDER "/", length) == 0 && name[length] >= '1' &&
           name[length] <= '9' && !strchr(name + length, '/');
}

static void take_stored_names(Point *point, json_t *launches, json_t *taken) {
    json_t *lists = json_object_get(launches, point->key.text);
    const json_t *names = json_array_get(lists, 0);
    for (size_t at = 0; at < (size_t)point->setup.repeats &&
                        is_launch_name(json_string_value(json_array_get(names, at)));
         at++) {
        words_add(&point->launches, json_string_value(json_array_get(names, at)));
        json_object_set_new(taken, point->launches.items[at], json_true());
    }
    json_array_remove(lists, 0);
}

static char *new_name(const Sweep *sweep, size_t problem, size_t at, const json_t *taken,
                      bool afresh) {
    const Point *point = &sweep->plan->problems[problem].points[at];
    for (int copy = 0;; copy++) {
        char *name = format_text(
            LAUNCHES_FOLDER "/%zu.%zu.%zu-%s-%dx%d%s%.0d", problem + 1, at + 1,
            point->launches.count + 1, point->program ? "outside" : point_name(point),
            setup_total_ranks(&point->setup), point->setup.threads, copy ? "-" : "", copy);
        if (afresh ||
            (!json_object_get(taken, name) && state_of(sweep->folder, name) != LAUNCH_COMPLETED))
            return name;
        free(name);
    }
}

bool resume_name_launches(const Sweep *sweep, bool afresh, Error *error) {
    const Plan *plan = sweep->plan;
    json_t *stored = afresh ? nullptr : record_read(sweep->folder, &STUDY_RECORD, error);
    json_t *launches = stored ? stored_launches(sweep, sweep->folder, stored, error) : nullptr;
    if (launches &&
        strcmp(record_text(stored, "machine_hash"), machine_digest(sweep->machine).text) != 0)
        printf("# The profile %s has changed since the study began. Each launch.json has the "
               "command that was used.\n",
               sweep->machine->name);
    json_decref(stored);
    if (!afresh && !launches)
        return false;
    json_t *taken = json_object();
    for (size_t index = 0; index < plan->count; index++)
        for (size_t at = 0; at < plan->problems[index].point_count; at++)
            take_stored_names(&plan->problems[index].points[at], launches, taken);
    for (size_t index = 0; index < plan->count; index++)
        for (size_t at = 0; at < plan->problems[index].point_count; at++) {
            Point *point = &plan->problems[index].points[at];
            while (point->launches.count < (size_t)point->setup.repeats)
                words_take(&point->launches, new_name(sweep, index, at, taken, afresh));
        }
    json_decref(taken);
    json_decref(launches);
    return true;
}

bool resume_mark_start(const Sweep *sweep, Error *error) {
    NewFile file;
    if (!new_file_start(sweep->folder, UNFINISHED_FILE, &file, error))
        return false;
    fputs("The command that began this study resumes it.\n", file.stream);
    return new_file_finish(&file, error);
}

void resume_mark_end(const Sweep *sweep, bool stopped) {
    const Plan *plan = sweep->plan;
    size_t open = 0;
    for (const Problem *problem = plan->problems; problem < plan->problems + plan->count; problem++)
        for (const Point *point = problem->points; point < problem->points + problem->point_count;
             point++) {
            // A larger allocation, or the queue, can take what this one cannot.
            bool waits = sweep->machine->slurm.inside &&
                         point->setup.nodes > sweep->machine->launcher.max_nodes;
            for (size_t at = 0; (waits || !point->obstacle) && at < point->launches.count; at++)
                open += state_of(sweep->folder, point->launches.items[at]) <= LAUNCH_CUT_SHORT;
        }
    if (open == 0 && !stopped)
        remove_owned_files(sweep->folder, UNFINISHED_FILE, &(Error){});
    else if (open > 0)
        printf(
            "%zu launch%s unfinished. The same command resumes the study; --force starts afresh.\n",
            open, open == 1 ? " is" : "es are");
}
