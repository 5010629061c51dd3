// The faces of a rank's own cells, each listed once. Which cell is on the left follows from global
// ids, and the left cell's side gives the geometry, so both ranks that hold a face, and both sides
// of a periodic pair, compute the same flux.
#pragma once

#include "solver/scheme/geometry.h"

typedef enum {
    FACES_INTERIOR, // between two owned cells
    FACES_RIM,      // with a ghost on one side
    FACES_BOUNDARY,
    FACE_KINDS
} FaceKind;

// Every batch, and every boundary within one, starts at a multiple of this, so that no block of any
// layout spans two.
enum { FACE_ALIGNMENT = 32 };

typedef struct {
    local_index left; // the normal points out of this cell
    int side;         // among the left cell's
} Face;

typedef struct {
    local_index first, count;
} Range;

typedef struct {
    Range batches[FACE_KINDS][FACE_SHAPES];
    local_index padded_count;
    Face *faces;          // [padded_count]; the padding repeats the face before it
    local_index *of_side; // [links of the owned cells]
    global_index unique;  // faces whose left cell this rank owns
} Faces;

Faces faces_list(const Domain *domain);
void faces_free(Faces *faces);
