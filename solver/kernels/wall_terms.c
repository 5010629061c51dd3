#include "solver/kernels/wall_terms.h"

void find_wall_terms(const Store *host, const WallTerms *walls) {
    const Store *store = host->on_device;
    const WallFace *faces = walls->faces.device;
    double *terms = walls->terms.device;
    local_index count = walls->count;
    double per_pressure = 1 / walls->dynamic_pressure;
    double per_area = 1 / walls->area;
    double length = walls->length;
    if (count == 0)
        return;
    IN_PARALLEL(store, faces, terms)
    for (local_index at = 0; at < count; at++) {
        const double *flux =
            cell_record(&store->layout, RECORD_FLUX, store->sizes.variables, 0, faces[at].face);
        Vector3 momentum = {{flux[1], flux[2], store->sizes.dimension == 3 ? flux[3] : 0}};
        Vector3 force = vector_scale(
            per_area, vector_scale(per_pressure, vector_subtract(momentum, faces[at].ambient)));
        Vector3 moment = vector_cross(faces[at].arm, force);
        UNROLLED
        for (ptrdiff_t axis = 0; axis < SPACE; axis++) {
            terms[axis * count + at] = force.at[axis];
            terms[(SPACE + axis) * count + at] = moment.at[axis] / length;
        }
    }
}
