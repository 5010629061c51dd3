#include "solver/simulation/loads.h"

#include <string.h>

#include "solver/mesh/measure.h"
#include "solver/simulation/diagnostics.h"
#include "solver/simulation/sample.h"

FaceLoad face_load(const Simulation *simulation, size_t face) {
    const BoundaryFlux *flux = &simulation->boundary_fluxes[face];
    const MeshCell *cell = mesh_cell(&simulation->discretisation.domain.mesh, flux->cell);
    const MeshSide *side = cell_sides(cell) + flux->side;
    Vector3 area = side_area_vector(cell, side);
    Vector3 ambient = vector_scale(reference_pressure(&simulation->flow), area);
    Vector3 force = vector_scale(1 / dynamic_pressure(&simulation->flow),
                                 vector_subtract(flux->momentum, ambient));
    BoundaryType type = simulation->conditions[side->boundary].type;
    return (FaceLoad){cell, side, type, side_middle(cell, side), area, force};
}

bool has_walls(const Simulation *simulation) {
    for (int i = 0; i < simulation->discretisation.domain.mesh.boundary_count; i++)
        if (is_wall(simulation->conditions[i].type))
            return true;
    return false;
}

WallTerms wall_terms_create(const Simulation *simulation) {
    const ForceSettings *reference = &simulation->settings->forces;
    size_t count = 0;
    for (size_t face = 0; face < simulation->boundary_face_count; face++)
        count += is_wall(face_load(simulation, face).type);
    WallTerms walls = {(local_index)count,
                       mirror_create(count * sizeof(WallFace)),
                       mirror_create(count * WALL_TERMS * sizeof(double)),
                       dynamic_pressure(&simulation->flow),
                       reference->area,
                       reference->length};
    const local_index *places = simulation->boundary_records.cells.host;
    WallFace *next = walls.faces.host;
    for (size_t face = 0; face < simulation->boundary_face_count; face++) {
        FaceLoad load = face_load(simulation, face);
        if (is_wall(load.type))
            *next++ = (WallFace){places[face],
                                 vector_scale(reference_pressure(&simulation->flow), load.area),
                                 vector_subtract(load.middle, reference->centre)};
    }
    mirror_update_device(&walls.faces);
    return walls;
}

void wall_terms_free(WallTerms *walls) {
    mirror_free(&walls->faces);
    mirror_free(&walls->terms);
}

void wall_loads(const Simulation *simulation, double loads[LOADS]) {
    const WallTerms *walls = &simulation->walls;
    device_sums(simulation, WALL_TERMS, walls->count, walls->terms.device, loads + LOAD_FORCE);
    Vector3 force;
    memcpy(force.at, loads + LOAD_FORCE, sizeof force.at);
    loads[LOAD_LIFT] = vector_dot(force, lift_direction(&simulation->flow));
    loads[LOAD_DRAG] = vector_dot(force, stream_direction(&simulation->flow));
}
