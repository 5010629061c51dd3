// AFLR3's UGRID: seven counts, then nodes, triangles, quadrilaterals, their surface ids, and the
// volume elements. A 2D grid has none of those, and ends in a counted list of edges with their
// ids. FUN3D's .mapbc beside the grid gives each id a boundary code and a name.
#include <endian.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "solver/mesh/formats/formats.h"
#include "solver/mesh/numbering.h"

typedef struct {
    const char *ending;
    int integer_bytes, real_bytes; // 0 for text
    bool big_endian;
    bool records; // Fortran's: one for the counts and one for the rest
} Encoding;

static const Encoding ENCODINGS[] = {
    {".b8.ugrid", 4, 8, true, false},  {".lb8.ugrid", 4, 8, false, false},
    {".b4.ugrid", 4, 4, true, false},  {".lb4.ugrid", 4, 4, false, false},
    {".r8.ugrid", 4, 8, true, true},   {".lr8.ugrid", 4, 8, false, true},
    {".r4.ugrid", 4, 4, true, true},   {".lr4.ugrid", 4, 4, false, true},
    {".b8l.ugrid", 8, 8, true, false}, {".lb8l.ugrid", 8, 8, false, false},
};

// In the file's order. `corners` gives each listed node its place in the shape.
static const struct {
    Shape shape;
    int corners[MAX_SHAPE_CORNERS];
} LISTS[] = {
    {SHAPE_TRIANGLE, {0, 1, 2}},       {SHAPE_QUADRILATERAL, {0, 1, 2, 3}},
    {SHAPE_TETRAHEDRON, {0, 1, 2, 3}}, {SHAPE_PYRAMID, {1, 0, 4, 2, 3}},
    {SHAPE_PRISM, {0, 1, 2, 3, 4, 5}}, {SHAPE_HEXAHEDRON, {0, 1, 2, 3, 4, 5, 6, 7}},
};
enum { SURFACE_LISTS = 2, LIST_COUNT = COUNT_OF(LISTS), HEADER_COUNTS = 1 + LIST_COUNT };

// FUN3D's codes. The walls 4075, 4100 and 4110 are rough, with a wall function and weakly imposed;
// a negative wall code marks a laminar region.
static const struct {
    int code;
    BoundaryKind kind;
} CODES[] = {
    {3000, KIND_SLIP_WALL}, {4000, KIND_WALL},      {-4000, KIND_WALL},     {4075, KIND_WALL},
    {-4075, KIND_WALL},     {4100, KIND_WALL},      {-4100, KIND_WALL},     {4110, KIND_WALL},
    {-4110, KIND_WALL},     {5000, KIND_FAR_FIELD}, {5025, KIND_FAR_FIELD}, {5050, KIND_FAR_FIELD},
    {5026, KIND_OUTFLOW},   {5051, KIND_OUTFLOW},   {5052, KIND_OUTFLOW},   {7012, KIND_OUTFLOW},
    {7031, KIND_OUTFLOW},   {7011, KIND_INFLOW},    {7036, KIND_INFLOW},    {7100, KIND_INFLOW},
    {6661, KIND_SYMMETRY},  {6662, KIND_SYMMETRY},  {6663, KIND_SYMMETRY},
};
enum { CODE_PERIODIC = 6100 };

typedef struct {
    Scanner *scanner;
    RawMesh *raw;
    Encoding encoding;
    Numbering surfaces; // by id, numbered as the zones of `raw`
    int64_t nodes, counts[LIST_COUNT];
} Ugrid;

