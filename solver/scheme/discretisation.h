// All of the set-up that the variants share: from a mesh source to operators and faces.
#pragma once

#include "solver/base/timer.h"
#include "solver/domain/partition_limits.h"
#include "solver/mesh/source.h"
#include "solver/physics/choices.h"
#include "solver/scheme/faces.h"
#include "solver/scheme/operators.h"

typedef struct {
    Mesh as_loaded; // kept until the partition is final; no cells if the first one is
    Domain domain;
    Geometry geometry;
    StencilRules rules;
    Operators operators;
    Faces faces;
    Hash mesh_hash, operator_hash; // of the whole mesh
} Discretisation;

// Collective. Reads the mesh and gives each rank its part. Free the result either way.
bool discretisation_load(MPI_Comm comm, const MeshSource *source, PartitionMethod method,
                         Discretisation *discretisation, Timer *timer, Error *error);
// Collective. What the operators are built from: geometry with no cell measured yet, and rules,
// whose `open` is released with free().
Geometry discretisation_rules(const Domain *domain, const Scheme *scheme, double viscous_length,
                              const BoundaryCondition *conditions, StencilRules *rules);
// Collective. The same for the discretisation, whose cells it divides again if the ranks' work
// would be uneven. `conditions` is [boundaries].
bool discretisation_balance(Discretisation *discretisation, const Scheme *scheme,
                            double viscous_length, const BoundaryCondition *conditions,
                            Timer *timer, Error *error);
// Collective. Then adds ghosts, geometry, operators and faces.
void discretisation_build(Discretisation *discretisation, Timer *timer);
void discretisation_free(Discretisation *discretisation);
