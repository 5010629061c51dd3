// Fluent meshes and case files: a list of sections `(index (header) (body))`. Headers and text
// bodies are hexadecimal and count from 1. Adding 2000 to an index makes its body binary with
// 4-byte reals, and 3000 with 8-byte reals.
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "solver/mesh/formats/fluent.h"
#include "solver/mesh/numbering.h"

enum {
    SECTION_HEADING = 1, // and 0, a comment
    SECTION_DIMENSION = 2,
    SECTION_NODES = 10,
    SECTION_CELLS = 12,
    SECTION_FACES = 13,
    SECTION_PERIODIC = 18,
    SECTION_ZONE = 39,
    SECTION_MESH_ZONE = 45,
    SECTION_CELL_TREE = 58,
    SECTION_FACE_TREE = 59,
};

const FluentType FLUENT_TYPES[] = {
    {"wall", FACES_WALL, KIND_WALL},
    {"symmetry", 7, KIND_SYMMETRY},
    {"pressure-far-field", 9, KIND_FAR_FIELD},
    {"velocity-inlet", 10, KIND_INFLOW},
    {"pressure-inlet", 4, KIND_INFLOW},
    {"mass-flow-inlet", 20, KIND_INFLOW},
    {"pressure-outlet", 5, KIND_OUTFLOW},
    {"outflow", 36, KIND_OUTFLOW},
    {"interface", FACES_INTERFACE, KIND_UNKNOWN},
    {nullptr, 0, KIND_UNKNOWN},
};

// Zone 0 declares the total.
typedef struct {
    int64_t zone, first, last, kind, form;
} Header;

typedef struct {
    int64_t declared, found;
    long line; // of the declaration
} Tally;

typedef struct {
    Scanner *scanner;
    RawMesh *raw;
    int real_bytes;      // of this section; 0 for text
    LIST_OF(bool) typed; // [zones.count] by a zone section, which overrules the faces' header
    Numbering zones;     // by Fluent's id, numbered as in `raw`
    Tally nodes, faces, cells;
    int64_t highest_cell; // that a face names
    long highest_cell_line;
} Fluent;

static RawZone *zone_with_id(Fluent *fluent, int64_t id) {
    local_index zone = numbering_add(&fluent->zones, &id);
    if ((size_t)zone == fluent->raw->zones.count) {
        char name[BOUNDARY_NAME_SIZE];
        snprintf(name, sizeof name, "zone-%" PRId64, id);
        raw_add_zone(fluent->raw, name, fluent->scanner->line);
        APPEND(fluent->typed, false);
    }
    return &fluent->raw->zones.items[zone];
}

// Takes the rest of the innermost open list. Scheme data has escapes; comments do not.
static void close_list(Scanner *scanner, bool escapes) {
    bool quoted = false;
    for (int64_t depth = 1; depth > 0 && scanner_ok(scanner);) {
        int character = scan_character(scanner);
        if (character == '\\' && escapes)
            scan_character(scanner);
        else if (character == '"')
            quoted = !quoted;
        else if (!quoted)
            depth += (character == '(') - (character == ')');
    }
}

// Returns the number of fields.
static size_t read_fields(Scanner *scanner, int64_t fields[5]) {
    size_t count = 0;
    scan_expect(scanner, "(");
    while (count < 5 && scan_peek(scanner) != ')')
        fields[count++] = scan_integer(scanner, 16);
    scan_expect(scanner, ")");
    return count;
}

static Header read_header(Scanner *scanner, Tally *tally, const char *items) {
    int64_t fields[5] = {};
    if (read_fields(scanner, fields) < 3)
        scanner_fail(scanner, "the header of these %s needs a zone and a range", items);
    Header header = {fields[0], fields[1], fields[2], fields[3], fields[4]};
    int64_t count = scanner_check_count(scanner, header.last - header.first + 1, 4, items);
    if (header.zone == 0)
        *tally = (Tally){header.last, tally->found, scanner->line};
    else
        tally->found += count;
    return header;
}

static int64_t read_index(const Fluent *fluent) {
    return fluent->real_bytes ? scan_binary_integer(fluent->scanner, 4)
                              : scan_integer(fluent->scanner, 16);
}

static void set_dimension(Fluent *fluent, int64_t dimension) {
    int known = fluent->raw->dimension;
    if ((dimension != 2 && dimension != 3) || (known && dimension != known))
        scanner_fail(fluent->scanner, "the dimension must be given as 2 or 3, the same throughout");
    else
        fluent->raw->dimension = (int)dimension;
}

