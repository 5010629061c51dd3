#include "solver/filesystem/output_directory.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/filesystem/new_file.h"
#include "solver/filesystem/owned_files.h"
#include "solver/filesystem/paths.h"

#define FIGURE_FILES "@(all.gp|gnuplot.log)"
#define RUN_FILES "@(run.json|history.csv|hashes.csv|launch.json|task.json|solver.log)"

// Extended fnmatch patterns, one per path component. The first component selects what belongs to
// the group, with all recorded files below it. The whole pattern gives the paths that are written.
static const struct {
    OutputGroup group;
    const char *pattern;
} OUTPUT_FILES[] = {
    {OUTPUT_OF_SOLVER, "@(run|timeline).json"},
    {OUTPUT_OF_SOLVER, "@(history|residuals|hashes|kernel-hashes|surface|probes|line|cells).csv"},
    {OUTPUT_OF_SOLVER, "checkpoint.h5"},
    {OUTPUT_OF_SOLVER, "@(volume|surface|difference).pvd"},
    {OUTPUT_OF_SOLVER, "fields/@(volume|surface|difference)-+([0-9]).vtu"},
    {OUTPUT_OF_SOLVER, "dumps/@(kernel|state|state-+([0-9])).dump"},
    {OUTPUT_OF_FOAM_CASE, FOAM_MARKER_FILE},
    {OUTPUT_OF_FOAM_CASE, FOAM_TIME_PATTERN "/@(U|p|phi|nut|k|epsilon|omega|nuTilda)"},
    {OUTPUT_OF_FOAM_CASE, "@(constant|system|postProcessing)/"},
    {OUTPUT_OF_LAUNCHER, "@(launch.json|task.json|solver.log)"},
    {OUTPUT_OF_PREVIOUS_LAUNCHER, "@(launch.json|task.json|solver.log)" PREVIOUS_SUFFIX},
    {OUTPUT_OF_SLURM_JOBS, "slurm-jobs/+([0-9])/job.@(json|sh|log)"},
    {OUTPUT_OF_STUDY, "@(study.json|unfinished)"},
    {OUTPUT_OF_STUDY, "launches/+([0-9]).+([0-9]).+([0-9])-*/" RUN_FILES},
    {OUTPUT_OF_STUDY, "mismatches/+([0-9a-f])-*/@(mismatch.json|difference.vtu)"},
    {OUTPUT_OF_REPORT, "@(results|kernels|counters|problems).csv"},
    {OUTPUT_OF_REPORT, "@(results|acceptance|verify).json"},
    {OUTPUT_OF_REPORT, "@(report.html|verification.html|junit.xml)"},
    {OUTPUT_OF_REPORT, "figures/" FIGURE_FILES},
    {OUTPUT_OF_REPORT, "mismatches/figures/" FIGURE_FILES},
    {OUTPUT_OF_PREDICTION, "prediction.json"},
    {OUTPUT_OF_DIFF, "@(mismatch.json|mismatch.html|difference.vtu)"},
    {OUTPUT_OF_DIFF, "reruns/*-[ab]/" RUN_FILES},
    {OUTPUT_OF_DIFF, "mismatch-figures/" FIGURE_FILES},
    {OUTPUT_OF_COMPARISON, "comparison.@(json|csv|html)"},
    {OUTPUT_OF_COMPARISON, "comparison-figures/" FIGURE_FILES},
    {OUTPUT_OF_PHYSICS, "physics.json"},
    {OUTPUT_OF_PHYSICS, "physics-runs/"},
    {OUTPUT_OF_PHYSICS_REPORT, "physics.html"},
    {OUTPUT_OF_PHYSICS_REPORT, "physics-figures/" FIGURE_FILES},
    {OUTPUT_OF_HISTORY, "trend.@(csv|html)"},
    {OUTPUT_OF_HISTORY, "trend-figures/" FIGURE_FILES},
    {OUTPUT_OF_PLACEMENT, "placement.svg"},
};

// Whether the first component of `pattern` matches `name`, or the temporary name of that file.
static bool matches_component(const char *pattern, const char *name) {
    int length = (int)strcspn(pattern, "/");
    char *component =
        format_text("%.*s%s", length, pattern, pattern[length] ? "" : "?(" PARTIAL_SUFFIX ")");
    bool is_match = length > 0 && fnmatch(component, name, FNM_EXTMATCH) == 0;
    free(component);
    return is_match;
}

static bool is_in_groups(const char *name, unsigned groups) {
    for (size_t index = 0; index < COUNT_OF(OUTPUT_FILES); index++)
        if ((OUTPUT_FILES[index].group & groups) &&
            matches_component(OUTPUT_FILES[index].pattern, name))
            return true;
    return false;
}

