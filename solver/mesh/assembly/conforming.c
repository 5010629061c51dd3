// At a hanging node or a non-conforming interface, sides find no twins, and show as boundary faces
// that lie against each other inside the domain.
#include <inttypes.h>

#include "solver/mesh/assembly/assembly.h"
#include "solver/mesh/measure.h"

// How near two faces must lie, as fractions of the smaller one's width. Named faces may be the two
// sides of a thin body or a cusp, so only rounding may part them.
static constexpr double SEAM_GAP = 1e-2;
static constexpr double ROUNDING = 1e-6;
// The cosine between the normals of faces that lie against each other.
static constexpr double OPPOSED = -0.9;

typedef struct {
    Bounds bounds;
    Vector3 normal, middle;
    Vector3 outline[MAX_SHAPE_SIDE_VERTICES]; // of a larger polygon, some of its vertices
    double width, warp;
    double depth; // of the cell's middle behind it
    global_index cell;
    long line;
    int32_t zone, vertex_count;
} Facet;

static Facet facet_of(const Assembly *assembly, local_index place, const MeshSide *side) {
    const MeshCell *cell = mesh_cell(assembly->mesh, place);
    Vector3 area = side_area_vector(cell, side);
    double size = vector_length(area);
    int count = side->vertex_count;
    Facet facet = {.bounds = EMPTY_BOUNDS,
                   .normal = vector_scale(size > 0 ? 1 / size : 0, area),
                   .middle = side_middle(cell, side),
                   .cell = cell->id,
                   .line = assembly->lines[place],
                   .zone = side->boundary,
                   .vertex_count = count < 4 ? count : 4};
    for (int vertex = 0; vertex < facet.vertex_count; vertex++) {
        Vector3 point = side_position(cell, side, vertex * count / facet.vertex_count);
        facet.outline[vertex] = point;
        bounds_include(&facet.bounds, point);
        facet.warp =
            fmax(facet.warp, fabs(vector_dot(vector_subtract(point, facet.middle), facet.normal)));
    }
    facet.depth = fabs(vector_dot(vector_subtract(facet.middle, cell_middle(cell)), facet.normal));
    double length = vector_length(vector_subtract(facet.bounds.highest, facet.bounds.lowest));
    facet.width = count == 2 || size == 0 ? size : size / length;
    facet.bounds = bounds_widened(facet.bounds, SEAM_GAP * facet.width);
    return facet;
}

// True if the point is over the facet, its rim included, and no farther than `gap` from its plane.
static bool covers(const Facet *facet, Vector3 point, double gap) {
    Vector3 offset = vector_subtract(point, facet->middle);
    if (fabs(vector_dot(offset, facet->normal)) > gap)
        return false;
    if (facet->vertex_count == 2)
        return vector_length(vector_cross(offset, facet->normal)) <=
               facet->width * (0.5 + ROUNDING);
    for (int vertex = 0; vertex < facet->vertex_count; vertex++) {
        Vector3 start = facet->outline[vertex];
        Vector3 edge =
            vector_subtract(facet->outline[next_vertex(vertex, facet->vertex_count)], start);
        double inside =
            vector_dot(vector_cross(edge, vector_subtract(point, start)), facet->normal);
        if (inside < -ROUNDING * facet->width * vector_length(edge))
            return false;
    }
    return true;
}

static bool congruent(const Facet *a, const Facet *b) {
    return a->vertex_count == b->vertex_count &&
           vector_length(vector_subtract(a->middle, b->middle)) <= SEAM_GAP * a->width &&
           fabs(a->width - b->width) <= SEAM_GAP * a->width;
}

static void compare(const void *first, const void *second, void *context) {
    const Assembly *assembly = context;
    const Facet *a = ((const Facet *)first)->cell < ((const Facet *)second)->cell ? first : second;
    const Facet *b = a == first ? second : first;
    if (vector_dot(a->normal, b->normal) > OPPOSED)
        return;
    const RawZone *zones = assembly->raw->zones.items;
    int seams = (zones[a->zone].seam || !*zones[a->zone].name) +
                (zones[b->zone].seam || !*zones[b->zone].name);
    double width = fmin(a->width, b->width);
    double gap = seams ? SEAM_GAP * width + fmax(a->warp, b->warp) : ROUNDING * width;
    // The two sides of a thin layer of cells must not count.
    gap = fmin(gap, fmin(a->depth, b->depth) / 2);
    if (!covers(a, b->middle, gap) && !covers(b, a->middle, gap))
        return;
    bool alike = congruent(a, b);
    if (alike && seams < 2)
        return;
    error_set_at(assembly->error, assembly->raw->file, a->line,
                 "the mesh has %s: cells %" PRId64 " and %" PRId64
                 " touch near (%g, %g, %g) without sharing a face; %s",
                 alike ? "a non-conforming interface"
                       : "hanging nodes or a non-conforming interface",
                 a->cell + 1, b->cell + 1, a->middle.at[0], a->middle.at[1], a->middle.at[2],
                 alike ? "merge the duplicate nodes, or name the faces if they are a wall"
                       : "remesh so that cells meet face to face");
}

bool check_conforming(const Assembly *assembly) {
    LIST_OF(Facet) facets = {};
    for (local_index place = 0; place < assembly->share; place++) {
        const MeshCell *cell = mesh_cell(assembly->mesh, place);
        const MeshSide *sides = cell_sides(cell);
        // A face with a kind is a boundary by the file's own word.
        for (const MeshSide *side = sides; side < sides + cell->side_count; side++)
            if (side->neighbour == NO_CELL &&
                assembly->raw->zones.items[side->boundary].kind == KIND_UNKNOWN)
                APPEND(facets, facet_of(assembly, place, side));
    }
    meet_intersecting(assembly->comm, facets.count, facets.items, sizeof(Facet), compare,
                      (void *)assembly);
    free(facets.items);
    return all_succeeded(assembly->comm, assembly->error);
}