// Without a mark in the name, as in UCNS3D's grid.ugrid, the counts tell: text has no zero bytes,
// and the wrong byte order makes them huge.
static Encoding find_encoding(const Scanner *scanner) {
    for (size_t i = 0; i < COUNT_OF(ENCODINGS); i++)
        if (path_ending(scanner->path, ENCODINGS[i].ending))
            return ENCODINGS[i];
    uint32_t counts[HEADER_COUNTS];
    if ((size_t)(scanner->end - scanner->next) < sizeof counts ||
        !memchr(scanner->next, 0, sizeof counts))
        return (Encoding){.ending = ".ugrid"};
    memcpy(counts, scanner->next, sizeof counts);
    int64_t excess = 0;
    for (int i = 0; i < HEADER_COUNTS; i++)
        excess += (int64_t)le32toh(counts[i]) - (int64_t)be32toh(counts[i]);
    return (Encoding){".ugrid", 4, 8, excess > 0, false};
}

static int64_t read_integer(const Ugrid *ugrid) {
    int bytes = ugrid->encoding.integer_bytes;
    return bytes ? scan_binary_integer(ugrid->scanner, bytes) : scan_integer(ugrid->scanner, 10);
}

static void skip_record_lengths(const Ugrid *ugrid, int count) {
    for (; ugrid->encoding.records && count > 0; count--)
        scan_binary_integer(ugrid->scanner, 4);
}

static int zone_for(Ugrid *ugrid, int64_t surface) {
    local_index zone = numbering_add(&ugrid->surfaces, &surface);
    if ((size_t)zone == ugrid->raw->zones.count) {
        char name[BOUNDARY_NAME_SIZE];
        snprintf(name, sizeof name, "%" PRId64, surface);
        raw_add_zone(ugrid->raw, name, 0);
    }
    return zone;
}

static void read_map_line(Ugrid *ugrid, Scanner *scanner) {
    int place = zone_for(ugrid, scan_integer(scanner, 10));
    RawZone *zone = &ugrid->raw->zones.items[place];
    int64_t code = scan_integer(scanner, 10);
    for (size_t i = 0; i < COUNT_OF(CODES); i++)
        if (CODES[i].code == code)
            zone->kind = CODES[i].kind;
    zone->periodic = zone->across_box = code == CODE_PERIODIC;
    if (!scan_line_ends(scanner))
        scan_word(scanner, zone->name, sizeof zone->name);
    scan_skip_line(scanner);
}

// False if there is none by the grid's name up to `ending`.
static bool read_map(Ugrid *ugrid, const char *ending) {
    const char *grid = ugrid->scanner->path;
    char *path = format_text("%.*s.mapbc", (int)(path_ending(grid, ending) - grid), grid);
    bool exists = !access(path, F_OK);
    if (exists) {
        Scanner scanner;
        scanner_open(&scanner, ugrid->scanner->comm, path, ugrid->scanner->error);
        first_character(&scanner);
        int64_t left = scanner_check_count(&scanner, scan_integer(&scanner, 10), 4, "surfaces");
        scan_skip_line(&scanner);
        for (; left > 0 && scanner_ok(&scanner); left--)
            read_map_line(ugrid, &scanner);
        scanner_close(&scanner);
    }
    free(path);
    return exists;
}

static void read_header(Ugrid *ugrid) {
    Scanner *scanner = ugrid->scanner;
    // Text needs a digit and a blank.
    int integer = ugrid->encoding.integer_bytes ? ugrid->encoding.integer_bytes : 2;
    int real = ugrid->encoding.real_bytes ? ugrid->encoding.real_bytes : 2;
    skip_record_lengths(ugrid, 1);
    ugrid->nodes = scanner_check_count(scanner, read_integer(ugrid), 3 * real, "nodes");
    int64_t bytes = ugrid->nodes * 3 * real;
    ugrid->raw->dimension = 2;
    for (int list = 0; list < LIST_COUNT; list++) {
        int each = (SHAPES[LISTS[list].shape].corner_count + (list < SURFACE_LISTS)) * integer;
        ugrid->counts[list] = scanner_check_count(scanner, read_integer(ugrid), each, "elements");
        bytes += ugrid->counts[list] * each;
        if (list >= SURFACE_LISTS && ugrid->counts[list])
            ugrid->raw->dimension = 3;
    }
    scanner_check_count(scanner, bytes, 1, "bytes of nodes and elements");
    skip_record_lengths(ugrid, 2);
}

