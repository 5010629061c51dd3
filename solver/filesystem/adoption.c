// Recognizes Lockstep's files in a directory that has no manifest.
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/filesystem/manifest.h"
#include "solver/filesystem/new_file.h"
#include "solver/filesystem/output_directory.h"
#include "solver/filesystem/owned_files.h"
#include "solver/filesystem/paths.h"

// An extended fnmatch pattern for a file's name, and a string within its first bytes.
typedef struct {
    const char *pattern, *signature;
} FileFormat;

// Any one of these shows that Lockstep wrote into a directory.
static const FileFormat LOCKSTEP_FORMATS[] = {
    {"@(run|launch|task|job|outside|study|results|acceptance|verify|prediction|mismatch|"
     "comparison|physics|baseline).json",
     "\"format\": \"lockstep-"},
    {"?(kernel-)hashes.csv", "# lockstep-"},
    {"@(report|verification|mismatch|comparison|physics|trend).html", "<title>Lockstep: "},
    {"placement.svg", "Each core: its rank above its CPU index."},
    {"history.csv", "step,time,kinetic_energy,solenoidal_dissipation,"},
    {"history.csv", "step,change,momentum_residual,mass_residual"},
};

static const FileFormat COMPANION_FORMATS[] = {
    {"probes.csv", "step,time,"},
    {"residuals.csv", "step,"},
    {"line.csv", "point,x,y,z,"},
    {"surface.csv", "boundary,"},
    {"cells.csv", "cell,x,y,z,volume,"},
    {"@(results|kernels|counters).csv", "problem,variant,device,build,"},
    {"problems.csv", "problem,order,cells,"},
    {"comparison.csv", "problem,configuration,name,"},
    {"trend.csv", "night,date,commit,"},
    {"junit.xml", "<testsuites name="},
    {"timeline.json", "{\"traceEvents\":["},
    {"checkpoint.h5", "\x89HDF"},
    {"@(volume|surface|difference).pvd", "<VTKFile type=\"Collection\" version=\"1.0\">"},
    {"@(volume|surface|difference)?(-+([0-9])).vtu", "<VTKFile type=\"UnstructuredGrid\""},
    {"@(kernel|state|state-+([0-9])).dump", "lockstep-"},
    {"@(U|p|phi|nut|k|epsilon|omega|nuTilda)", "FoamFile\n{\n    version 2.0;\n    format "},
    {"unfinished", "The command that began this study"},
    {"all.gp", "# Draws every figure"},
    {"job.sh", "#SBATCH --no-requeue"},
    {"@(solver.log|job.log|gnuplot.log|" FOAM_MARKER_FILE ")", ""},
    {"@(checkpoint.h5|run.json|launch.json|timeline.json|*-+([0-9]).vtu)" PARTIAL_SUFFIX, ""},
};

// Directories that Lockstep creates directly in an output directory or a launch's directory.
#define SUBDIRECTORY_PATTERN                                                                       \
    "@(fields|dumps|first-leg|?(@(mismatch|comparison|physics|trend)-)figures)"
// Directories that hold one subdirectory per launch, search or job.
#define CONTAINER_PATTERN "@(launches|mismatches|reruns|slurm-jobs|physics-runs)"

static bool matches_pattern(const char *pattern, const char *name) {
    return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

// Whether directory/name is a regular file with `signature` within its first bytes.
static bool has_signature(const char *directory, const char *name, const char *signature) {
    char *path = format_text("%s/%s", directory, name);
    struct stat status;
    FILE *stream =
        lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : nullptr;
    free(path);
    if (!stream)
        return false;
    char header[1 << 14];
    size_t length = fread(header, 1, sizeof header, stream);
    fclose(stream);
    return memmem(header, length, signature, strlen(signature)) != nullptr;
}

static bool has_format(const char *directory, const char *name, const FileFormat *formats,
                       size_t format_count) {
    for (size_t index = 0; index < format_count; index++)
        if (matches_pattern(formats[index].pattern, name) &&
            has_signature(directory, name, formats[index].signature))
            return true;
    return false;
}

// A figure's files are Lockstep's if all.gp loads it, which excludes a user's restyled copy.
static bool is_figure_file(const char *directory, const char *name) {
    if (!matches_pattern("+([a-z0-9-]).@(dat|gp|svg|pdf)", name))
        return false;
    char *command = format_text("\nload '%.*s.gp'\n", (int)strcspn(name, "."), name);
    bool is_figure =
        has_signature(directory, "all.gp", command) && has_signature(directory, name, "");
    free(command);
    return is_figure;
}

static bool has_lockstep_file(const char *directory) {
    DirectoryListing listing = list_directory(directory);
    bool is_found = false;
    for (size_t index = 0; !is_found && index < listing.count; index++)
        is_found = has_format(directory, listing.names[index], LOCKSTEP_FORMATS,
                              COUNT_OF(LOCKSTEP_FORMATS));
    free_directory_listing(&listing);
    return is_found;
}

// Returns whether any file in or below `directory` was recorded.
static bool adopt_directory(const char *directory, bool is_container) {
    Manifest manifest = manifest_read(directory);
    DirectoryListing listing = list_directory(directory);
    bool is_foam_case = file_exists(directory, FOAM_MARKER_FILE);
    bool has_adopted = false;
    for (size_t index = 0; index < listing.count; index++) {
        const char *name = listing.names[index];
        char *path = format_text("%s/%s", directory, name);
        bool is_recorded = manifest_find_entry(&manifest, name) != nullptr;
        struct stat status;
        bool is_subdirectory = lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
        bool is_recognized = false;
        if (is_subdirectory)
            is_recognized = (is_container || matches_pattern(CONTAINER_PATTERN, name) ||
                             matches_pattern(SUBDIRECTORY_PATTERN, name) ||
                             (is_foam_case && matches_pattern(FOAM_TIME_PATTERN, name) &&
                              !has_lockstep_file(path))) &&
                            adopt_directory(path, matches_pattern(CONTAINER_PATTERN, name));
        else if (!is_recorded)
            is_recognized =
                has_format(directory, name, LOCKSTEP_FORMATS, COUNT_OF(LOCKSTEP_FORMATS)) ||
                has_format(directory, name, COMPANION_FORMATS, COUNT_OF(COMPANION_FORMATS)) ||
                is_figure_file(directory, name);
        if (is_recognized && !is_recorded)
            manifest_add_entry(path, is_subdirectory ? ENTRY_DIRECTORY : ENTRY_FILE,
                               is_subdirectory ? nullptr : path, &(Error){});
        has_adopted |= is_recognized || is_recorded;
        free(path);
    }
    free_directory_listing(&listing);
    manifest_free(&manifest);
    return has_adopted;
}

void adopt_unrecorded_run(const char *directory) {
    char *path = format_text("%s/history.csv", directory);
    if (get_path_state(path) == FILE_FOREIGN && has_lockstep_file(directory))
        adopt_directory(directory, false);
    free(path);
}

void adopt_unrecorded_output(const char *directory) {
    if (!file_exists(directory, MANIFEST_FILE) &&
        (has_lockstep_file(directory) || file_exists(directory, "physics-runs")))
        adopt_directory(directory, false);
}
