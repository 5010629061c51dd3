// Where a mesh comes from: a file, or a generator. Needs no MPI, so case files can hold it.
#pragma once

#include <stdint.h>

typedef enum { GEOMETRY_BOX, GEOMETRY_LM1021, GEOMETRY_CRM } GeneratedGeometry;
typedef enum {
    BOX_HEX,
    BOX_TET,
    BOX_PRISM,
    BOX_HYBRID,
    BOX_QUAD, // from here on, the box is a rectangle in the plane z = 0
    BOX_TRIANGLE,
    BOX_MIXED,
} BoxShape;

static inline int box_dimension(BoxShape shape) {
    return shape >= BOX_QUAD ? 2 : 3;
}

// In the mean.
static inline double box_cells_per_brick(BoxShape shape) {
    static const double CELLS[] = {
        [BOX_HEX] = 1,  [BOX_TET] = 6,      [BOX_PRISM] = 2,  [BOX_HYBRID] = 3.875,
        [BOX_QUAD] = 1, [BOX_TRIANGLE] = 2, [BOX_MIXED] = 1.5};
    return CELLS[shape];
}

// The box from the origin to `size`: a lattice of bricks, each split into cells of the given shape.
typedef struct {
    BoxShape shape;
    double size[3];
    int64_t divisions[3]; // bricks along each axis; all 0 to choose near-cubic ones from `cells`
    int64_t cells;        // approximate
    double jitter;        // a node moves by at most this many brick edges along each axis
    int64_t seed;
    bool periodic[3]; // other axes end in boundaries named xmin, xmax, ymin...
} BoxSpec;

typedef struct {
    char *file;                 // null for a generated mesh
    GeneratedGeometry geometry; // of `box`, an aircraft uses only `cells`
    // `box.periodic` also holds for a file that has neither periodic pairs nor named boundaries,
    // unless `periodic_is_default`.
    BoxSpec box;
    // For a file only.
    double scale;             // multiplies its coordinates; 0 stands for 1
    char *periodic_pairs;     // boundary names, two by two, separated by blanks; or null
    bool periodic_is_default; // the case does not set mesh.periodic
    bool has_ucns3d_zones;    // UCNS3D's rules give the boundary types, wherever the file is
} MeshSource;
