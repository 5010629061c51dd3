// system/controlDict, and what follows from it: the dialect, the start time and the mesh.
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/case/openfoam/import.h"

// The number after "Version:" in the comment that opens the file, or 0.
static int read_banner_version(const char *case_directory) {
    char banner[1024] = {};
    char *path = format_text("%s/" FOAM_CONTROL_FILE, case_directory);
    Lexer lexer;
    if (lexer_open(&lexer, path, &(Error){}))
        gzread(lexer.file, banner, sizeof banner - 1);
    lexer_close(&lexer);
    free(path);
    const char *label = strstr(banner, "Version:");
    if (!label)
        return 0;
    label += strlen("Version:");
    long version = strtol(label + strspn(label, " \tv"), nullptr, 10);
    return version > 0 && version < 10000 ? (int)version : 0;
}

// Banners are often copied from other cases, so the file names decide the dialect.
static void detect_dialect(FoamImport *import) {
    enum { FIRST_DATED_VERSION = 1000, FIRST_MOMENTUM_TRANSPORT_VERSION = 8 };
    const char *directory = import->files->folder;
    import->is_foundation = foam_peek(import->controls, "solver") ||
                            import_has_file(directory, "constant/momentumTransport") ||
                            import_has_file(directory, "constant/physicalProperties");
    int version = read_banner_version(directory);
    bool is_dated = version >= FIRST_DATED_VERSION;
    if (import->is_foundation ? !is_dated && version >= FIRST_MOMENTUM_TRANSPORT_VERSION : is_dated)
        import->version = version;
}

static void read_application(FoamImport *import) {
    const Entry *application = foam_find(import->controls, "application");
    const char *name = import_get_word(import, application, "foamRun");
    import->is_simple_foam = !import->is_foundation && strcmp(name, "simpleFoam") == 0;
    if (!import_matches_any("simpleFoam foamRun", name))
        import_refuse(import, application,
                      "the application %s is not supported; Lockstep solves the steady cases of "
                      "simpleFoam, and of foamRun with incompressibleFluid",
                      name);
    import_expect_word(import, import->controls, "solver", "incompressibleFluid");
}

static bool contains_mesh_file(const char *case_directory, const char *time_name) {
    char *directory = format_text("%s/%s/polyMesh", case_directory, time_name);
    bool contains = false;
    for (const char *const *name = FOAM_MESH_FILES; *name; name++)
        contains |= import_has_file(directory, *name);
    free(directory);
    return contains;
}

typedef struct {
    double min_time, max_time;
    bool prefers_earliest, requires_mesh;
} TimeQuery;

// Returns the name of the latest or earliest matching time directory, or null.
static const char *find_time_directory(FoamFiles *files, TimeQuery query, double *time) {
    const char *name = nullptr;
    DIR *listing = opendir(files->folder);
    for (const struct dirent *item; listing && (item = readdir(listing));) {
        char *end = nullptr;
        double value = strtod(item->d_name, &end);
        if (end == item->d_name || *end || !isfinite(value) || value < query.min_time ||
            value > query.max_time || (name && (value < *time) != query.prefers_earliest) ||
            (query.requires_mesh && !contains_mesh_file(files->folder, item->d_name)))
            continue;
        *time = value;
        name = foam_copy_string(files, item->d_name);
    }
    if (listing)
        closedir(listing);
    return name;
}

static void find_start_time(FoamImport *import) {
    const Entry *controls = import->controls;
    import_expect_word(import, controls, "startFrom", "startTime firstTime latestTime");
    const char *rule = foam_word_or(controls, "startFrom", "latestTime");
    TimeQuery query = {-HUGE_VAL, HUGE_VAL, .prefers_earliest = strcmp(rule, "firstTime") == 0};
    double *start = &import->steady->start_time;
    if (strcmp(rule, "startTime") == 0) {
        import_read_number(import, foam_find(controls, "startTime"), KINEMATIC_DIMENSIONS(0, 1),
                           start);
        query.min_time = query.max_time = *start;
    }
    import->start_directory = find_time_directory(import->files, query, start);
    if (!import->start_directory && *start == 0 &&
        import_has_file(import->files->folder, "0.orig/U"))
        import->start_directory = "0.orig";
    if (!import->start_directory)
        refusals_add(&import->refusals, controls->file, 0,
                     "the case has no directory for the start time %g", *start);
}

