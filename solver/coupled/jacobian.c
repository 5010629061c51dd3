// A block's rows are momentum and then mass, and its columns velocity and then pressure. Mass is
// multiplied by a typical speed, so that the Krylov solver weighs like with like.
#include "solver/coupled/jacobian.h"

#include "solver/base/simd.h"
#include "solver/coupled/flow.h"
#include "solver/coupled/transport.h"

#define AT(block, row, column) (block)[(column) * size + (row)]

INLINE double mass_weight(const Solver *solver) {
    return solver->pressure / solver->speed;
}

// For the row of one of its cells.
INLINE void add_inner_face(const Solver *solver, local_index at, int side, bool newton, int size) {
    const Volumes *volumes = &solver->volumes;
    const Matrix *matrix = &solver->flow_system->matrix;
    const InnerFace *face = &volumes->inner[at];
    int last = size - 1;
    local_index cell = face->cells[side];
    double own = side ? 1 - face->weight : face->weight;
    double area[3];
    double rises[3]; // from the cell to the face
    for (int i = 0; i < last; i++) {
        int axis = volumes->axes[i];
        area[i] = side ? -face->area.at[axis] : face->area.at[axis];
        rises[i] = newton ? (1 - own) * (velocities(solver)[face->cells[1 - side]].at[axis] -
                                         velocities(solver)[cell].at[axis])
                          : 0;
    }
    double *diagonal = matrix_diagonal(matrix, cell);
    double *other = matrix_coupling(matrix, cell, volumes->entries[at][side]);
    double leak = inner_leak(solver, face, mass_weight(solver));
    double of_flux[4]; // how each row answers to the flux
    for (int row = 0; row < size; row++)
        of_flux[row] = row < last ? rises[row] : mass_weight(solver);
    for (int column = 0; column < last; column++) {
        for (int row = 0; row < size; row++)
            AT(diagonal, row, column) += own * area[column] * of_flux[row];
        for (int row = 0; row < size; row++)
            AT(other, row, column) += (1 - own) * area[column] * of_flux[row] +
                                      (row == column ? solver->momentum.couplings[at][side] : 0);
    }
    double of_pressure[4];
    for (int row = 0; row < size; row++)
        of_pressure[row] = row < last ? (1 - own) * area[row] : -leak;
    for (int row = 0; row < size; row++)
        AT(diagonal, row, last) -= of_pressure[row];
    for (int row = 0; row < size; row++)
        AT(other, row, last) += of_pressure[row];
}

static void add_outer_face(const Solver *solver, local_index at, int size) {
    const Volumes *volumes = &solver->volumes;
    const OuterFace *face = &volumes->outer[at];
    int last = size - 1;
    double *block = matrix_diagonal(&solver->flow_system->matrix, face->cell);
    double flux = solver->outer_flux[at];
    double drag =
        fmax(solver->momentum.outer_diffusivity[at] * face->size / face->distance - flux, 0);
    double normal_drag = drag * (solver->fixed_normal[at] - solver->variables[VELOCITY].fixed[at]);
    // What enters faster does so at a lower pressure.
    if (condition_at(solver, face, PRESSURE)->type == CONDITION_TOTAL_PRESSURE)
        normal_drag += fmax(-flux, 0);
    for (int row = 0; row < last; row++) {
        double normal = face->normal.at[volumes->axes[row]];
        for (int column = 0; column < last; column++)
            AT(block, row, column) += normal_drag * normal * face->normal.at[volumes->axes[column]];
        AT(block, row, last) -= solver->variables[PRESSURE].fixed[at] * face->size * normal;
        AT(block, last, row) +=
            mass_weight(solver) * (1 - solver->fixed_normal[at]) * face->size * normal;
    }
    AT(block, last, last) += mass_weight(solver) * outer_leak(solver, at);
}

INLINE void add_faces(const Solver *solver, bool newton, int size) {
    const Volumes *volumes = &solver->volumes;
    for (local_index at = 0; at < volumes->inner_count; at++) {
        add_inner_face(solver, at, 0, newton, size);
        if (volumes->inner[at].cells[1] < volumes->cells)
            add_inner_face(solver, at, 1, newton, size);
    }
    for (local_index at = 0; at < volumes->outer_count; at++)
        add_outer_face(solver, at, size);
}

void jacobian_assemble(const Solver *solver, double relaxation, bool newton) {
    const Matrix *matrix = &solver->flow_system->matrix;
    int size = matrix->size;
    system_clear(solver->flow_system);
    if (size == 4)
        add_faces(solver, newton, 4);
    else
        add_faces(solver, newton, 3);
    for (local_index cell = 0; cell < solver->volumes.cells; cell++) {
        double diagonal =
            solver->momentum.diagonal[cell] + inertia(solver, &solver->momentum, cell, relaxation);
        for (int row = 0; row < size - 1; row++)
            AT(matrix_diagonal(matrix, cell), row, row) += diagonal;
    }
    // The residuals of mass add up to zero, so this picks one of the solutions and changes none.
    for (int region = 0; region < solver->regions.count; region++) {
        local_index cell = solver->regions.reference_cell[region];
        if (cell == NO_CELL)
            continue;
        double *diagonal = &AT(matrix_diagonal(matrix, cell), size - 1, size - 1);
        *diagonal = *diagonal != 0 ? 2 * *diagonal : 1; // a region of one cell has no coupling
    }
}

void jacobian_set_right(const Solver *solver) {
    const Volumes *volumes = &solver->volumes;
    double *right = solver->right;
    for (ptrdiff_t cell = 0; cell < volumes->cells; cell++) {
        for (int at = 0; at < volumes->dimension; at++)
            *right++ = solver->momentum.residuals[3 * cell + volumes->axes[at]];
        *right++ = mass_weight(solver) * solver->mass_gains[cell];
    }
}
