#include "solver/output/locate.h"

#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/mesh/measure.h"

// In cell thicknesses. It takes in points on a boundary, and the gaps between warped sides' planes.
static constexpr double TOLERANCE = 0.02;

typedef struct {
    double outside; // by how much the point misses the cell; negative within it
    global_index id;
    local_index cell;
} Candidate;

static void offer_cell(const Discretisation *discretisation, local_index index, int count,
                       const Vector3 *points, Candidate *best) {
    const MeshCell *cell = mesh_cell(&discretisation->domain.mesh, index);
    Vector3 middles[MAX_SIDES];
    Vector3 normals[MAX_SIDES];
    for (int side = 0; side < cell->side_count; side++) {
        middles[side] = side_middle(cell, cell_sides(cell) + side);
        normals[side] = vector_scale(1 / discretisation->geometry.shapes[index].volume,
                                     side_area_vector(cell, cell_sides(cell) + side));
    }
    for (int i = 0; i < count; i++) {
        double outside = -HUGE_VAL;
        for (int side = 0; side < cell->side_count && outside <= best[i].outside; side++) {
            double beyond = vector_dot(vector_subtract(points[i], middles[side]), normals[side]);
            outside = beyond > outside ? beyond : outside;
        }
        if (outside < best[i].outside || (outside == best[i].outside && cell->id < best[i].id))
            best[i] = (Candidate){outside, cell->id, index};
    }
}

local_index *locate_points(const Discretisation *discretisation, int count, const Vector3 *points) {
    const Domain *domain = &discretisation->domain;
    Candidate *best = NEW(Candidate, count);
    for (int i = 0; i < count; i++)
        best[i] = (Candidate){TOLERANCE, INT64_MAX, NO_CELL};
    for (local_index cell = 0; count > 0 && cell < domain->owned_count; cell++)
        offer_cell(discretisation, cell, count, points, best);

    double *least = NEW(double, count);
    global_index *winners = NEW(global_index, count);
    for (int i = 0; i < count; i++)
        least[i] = best[i].outside;
    MPI_Allreduce(MPI_IN_PLACE, least, count, MPI_DOUBLE, MPI_MIN, domain->comm);
    for (int i = 0; i < count; i++)
        winners[i] = best[i].outside == least[i] ? best[i].id : INT64_MAX;
    MPI_Allreduce(MPI_IN_PLACE, winners, count, MPI_INT64_T, MPI_MIN, domain->comm);
    local_index *cells = NEW(local_index, count);
    for (int i = 0; i < count; i++)
        cells[i] = winners[i] == best[i].id ? best[i].cell : ON_ANOTHER_RANK;
    free(winners);
    free(least);
    free(best);
    return cells;
}
