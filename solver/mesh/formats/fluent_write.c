// One zone of nodes, single blanks and the usual winding, since other solvers' readers need them.
#include "solver/mesh/formats/fluent_write.h"

#include <errno.h>
#include <string.h>

#include "solver/mesh/formats/fluent.h"
#include "solver/mesh/numbering.h"

enum { NODE_ZONE = 1, CELL_ZONE = 2, FIRST_FACE_ZONE = 3 };

static const int CELL_TYPES[SHAPE_COUNT] = {
    [SHAPE_TRIANGLE] = 1,   [SHAPE_TETRAHEDRON] = 2, [SHAPE_QUADRILATERAL] = 3,
    [SHAPE_HEXAHEDRON] = 4, [SHAPE_PYRAMID] = 5,     [SHAPE_PRISM] = 6,
    [SHAPE_POLYGON] = 7,    [SHAPE_POLYHEDRON] = 7};

typedef struct {
    local_index cell;
    int side;
} Face;

typedef struct {
    FluentType type;
    char name[BOUNDARY_NAME_SIZE];
    LIST_OF(Face) faces;
    size_t first; // face number
} FaceZone;

typedef struct {
    const Mesh *mesh;
    FILE *file;
    Numbering nodes;
    LIST_OF(Vector3) positions;        // [nodes.count]
    LIST_OF(local_index) corner_nodes; // for each corner of each cell in turn
    size_t *first_corner;              // [cells]
    Numbering shifts;
    // The interior, the boundaries, then a periodic zone and its shadow for each shift.
    LIST_OF(FaceZone) zones;
} Writer;

static void add_zone(Writer *writer, FluentType type, const char *name) {
    FaceZone zone = {.type = type};
    snprintf(zone.name, sizeof zone.name, "%s", name);
    for (char *odd = zone.name; (odd = strpbrk(odd, " \t()\"\\;"));)
        *odd = '_';
    APPEND(writer->zones, zone);
}

static FluentType type_for(BoundaryKind kind) {
    for (const FluentType *type = FLUENT_TYPES; kind != KIND_UNKNOWN && type->name; type++)
        if (type->kind == kind)
            return *type;
    return type_for(KIND_WALL);
}

// Of a pair, the side whose neighbour must move back files both.
static void file_periodic_side(Writer *writer, Face face, const MeshSide *side) {
    int64_t shift = (side->shift[0] * 256 + side->shift[1]) * 256 + side->shift[2];
    if (shift > 0)
        return;
    int pair = numbering_add(&writer->shifts, &shift);
    int zone = 1 + writer->mesh->boundary_count + 2 * pair;
    if ((size_t)zone == writer->zones.count) {
        char name[BOUNDARY_NAME_SIZE];
        snprintf(name, sizeof name, "periodic-%d", pair + 1);
        add_zone(writer, (FluentType){"periodic", FACES_PERIODIC, KIND_UNKNOWN}, name);
        snprintf(name, sizeof name, "periodic-%d-shadow", pair + 1);
        add_zone(writer, (FluentType){"shadow", FACES_SHADOW, KIND_UNKNOWN}, name);
    }
    APPEND(writer->zones.items[zone].faces, face);
    APPEND(writer->zones.items[zone + 1].faces, (Face){(local_index)side->neighbour, side->twin});
}

static void file_cell(Writer *writer, local_index place) {
    const MeshCell *cell = mesh_cell(writer->mesh, place);
    const MeshCorner *corners = cell_corners(cell);
    writer->first_corner[place] = writer->corner_nodes.count;
    for (const MeshCorner *corner = corners; corner < corners + cell->corner_count; corner++) {
        local_index node = numbering_add(&writer->nodes, &corner->node);
        APPEND(writer->corner_nodes, node);
        if ((size_t)node == writer->positions.count)
            APPEND(writer->positions, corner->position);
    }
    for (Face face = {place, 0}; face.side < cell->side_count; face.side++) {
        const MeshSide *side = &cell_sides(cell)[face.side];
        if (side->shift[0] || side->shift[1] || side->shift[2])
            file_periodic_side(writer, face, side);
        else if (side->neighbour == NO_CELL)
            APPEND(writer->zones.items[1 + side->boundary].faces, face);
        else if (side->neighbour > place)
            APPEND(writer->zones.items[0].faces, face);
    }
}

static void write_nodes_and_cells(const Writer *writer, size_t faces) {
    const Mesh *mesh = writer->mesh;
    FILE *file = writer->file;
    unsigned cells = (unsigned)mesh->cell_count;
    fprintf(file, "(0 \"Written by Lockstep\")\n(2 %d)\n(10 (0 1 %zx 0 %d))\n", mesh->dimension,
            writer->nodes.count, mesh->dimension);
    fprintf(file, "(12 (0 1 %x 0 0))\n(13 (0 1 %zx 0 0))\n", cells, faces);
    fprintf(file, "(10 (%x 1 %zx 1 %d)(\n", NODE_ZONE, writer->nodes.count, mesh->dimension);
    for (size_t node = 0; node < writer->positions.count; node++)
        for (int axis = 0; axis < mesh->dimension; axis++)
            fprintf(file, "%.16e%c", writer->positions.items[node].at[axis],
                    axis + 1 < mesh->dimension ? ' ' : '\n');
    fprintf(file, "))\n(12 (%x 1 %x 1 0)(\n", CELL_ZONE, cells);
    for (local_index cell = 0; cell < mesh->cell_count; cell++)
        fprintf(file, "%d\n", CELL_TYPES[cell_shape(mesh_cell(mesh, cell))]);
    fputs("))\n", file);
}

