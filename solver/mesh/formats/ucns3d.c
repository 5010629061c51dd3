// UCNS3D's native grid: GRID.cel, GRID.vrt and GRID.bnd in one folder. Each is a list of Fortran
// unformatted records, which have their length before and after them, and start with an id.
#include <byteswap.h>
#include <inttypes.h>
#include <string.h>

#include "solver/mesh/formats/formats.h"

enum { INTEGER = 4, REAL = 8, FACE_SLOTS = 4 };
enum { CELL_BYTES_2D = 5 * INTEGER, CELL_BYTES_3D = 9 * INTEGER };
enum { CODE_PERIODIC = 5, CODE_ROTATIONAL = 50 };

static const RawZone ZONES[] = {
    [1] = {"inflow", .kind = KIND_INFLOW},
    [2] = {"outflow", .kind = KIND_OUTFLOW},
    [3] = {"symmetry", .kind = KIND_SYMMETRY},
    [4] = {"wall", .kind = KIND_WALL},
    [CODE_PERIODIC] = {"periodic", .periodic = true, .across_box = true},
    [6] = {"far-field", .kind = KIND_FAR_FIELD},
};

// Every cell is a hexahedron or a quadrilateral, some of whose corners repeat the one before.
static const struct {
    int slots;
    unsigned repeats; // a bit for each slot
    Shape shape;
} COLLAPSES[] = {
    {8, 0x88, SHAPE_PRISM},
    {8, 0xe0, SHAPE_PYRAMID},
    {8, 0xe8, SHAPE_TETRAHEDRON},
    {4, 0x08, SHAPE_TRIANGLE},
};

static int64_t read_integer(Scanner *scanner) {
    return scan_binary_integer(scanner, INTEGER);
}

static void expect_length(Scanner *scanner, int bytes) {
    int64_t length = read_integer(scanner);
    if (length != bytes)
        scanner_fail(scanner, "expected a Fortran record of %d bytes but found one of %" PRId64,
                     bytes, length);
}

// Returns a bit for each slot that repeats the one before.
static unsigned read_slots(Scanner *scanner, int slots, global_index *nodes) {
    unsigned repeats = 0;
    for (int slot = 0; slot < slots; slot++) {
        nodes[slot] = read_integer(scanner);
        repeats |= (unsigned)(slot && nodes[slot] == nodes[slot - 1]) << slot;
    }
    return repeats;
}

static void read_cell(Scanner *scanner, RawMesh *raw) {
    int slots = raw->dimension == 2 ? 4 : 8;
    RawElement element = {.id = raw->global_cells++,
                          .shape = slots == 4 ? SHAPE_QUADRILATERAL : SHAPE_HEXAHEDRON};
    read_integer(scanner);
    unsigned repeats = read_slots(scanner, slots, element.nodes);
    for (size_t i = 0; i < COUNT_OF(COLLAPSES); i++) {
        if (COLLAPSES[i].slots != slots || COLLAPSES[i].repeats != repeats)
            continue;
        element.shape = COLLAPSES[i].shape;
        for (int slot = 0, corner = 0; slot < slots; slot++)
            if (!(repeats >> slot & 1))
                element.nodes[corner++] = element.nodes[slot];
    }
    if (scanner_keeps(scanner))
        APPEND(raw->elements, element);
}

static void read_vertex(Scanner *scanner, RawMesh *raw) {
    read_node(scanner, raw, read_integer(scanner), raw->dimension, REAL);
}

static int zone_for(Scanner *scanner, RawMesh *raw, int64_t code) {
    if (code == CODE_ROTATIONAL)
        scanner_fail(scanner, "boundary code 50 is rotational periodicity, which is not supported");
    if (code > 0 && code < (int64_t)COUNT_OF(ZONES))
        return (int)code;
    char name[BOUNDARY_NAME_SIZE];
    snprintf(name, sizeof name, "code-%" PRId64, code);
    for (size_t zone = 0; zone < raw->zones.count; zone++)
        if (!strcmp(raw->zones.items[zone].name, name))
            return (int)zone;
    return raw_add_zone(raw, name, 0);
}

static void read_face(Scanner *scanner, RawMesh *raw) {
    global_index id = read_integer(scanner);
    global_index nodes[FACE_SLOTS];
    bool triangle = read_slots(scanner, FACE_SLOTS, nodes) >> 3;
    int zone = zone_for(scanner, raw, read_integer(scanner));
    if (scanner_keeps(scanner))
        raw_add_boundary_face(raw, id, 0, zone, raw->dimension == 2 ? 2 : 4 - triangle, nodes);
}

static void read_records(Scanner *scanner, RawMesh *raw, int bytes, FormatReader *read_record) {
    while (scanner_has_more(scanner)) {
        expect_length(scanner, bytes);
        read_record(scanner, raw);
        expect_length(scanner, bytes);
    }
}

static void read_companion(const Scanner *cells, const char *extension, RawMesh *raw, int bytes,
                           FormatReader *read_record) {
    const char *ending = path_ending(cells->path, ".cel");
    char *path = format_text("%.*s%s%s", (int)(ending - cells->path), cells->path, extension,
                             ending + strlen(".cel"));
    Scanner scanner;
    if (scanner_open(&scanner, cells->comm, path, cells->error)) {
        scanner.swapped = cells->swapped;
        read_records(&scanner, raw, bytes, read_record);
    }
    scanner_close(&scanner);
    free(path);
}

bool is_ucns3d(Scanner *scanner) {
    return path_ending(scanner->path, ".cel");
}

void read_ucns3d(Scanner *scanner, RawMesh *raw) {
    uint32_t bytes = 0;
    memcpy(&bytes, scanner->next, sizeof bytes);
    scanner->swapped = bswap_32(bytes) < bytes;
    raw->dimension = bytes == CELL_BYTES_2D || bswap_32(bytes) == CELL_BYTES_2D ? 2 : 3;
    for (size_t code = 0; code < COUNT_OF(ZONES); code++)
        APPEND(raw->zones, ZONES[code]);
    read_records(scanner, raw, raw->dimension == 2 ? CELL_BYTES_2D : CELL_BYTES_3D, read_cell);
    read_companion(scanner, ".vrt", raw, INTEGER + raw->dimension * REAL, read_vertex);
    read_companion(scanner, ".bnd", raw, (FACE_SLOTS + 2) * INTEGER, read_face);
}