static bool reject_earlier_results(const char *directory, const char *name, Error *error) {
    return fail_at(error, directory, 0,
                   "holds results already (%s); choose another output directory, or add --force",
                   name);
}

static bool reject_modified_file(const char *path, Error *error) {
    return fail_at(error, path, 0,
                   "was modified after Lockstep wrote it, and would be replaced; move it first");
}

// Checks the entries of `directory` that match `pattern`. The manifest of a directory that is not
// `is_recorded` belongs to another command, so all its files are foreign.
static bool check_written_paths(const OutputRequest *request, const char *directory,
                                bool is_recorded, const char *pattern, Error *error) {
    Manifest manifest = is_recorded ? manifest_read(directory) : (Manifest){.directory = directory};
    DirectoryListing listing = list_directory(directory);
    const char *separator = strchr(pattern, '/');
    bool is_valid = true;
    for (size_t index = 0; is_valid && index < listing.count; index++) {
        const char *name = listing.names[index];
        // The names of figures are not known in advance, so recorded ones are checked too.
        bool is_recorded_figure =
            strcmp(pattern, FIGURE_FILES) == 0 && manifest_find_entry(&manifest, name);
        if (!is_recorded_figure && !matches_component(pattern, name))
            continue;
        char *path = format_text("%s/%s", directory, name);
        FileState state = manifest_get_state(&manifest, name);
        struct stat status;
        if (separator && lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            is_valid =
                check_written_paths(request, path, state == FILE_OWNED, separator + 1, error);
        else if (state == FILE_FOREIGN && strcmp(name, "checkpoint.h5") == 0 &&
                 is_spared_path(path, request->input_paths))
            is_valid = request->force ||
                       reject_earlier_results(directory, name, error); // a restart in place
        else if (state == FILE_FOREIGN)
            is_valid = reject_foreign_file(path, error);
        else if (state == FILE_MODIFIED && !request->force)
            is_valid = reject_modified_file(path, error);
        free(path);
    }
    free_directory_listing(&listing);
    manifest_free(&manifest);
    return is_valid;
}

// The name of an existing recorded entry of `groups`, or null. A directory counts only if it holds
// a recorded file. `groups` 0 accepts any name. Release with free().
static char *find_recorded_entry(const char *directory, unsigned groups) {
    Manifest manifest = manifest_read(directory);
    DirectoryListing listing = list_directory(directory);
    char *found_name = nullptr;
    for (size_t index = 0; !found_name && index < listing.count; index++) {
        const char *name = listing.names[index];
        const ManifestEntry *entry = manifest_find_entry(&manifest, name);
        if (!entry || (groups && !is_in_groups(name, groups)))
            continue;
        bool is_subdirectory =
            entry->kind == ENTRY_DIRECTORY && manifest_get_state(&manifest, name) == FILE_OWNED;
        char *path = format_text("%s/%s", directory, name);
        char *child_name = is_subdirectory ? find_recorded_entry(path, 0) : nullptr;
        if (!is_subdirectory || child_name)
            found_name = format_text("%s", name);
        free(child_name);
        free(path);
    }
    free_directory_listing(&listing);
    manifest_free(&manifest);
    return found_name;
}

bool has_recorded_output(const char *directory, unsigned groups) {
    char *name = groups ? find_recorded_entry(directory, groups) : nullptr;
    bool is_found = name != nullptr;
    free(name);
    return is_found;
}

bool check_output_directory(const OutputRequest *request, Error *error) {
    adopt_unrecorded_output(request->directory);
    char *name = request->force || !request->replaced_groups
                     ? nullptr
                     : find_recorded_entry(request->directory, request->replaced_groups);
    bool is_valid = !name || reject_earlier_results(request->directory, name, error);
    free(name);
    for (size_t index = 0; is_valid && index < COUNT_OF(OUTPUT_FILES); index++)
        if (OUTPUT_FILES[index].group & request->written_groups)
            is_valid = check_written_paths(request, request->directory, true,
                                           OUTPUT_FILES[index].pattern, error);
    return is_valid;
}

bool prepare_report_directory(const char *directory, unsigned groups, bool force, Error *error) {
    OutputRequest request = {.directory = directory, .written_groups = groups, .force = force};
    return folder_make(directory, error) && check_output_directory(&request, error);
}

bool clear_output_directory(const OutputRequest *request, Error *error) {
    Manifest manifest = manifest_read(request->directory);
    DirectoryListing listing = list_directory(request->directory);
    bool is_cleared = true;
    for (size_t index = 0; is_cleared && index < listing.count; index++)
        if (is_in_groups(listing.names[index], request->replaced_groups))
            is_cleared =
                remove_manifest_entry(&manifest, listing.names[index], request->input_paths, error);
    free_directory_listing(&listing);
    manifest_free(&manifest);
    return is_cleared;
}
