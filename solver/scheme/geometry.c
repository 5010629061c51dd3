#define LOCKSTEP_ONE_LANE
#include "solver/scheme/geometry.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/mesh/shape.h"
#include "solver/scheme/maps.h"

static const Vector3 DEPTH = {{0, 0, 1}};

bool geometry_supports(const Mesh *mesh, const char *source, Error *error) {
    for (local_index index = 0; index < mesh->cell_count; index++) {
        const MeshCell *cell = mesh_cell(mesh, index);
        const double *near = cell_corners(cell)->position.at;
        if (cell_shape(cell) == SHAPE_POLYHEDRON || cell_shape(cell) == SHAPE_POLYGON)
            return fail_at(
                error, source, 0,
                "cell %lld near (%g, %g, %g) is a %s with %d faces; the solver runs on triangles, "
                "quadrilaterals, hexahedra, tetrahedra, prisms and pyramids, without hanging nodes",
                (long long)cell->id, near[0], near[1], near[2],
                mesh->dimension == 2 ? "polygon" : "polyhedron", cell->side_count);
    }
    return true;
}

Vector3 symmetric_times(const Symmetric *matrix, Vector3 vector) {
    Vector3 product;
    transform(SPACE, matrix->entry, vector.at, product.at);
    return product;
}

void side_patch(const MeshCell *cell, const MeshSide *side, Vector3 centre, Vector3 *patch) {
    Vector3 origin = side_position(cell, side, 0);
    Vector3 last = side_position(cell, side, side->vertex_count - 1);
    patch[PATCH_ORIGIN] = vector_subtract(origin, centre);
    patch[PATCH_ALONG_S] = vector_subtract(side_position(cell, side, 1), origin);
    patch[PATCH_ALONG_T] = side_shape(side) == FACE_EDGE ? DEPTH : vector_subtract(last, origin);
    patch[PATCH_TWIST] = (Vector3){};
    if (side_shape(side) == FACE_QUADRILATERAL)
        patch[PATCH_TWIST] = vector_subtract(vector_subtract(side_position(cell, side, 2), last),
                                             patch[PATCH_ALONG_S]);
}

// The corner that an edge leads to from `corner`, off the base.
static int corner_above(const MeshCell *cell, int corner, unsigned base_corners) {
    for (int index = 0; index < cell->side_count; index++) {
        const MeshSide *side = cell_sides(cell) + index;
        const uint16_t *vertices = side_vertices(cell, side);
        for (int vertex = 0; vertex < side->vertex_count; vertex++) {
            int next = vertices[(vertex + 1) % side->vertex_count];
            if (vertices[vertex] == corner && !(base_corners >> next & 1))
                return next;
        }
    }
    return corner;
}

// The first side is the brick's edge along r; the sides that meet it lead to the other corners.
static void polygon_brick(const MeshCell *cell, Vector3 centre, Vector3 *corners) {
    const uint16_t *base = side_vertices(cell, cell_sides(cell));
    int bottom[4] = {base[0], base[1]};
    for (int side = 1; side < cell->side_count; side++) {
        const uint16_t *ends = side_vertices(cell, cell_sides(cell) + side);
        if (ends[1] == base[0])
            bottom[2] = ends[0];
        if (ends[0] == base[1])
            bottom[3] = ends[1];
    }
    for (int i = 0; i < 4; i++) {
        corners[i] = vector_subtract(cell_corners(cell)[bottom[i]].position, centre);
        corners[i + 4] = vector_add(corners[i], DEPTH);
    }
}

void cell_brick(const MeshCell *cell, Vector3 centre, Vector3 *corners) {
    Shape shape = cell_shape(cell);
    if (shape == SHAPE_TRIANGLE || shape == SHAPE_QUADRILATERAL) {
        polygon_brick(cell, centre, corners);
        return;
    }
    int base_vertices = shape == SHAPE_TETRAHEDRON || shape == SHAPE_PRISM ? 3 : 4;
    const MeshSide *base = cell_sides(cell);
    while (base->vertex_count != base_vertices)
        base++;
    const uint16_t *vertices = side_vertices(cell, base);
    unsigned base_corners = 0;
    for (int vertex = 0; vertex < base_vertices; vertex++)
        base_corners |= 1U << vertices[vertex];
    // The base is anticlockwise from outside, so a right-handed brick goes round it the other way.
    const int bottom[4] = {vertices[0], vertices[base_vertices - 1], vertices[1],
                           vertices[base_vertices - 2]};
    for (int i = 0; i < 4; i++) {
        int top = corner_above(cell, bottom[i], base_corners);
        corners[i] = vector_subtract(cell_corners(cell)[bottom[i]].position, centre);
        corners[i + 4] = vector_subtract(cell_corners(cell)[top].position, centre);
    }
}

static int brick_points(const VolumeRule *rule, const Vector3 *corners, Vector3 *positions,
                        double *weights) {
    double flat[BRICK_CORNERS * SPACE];
    memcpy(flat, corners, sizeof flat);
    for (int point = 0; point < rule->count; point++) {
        const double *at = rule->at[point];
        weights[point] =
            rule->weight[point] * brick_point(flat, at[0], at[1], at[2], positions[point].at);
    }
    return rule->count;
}

