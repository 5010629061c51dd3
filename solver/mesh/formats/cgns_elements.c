// The cells and boundary faces of a CGNS block: from its element sections, or from its lattice.
#include <inttypes.h>
#include <string.h>

#include "solver/mesh/formats/cgns.h"

// Types go by names such as HEXA_27. Those of higher order list their corners first.
static const struct {
    const char *prefix;
    int dimension, corners;
    Shape shape; // from dimension 2
} FAMILIES[] = {
    {"TETRA", 3, 4, SHAPE_TETRAHEDRON}, {"PYRA", 3, 5, SHAPE_PYRAMID},
    {"PENTA", 3, 6, SHAPE_PRISM},       {"HEXA", 3, 8, SHAPE_HEXAHEDRON},
    {"TRI", 2, 3, SHAPE_TRIANGLE},      {"QUAD", 2, 4, SHAPE_QUADRILATERAL},
    {"BAR", 1, 2, SHAPE_POLYGON},       {"NODE", 0, 1, SHAPE_POLYGON},
};

typedef struct {
    cgsize_t code;
    int nodes;
    size_t family;
} ElementType;

static global_index node_id(const Cgns *cgns, cgsize_t node) {
    if (node < 1 || node > cgns->node_count)
        scanner_fail(cgns->scanner,
                     "an element of zone %d has node %" PRId64 ", but the zone has "
                     "%" PRId64,
                     cgns->block, (int64_t)node, cgns->node_count);
    return cgns->first_node + node;
}

static void add_face(Cgns *cgns, int zone, int count, const cgsize_t *nodes) {
    global_index ids[MAX_SHAPE_SIDE_VERTICES];
    for (int vertex = 0; vertex < count; vertex++)
        ids[vertex] = node_id(cgns, nodes[vertex]);
    // The id must not depend on which rank reads the face.
    uint64_t id = scramble((uint64_t)zone);
    for (int vertex = 0; vertex < count; vertex++)
        id += scramble((uint64_t)ids[vertex]);
    raw_add_boundary_face(cgns->raw, (global_index)(id >> 2), 0, zone, count, ids);
}

static bool has_node(const Cgns *cgns, size_t place, cgsize_t node) {
    const Condition *condition = &cgns->conditions.items[place];
    if (condition->listed)
        return numbering_find(&cgns->listed_nodes, (int64_t[]){(int64_t)place, node}) != NO_KEY;
    cgsize_t rest = node - 1;
    for (int direction = 0; direction < cgns->directions; direction++) {
        cgsize_t index = rest % cgns->nodes_along[direction] + 1;
        if (index < condition->range[0][direction] || index > condition->range[1][direction])
            return false;
        rest /= cgns->nodes_along[direction];
    }
    return true;
}

// Names a side whose nodes are all in one condition.
static void name_side(Cgns *cgns, const ShapeSide *side, const cgsize_t *corners) {
    for (size_t place = 0; place < cgns->conditions.count; place++) {
        if (!cgns->conditions.items[place].of_nodes)
            continue;
        cgsize_t nodes[MAX_SHAPE_SIDE_VERTICES];
        int found = 0;
        for (; found < side->vertex_count && has_node(cgns, place, corners[side->vertices[found]]);
             found++)
            nodes[found] = corners[side->vertices[found]];
        if (found == side->vertex_count) {
            add_face(cgns, cgns->conditions.items[place].zone, found, nodes);
            return;
        }
    }
}

static void add_cell(Cgns *cgns, Shape shape, const cgsize_t *nodes, bool may_touch_boundary) {
    RawElement element = {.shape = shape};
    for (int corner = 0; corner < SHAPES[shape].corner_count; corner++)
        element.nodes[corner] = node_id(cgns, nodes[corner]);
    APPEND(cgns->raw->elements, element);
    cgns->runs.items[cgns->runs.count - 1]++;
    for (int side = 0; may_touch_boundary && side < SHAPES[shape].side_count; side++)
        name_side(cgns, &SHAPES[shape].sides[side], nodes);
}

static ElementType element_type(const Cgns *cgns, cgsize_t code) {
    ElementType type = {.code = code};
    const char *name = cg_ElementTypeName((CGNS_ENUMT(ElementType_t))code);
    for (; type.family < COUNT_OF(FAMILIES); type.family++)
        if (!strncmp(name, FAMILIES[type.family].prefix, strlen(FAMILIES[type.family].prefix)) &&
            cgns_check(cgns, cg_npe((CGNS_ENUMT(ElementType_t))code, &type.nodes)))
            return type;
    scanner_fail(cgns->scanner, "elements of type %s are not supported%s", name,
                 code == CGNS_ENUMV(NGON_n) || code == CGNS_ENUMV(NFACE_n) ? ": they are polyhedra"
                                                                           : "");
    return (ElementType){};
}

typedef struct {
    int index, zone; // the zone of faces that are in no condition
    CGNS_ENUMT(ElementType_t) type;
    cgsize_t first, last; // this rank's elements
} Section;

