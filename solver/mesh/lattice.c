#include "solver/mesh/lattice.h"

#include "solver/base/collective.h"

// A brick's corner k lies (k >> axis) & 1 edges along each axis; CENTRE is the mean of the eight.
enum { BRICK_CORNERS = 8, CENTRE = 8 };

typedef struct {
    const Lattice *lattice;
    RawMesh *raw;
    Point point;
    global_index nodes[BRICK_CORNERS + 1];
} Brick;

// Bricks and nodes are numbered with the first axis fastest. `extra` is 0 for bricks, 1 for nodes.
static global_index lattice_count(const Lattice *lattice, int extra) {
    const int64_t *divisions = lattice->divisions;
    return (divisions[0] + extra) * (divisions[1] + extra) * (divisions[2] + extra);
}

static Point lattice_point(const Lattice *lattice, int extra, global_index index) {
    Point point;
    for (int axis = 0; axis < 3; axis++) {
        point.at[axis] = index % (lattice->divisions[axis] + extra);
        index /= lattice->divisions[axis] + extra;
    }
    return point;
}

global_index lattice_bricks(const Lattice *lattice) {
    return lattice_count(lattice, 0);
}

global_index lattice_node(const Lattice *lattice, Point point) {
    const int64_t *divisions = lattice->divisions;
    return point.at[0] + (divisions[0] + 1) * (point.at[1] + (divisions[1] + 1) * point.at[2]);
}

global_index lattice_twin_node(const Lattice *lattice, Point point) {
    return lattice_count(lattice, 1) + lattice_bricks(lattice) + lattice_node(lattice, point);
}

bool lattice_ends_at(const Lattice *lattice, Point brick, int axis, int end) {
    return brick.at[axis] + end == end * lattice->divisions[axis];
}

static Point brick_corner(const Brick *brick, int corner) {
    Point point = brick->point;
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] += (corner >> axis) & 1;
    return point;
}

// The zone of the brick's side that holds these corners; or NO_ZONE.
static int wall_of(const Brick *brick, const int *corners, const ShapeSide *side) {
    int high = BRICK_CORNERS - 1; // the axes along which all the vertices are at the far end
    int low = BRICK_CORNERS - 1;
    for (int vertex = 0; vertex < side->vertex_count; vertex++) {
        int corner = corners[side->vertices[vertex]];
        if (corner == CENTRE)
            return NO_ZONE;
        high &= corner;
        low &= ~corner;
    }
    for (int axis = 0; axis < 3; axis++)
        if (((low | high) >> axis) & 1)
            return brick->lattice->zone(brick->lattice, brick->point, axis, (high >> axis) & 1);
    return NO_ZONE;
}

// Ids count from this rank's first cell until all ranks know how many they have.
static void add_cell(const Brick *brick, Shape shape, const int corners[MAX_SHAPE_CORNERS]) {
    const ShapeTable *table = &SHAPES[shape];
    RawElement element = {.id = (global_index)brick->raw->elements.count, .shape = shape};
    for (int corner = 0; corner < table->corner_count; corner++)
        element.nodes[corner] = brick->nodes[corners[corner]];
    APPEND(brick->raw->elements, element);

    for (const ShapeSide *side = table->sides; side < table->sides + table->side_count; side++) {
        RawFace face = {.cells = {NO_CELL, NO_CELL},
                        .zone = wall_of(brick, corners, side),
                        .node_count = side->vertex_count};
        if (face.zone == NO_ZONE)
            continue;
        global_index nodes[MAX_SHAPE_SIDE_VERTICES];
        for (int vertex = 0; vertex < side->vertex_count; vertex++)
            nodes[vertex] = element.nodes[side->vertices[vertex]];
        face_list_add(&brick->raw->faces, &face, nodes);
    }
}

#define CORNERS(...) ((const int[MAX_SHAPE_CORNERS]){__VA_ARGS__})

