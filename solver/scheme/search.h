// Finds a cell's neighbours, nearest first, by spreading through faces. What it finds depends on
// geometry and global ids alone; if the ghost layers end too soon it says so instead.
#pragma once

#include "solver/domain/domain.h"
#include "solver/scheme/placement.h"

typedef enum {
    DISTANCE_PHYSICAL, // between centroids
    DISTANCE_IN_FRAME, // the same, in the frame of the cell at the centre
    DISTANCE_IN_LAYERS // faces crossed
} Distance;

typedef struct {
    Link link;
    double distance_squared;
    double bulk; // its volume over the cell's, or 1 where that is not to count
} Member;

typedef struct {
    int count;
    Member members[MAX_STENCIL];
} Stencil;

typedef struct Search Search;

Search *search_create(const Domain *domain, const Geometry *geometry);
void search_start(Search *search, Viewpoint viewpoint, Distance distance);

// The nearest `size` cells and all that tie with the last, or as many as there are.
void search_nearest(Search *search, int size, Stencil *stencil);
// The same within the cone from the centroid through one side. Empty if too few are near.
void search_sector(Search *search, int side, int size, Stencil *stencil);

// Whether any cell found since the start has a boundary side.
bool search_met_boundary(const Search *search);
// Whether a search has run off the outermost ghost layer since this was last asked. What it found
// is then of no use.
bool search_was_cut_short(Search *search);

void search_free(Search *search);