static void add_elements(Cgns *cgns, const Section *section, const cgsize_t *data, cgsize_t size) {
    bool mixed = section->type == CGNS_ENUMV(MIXED);
    const cgsize_t *end = data + size;
    ElementType type = {};
    for (cgsize_t element = section->first; element <= section->last; element++) {
        cgsize_t code = mixed && data < end ? *data++ : (cgsize_t)section->type;
        if (code != type.code || !type.nodes)
            type = element_type(cgns, code);
        if (type.nodes > end - data)
            scanner_fail(cgns->scanner, "a section holds fewer elements than it claims");
        if (!scanner_ok(cgns->scanner))
            return;
        int corners = FAMILIES[type.family].corners;
        cgns->raw->corners_only |= type.nodes > corners;
        if (FAMILIES[type.family].dimension == cgns->raw->dimension) {
            add_cell(cgns, FAMILIES[type.family].shape, data, true);
        } else if (FAMILIES[type.family].dimension == cgns->raw->dimension - 1) {
            int zone = cgns_element_zone(cgns, element);
            add_face(cgns, zone == NO_ZONE ? section->zone : zone, corners, data);
        }
        data += type.nodes;
    }
}

// The room is that of the whole section, of which only the share's pages are ever touched:
// cg_ElementPartialSize is wrong for mixed sections in libcgns 3.4.
static void read_share(Cgns *cgns, const Section *section) {
    cgsize_t size = 0;
    if (!cgns_check(
            cgns, cg_ElementDataSize(cgns->file, cgns->base, cgns->block, section->index, &size)) ||
        !scanner_check_count(cgns->scanner, size, 1, "nodes of elements"))
        return;
    cgsize_t *data = NEW(cgsize_t, size);
    cgsize_t *offsets = NEW(cgsize_t, section->last - section->first + 2);
    int status =
        section->type == CGNS_ENUMV(MIXED)
            ? cg_poly_elements_partial_read(cgns->file, cgns->base, cgns->block, section->index,
                                            section->first, section->last, data, offsets, nullptr)
            : cg_elements_partial_read(cgns->file, cgns->base, cgns->block, section->index,
                                       section->first, section->last, data, nullptr);
    if (cgns_check(cgns, status))
        add_elements(cgns, section, data, size);
    free(offsets);
    free(data);
}

static void read_section(Cgns *cgns, int index) {
    Section section = {.index = index};
    char name[CGNS_NAME_SIZE];
    int sorted_faces = 0;
    int has_parents = 0;
    if (!cgns_check(cgns,
                    cg_section_read(cgns->file, cgns->base, cgns->block, index, name, &section.type,
                                    &section.first, &section.last, &sorted_faces, &has_parents)))
        return;
    if (section.type != CGNS_ENUMV(MIXED))
        element_type(cgns, (cgsize_t)section.type);
    section.zone = raw_add_zone(cgns->raw, name, 0);
    cgns->raw->zones.items[section.zone].seam = true;
    APPEND(cgns->runs, 0);

    int64_t count = scanner_check_count(cgns->scanner, (int64_t)section.last - section.first + 1, 1,
                                        "elements");
    section.last = section.first + (cgsize_t)share_start(count, cgns->ranks, cgns->rank + 1) - 1;
    section.first += (cgsize_t)share_start(count, cgns->ranks, cgns->rank);
    if (section.first <= section.last && scanner_ok(cgns->scanner))
        read_share(cgns, &section);
}

void cgns_read_sections(Cgns *cgns) {
    int sections = 0;
    cgns_check(cgns, cg_nsections(cgns->file, cgns->base, cgns->block, &sections));
    for (int index = 1; index <= sections && scanner_ok(cgns->scanner); index++)
        read_section(cgns, index);
}

void cgns_make_lattice(Cgns *cgns) {
    const cgsize_t *along = cgns->nodes_along;
    bool planar = cgns->directions == 2;
    cgsize_t row = along[0];
    cgsize_t layer = planar ? 0 : row * along[1];
    int64_t cells = (int64_t)(row - 1) * (along[1] - 1) * (planar ? 1 : along[2] - 1);
    APPEND(cgns->runs, 0);
    int64_t end = share_start(cells, cgns->ranks, cgns->rank + 1);
    for (int64_t cell = share_start(cells, cgns->ranks, cgns->rank); cell < end; cell++) {
        cgsize_t i = (cgsize_t)(cell % (row - 1));
        cgsize_t j = (cgsize_t)(cell / (row - 1) % (along[1] - 1));
        cgsize_t k = (cgsize_t)(cell / (row - 1) / (along[1] - 1));
        cgsize_t first = 1 + i + j * row + k * layer;
        cgsize_t nodes[MAX_SHAPE_CORNERS] = {first, first + 1, first + 1 + row, first + row};
        for (int corner = 0; corner < 4; corner++)
            nodes[4 + corner] = nodes[corner] + layer;
        bool outer =
            !i || i == row - 2 || !j || j == along[1] - 2 || (!planar && (!k || k == along[2] - 2));
        add_cell(cgns, planar ? SHAPE_QUADRILATERAL : SHAPE_HEXAHEDRON, nodes, outer);
    }
}
