// mesh-info FILE [--json]: describes a mesh. Runs alone or under an MPI launcher.
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/collective.h"
#include "solver/mesh/load.h"
#include "solver/mesh/summary.h"
#include "solver/mesh/tool.h"

static void print_vector(const char *label, Vector3 vector, int dimension) {
    printf("%-17s", label);
    for (int axis = 0; axis < dimension; axis++)
        printf(" %.10g", vector.at[axis]);
    printf("\n");
}

static void print_text(const Mesh *mesh, const MeshSummary *summary) {
    const char *measure = mesh->dimension == 2 ? "area" : "volume";
    printf("dimension         %d\n", mesh->dimension);
    printf("cells             %" PRId64 "\n", mesh->global_cells);
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++)
        if (summary->shapes[shape])
            printf("  %-15s %" PRId64 "\n", SHAPES[shape].name, summary->shapes[shape]);
    printf("faces             %" PRId64 "\n", summary->faces);
    printf("  periodic pairs  %" PRId64 "\n", summary->periodic_faces);
    printf("boundaries        %d\n", mesh->boundary_count);
    for (int boundary = 0; boundary < mesh->boundary_count; boundary++)
        printf("  %-15s %" PRId64 " faces, %s\n", mesh->boundaries[boundary].name,
               summary->boundary_faces[boundary],
               BOUNDARY_KIND_NAMES[mesh->boundaries[boundary].kind]);
    printf("%-17s %.15g\n", measure, summary->volume);
    print_vector("lowest corner", summary->lowest, mesh->dimension);
    print_vector("highest corner", summary->highest, mesh->dimension);
    for (int period = 0; period < mesh->period_count; period++)
        print_vector("period", mesh->periods[period], mesh->dimension);
    printf("cell %-12s %.4g to %.4g\n", measure, summary->smallest_volume, summary->largest_volume);
    printf("aspect ratio      up to %.4g\n", summary->aspect_ratio);
    printf("face warp         up to %.3f\n", summary->warp);
    if (mesh->corners_only)
        printf("note              " CORNERS_ONLY_NOTE "\n");
}

static json_t *vector_json(Vector3 vector, int dimension) {
    json_t *list = json_array();
    for (int axis = 0; axis < dimension; axis++)
        json_array_append_new(list, json_real(vector.at[axis]));
    return list;
}

// JSON takes only UTF-8; a name in another encoding keeps its ASCII characters.
static json_t *name_json(MeshBoundary boundary) {
    json_t *name = json_string(boundary.name);
    if (name)
        return name;
    for (char *character = boundary.name; *character; character++)
        if ((unsigned char)*character > '~')
            *character = '?';
    return json_string(boundary.name);
}

static void print_json(const Mesh *mesh, const MeshSummary *summary) {
    json_t *shapes = json_object();
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++)
        if (summary->shapes[shape])
            json_object_set_new(shapes, SHAPES[shape].name, json_integer(summary->shapes[shape]));
    json_t *periods = json_array();
    for (int period = 0; period < mesh->period_count; period++)
        json_array_append_new(periods, vector_json(mesh->periods[period], mesh->dimension));
    json_t *boundaries = json_array();
    for (int i = 0; i < mesh->boundary_count; i++)
        json_array_append_new(boundaries,
                              json_pack("{s:o, s:s, s:I}", "name", name_json(mesh->boundaries[i]),
                                        "kind", BOUNDARY_KIND_NAMES[mesh->boundaries[i].kind],
                                        "faces", (json_int_t)summary->boundary_faces[i]));

    json_t *root = json_object();
    json_object_set_new(root, "dimension", json_integer(mesh->dimension));
    json_object_set_new(root, "cells", json_integer(mesh->global_cells));
    json_object_set_new(root, "shapes", shapes);
    json_object_set_new(root, "faces", json_integer(summary->faces));
    json_object_set_new(root, "periodic_faces", json_integer(summary->periodic_faces));
    json_object_set_new(root, "boundaries", boundaries);
    json_object_set_new(root, "volume", json_real(summary->volume));
    json_object_set_new(root, "lowest", vector_json(summary->lowest, mesh->dimension));
    json_object_set_new(root, "highest", vector_json(summary->highest, mesh->dimension));
    json_object_set_new(root, "periods", periods);
    json_object_set_new(root, "smallest_cell", json_real(summary->smallest_volume));
    json_object_set_new(root, "largest_cell", json_real(summary->largest_volume));
    json_object_set_new(root, "aspect_ratio", json_real(summary->aspect_ratio));
    json_object_set_new(root, "face_warp", json_real(summary->warp));
    json_object_set_new(root, "corners_only", json_boolean(mesh->corners_only));
    json_dumpf(root, stdout, JSON_INDENT(2));
    printf("\n");
    json_decref(root);
}

static bool describe(MPI_Comm comm, int count, char **arguments, Error *error) {
    MeshSource source = {};
    bool as_json = false;
    int files = 0;
    for (int i = 1; i < count; i++) {
        if (!strcmp(arguments[i], "--json")) {
            as_json = true;
        } else {
            source.file = arguments[i];
            files++;
        }
    }
    if (files != 1 || source.file[0] == '-')
        return fail(error, STATUS_BAD_INPUT, "usage: lockstep mesh info FILE [--json]");

    Mesh mesh;
    if (!mesh_load(comm, &source, &mesh, error))
        return false;
    MeshSummary summary = mesh_summarise(comm, &mesh);
    if (comm_rank(comm) == 0) {
        (as_json ? print_json : print_text)(&mesh, &summary);
        if (fflush(stdout) || ferror(stdout))
            error_set(error, STATUS_RUN_FAILED, "cannot write to standard output");
    }
    free(summary.boundary_faces);
    mesh_free(&mesh);
    return all_succeeded(comm, error);
}

int main(int count, char **arguments) {
    return run_mesh_tool(count, arguments, describe);
}
