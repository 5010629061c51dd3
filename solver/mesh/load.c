#include "solver/mesh/load.h"

#include <string.h>

#include "solver/mesh/aircraft/aircraft.h"
#include "solver/mesh/assembly/assembly.h"
#include "solver/mesh/box.h"
#include "solver/mesh/formats/formats.h"
#include "solver/mesh/formats/ucns3d_zones.h"
#include "solver/mesh/stored/stored.h"

// After assembly, so that messages quote the file's own coordinates.
static void scale_mesh(Mesh *mesh, double scale) {
    for (int period = 0; period < mesh->period_count; period++)
        mesh->periods[period] = vector_scale(scale, mesh->periods[period]);
    for (local_index place = 0; place < mesh->cell_count; place++) {
        const MeshCell *cell = mesh_cell(mesh, place);
        MeshCorner *corners = cell_corners(cell);
        for (MeshCorner *corner = corners; corner < corners + cell->corner_count; corner++)
            corner->position = vector_scale(scale, corner->position);
    }
}

// `file` is null for a generated mesh.
static bool assemble(MPI_Comm comm, const MeshSource *source, const char *file, Mesh *mesh,
                     Error *error) {
    RawMesh raw = {};
    if (file) {
        mesh_read_file(comm, file, &raw, error);
        raw.periodic_pairs = source->periodic_pairs;
        if (source->has_ucns3d_zones || ucns3d_is_case_grid(file))
            ucns3d_classify_zones(&raw);
    } else if (source->geometry == GEOMETRY_BOX) {
        box_generate(comm, &source->box, &raw, error);
    } else {
        aircraft_generate(comm, source->geometry, source->box.cells, &raw, error);
    }
    if (!file || !source->periodic_is_default)
        memcpy(raw.wrap, source->box.periodic, sizeof raw.wrap);
    bool done = all_succeeded(comm, error) && mesh_assemble(comm, &raw, mesh, error);
    raw_free(&raw);
    return done;
}

static bool read_stored(MPI_Comm comm, const MeshSource *source, Mesh *mesh, Error *error) {
    if (source->periodic_pairs && *source->periodic_pairs)
        return fail_at(error, source->file, 0,
                       "the cells of a converted mesh are connected already; give "
                       "mesh.periodic_pairs to `lockstep mesh convert` instead");
    return stored_mesh_read(comm, source->file, mesh, error);
}

bool mesh_load(MPI_Comm comm, const MeshSource *source, Mesh *mesh, Error *error) {
    *mesh = (Mesh){};
    if (!source->file)
        return assemble(comm, source, nullptr, mesh, error);
    if (!(source->scale >= 0 && isfinite(source->scale)))
        return fail_at(error, source->file, 0, "the scale must be positive");
    char *file = mesh_file_at(source->file);
    bool done = is_stored_mesh(comm, file) ? read_stored(comm, source, mesh, error)
                                           : assemble(comm, source, file, mesh, error);
    free(file);
    if (done && source->scale != 0 && source->scale != 1)
        scale_mesh(mesh, source->scale);
    return done;
}

bool mesh_has_periodic_axes(const Mesh *mesh, const bool *axes) {
    int axis_count = 0;
    for (int axis = 0; axis < mesh->dimension; axis++) {
        bool has_period = false;
        for (int period = 0; period < mesh->period_count; period++)
            has_period |=
                fabs(mesh->periods[period].at[axis]) > 1e-6 * vector_length(mesh->periods[period]);
        if (axes[axis] && !has_period)
            return false;
        axis_count += axes[axis];
    }
    return axis_count == mesh->period_count;
}