// Joins each face to the centre: as two tetrahedra if the brick beyond does the same, else as a
// pyramid.
static void split_about_centre(const Brick *brick) {
    Vector3 sum = {};
    for (int corner = 0; corner < BRICK_CORNERS; corner++)
        sum =
            vector_add(sum, brick->lattice->position(brick->lattice, brick_corner(brick, corner)));
    APPEND(brick->raw->nodes, (RawNode){.id = brick->nodes[CENTRE],
                                        .position = vector_scale(1 / (double)BRICK_CORNERS, sum)});
    for (int axis = 0; axis < 3; axis++)
        for (int end = 0; end < 2; end++) {
            int low = end << axis;
            int left = low | 1 << (axis + 1) % 3;
            int right = low | 1 << (axis + 2) % 3;
            int high = left | right;
            Point beyond = brick->point;
            beyond.at[axis] += 2 * end - 1;
            if (brick->lattice->shape(brick->lattice, beyond) == BOX_HYBRID) {
                add_cell(brick, SHAPE_TETRAHEDRON, CORNERS(low, left, high, CENTRE));
                add_cell(brick, SHAPE_TETRAHEDRON, CORNERS(low, high, right, CENTRE));
            } else {
                add_cell(brick, SHAPE_PYRAMID, CORNERS(low, left, high, right, CENTRE));
            }
        }
}

// Every diagonal runs from a face's lowest corner to its highest, so that bricks conform.
static void add_brick(const Lattice *lattice, global_index index, RawMesh *raw) {
    Brick brick = {.lattice = lattice, .raw = raw, .point = lattice_point(lattice, 0, index)};
    for (int corner = 0; corner < BRICK_CORNERS; corner++) {
        Point point = brick_corner(&brick, corner);
        brick.nodes[corner] = lattice->corner_node
                                  ? lattice->corner_node(lattice, brick.point, point)
                                  : lattice_node(lattice, point);
    }
    brick.nodes[CENTRE] = lattice_count(lattice, 1) + index;

    switch (lattice->shape(lattice, brick.point)) {
    case BOX_HEX:
        add_cell(&brick, SHAPE_HEXAHEDRON, CORNERS(0, 1, 3, 2, 4, 5, 7, 6));
        break;
    case BOX_PRISM:
        add_cell(&brick, SHAPE_PRISM, CORNERS(0, 1, 3, 4, 5, 7));
        add_cell(&brick, SHAPE_PRISM, CORNERS(0, 3, 2, 4, 7, 6));
        break;
    case BOX_TET: {
        static const int ring[] = {1, 3, 2, 6, 4, 5, 1}; // round the brick's diagonal
        for (size_t i = 1; i < COUNT_OF(ring); i++)
            add_cell(&brick, SHAPE_TETRAHEDRON, CORNERS(0, ring[i - 1], ring[i], 7));
        break;
    }
    case BOX_HYBRID:
        split_about_centre(&brick);
        break;
    case BOX_QUAD:
    case BOX_MIXED: // of a whole box only
        add_cell(&brick, SHAPE_QUADRILATERAL, CORNERS(0, 1, 3, 2));
        break;
    case BOX_TRIANGLE:
        add_cell(&brick, SHAPE_TRIANGLE, CORNERS(0, 1, 3));
        add_cell(&brick, SHAPE_TRIANGLE, CORNERS(0, 3, 2));
        break;
    }
}

void lattice_generate(MPI_Comm comm, const Lattice *lattice, RawMesh *raw) {
    int rank = comm_rank(comm);
    int ranks = comm_size(comm);
    global_index nodes = lattice_count(lattice, 1) / (raw->dimension == 2 ? 2 : 1);
    global_index end = share_start(nodes, ranks, rank + 1);
    for (global_index node = share_start(nodes, ranks, rank); node < end; node++) {
        Point point = lattice_point(lattice, 1, node);
        APPEND(raw->nodes, (RawNode){.id = node, .position = lattice->position(lattice, point)});
        lattice->add_with_node(lattice, point, raw);
    }
    global_index bricks = lattice_bricks(lattice);
    end = share_start(bricks, ranks, rank + 1);
    for (global_index brick = share_start(bricks, ranks, rank); brick < end; brick++)
        add_brick(lattice, brick, raw);

    global_index count = (global_index)raw->elements.count;
    MPI_Scan(&count, &end, 1, MPI_INT64_T, MPI_SUM, comm);
    for (global_index element = 0; element < count; element++)
        raw->elements.items[element].id += end - count;
    raw->global_cells = comm_sum(comm, count);
}