static void read_nodes(Fluent *fluent) {
    Scanner *scanner = fluent->scanner;
    Header header = read_header(scanner, &fluent->nodes, "nodes");
    if (header.zone == 0 || header.last < header.first)
        return;
    set_dimension(fluent, header.form ? header.form : fluent->raw->dimension);
    scan_expect(scanner, "(");
    for (int64_t id = header.first; id <= header.last && scanner_ok(scanner); id++)
        read_node(scanner, fluent->raw, id, fluent->raw->dimension, fluent->real_bytes);
    scan_expect(scanner, ")");
}

static void read_face_cells(Fluent *fluent, const Header *header, RawFace *face) {
    Scanner *scanner = fluent->scanner;
    int64_t cells[2];
    for (int i = 0; i < 2; i++) {
        cells[i] = read_index(fluent);
        if (cells[i] > fluent->highest_cell) {
            fluent->highest_cell = cells[i];
            fluent->highest_cell_line = scanner->line;
        }
    }
    bool two_sided = cells[0] && cells[1];
    if (cells[0] < 0 || cells[1] < 0 || cells[0] == cells[1] ||
        (header->kind == FACES_INTERIOR && !two_sided)) {
        scanner_fail(scanner, "this face cannot lie between cells %" PRId64 " and %" PRId64,
                     cells[0], cells[1]);
        return;
    }
    face->cells[0] = cells[0] - 1;
    face->cells[1] = cells[1] - 1;
    if (two_sided && header->kind != FACES_WALL)
        face->zone = NO_ZONE;
}

static void read_face(Fluent *fluent, const Header *header, int64_t id, int zone) {
    Scanner *scanner = fluent->scanner;
    bool counted = header->form == FACE_MIXED || header->form == FACE_POLYGON;
    int64_t count = counted ? read_index(fluent) : header->form;
    if (fluent->raw->dimension == 2 ? count != 2 : count < 3 || count > MAX_FACE_VERTICES) {
        scanner_fail(scanner, "a face of a %dD mesh cannot have %" PRId64 " nodes",
                     fluent->raw->dimension, count);
        return;
    }
    global_index nodes[MAX_FACE_VERTICES];
    for (int vertex = 0; vertex < count; vertex++)
        nodes[vertex] = read_index(fluent);
    RawFace face = {.id = id, .line = scanner->line, .zone = zone, .node_count = (int32_t)count};
    read_face_cells(fluent, header, &face);
    if (scanner_keeps(scanner))
        face_list_add(&fluent->raw->faces, &face, nodes);
}

static void set_type(RawZone *zone, const FluentType *type) {
    zone->kind = type->kind;
    zone->seam = type->code == FACES_INTERFACE;
}

static void read_faces(Fluent *fluent) {
    Scanner *scanner = fluent->scanner;
    Header header = read_header(scanner, &fluent->faces, "faces");
    if (header.zone == 0 || header.last < header.first)
        return;
    set_dimension(fluent, fluent->raw->dimension);
    RawZone *zone = zone_with_id(fluent, header.zone);
    zone->line = scanner->line;
    zone->fluent_type = header.kind;
    if (!zone->periodic) // a later section 18 clears across_box
        zone->periodic = zone->across_box =
            header.kind == FACES_PERIODIC || header.kind == FACES_SHADOW;
    for (const FluentType *type = FLUENT_TYPES; type->name; type++)
        if (type->code == header.kind && !fluent->typed.items[zone - fluent->raw->zones.items]) {
            set_type(zone, type);
            break;
        }
    scan_expect(scanner, "(");
    for (int64_t id = header.first; id <= header.last && scanner_ok(scanner); id++)
        read_face(fluent, &header, id, (int)(zone - fluent->raw->zones.items));
    scan_expect(scanner, ")");
}

