// A quantity's values on ghosts and boundaries, and its gradients.
#pragma once

#include "solver/coupled/solver.h"

void variable_create(Solver *solver, int quantity);
// Collective. Brings all the rest in line with the values of the rank's own cells.
void variable_update(Solver *solver, int quantity);
void variable_free(Variable *variable);

// The cell's value, moved along the face to below its centre if the scheme corrects for skew.
static inline double value_below(const Solver *solver, const Variable *variable,
                                 const OuterFace *face, int component) {
    ptrdiff_t at = (ptrdiff_t)face->cell * variable->width + component;
    if (!corrects_skew(solver))
        return variable->values[at];
    Vector3 along = vector_subtract(face->offset, vector_scale(face->distance, face->normal));
    return variable->values[at] + vector_dot(variable->gradient[at], along);
}
