// Chooses each cell's degree, central stencil and sectors. A stencil of fixed size is unstable on
// many meshes, so candidates are fitted and judged by how much they amplify noise.
#pragma once

#include "solver/scheme/fit.h"

typedef struct {
    int sector_degree;     // 0 for no sectors
    bool green_gauss;      // gives the slopes at degree 1
    const bool *open;      // [boundaries] whether the flow can cross
    double viscous_length; // kinematic viscosity over the speed of sound
} StencilRules;

enum { CHOICE_GROUP = 32 }; // cells chosen together, to fill the fitter's lanes

typedef struct {
    FacePoints points;
    int degree;
    const Fit *central; // null at degree 0
    bool centred;       // the cell is round, far from boundaries, and among cells of like size
    int sector_degree, sector_count;
    const Fit *sectors[MAX_SIDES]; // in the order of the cell's sides
} StencilChoice;

typedef struct Chooser Chooser;

Chooser *chooser_create(const Domain *domain, const Geometry *geometry, StencilRules rules);

// Chooses for `count` cells, at most CHOICE_GROUP. The result holds until the next
// call. null means that more ghost layers are needed.
const StencilChoice *choose_stencils(Chooser *chooser, const local_index *cells, int count);

// The same for the cells from `first` on.
static inline const StencilChoice *choose_consecutive(Chooser *chooser, local_index first,
                                                      int count) {
    local_index cells[CHOICE_GROUP];
    for (int i = 0; i < CHOICE_GROUP; i++)
        cells[i] = first + i;
    return choose_stencils(chooser, cells, count);
}

void chooser_free(Chooser *chooser);
