#include "solver/scheme/walls.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/domain/locality.h"
#include "solver/mesh/numbering.h"

// A polygon is a fan of these, and an edge is one with a corner repeated.
typedef struct {
    global_index order; // from the cell's id and side
    Vector3 corners[3];
} Triangle;

typedef struct {
    Vector3 low, high;
} Box;

enum { LEAF = 4 }; // triangles

// Box 1 holds all triangles, and box i those of 2i and 2i + 1; the boxes from `leaves` on are
// leaves.
struct Walls {
    local_index count, leaves;
    Triangle *triangles;
    Box *boxes;
};

static global_index first_order(const MeshCell *cell, const MeshSide *side) {
    return (cell->id << 16) + side->first_vertex;
}

static Triangle blade_of(const MeshCell *cell, const MeshSide *side, int blade) {
    return (Triangle){first_order(cell, side) + blade,
                      {side_position(cell, side, 0), side_position(cell, side, 1 + blade),
                       side_position(cell, side, (2 + blade) % side->vertex_count)}};
}

static Triangle middle_of(const MeshCell *cell, const MeshSide *side) {
    Vector3 middle = {};
    for (int at = 0; at < side->vertex_count; at++)
        middle = vector_add(middle,
                            vector_scale(1.0 / side->vertex_count, side_position(cell, side, at)));
    return (Triangle){first_order(cell, side), {middle, middle, middle}};
}

static Triangle *own_triangles(const Domain *domain, const bool *solid, WallParts parts,
                               int *count) {
    size_t capacity = 0;
    Triangle *triangles = reserve(nullptr, &capacity, 0, sizeof *triangles);
    for (local_index index = 0; index < domain->owned_count; index++) {
        const MeshCell *cell = mesh_cell(&domain->mesh, index);
        for (int at = 0; at < cell->side_count; at++) {
            const MeshSide *side = cell_sides(cell) + at;
            if (side->neighbour != NO_CELL || !solid[side->boundary])
                continue;
            for (int blade = 0;
                 blade == 0 || (parts == WALL_FACES && blade + 2 < side->vertex_count); blade++) {
                RESERVE(triangles, capacity, *count + 1);
                triangles[(*count)++] =
                    parts == WALL_FACES ? blade_of(cell, side, blade) : middle_of(cell, side);
            }
        }
    }
    return triangles;
}

static int by_order(const void *a, const void *b) {
    global_index first = ((const Triangle *)a)->order;
    global_index second = ((const Triangle *)b)->order;
    return (first > second) - (first < second);
}

static Triangle *all_triangles(const Domain *domain, const bool *solid, WallParts parts,
                               local_index *total) {
    int ranks = comm_size(domain->comm);
    int count = 0;
    Triangle *own = own_triangles(domain, solid, parts, &count);
    int *counts = NEW(int, ranks);
    int *starts = NEW(int, ranks + 1);
    MPI_Allgather(&count, 1, MPI_INT, counts, 1, MPI_INT, domain->comm);
    for (int rank = 0; rank < ranks; rank++)
        starts[rank + 1] = starts[rank] + counts[rank];
    *total = starts[ranks];
    Triangle *all = NEW(Triangle, *total);
    MPI_Datatype type = record_type(sizeof *all);
    MPI_Allgatherv(own, count, type, all, counts, starts, type, domain->comm);
    MPI_Type_free(&type);
    qsort(all, (size_t)*total, sizeof *all, by_order);
    free(starts);
    free(counts);
    free(own);
    return all;
}

static void enclose(Box *box, Box other) {
    for (int axis = 0; axis < 3; axis++) {
        box->low.at[axis] = fmin(box->low.at[axis], other.low.at[axis]);
        box->high.at[axis] = fmax(box->high.at[axis], other.high.at[axis]);
    }
}

Walls *walls_gather(const Domain *domain, const bool *solid, WallParts parts) {
    local_index count = 0;
    Triangle *unordered = all_triangles(domain, solid, parts, &count);
    if (count == 0) {
        free(unordered);
        return nullptr;
    }
    Place *places = NEW(Place, count);
    for (local_index i = 0; i < count; i++) {
        const Vector3 *corners = unordered[i].corners;
        places[i] = (Place){vector_add(corners[0], vector_add(corners[1], corners[2])), (size_t)i};
    }
    order_places(places, count);

    Walls *walls = NEW(Walls, 1);
    *walls = (Walls){.count = count, .leaves = 1, .triangles = NEW(Triangle, count)};
    while (walls->leaves * LEAF < count)
        walls->leaves *= 2;
    walls->boxes = NEW(Box, 2 * walls->leaves);
    for (local_index box = 0; box < 2 * walls->leaves; box++)
        walls->boxes[box] =
            (Box){{{HUGE_VAL, HUGE_VAL, HUGE_VAL}}, {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}}};
    for (local_index i = 0; i < count; i++) {
        walls->triangles[i] = unordered[places[i].record];
        for (const Vector3 *corner = walls->triangles[i].corners;
             corner < walls->triangles[i].corners + 3; corner++)
            enclose(&walls->boxes[walls->leaves + i / LEAF], (Box){*corner, *corner});
    }
    for (local_index box = 2 * walls->leaves - 1; box > 1; box--)
        enclose(&walls->boxes[box / 2], walls->boxes[box]);
    free(places);
    free(unordered);
    return walls;
}

