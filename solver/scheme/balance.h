// Evens out the ranks' work. What a cell costs is known only once its stencils are chosen, and that
// takes a partition: so a first one is sampled, and replaced if it is uneven.
#pragma once

#include "solver/scheme/stencil_choice.h"

// Of a cell's stage, in bytes of operators that would take as long to apply.
double cell_cost(const Geometry *geometry, StencilRules rules, const StencilChoice *choice);

// Collective. The largest of the ranks' costs over their mean, less one.
double cost_imbalance(MPI_Comm comm, global_index cost);

// Collective. Adds the ghost layers that the sample needs. Returns null if the ranks are even
// enough, and otherwise an estimate of cell_cost for each of the cells that mesh_load gave this
// rank.
double *costs_if_uneven(Domain *domain, Geometry *geometry, StencilRules rules);