int cell_volume_points(const Geometry *geometry, const MeshCell *cell, Vector3 centre,
                       Vector3 *positions, double *weights) {
    Vector3 corners[BRICK_CORNERS];
    cell_brick(cell, centre, corners);
    return brick_points(&geometry->volume_rule, corners, positions, weights);
}

int cell_history_points(const Geometry *geometry, const Mesh *mesh, local_index index,
                        Vector3 *positions, double *weights) {
    const MeshCell *cell = mesh_cell(mesh, index);
    const VolumeRule *rule = &geometry->history_rules[cell_shape(cell)];
    Vector3 corners[BRICK_CORNERS];
    cell_brick(cell, geometry->centroids[index], corners);
    positions[0] = (Vector3){};
    weights[0] = 1;
    brick_points(rule, corners, positions, weights);
    // A warped cell's volume element is of too high a degree for some rules.
    int count = history_point_count(rule);
    double sum = 0;
    for (int point = 0; point < count; point++)
        sum += weights[point];
    for (int point = 0; point < count; point++)
        weights[point] *= geometry->shapes[index].volume / sum;
    return count;
}

int cell_face_points(const Geometry *geometry, const Mesh *mesh, local_index index,
                     Vector3 *positions) {
    const MeshCell *cell = mesh_cell(mesh, index);
    int count = 0;
    for (int side = 0; side < cell->side_count; side++) {
        Vector3 patch[PATCH_VECTORS];
        side_patch(cell, cell_sides(cell) + side, geometry->centroids[index], patch);
        double flat[PATCH_VECTORS * SPACE];
        memcpy(flat, patch, sizeof flat);
        const FaceRule *rule = &geometry->face_rules[side_shape(cell_sides(cell) + side)];
        for (int point = 0; point < rule->count; point++) {
            Vector3 position;
            Vector3 normal;
            patch_point(SPACE, flat, rule->s[point], rule->t[point], position.at, normal.at);
            positions[count++] = symmetric_times(&geometry->shapes[index].to_frame, position);
        }
    }
    return count;
}

void basis_reach(const Geometry *geometry, local_index cell, int count, const Vector3 *points,
                 double *restrict reach) {
    int terms = geometry->terms;
    const double *means = cell_moments(geometry, cell);
    memset(reach, 0, (size_t)terms * sizeof *reach);
    for (int point = 0; point < count; point++) {
        double values[MAX_TERMS];
        monomials(geometry->dimension, points[point].at, terms, values);
        for (int term = 0; term < terms; term++)
            reach[term] = larger(reach[term], fabs(values[term] - means[term]));
    }
}

// Jacobi's method. Leaves the eigenvalues on the diagonal and the eigenvectors in rows.
static void diagonalise(double matrix[3][3], Vector3 axes[3]) {
    for (int step = 0; step < 24; step++) {
        int p = step % 3;
        int q = (step + 1) % 3;
        int r = (step + 2) % 3;
        double off = matrix[p][q];
        if (off * off <= 1e-32 * matrix[p][p] * matrix[q][q])
            continue;
        double half_gap = (matrix[q][q] - matrix[p][p]) / (2 * off);
        double tangent = (half_gap < 0 ? -1 : 1) / (fabs(half_gap) + sqrt(half_gap * half_gap + 1));
        double cosine = 1 / sqrt(tangent * tangent + 1);
        double sine = tangent * cosine;
        double with_p = matrix[r][p];
        double with_q = matrix[r][q];
        matrix[p][p] -= tangent * off;
        matrix[q][q] += tangent * off;
        matrix[p][q] = matrix[q][p] = 0;
        matrix[r][p] = matrix[p][r] = cosine * with_p - sine * with_q;
        matrix[r][q] = matrix[q][r] = sine * with_p + cosine * with_q;
        Vector3 first = axes[p];
        axes[p] = vector_subtract(vector_scale(cosine, first), vector_scale(sine, axes[q]));
        axes[q] = vector_add(vector_scale(sine, first), vector_scale(cosine, axes[q]));
    }
}

static void set_frame(CellShape *shape, int dimension, double second_moments[3][3]) {
    Vector3 axes[3] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};
    diagonalise(second_moments, axes);
    shape->shortest = HUGE_VAL;
    for (int axis = 0; axis < dimension; axis++) {
        double length = sqrt(12 * second_moments[axis][axis]);
        shape->shortest = smaller(shape->shortest, length);
        shape->longest = larger(shape->longest, length);
        for (int row = 0; row < 3; row++) {
            for (int column = row; column < 3; column++) {
                double outer = axes[axis].at[row] * axes[axis].at[column];
                shape->to_frame.entry[symmetric_index(row, column)] += outer / length;
                shape->from_frame.entry[symmetric_index(row, column)] += outer * length;
            }
        }
    }
}