// Distances are squared from here on.
static double distance_to_box(const Box *box, Vector3 point) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double below = box->low.at[axis] - point.at[axis];
        double above = point.at[axis] - box->high.at[axis];
        double outside = below > above ? below : above;
        sum += outside > 0 ? outside * outside : 0;
    }
    return sum;
}

static double distance_to_triangle(const Triangle *triangle, Vector3 point) {
    const Vector3 *corners = triangle->corners;
    Vector3 normal = vector_cross(vector_subtract(corners[1], corners[0]),
                                  vector_subtract(corners[2], corners[0]));
    bool above_the_inside = true;
    double nearest = HUGE_VAL;
    for (int i = 0; i < 3; i++) {
        Vector3 edge = vector_subtract(corners[(i + 1) % 3], corners[i]);
        Vector3 offset = vector_subtract(point, corners[i]);
        above_the_inside &= vector_dot(vector_cross(edge, offset), normal) > 0;
        double along = vector_dot(offset, edge);
        double length = vector_dot(edge, edge);
        double share = along <= 0 ? 0 : along >= length ? 1 : along / length;
        Vector3 rest = vector_subtract(offset, vector_scale(share, edge));
        nearest = vector_dot(rest, rest) < nearest ? vector_dot(rest, rest) : nearest;
    }
    double height = vector_dot(vector_subtract(point, corners[0]), normal);
    return above_the_inside ? height * height / vector_dot(normal, normal) : nearest;
}

typedef struct {
    Vector3 point;
    double distance;
    local_index triangle;
} Query;

static void descend(const Walls *walls, local_index box, Query *query) {
    if (box >= walls->leaves) {
        local_index first = (box - walls->leaves) * LEAF;
        for (local_index i = first; i < first + LEAF && i < walls->count; i++) {
            double distance = distance_to_triangle(&walls->triangles[i], query->point);
            if (distance < query->distance)
                *query = (Query){query->point, distance, i};
        }
        return;
    }
    double distances[2];
    for (int child = 0; child < 2; child++)
        distances[child] = distance_to_box(&walls->boxes[2 * box + child], query->point);
    int nearer = distances[1] < distances[0];
    if (distances[nearer] < query->distance)
        descend(walls, 2 * box + nearer, query);
    if (distances[!nearer] < query->distance)
        descend(walls, 2 * box + !nearer, query);
}

void walls_distances(const Walls *walls, int count, const Vector3 *points, double *distances) {
    Query query = {};
    for (int i = 0; i < count; i++) {
        query.point = points[i];
        query.distance = distance_to_triangle(&walls->triangles[query.triangle], query.point);
        descend(walls, 1, &query);
        distances[i] = sqrt(query.distance);
    }
}

void walls_free(Walls *walls) {
    if (!walls)
        return;
    free(walls->triangles);
    free(walls->boxes);
    free(walls);
}

struct CornerDistances {
    Numbering positions; // by their bits
    double *distances;   // [positions.count]
};

typedef union {
    Vector3 position;
    int64_t words[3];
} PositionKey;

CornerDistances *corner_distances_find(const Walls *walls, const Mesh *mesh, local_index first) {
    Numbering positions = {.key_words = 3};
    for (local_index index = first; walls && index < mesh->cell_count; index++) {
        const MeshCell *cell = mesh_cell(mesh, index);
        for (int corner = 0; corner < cell->corner_count; corner++)
            numbering_add(&positions, (PositionKey){cell_corners(cell)[corner].position}.words);
    }
    double *distances = NEW(double, positions.count);
    // One at a time: a start from the previous point could change the rounding with the partition.
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t at = 0; at < positions.count; at++) {
        Vector3 position;
        memcpy(&position, positions.keys + 3 * at, sizeof position);
        walls_distances(walls, 1, &position, &distances[at]);
    }
    CornerDistances *corners = NEW(CornerDistances, 1);
    *corners = (CornerDistances){positions, distances};
    return corners;
}

double corner_distance(const CornerDistances *corners, Vector3 position) {
    return corners->distances[numbering_find(&corners->positions, (PositionKey){position}.words)];
}

void corner_distances_free(CornerDistances *corners) {
    numbering_free(&corners->positions);
    free(corners->distances);
    free(corners);
}
