#include "solver/mesh/summary.h"

#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/mesh/measure.h"

static double side_warp(const MeshCell *cell, const MeshSide *side) {
    if (side->vertex_count < 4)
        return 0;
    Vector3 area = side_area_vector(cell, side);
    double size = vector_length(area);
    if (size == 0)
        return 0;
    Vector3 middle = side_middle(cell, side);
    double height = 0;
    for (int vertex = 0; vertex < side->vertex_count; vertex++) {
        Vector3 spoke = vector_subtract(side_position(cell, side, vertex), middle);
        height = fmax(height, fabs(vector_dot(spoke, area)) / size);
    }
    return height / sqrt(size);
}

// Counts faces once for each side that they have.
static void add_cell(MeshSummary *summary, const MeshCell *cell, double volume) {
    summary->shapes[cell_shape(cell)]++;
    EdgeRange edges = cell_edge_range(cell);
    summary->smallest_volume = fmin(summary->smallest_volume, volume);
    summary->largest_volume = fmax(summary->largest_volume, volume);
    if (edges.shortest > 0)
        summary->aspect_ratio = fmax(summary->aspect_ratio, edges.longest / edges.shortest);
    for (int corner = 0; corner < cell->corner_count; corner++)
        for (int axis = 0; axis < 3; axis++) {
            double coordinate = cell_corners(cell)[corner].position.at[axis] + 0.0; // never -0
            summary->lowest.at[axis] = fmin(summary->lowest.at[axis], coordinate);
            summary->highest.at[axis] = fmax(summary->highest.at[axis], coordinate);
        }
    const MeshSide *sides = cell_sides(cell);
    for (const MeshSide *side = sides; side < sides + cell->side_count; side++) {
        summary->warp = fmax(summary->warp, side_warp(cell, side));
        summary->faces += side->neighbour == NO_CELL ? 2 : 1;
        summary->periodic_faces += side->shift[0] || side->shift[1] || side->shift[2];
        if (side->neighbour == NO_CELL)
            summary->boundary_faces[side->boundary]++;
    }
}

// Sums in fixed point, which does not depend on the order: each volume gives its leading 80 bits
// below the largest, in digits small enough for 2^43 cells.
static double total_volume(MPI_Comm comm, local_index count, const double *volumes,
                           double largest) {
    enum { DIGITS = 4, DIGIT_BITS = 20 };
    int exponent = 0;
    frexp(largest, &exponent);
    int64_t sums[DIGITS] = {};
    for (local_index cell = 0; cell < count; cell++) {
        double rest = ldexp(volumes[cell], -exponent);
        for (int digit = 0; digit < DIGITS; digit++) {
            int64_t whole = (int64_t)(rest * (1 << DIGIT_BITS));
            rest = rest * (1 << DIGIT_BITS) - (double)whole;
            sums[digit] += whole;
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, sums, DIGITS, MPI_INT64_T, MPI_SUM, comm);
    double total = 0;
    for (int digit = DIGITS - 1; digit >= 0; digit--)
        total = ldexp(total + (double)sums[digit], -DIGIT_BITS);
    return ldexp(total, exponent);
}

static void combine(MPI_Comm comm, double *values, int count, MPI_Op operation) {
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, operation, comm);
}

MeshSummary mesh_summarise(MPI_Comm comm, const Mesh *mesh) {
    MeshSummary summary = {.boundary_faces = NEW(global_index, mesh->boundary_count),
                           .lowest = {{HUGE_VAL, HUGE_VAL, HUGE_VAL}},
                           .highest = {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}},
                           .smallest_volume = HUGE_VAL};
    double *volumes = NEW(double, mesh->cell_count);
    for (local_index cell = 0; cell < mesh->cell_count; cell++) {
        volumes[cell] = cell_volume(mesh_cell(mesh, cell));
        add_cell(&summary, mesh_cell(mesh, cell), volumes[cell]);
    }

    MPI_Allreduce(MPI_IN_PLACE, summary.shapes, SHAPE_COUNT, MPI_INT64_T, MPI_SUM, comm);
    MPI_Allreduce(MPI_IN_PLACE, summary.boundary_faces, mesh->boundary_count, MPI_INT64_T, MPI_SUM,
                  comm);
    summary.faces = comm_sum(comm, summary.faces) / 2;
    summary.periodic_faces = comm_sum(comm, summary.periodic_faces) / 2;
    combine(comm, summary.lowest.at, 3, MPI_MIN);
    combine(comm, summary.highest.at, 3, MPI_MAX);
    combine(comm, &summary.smallest_volume, 1, MPI_MIN);
    combine(comm, &summary.largest_volume, 1, MPI_MAX);
    combine(comm, &summary.aspect_ratio, 1, MPI_MAX);
    combine(comm, &summary.warp, 1, MPI_MAX);
    summary.volume = total_volume(comm, mesh->cell_count, volumes, summary.largest_volume);
    free(volumes);
    return summary;
}
