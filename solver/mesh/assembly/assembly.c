#include "solver/mesh/assembly/assembly.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "solver/mesh/measure.h"

void error_set_at_cell(const Assembly *assembly, local_index cell, const char *cause) {
    const MeshCell *record = mesh_cell(assembly->mesh, cell);
    Vector3 middle = cell_middle(record);
    error_set_at(assembly->error, assembly->raw->file, assembly->lines[cell],
                 "cell %" PRId64 " at (%g, %g, %g) %s", record->id + 1, middle.at[0], middle.at[1],
                 middle.at[2], cause);
}

// Zones that share a name but not a kind leave the kind to the case.
static int boundary_for(Mesh *mesh, const RawZone *zone) {
    const char *name = *zone->name ? zone->name : "unnamed";
    for (int boundary = 0; boundary < mesh->boundary_count; boundary++)
        if (!strcmp(mesh->boundaries[boundary].name, name)) {
            if (mesh->boundaries[boundary].kind != zone->kind)
                mesh->boundaries[boundary].kind = KIND_UNKNOWN;
            return boundary;
        }
    mesh->boundaries[mesh->boundary_count].kind = zone->kind;
    snprintf(mesh->boundaries[mesh->boundary_count].name, BOUNDARY_NAME_SIZE, "%s", name);
    return mesh->boundary_count++;
}

// Replaces zones by boundaries, of which there is one for each name that has faces.
static void name_boundaries(const Assembly *assembly) {
    Mesh *mesh = assembly->mesh;
    int zones = (int)assembly->raw->zones.count;
    int *used = NEW(int, zones);
    int *boundary_of = NEW(int, zones);
    for (local_index cell = 0; cell < mesh->cell_count; cell++) {
        const MeshCell *record = mesh_cell(mesh, cell);
        for (int side = 0; side < record->side_count; side++)
            if (cell_sides(record)[side].neighbour == NO_CELL)
                used[cell_sides(record)[side].boundary] = 1;
    }
    MPI_Allreduce(MPI_IN_PLACE, used, zones, MPI_INT, MPI_MAX, assembly->comm);

    mesh->boundaries = NEW(MeshBoundary, zones);
    for (int zone = 0; zone < zones; zone++)
        if (used[zone])
            boundary_of[zone] = boundary_for(mesh, &assembly->raw->zones.items[zone]);
    for (local_index cell = 0; cell < mesh->cell_count; cell++) {
        const MeshCell *record = mesh_cell(mesh, cell);
        MeshSide *sides = cell_sides(record);
        for (MeshSide *side = sides; side < sides + record->side_count; side++)
            side->boundary = side->neighbour == NO_CELL ? boundary_of[side->boundary] : NO_BOUNDARY;
    }
    free(boundary_of);
    free(used);
}

bool mesh_assemble(MPI_Comm comm, RawMesh *raw, Mesh *mesh, Error *error) {
    *mesh = (Mesh){.dimension = raw->dimension,
                   .global_cells = raw->global_cells,
                   .corners_only = raw->corners_only};
    int rank = comm_rank(comm);
    int ranks = comm_size(comm);
    if (raw->global_cells == 0)
        return fail_at(error, raw->file, 0, "the mesh has no cells");
    if (!check_cells_per_rank(comm, raw->file, raw->global_cells, error))
        return false;

    global_index first = share_start(raw->global_cells, ranks, rank);
    local_index share = (local_index)(share_start(raw->global_cells, ranks, rank + 1) - first);
    Assembly assembly = {.comm = comm,
                         .raw = raw,
                         .mesh = mesh,
                         .error = error,
                         .first_cell = first,
                         .share = share,
                         .unnamed_zone = raw_add_zone(raw, "", 0),
                         .lines = NEW(long, share),
                         .directory = EMPTY_NODE_SET,
                         .nodes = EMPTY_NODE_SET};
    raw->zones.items[assembly.unnamed_zone].seam = true;
    bool done =
        node_directory_create(comm, raw, &assembly.directory, error) && wrap_bare_mesh(&assembly) &&
        match_periodic_zones(&assembly) && pair_face_nodes(&assembly) &&
        (raw->cells_from_faces ? cells_from_faces(&assembly) : cells_from_elements(&assembly)) &&
        join_seams(&assembly) && resolve_periodicity(&assembly) && place_cells(&assembly);
    node_set_free(&assembly.directory);
    done = done && connect_sides(&assembly) && check_conforming(&assembly);
    if (done && raw->pairings.count)
        merge_joined_nodes(&assembly);
    if (done)
        name_boundaries(&assembly);
    else
        mesh_free(mesh);
    node_set_free(&assembly.nodes);
    free(assembly.corner_nodes);
    free(assembly.lines);
    return done;
}
