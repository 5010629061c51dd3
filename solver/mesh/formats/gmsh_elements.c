// The elements of a Gmsh file.
#include <inttypes.h>
#include <string.h>

#include "solver/mesh/formats/gmsh.h"

// Elements of higher order list their corners first.
typedef struct {
    int dimension, corners;
    Shape shape; // from dimension 2
    struct {
        int code, nodes;
    } orders[8];
} Family;

// clang-format off
static const Family FAMILIES[] = {
    {3, 4, SHAPE_TETRAHEDRON, {{4, 4}, {11, 10}, {29, 20}, {30, 35}, {31, 56}}},
    {3, 8, SHAPE_HEXAHEDRON, {{5, 8}, {12, 27}, {17, 20}, {92, 64}, {93, 125}}},
    {3, 6, SHAPE_PRISM, {{6, 6}, {13, 18}, {18, 15}, {90, 40}, {91, 75}}},
    {3, 5, SHAPE_PYRAMID, {{7, 5}, {14, 14}, {19, 13}, {118, 30}, {119, 55}}},
    {2, 3, SHAPE_TRIANGLE,
        {{2, 3}, {9, 6}, {20, 9}, {21, 10}, {22, 12}, {23, 15}, {24, 15}, {25, 21}}},
    {2, 4, SHAPE_QUADRILATERAL, {{3, 4}, {10, 9}, {16, 8}, {36, 16}, {37, 25}, {38, 36}}},
    {1, 2, SHAPE_POLYGON, {{1, 2}, {8, 3}, {26, 4}, {27, 5}, {28, 6}}},
    {0, 1, SHAPE_POLYGON, {{15, 1}}},
};
// clang-format on

typedef struct {
    const Family *family;
    int nodes;
} ElementType;

static ElementType read_type(const Gmsh *gmsh) {
    int64_t code = gmsh_integer(gmsh);
    for (const Family *family = FAMILIES; family < FAMILIES + COUNT_OF(FAMILIES); family++)
        for (size_t i = 0; i < COUNT_OF(family->orders) && family->orders[i].code; i++)
            if (family->orders[i].code == code)
                return (ElementType){family, family->orders[i].nodes};
    scanner_fail(gmsh->scanner, "element type %" PRId64 " is not supported", code);
    return (ElementType){FAMILIES, 0};
}

static int zone_for(Gmsh *gmsh, int dimension, int64_t entity, int64_t group) {
    local_index zone = numbering_add(&gmsh->zones, (int64_t[]){dimension, entity, group});
    if ((size_t)zone == gmsh->raw->zones.count)
        raw_add_zone(gmsh->raw, "", gmsh->scanner->line);
    return zone;
}

static void read_element_nodes(Gmsh *gmsh, ElementType type, int64_t entity, int64_t group) {
    int dimension = type.family->dimension;
    RawElement element = {.shape = type.family->shape, .line = gmsh->scanner->line};
    for (int node = 0; node < type.nodes; node++) {
        global_index tag = gmsh_size(gmsh);
        if (node < type.family->corners)
            element.nodes[node] = tag;
    }
    // Version 2 repeats an element for each further physical group that it is in.
    bool repeated = group != gmsh->previous_group &&
                    !memcmp(element.nodes, gmsh->previous_nodes, sizeof element.nodes);
    memcpy(gmsh->previous_nodes, element.nodes, sizeof element.nodes);
    gmsh->previous_group = group;
    if (repeated || dimension == 0)
        return;

    gmsh->raw->corners_only |= type.nodes > type.family->corners;
    element.id = gmsh->element_count[dimension]++;
    bool kept = scanner_keeps(gmsh->scanner);
    if (dimension == 3) {
        if (kept)
            APPEND(gmsh->raw->elements, element);
        return;
    }
    RawFace face = {.id = element.id,
                    .line = element.line,
                    .cells = {NO_CELL, NO_CELL},
                    .zone = zone_for(gmsh, dimension, entity, group),
                    .node_count = type.family->corners};
    if (kept)
        face_list_add(&gmsh->low_elements[dimension], &face, element.nodes);
}

// Version 2: the physical group, the entity, and tags of no use here; then the nodes.
static void read_tagged_element(Gmsh *gmsh, ElementType type, int64_t tag_count) {
    int64_t tags[2] = {};
    for (int64_t i = 0; i < tag_count && scanner_ok(gmsh->scanner); i++) {
        int64_t tag = gmsh_integer(gmsh);
        if (i < 2)
            tags[i] = tag;
    }
    read_element_nodes(gmsh, type, tags[1], tags[0]);
}

// Text gives each element its type and number of tags; binary gives them once for a run.
static void read_elements_2(Gmsh *gmsh) {
    int64_t left = gmsh_count(gmsh, "elements");
    gmsh_start_data(gmsh);
    while (left > 0 && scanner_ok(gmsh->scanner)) {
        if (!gmsh->binary)
            gmsh_integer(gmsh); // the element's own tag
        ElementType type = read_type(gmsh);
        int64_t run = gmsh->binary ? gmsh_count(gmsh, "elements") : 1;
        int64_t tag_count = gmsh_count(gmsh, "tags");
        for (; run > 0 && scanner_ok(gmsh->scanner); run--, left--) {
            if (gmsh->binary)
                gmsh_integer(gmsh);
            read_tagged_element(gmsh, type, tag_count);
        }
    }
}

static int64_t read_element_block(Gmsh *gmsh) {
    int64_t key[2]; // dimension, entity
    key[0] = gmsh_integer(gmsh);
    key[1] = gmsh_integer(gmsh);
    local_index entity = numbering_find(&gmsh->entities, key);
    int64_t group = entity == NO_KEY ? 0 : gmsh->groups.items[entity];
    ElementType type = read_type(gmsh);
    int64_t count = gmsh_count(gmsh, "elements");
    for (int64_t element = 0; element < count && scanner_ok(gmsh->scanner); element++) {
        gmsh_size(gmsh); // the element's own tag
        read_element_nodes(gmsh, type, key[1], group);
    }
    return count;
}

void gmsh_read_elements(Gmsh *gmsh) {
    if (gmsh->version == 2)
        read_elements_2(gmsh);
    else
        gmsh_read_blocks(gmsh, "elements", read_element_block);
}

void gmsh_finish_elements(Gmsh *gmsh) {
    RawMesh *raw = gmsh->raw;
    raw->dimension = gmsh->element_count[3] ? 3 : 2;
    raw->global_cells = gmsh->element_count[raw->dimension];
    if (!raw->global_cells)
        scanner_fail(gmsh->scanner, "the file ends without any surface or volume elements");
    raw->faces = gmsh->low_elements[raw->dimension - 1];
    if (raw->dimension == 3) {
        free(gmsh->low_elements[1].items);
        return;
    }
    FOR_EACH_FACE(face, &gmsh->low_elements[2]) {
        RawElement element = {.id = face->id,
                              .line = face->line,
                              .shape =
                                  face->node_count == 3 ? SHAPE_TRIANGLE : SHAPE_QUADRILATERAL};
        memcpy(element.nodes, face->nodes, (size_t)face->node_count * sizeof *face->nodes);
        APPEND(raw->elements, element);
    }
    free(gmsh->low_elements[2].items);
}
