// SU2's text format: lines `KEYWORD= value`, some followed by a list with one item on each line.
// Nodes count from 0 in the order listed. A line may end in an index, and % starts a comment.
#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

#include "solver/mesh/formats/formats.h"

// Codes and corner order are VTK's. Its prism is the mirror image of ours, which assembly mends.
static const struct {
    int code, dimension, corners;
    Shape shape;
} TYPES[] = {
    {10, 3, 4, SHAPE_TETRAHEDRON}, {12, 3, 8, SHAPE_HEXAHEDRON}, {13, 3, 6, SHAPE_PRISM},
    {14, 3, 5, SHAPE_PYRAMID},     {5, 2, 3, SHAPE_TRIANGLE},    {9, 2, 4, SHAPE_QUADRILATERAL},
    {3, 1, 2, SHAPE_POLYGON},
};

enum { NOT_GIVEN = -1 };

typedef struct {
    Scanner *scanner;
    RawMesh *raw;
    int64_t cells, nodes, markers; // as declared
    int64_t markers_found, faces_found;
} Su2;

// Returns the first character after any comments.
static int skip_comments(Scanner *scanner) {
    int next;
    while ((next = scan_peek(scanner)) == '%')
        scan_skip_line(scanner);
    return next;
}

static bool accept_keyword(Scanner *scanner, const char *keyword) {
    skip_comments(scanner);
    if (!scan_accept(scanner, keyword))
        return false;
    scan_expect(scanner, "=");
    return true;
}

static int64_t read_count(Scanner *scanner, int bytes, const char *items) {
    int64_t count = scanner_check_count(scanner, scan_integer(scanner, 10), bytes, items);
    scan_skip_line(scanner);
    return count;
}

static void read_total(const Su2 *su2, int64_t *total, int bytes, const char *items) {
    if (!su2->raw->dimension)
        scanner_fail(su2->scanner, "NDIME must come before the %s", items);
    if (*total != NOT_GIVEN)
        scanner_fail(su2->scanner, "the %s are listed twice", items);
    *total = read_count(su2->scanner, bytes, items);
}

// A short line would otherwise borrow from the next.
static void end_item(Scanner *scanner, long line) {
    if (scanner->line != line)
        error_set_at(scanner->error, scanner->path, line, "this line has too few numbers");
    scan_skip_line(scanner);
}

// Returns the number of corners.
static int read_element(Scanner *scanner, int dimension, RawElement *element) {
    skip_comments(scanner);
    element->line = scanner->line;
    int64_t code = scan_integer(scanner, 10);
    for (size_t type = 0; type < COUNT_OF(TYPES); type++) {
        if (TYPES[type].code != code || TYPES[type].dimension != dimension)
            continue;
        element->shape = TYPES[type].shape;
        for (int corner = 0; corner < TYPES[type].corners; corner++)
            element->nodes[corner] = scan_integer(scanner, 10);
        end_item(scanner, element->line);
        return TYPES[type].corners;
    }
    scanner_fail(scanner, "type %" PRId64 " is not a linear element of dimension %d", code,
                 dimension);
    return 0;
}

static void read_cells(Su2 *su2) {
    read_total(su2, &su2->cells, 8, "elements");
    for (int64_t id = 0; id < su2->cells && scanner_ok(su2->scanner); id++) {
        RawElement element = {.id = id};
        read_element(su2->scanner, su2->raw->dimension, &element);
        if (scanner_keeps(su2->scanner))
            APPEND(su2->raw->elements, element);
    }
}

static void read_nodes(Su2 *su2) {
    Scanner *scanner = su2->scanner;
    read_total(su2, &su2->nodes, 4, "points");
    for (int64_t id = 0; id < su2->nodes && scanner_ok(scanner); id++) {
        skip_comments(scanner);
        long line = scanner->line;
        read_node(scanner, su2->raw, id, su2->raw->dimension, 0);
        end_item(scanner, line);
    }
}

static void read_marker(Su2 *su2) {
    Scanner *scanner = su2->scanner;
    int zone = raw_add_zone(su2->raw, "", scanner->line);
    char *name = su2->raw->zones.items[zone].name;
    scan_line(scanner, name, BOUNDARY_NAME_SIZE);
    if (!strcasecmp(name, "SEND_RECEIVE"))
        scanner_fail(scanner, "the mesh has halo cells from partitioning or from SU2's old "
                              "periodic preprocessing; use the original mesh");
    if (!accept_keyword(scanner, "MARKER_ELEMS"))
        scan_expect(scanner, "MARKER_ELEMS=");
    for (int64_t left = read_count(scanner, 6, "faces"); left > 0 && scanner_ok(scanner); left--) {
        RawElement face = {.id = su2->faces_found++};
        int corners = read_element(scanner, su2->raw->dimension - 1, &face);
        if (scanner_keeps(scanner))
            raw_add_boundary_face(su2->raw, face.id, face.line, zone, corners, face.nodes);
    }
    su2->markers_found++;
}

static void read_dimension(const Su2 *su2) {
    int64_t dimension = scan_integer(su2->scanner, 10);
    if ((dimension != 2 && dimension != 3) || su2->raw->dimension)
        scanner_fail(su2->scanner, "NDIME must be given once, as 2 or 3");
    else
        su2->raw->dimension = (int)dimension;
    scan_skip_line(su2->scanner);
}

// Such as the FFD boxes of shape design, with their data.
static void skip_section(Scanner *scanner) {
    if (!isalpha(scan_peek(scanner)))
        scanner_fail(scanner, "expected a keyword; the list above is longer than its count says");
    do
        scan_skip_line(scanner);
    while (skip_comments(scanner) != EOF && !isalpha(scan_peek(scanner)));
}

static void read_section(Su2 *su2) {
    Scanner *scanner = su2->scanner;
    if (accept_keyword(scanner, "NDIME"))
        read_dimension(su2);
    else if (accept_keyword(scanner, "NELEM"))
        read_cells(su2);
    else if (accept_keyword(scanner, "NPOIN"))
        read_nodes(su2);
    else if (accept_keyword(scanner, "NMARK"))
        read_total(su2, &su2->markers, 24, "markers");
    else if (accept_keyword(scanner, "MARKER_TAG"))
        read_marker(su2);
    else if (!accept_keyword(scanner, "NZONE"))
        skip_section(scanner);
    else if (scan_integer(scanner, 10) != 1)
        scanner_fail(scanner, "the mesh has several zones, which meet at non-conforming "
                              "interfaces; only one zone is supported");
}

bool is_su2(Scanner *scanner) {
    first_character(scanner);
    skip_comments(scanner);
    return !strncasecmp(scanner->next, "NDIME", 5) || !strncasecmp(scanner->next, "NZONE", 5) ||
           !strncasecmp(scanner->next, "IZONE", 5) || path_ending(scanner->path, ".su2");
}

void read_su2(Scanner *scanner, RawMesh *raw) {
    Su2 su2 = {scanner, raw, .cells = NOT_GIVEN, .nodes = NOT_GIVEN, .markers = NOT_GIVEN};
    while (skip_comments(scanner) != EOF)
        read_section(&su2);
    if (su2.cells == NOT_GIVEN || su2.nodes == NOT_GIVEN || su2.markers == NOT_GIVEN)
        scanner_fail(scanner, "the file is truncated: it needs NELEM, NPOIN and NMARK");
    if (su2.markers != su2.markers_found)
        scanner_fail(scanner, "the file declares %" PRId64 " markers and holds %" PRId64,
                     su2.markers, su2.markers_found);
    raw->global_cells = su2.cells;
}