// The least-squares plane through the distance, as it is interpolated from the cell's corners.
// `positions` are from the centroid, and `weights` sum to one.
static WallDistance fit_wall_distance(const Geometry *geometry, const CornerDistances *distances,
                                      const MeshCell *cell, const CellShape *shape,
                                      const Vector3 *positions, const double *weights) {
    Vector3 corners[BRICK_CORNERS];
    cell_brick(cell, (Vector3){}, corners);
    int in_mesh = geometry->dimension == 2 ? BRICK_CORNERS / 2 : BRICK_CORNERS;
    for (int corner = 0; corner < BRICK_CORNERS; corner++)
        corners[corner] =
            (Vector3){{corner < in_mesh ? corner_distance(distances, corners[corner]) : 0}};
    Vector3 values[MAX_VOLUME_POINTS];
    double unused[MAX_VOLUME_POINTS];
    int count = brick_points(&geometry->volume_rule, corners, values, unused);

    WallDistance fit = {};
    for (int point = 0; point < count; point++)
        fit.mean += weights[point] * values[point].at[0];
    Vector3 moment = {};
    for (int point = 0; point < count; point++)
        moment =
            vector_add(moment, vector_scale(12 * weights[point] * (values[point].at[0] - fit.mean),
                                            positions[point]));
    fit.gradient = symmetric_times(&shape->to_frame, symmetric_times(&shape->to_frame, moment));
    return fit;
}

static void measure(Geometry *geometry, const CornerDistances *distances, const MeshCell *cell,
                    local_index index) {
    Vector3 positions[MAX_VOLUME_POINTS];
    double weights[MAX_VOLUME_POINTS];
    Vector3 anchor = cell_corners(cell)->position;
    int count = cell_volume_points(geometry, cell, anchor, positions, weights);

    CellShape shape = {};
    Vector3 centre = {};
    for (int point = 0; point < count; point++)
        shape.volume += weights[point];
    for (int point = 0; point < count; point++) {
        weights[point] /= shape.volume;
        centre = vector_add(centre, vector_scale(weights[point], positions[point]));
    }
    geometry->centroids[index] = vector_add(anchor, centre);
    // Moments are about the centroid as it is stored, rounding included.
    centre = vector_subtract(geometry->centroids[index], anchor);

    double second_moments[3][3] = {};
    for (int point = 0; point < count; point++) {
        Vector3 offset = positions[point] = vector_subtract(positions[point], centre);
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 3; column++)
                second_moments[row][column] +=
                    weights[point] * (offset.at[row] * offset.at[column]);
    }
    set_frame(&shape, geometry->dimension, second_moments);
    geometry->shapes[index] = shape;
    if (geometry->walls)
        geometry->wall_distances[index] =
            fit_wall_distance(geometry, distances, cell, &shape, positions, weights);

    int terms = geometry->terms;
    double moments[MAX_TERMS] = {};
    for (int point = 0; point < count; point++) {
        double values[MAX_TERMS];
        monomials(geometry->dimension, symmetric_times(&shape.to_frame, positions[point]).at, terms,
                  values);
        for (int term = 0; term < terms; term++)
            moments[term] = fused(weights[point], values[term], moments[term]);
    }
    moments[0] = 1;
    memcpy(cell_moments(geometry, index), moments, (size_t)terms * sizeof *moments);
}

Geometry geometry_create(int dimension, int degree, Walls *walls) {
    // The volume element adds two degrees along each axis, and the frame needs second moments.
    int points = (degree < 2 ? 2 : degree) / 2 + 2;
    Geometry geometry = {.dimension = dimension,
                         .degree = degree,
                         .terms = TERM_COUNT(dimension, degree),
                         .volume_rule = product_rule(dimension, points),
                         .walls = walls};
    for (FaceShape shape = 0; shape < FACE_SHAPES; shape++)
        geometry.face_rules[shape] = face_rule(shape, degree);
    for (Shape shape = 0; shape < SHAPE_POLYGON; shape++)
        geometry.history_rules[shape] = history_rule(shape, degree);
    return geometry;
}

void geometry_extend(Geometry *geometry, const Mesh *mesh) {
    RESERVE(geometry->centroids, geometry->centroid_capacity, mesh->cell_count);
    if (geometry->walls)
        RESERVE(geometry->wall_distances, geometry->wall_distance_capacity, mesh->cell_count);
    RESERVE(geometry->shapes, geometry->shape_capacity, mesh->cell_count);
    RESERVE(geometry->moments, geometry->moment_capacity,
            (size_t)mesh->cell_count * (size_t)geometry->terms);
    CornerDistances *distances = corner_distances_find(geometry->walls, mesh, geometry->count);
#pragma omp parallel for
    for (local_index cell = geometry->count; cell < mesh->cell_count; cell++)
        measure(geometry, distances, mesh_cell(mesh, cell), cell);
    corner_distances_free(distances);
    geometry->count = mesh->cell_count;
}

void geometry_free(Geometry *geometry) {
    free(geometry->centroids);
    free(geometry->shapes);
    free(geometry->moments);
    free(geometry->wall_distances);
    walls_free(geometry->walls);
    *geometry = (Geometry){};
}
