#include "solver/filesystem/run_directory.h"

#include <stdlib.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/filesystem/new_file.h"
#include "solver/filesystem/output_directory.h"
#include "solver/filesystem/owned_files.h"
#include "solver/filesystem/paths.h"

static const char *const SETUP_DIRECTORIES[] = {"constant", "system"};

enum { MAX_INPUT_COUNT = 4 };

// `input_paths` is storage for the request's list.
static OutputRequest create_request(const RunDirectory *directory,
                                    const char *input_paths[static MAX_INPUT_COUNT + 1]) {
    const char *const candidates[MAX_INPUT_COUNT] = {directory->restart_path, directory->mesh_path,
                                                     directory->reference_path,
                                                     directory->foam_case};
    size_t count = 0;
    // A directory that contains the output directory would spare all the earlier results.
    for (size_t index = 0; index < MAX_INPUT_COUNT; index++)
        if (candidates[index] && !folder_holds(candidates[index], ".", directory->path))
            input_paths[count++] = candidates[index];
    input_paths[count] = nullptr;
    return (OutputRequest){
        .directory = directory->path,
        .written_groups = OUTPUT_OF_SOLVER | (directory->foam_case ? OUTPUT_OF_FOAM_CASE : 0),
        .replaced_groups = OUTPUT_RESULTS | (directory->force ? OUTPUT_OF_PREVIOUS_LAUNCHER : 0),
        .force = directory->force,
        .input_paths = input_paths};
}

static bool check_is_outside_case(const RunDirectory *directory, Error *error) {
    const char *path = directory->path;
    bool has_marker = file_exists(path, FOAM_MARKER_FILE);
    bool overlaps = has_marker && folder_holds(path, ".", directory->foam_case);
    for (size_t index = 0; index < COUNT_OF(SETUP_DIRECTORIES); index++)
        overlaps |= folder_holds(directory->foam_case, SETUP_DIRECTORIES[index], path);
    overlaps |= !has_marker && file_exists(path, "system/controlDict") &&
                !has_recorded_output(path, OUTPUT_OF_FOAM_CASE);
    return !overlaps || fail_at(error, path, 0,
                                "holds or is part of an OpenFOAM case, which is never changed; "
                                "choose another output directory");
}

// A mesh from outside constant/polyMesh goes to the time 0, where it applies to all later times.
static bool has_time_mesh(const RunDirectory *directory) {
    return directory->mesh_path &&
           !folder_holds(directory->foam_case, "constant/polyMesh", directory->mesh_path);
}

static bool visit_setup_directories(const RunDirectory *directory,
                                    bool (*visit)(const char *, const char *, Error *),
                                    Error *error) {
    bool has_succeeded = true;
    for (size_t index = 0; has_succeeded && index < COUNT_OF(SETUP_DIRECTORIES); index++) {
        char *source = format_text("%s/%s", directory->foam_case, SETUP_DIRECTORIES[index]);
        char *destination = format_text("%s/%s", directory->path, SETUP_DIRECTORIES[index]);
        has_succeeded = visit(source, destination, error);
        free(destination);
        free(source);
    }
    if (has_succeeded && has_time_mesh(directory)) {
        char *destination = format_text("%s/0/polyMesh", directory->path);
        has_succeeded = visit(directory->mesh_path, destination, error);
        free(destination);
    }
    return has_succeeded;
}

bool check_run_directory(const RunDirectory *directory, unsigned extra_groups, Error *error) {
    const char *input_paths[MAX_INPUT_COUNT + 1];
    OutputRequest request = create_request(directory, input_paths);
    request.written_groups |= extra_groups;
    return folder_make(directory->path, error) &&
           (!directory->foam_case || check_is_outside_case(directory, error)) &&
           check_output_directory(&request, error) &&
           (!directory->foam_case ||
            visit_setup_directories(directory, check_copy_destination, error));
}

// A restart in place replaces its checkpoint, also one that was copied into the directory.
static bool adopt_restart_file(const RunDirectory *directory, Error *error) {
    if (!directory->force || !directory->restart_path)
        return true;
    char *path = format_text("%s/checkpoint.h5", directory->path);
    bool is_adopted =
        !folder_holds(directory->path, "checkpoint.h5", directory->restart_path) ||
        manifest_add_entry(path, ENTRY_FILE, is_symbolic_link(path) ? nullptr : path, error);
    free(path);
    return is_adopted;
}

static bool copy_foam_setup(const RunDirectory *directory, Error *error) {
    NewFile marker;
    return new_file_start(directory->path, FOAM_MARKER_FILE, &marker, error) &&
           new_file_finish(&marker, error) &&
           (!has_time_mesh(directory) || create_owned_directory(directory->path, "0", error)) &&
           visit_setup_directories(directory, copy_to_owned_files, error);
}

bool initialize_run_directory(const RunDirectory *directory, Error *error) {
    const char *input_paths[MAX_INPUT_COUNT + 1];
    OutputRequest request = create_request(directory, input_paths);
    return check_run_directory(directory, 0, error) && clear_output_directory(&request, error) &&
           adopt_restart_file(directory, error) &&
           (!directory->foam_case || copy_foam_setup(directory, error));
}