// Returns the number of elements.
static int64_t read_lists(const Ugrid *ugrid, int first, int end, bool as_cells) {
    Scanner *scanner = ugrid->scanner;
    int64_t id = 0;
    for (int list = first; list < end; list++)
        for (int64_t left = ugrid->counts[list]; left > 0 && scanner_ok(scanner); left--) {
            RawElement element = {.id = id++, .shape = LISTS[list].shape};
            int corners = SHAPES[element.shape].corner_count;
            for (int node = 0; node < corners; node++)
                element.nodes[LISTS[list].corners[node]] = read_integer(ugrid);
            element.line = scanner->line;
            if (!scanner_keeps(scanner))
                continue;
            if (as_cells)
                APPEND(ugrid->raw->elements, element);
            else
                raw_add_boundary_face(ugrid->raw, element.id, element.line, NO_ZONE, corners,
                                      element.nodes);
        }
    return id;
}

static void read_volume_grid(Ugrid *ugrid) {
    RawMesh *raw = ugrid->raw;
    int64_t faces = read_lists(ugrid, 0, SURFACE_LISTS, false);
    RawFace *kept = (RawFace *)face_list_next(&raw->faces, nullptr);
    for (int64_t id = 0; id < faces && scanner_ok(ugrid->scanner); id++) {
        int zone = zone_for(ugrid, read_integer(ugrid));
        if (kept && kept->id == id) {
            kept->zone = zone;
            kept = (RawFace *)face_list_next(&raw->faces, kept);
        }
    }
    raw->global_cells = read_lists(ugrid, SURFACE_LISTS, LIST_COUNT, true);
}

static void read_planar_grid(Ugrid *ugrid) {
    Scanner *scanner = ugrid->scanner;
    ugrid->raw->global_cells = read_lists(ugrid, 0, SURFACE_LISTS, true);
    for (int64_t left = ugrid->raw->global_cells; left > 0 && scanner_ok(scanner); left--)
        read_integer(ugrid);
    skip_record_lengths(ugrid, 1);
    if (ugrid->encoding.integer_bytes ? !scanner_has_more(scanner) : scan_peek(scanner) == EOF)
        return;
    skip_record_lengths(ugrid, 1);
    int64_t edges = scanner_check_count(scanner, read_integer(ugrid), 6, "edges");
    skip_record_lengths(ugrid, 2);
    for (int64_t id = 0; id < edges && scanner_ok(scanner); id++) {
        global_index nodes[2];
        nodes[0] = read_integer(ugrid);
        nodes[1] = read_integer(ugrid);
        int zone = zone_for(ugrid, read_integer(ugrid));
        if (scanner_keeps(scanner))
            raw_add_boundary_face(ugrid->raw, id, scanner->line, zone, 2, nodes);
    }
}

bool is_ugrid(Scanner *scanner) {
    return path_ending(scanner->path, ".ugrid");
}

void read_ugrid(Scanner *scanner, RawMesh *raw) {
    Ugrid ugrid = {scanner, raw, find_encoding(scanner), .surfaces = {.key_words = 1}};
    scanner->swapped = ugrid.encoding.big_endian != (BYTE_ORDER == BIG_ENDIAN);
    if (!ugrid.encoding.integer_bytes)
        first_character(scanner);
    read_header(&ugrid);
    if (!read_map(&ugrid, ugrid.encoding.ending))
        read_map(&ugrid, ".ugrid");
    for (int64_t id = 1; id <= ugrid.nodes && scanner_ok(scanner); id++)
        read_node(scanner, raw, id, 3, ugrid.encoding.real_bytes);
    if (raw->dimension == 3)
        read_volume_grid(&ugrid);
    else
        read_planar_grid(&ugrid);
    numbering_free(&ugrid.surfaces);
}
