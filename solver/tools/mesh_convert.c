// mesh-convert OUT keep|replace [mesh.KEY=VALUE]...: writes the mesh that the keys describe. Runs
// alone or under an MPI launcher.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/case/case.h"
#include "solver/case/case_keys.h"
#include "solver/case/key_effects.h"
#include "solver/files/draft.h"
#include "solver/filesystem/paths.h"
#include "solver/mesh/formats/fluent_write.h"
#include "solver/mesh/load.h"
#include "solver/mesh/stored/stored.h"
#include "solver/mesh/tool.h"

static bool has_extension(const char *path, const char *extension) {
    const char *last = strrchr(path, '.');
    return last && !strcasecmp(last, extension);
}

static void report(const Mesh *mesh, const char *path, bool fluent) {
    printf("Wrote %" PRId64 " cells to %s\n", mesh->global_cells, path);
    if (mesh->corners_only)
        puts("Note: " CORNERS_ONLY_NOTE);
    for (int i = 0; fluent && i < mesh->boundary_count; i++) {
        BoundaryKind kind = mesh->boundaries[i].kind;
        if (kind == KIND_UNKNOWN || kind == KIND_SLIP_WALL)
            printf("Note: boundary %s (%s) has the type wall in the file\n",
                   mesh->boundaries[i].name, BOUNDARY_KIND_NAMES[kind]);
    }
}

static bool check_periodic_axes(const MeshSource *source, const Mesh *mesh, Error *error) {
    return !source->file || source->periodic_is_default ||
           mesh_has_periodic_axes(mesh, source->box.periodic) ||
           fail_at(error, source->file, 0, "mesh.periodic " PERIODIC_AXES_MISMATCH);
}

static void write_mesh(MPI_Comm comm, const MeshSource *source, const char *path, bool fluent,
                       Error *error) {
    Mesh mesh;
    if (!mesh_load(comm, source, &mesh, error))
        return;
    if (!check_periodic_axes(source, &mesh, error)) {
        mesh_free(&mesh);
        return;
    }
    Draft draft;
    if (draft_start_unrecorded(&draft, comm, path, stored_mesh_bytes(comm, &mesh), error)) {
        if (fluent)
            fluent_write(&mesh, draft.temporary_path, error);
        else
            stored_mesh_write(comm, &mesh, draft.temporary_path, error);
    }
    if (draft_finish(&draft, error) && comm_rank(comm) == 0)
        report(&mesh, path, fluent);
    mesh_free(&mesh);
}

static bool store_key(const IniEntry *entry, const IniFile *keys, Case *settings, Error *error) {
    if (strcasecmp(entry->section, "mesh") != 0)
        return fail_at(error, entry->origin, 0, "only keys of [mesh] apply here");
    if (!keys_store(CASE_KEYS, entry, settings, error))
        return false;
    bool of_file = !strcasecmp(entry->key, "file") || !strcasecmp(entry->key, "scale") ||
                   !strcasecmp(entry->key, "periodic_pairs");
    bool has_file = ini_file_find(keys, "mesh", "file");
    return of_file == has_file || !strcasecmp(entry->key, "periodic") ||
           fail_at(error, entry->origin, 0, "mesh.%s is for `lockstep mesh %s`", entry->key,
                   of_file ? "convert" : "make");
}

static bool read_keys(int count, char **arguments, Case *settings, Error *error) {
    IniFile keys = {};
    bool valid = true;
    for (int i = 0; valid && i < count; i++)
        valid = ini_file_add_override(&keys, arguments[i], error);
    for (size_t i = 0; valid && i < keys.count; i++)
        valid = store_key(&keys.entries[i], &keys, settings, error);
    valid = valid && case_check_aircraft_keys(&keys, settings, error);
    // As in `mesh info`, a file is only as periodic as it says.
    settings->mesh.periodic_is_default = !ini_file_find(&keys, "mesh", "periodic");
    ini_file_free(&keys);
    return valid;
}

static bool convert(MPI_Comm comm, int count, char **arguments, Error *error) {
    if (count < 3)
        return fail(error, STATUS_BAD_INPUT,
                    "usage: mesh-convert OUT keep|replace [mesh.KEY=VALUE]...");
    const char *path = arguments[1];
    bool fluent = has_extension(path, ".msh");
    if (!fluent && !has_extension(path, ".h5"))
        return fail_at(error, path, 0, "the name must end in .h5 (HDF5) or .msh (Fluent)");
    if (strcmp(arguments[2], "replace") != 0 && (access(path, F_OK) == 0 || is_symbolic_link(path)))
        error_set_at(error, path, 0, "the file exists already; --force replaces it");
    Case settings = case_defaults();
    read_keys(count - 3, arguments + 3, &settings, error);
    if (all_succeeded(comm, error) && (!fluent || comm_rank(comm) == 0))
        write_mesh(fluent ? MPI_COMM_SELF : comm, &settings.mesh, path, fluent, error);
    case_free(&settings);
    return all_succeeded(comm, error);
}

int main(int count, char **arguments) {
    return run_mesh_tool(count, arguments, convert);
}