static void read_periodic_pairs(Fluent *fluent) {
    Scanner *scanner = fluent->scanner;
    int64_t fields[5] = {}; // first, last, zone, shadow zone
    if (read_fields(scanner, fields) != 4)
        scanner_fail(scanner, "the header of periodic pairs needs a range and two zones");
    int64_t count = scanner_check_count(scanner, fields[1] - fields[0] + 1, 4, "periodic pairs");
    if (!count)
        return;
    for (int index = 2; index < 4; index++) {
        RawZone *zone = zone_with_id(fluent, fields[index]);
        zone->periodic = true;
        zone->across_box = false;
    }
    RawPair pair = start_pairing(scanner, fluent->raw);
    scan_expect(scanner, "(");
    for (; count > 0 && scanner_ok(scanner); count--, pair.leading = false) {
        pair.master = read_index(fluent);
        pair.copy = read_index(fluent);
        pair.line = scanner->line;
        if (scanner_keeps(scanner))
            APPEND(fluent->raw->face_pairs, pair);
    }
    scan_expect(scanner, ")");
}

// Here alone the zone's id is decimal.
static void read_zone_name(Fluent *fluent) {
    Scanner *scanner = fluent->scanner;
    scan_expect(scanner, "(");
    RawZone *zone = zone_with_id(fluent, scan_integer(scanner, 10));
    char kind[BOUNDARY_NAME_SIZE];
    scan_word(scanner, kind, sizeof kind);
    const FluentType *type = FLUENT_TYPES;
    while (type->name && strcasecmp(type->name, kind) != 0)
        type++;
    set_type(zone, type);
    fluent->typed.items[zone - fluent->raw->zones.items] = true;
    scan_word(scanner, zone->name, sizeof zone->name);
    close_list(scanner, true);
}

static void read_section(Fluent *fluent) {
    Scanner *scanner = fluent->scanner;
    scan_expect(scanner, "(");
    int64_t index = scan_integer(scanner, 10);
    fluent->real_bytes = index / 1000 == 2 ? 4 : index / 1000 == 3 ? 8 : 0;
    switch (fluent->real_bytes ? index % 1000 : index) {
    case SECTION_DIMENSION:
        set_dimension(fluent, scan_integer(scanner, 10));
        break;
    case SECTION_NODES:
        read_nodes(fluent);
        break;
    case SECTION_CELLS: // their shapes follow from their faces
        read_header(scanner, &fluent->cells, "cells");
        break;
    case SECTION_FACES:
        read_faces(fluent);
        break;
    case SECTION_PERIODIC:
        read_periodic_pairs(fluent);
        break;
    case SECTION_ZONE:
    case SECTION_MESH_ZONE:
        read_zone_name(fluent);
        break;
    case SECTION_CELL_TREE:
    case SECTION_FACE_TREE:
        scanner_fail(scanner, "the mesh has hanging nodes, which are not supported");
        break;
    default:
        break;
    }
    if (fluent->real_bytes)
        scan_past(scanner, "End of Binary Section");
    close_list(scanner, index > SECTION_HEADING);
}

static void check_tally(const Scanner *scanner, const Tally *tally, const char *items) {
    if (!tally->found || (tally->declared && tally->declared != tally->found))
        error_set_at(scanner->error, scanner->path, tally->declared ? tally->line : scanner->line,
                     "the file is truncated or corrupt: it declares %" PRId64
                     " %s and holds %" PRId64,
                     tally->declared, items, tally->found);
}

bool is_fluent(Scanner *scanner) {
    first_character(scanner);
    // UCNS3D skips what precedes the first section, and its own test grid has a stray digit there.
    size_t digit_count = strspn(scanner->next, "0123456789");
    bool has_section = scanner->next[digit_count] == '(';
    scanner->next += has_section ? digit_count : 0;
    return has_section;
}

void read_fluent(Scanner *scanner, RawMesh *raw) {
    Fluent fluent = {.scanner = scanner, .raw = raw, .zones = {.key_words = 1}};
    while (scan_peek(scanner) != EOF)
        read_section(&fluent);
    numbering_free(&fluent.zones);
    free(fluent.typed.items);

    check_tally(scanner, &fluent.nodes, "nodes");
    check_tally(scanner, &fluent.faces, "faces");
    check_tally(scanner, &fluent.cells, "cells");
    raw->cells_from_faces = true;
    raw->global_cells = fluent.cells.found;
    if (fluent.highest_cell > raw->global_cells)
        error_set_at(scanner->error, scanner->path, fluent.highest_cell_line,
                     "this face names cell %" PRId64 ", but the mesh has %" PRId64 " cells",
                     fluent.highest_cell, raw->global_cells);
    if (raw->global_cells > fluent.faces.found)
        error_set_at(scanner->error, scanner->path, fluent.cells.line,
                     "%" PRId64 " faces cannot enclose %" PRId64 " cells", fluent.faces.found,
                     raw->global_cells);
}