// With a blank after it. printf would take most of the time of writing.
static char *put_hexadecimal(char *end, local_index number) {
    int digits = (32 - __builtin_clz((unsigned)number | 1) + 3) / 4;
    while (digits-- > 0)
        *end++ = "0123456789abcdef"[number >> 4 * digits & 15];
    *end++ = ' ';
    return end;
}

// The right-hand normal points into the first cell. In 2D that cell lies to the left.
static void write_face(const Writer *writer, Face face, bool interior) {
    const MeshCell *cell = mesh_cell(writer->mesh, face.cell);
    const MeshSide *side = &cell_sides(cell)[face.side];
    int count = side->vertex_count;
    const local_index *nodes = writer->corner_nodes.items + writer->first_corner[face.cell];
    char line[(UINT8_MAX + 3) * sizeof "7fffffff"];
    char *end = put_hexadecimal(line, count);
    for (int i = 0; i < count; i++)
        end = put_hexadecimal(end,
                              nodes[side_vertices(cell, side)[count == 2 ? i : count - 1 - i]] + 1);
    end = put_hexadecimal(end, face.cell + 1);
    end = put_hexadecimal(end, interior ? (local_index)side->neighbour + 1 : 0);
    end[-1] = '\n';
    fwrite(line, 1, (size_t)(end - line), writer->file);
}

static void write_zones(const Writer *writer) {
    FILE *file = writer->file;
    const FaceZone *zones = writer->zones.items;
    for (size_t i = 0; i < writer->zones.count; i++) {
        if (!zones[i].faces.count)
            continue;
        fprintf(file, "(13 (%zx %zx %zx %x %x)(\n", FIRST_FACE_ZONE + i, zones[i].first,
                zones[i].first + zones[i].faces.count - 1, (unsigned)zones[i].type.code,
                FACE_MIXED);
        for (size_t face = 0; face < zones[i].faces.count; face++)
            write_face(writer, zones[i].faces.items[face], i == 0);
        fputs("))\n", file);
    }
    for (size_t i = 1 + (size_t)writer->mesh->boundary_count; i < writer->zones.count; i += 2) {
        fprintf(file, "(18 (1 %zx %zx %zx)(\n", zones[i].faces.count, FIRST_FACE_ZONE + i,
                FIRST_FACE_ZONE + i + 1);
        for (size_t face = 0; face < zones[i].faces.count; face++)
            fprintf(file, "%zx %zx\n", zones[i].first + face, zones[i + 1].first + face);
        fputs("))\n", file);
    }
    fprintf(file, "(45 (%d fluid fluid)())\n", CELL_ZONE);
    for (size_t i = 0; i < writer->zones.count; i++)
        if (zones[i].faces.count)
            fprintf(file, "(45 (%zu %s %s)())\n", FIRST_FACE_ZONE + i, zones[i].type.name,
                    zones[i].name);
}

static void write_mesh(const Mesh *mesh, FILE *file) {
    Writer writer = {mesh, file, .nodes = {.key_words = 1}, .shifts = {.key_words = 1},
                     .first_corner = NEW(size_t, mesh->cell_count)};
    add_zone(&writer, (FluentType){"interior", FACES_INTERIOR, KIND_UNKNOWN}, "interior");
    for (int i = 0; i < mesh->boundary_count; i++)
        add_zone(&writer, type_for(mesh->boundaries[i].kind), mesh->boundaries[i].name);
    for (local_index cell = 0; cell < mesh->cell_count; cell++)
        file_cell(&writer, cell);
    size_t faces = 0;
    for (size_t zone = 0; zone < writer.zones.count; zone++) {
        writer.zones.items[zone].first = faces + 1;
        faces += writer.zones.items[zone].faces.count;
    }
    write_nodes_and_cells(&writer, faces);
    write_zones(&writer);
    for (size_t zone = 0; zone < writer.zones.count; zone++)
        free(writer.zones.items[zone].faces.items);
    free(writer.zones.items);
    free(writer.positions.items);
    free(writer.corner_nodes.items);
    free(writer.first_corner);
    numbering_free(&writer.shifts);
    numbering_free(&writer.nodes);
}

bool fluent_write(const Mesh *mesh, const char *path, Error *error) {
    FILE *file = fopen(path, "w");
    bool good = file;
    if (file) {
        write_mesh(mesh, file);
        good = !ferror(file);
        good &= !fclose(file);
    }
    return good || fail(error, STATUS_RUN_FAILED, "%s: cannot write: %s", path, strerror(errno));
}
