// A rank's cells and faces, as a second-order scheme sees them. Cells are polyhedra or polygons.
#pragma once

#include "solver/base/error.h"
#include "solver/coupled/linear/pattern.h"
#include "solver/domain/domain.h"

// Its first cell is the rank's own. A face with a ghost is listed on both ranks.
typedef struct {
    local_index cells[2];
    double weight;      // of the first cell, in linear interpolation
    double conductance; // area over the distance between the centres, along the normal
    Vector3 area;       // out of the first cell
    Vector3 span;       // from the first centre to the second
} InnerFace;

typedef struct {
    local_index cell;
    int side, boundary; // of the cell's; of the mesh's
    double size;
    double distance; // from the cell's centre, along the normal
    Vector3 normal;  // outwards
    Vector3 offset;  // from the cell's centre to the face's
} OuterFace;

enum { NOT_FLAT = -1, NO_FACE = INT32_MIN };

typedef struct {
    Domain domain;
    // A mesh that is one cell thick between two planes of symmetry is flat along their normal, as
    // is a 2D one along z. Those faces are left out, and nothing varies or moves along that axis.
    int flat_axis;
    int dimension, axes[3]; // the others
    local_index cells, with_ghosts, inner_count, outer_count;
    Vector3 *centres; // [with_ghosts]
    double *sizes;    // [with_ghosts] volumes
    double *sections; // [cells] the area of the smallest face
    InnerFace *inner;
    Vector3
        *skews; // [inner_count] from where the line between the centres meets a face, to its centre
    OuterFace *outer;
    // [links of the own cells]: an inner face; ~outer face; or NO_FACE
    local_index *face_of_side;
    bool is_orthogonal, is_skewed; // on any rank

    Pattern pattern;
    local_index (*entries)[2]; // [inner_count] in the row of each cell, for the other
    MPI_Datatype doubles[10];  // that many
} Volumes;

// Collective. Takes over the partitioned mesh. With `orthogonal`, conductance is over the whole
// distance between centres.
bool volumes_create(MPI_Comm comm, Mesh mesh, bool orthogonal, const char *source, Volumes *volumes,
                    Error *error);
// Collective. `values` is [with_ghosts][width].
void volumes_update_ghosts(const Volumes *volumes, int width, void *values);
void volumes_free(Volumes *volumes);

static inline Vector3 outer_centre(const Volumes *volumes, const OuterFace *face) {
    return vector_add(volumes->centres[face->cell], face->offset);
}

// From the centre of one of an inner face's cells to that of the face.
static inline Vector3 inner_offset(const Volumes *volumes, local_index face, int side) {
    const InnerFace *inner = &volumes->inner[face];
    return vector_add(volumes->skews[face], vector_scale(1 - side - inner->weight, inner->span));
}