// OpenFOAM takes each mesh file from the latest time, up to the start time, that has it.
static void find_mesh(FoamImport *import) {
    FoamFiles *files = import->files;
    double time = 0;
    const char *time_name = find_time_directory(
        files, (TimeQuery){-HUGE_VAL, import->steady->start_time, .requires_mesh = true}, &time);
    char *path = format_text("%s/%s/polyMesh", files->folder, time_name ? time_name : "constant");
    if (import_has_file(path, "owner")) {
        import->mesh_directory = foam_copy_string(files, path);
        import_add_setting(import, import->controls, "mesh", "file", path);
    } else if (time_name) {
        refusals_add(&import->refusals, path, 0,
                     "a partial mesh in a time directory is not supported; copy the other mesh "
                     "files into it");
    } else {
        refusals_add(&import->refusals, files->folder, 0,
                     "the case has no " POLY_MESH "; run its mesher first");
    }
    free(path);
}

static void read_step_limit(FoamImport *import) {
    Steady *steady = import->steady;
    const Dimensions seconds = KINEMATIC_DIMENSIONS(0, 1);
    steady->time_step = 1;
    import_read_positive(import, foam_find(import->controls, "deltaT"), seconds,
                         &steady->time_step);
    import_expect_word(import, import->controls, "stopAt", "endTime");
    const Entry *entry = import_require(import, import->controls, "endTime");
    double end_time = 0;
    if (!import_read_number(import, entry, seconds, &end_time))
        return;
    double steps = fmin(fmax(0, round((end_time - steady->start_time) / steady->time_step)), 1e15);
    import_add_numbers(import, entry, "time", "steps", 1, &steps);
}

void import_read_controls(FoamImport *import) {
    import->controls = import_read_file(import, FOAM_CONTROL_FILE);
    detect_dialect(import);
    if (!import->controls)
        return;
    read_application(import);
    find_start_time(import);
    find_mesh(import);
    read_step_limit(import);
    import_expect_word(import, import->controls, "writeFormat", "ascii binary");
    import->steady->writes_binary =
        strcmp(foam_word_or(import->controls, "writeFormat", ""), "binary") == 0;
}

void import_read_patches(FoamImport *import) {
    Steady *steady = import->steady;
    if (!import->mesh_directory)
        return;
    char *path = format_text("%s/boundary", import->mesh_directory);
    FoamPatches patches;
    bool is_valid =
        import_check(import, foam_read_patches(import->files, path, &patches, &import->error));
    free(path);
    if (!is_valid)
        return;
    import_register_dictionary(import, POLY_MESH "/boundary", patches.dictionary);
    steady->patch_count = patches.count;
    steady->patches = foam_allocate(import->files, (size_t)patches.count, sizeof(SteadyPatch));
    for (int index = 0; index < patches.count; index++) {
        const FoamPatch *patch = &patches.items[index];
        if (!import_check(import, foam_check_patch_type(patch, &import->error)))
            foam_mark(patch->entry, USAGE_READ_WHOLE);
        if (strcmp(patch->type, "cyclic") == 0) // the mesh reader applies it
            import_get_word(import, import_require(import, patch->entry, "neighbourPatch"), "");
        steady->patches[index] = (SteadyPatch){
            .name = patch->entry->key, .foam = patch, .is_wall = strcmp(patch->type, "wall") == 0};
    }
}

void import_read_pressure_reference(FoamImport *import) {
    Steady *steady = import->steady;
    const Entry *file = import_read_file(import, "system/fvSolution");
    const char *algorithm =
        import->is_foundation && foam_peek(file, "PIMPLE") ? "PIMPLE" : "SIMPLE";
    const Entry *controls = import_get_dictionary(import, foam_find(file, algorithm));
    import->is_simple_foam &= controls != nullptr;
    steady->has_reference_point =
        !import_read_number(import, foam_find(controls, "pRefCell"), DIMENSIONLESS,
                            &steady->reference_cell) &&
        import_read_vector(import, foam_find(controls, "pRefPoint"), KINEMATIC_DIMENSIONS(1, 0),
                           &steady->reference_point);
    import_read_number(import, foam_find(controls, "pRefValue"), KINEMATIC_DIMENSIONS(2, -2),
                       &steady->reference_pressure);
}
