// Gmsh's MSH format, versions 2.2 and 4.1, text and binary: all but the elements.
#include "solver/mesh/formats/gmsh.h"

#include <inttypes.h>
#include <strings.h>

enum { AFFINE_SIZE = 16 }; // a 4 x 4 matrix, by rows

typedef struct {
    int64_t dimension, group;
    char name[BOUNDARY_NAME_SIZE];
} GroupName;

// Sections that may come before or after the elements that they describe.
typedef struct {
    LIST_OF(GroupName) names;
    Numbering periodic_entities; // {dimension, entity}
    Numbering unpaired_entities; // those of them whose nodes the file does not pair
    bool periodic_dimension[4];
} Notes;

int64_t gmsh_integer(const Gmsh *gmsh) {
    return gmsh->binary ? scan_binary_integer(gmsh->scanner, 4) : scan_integer(gmsh->scanner, 10);
}

int64_t gmsh_size(const Gmsh *gmsh) {
    return gmsh->binary ? scan_binary_integer(gmsh->scanner, gmsh->size_bytes)
                        : scan_integer(gmsh->scanner, 10);
}

double gmsh_real(const Gmsh *gmsh) {
    return gmsh->binary ? scan_binary_real(gmsh->scanner, 8) : scan_real(gmsh->scanner);
}

int64_t gmsh_count(const Gmsh *gmsh, const char *items) {
    return scanner_check_count(gmsh->scanner, gmsh_size(gmsh), 2, items);
}

void gmsh_start_data(Gmsh *gmsh) {
    gmsh->binary = gmsh->binary_file;
    while (gmsh->binary && scanner_ok(gmsh->scanner))
        if (scan_character(gmsh->scanner) == '\n')
            return;
}

static int64_t read_dimension(const Gmsh *gmsh) {
    int64_t dimension = gmsh_integer(gmsh);
    if (dimension >= 0 && dimension <= 3)
        return dimension;
    scanner_fail(gmsh->scanner, "an entity cannot have dimension %" PRId64, dimension);
    return 0;
}

static void read_format(Gmsh *gmsh) {
    Scanner *scanner = gmsh->scanner;
    double version = scan_real(scanner);
    gmsh->version = version >= 2 && version < 3 ? 2 : 4;
    if (gmsh->version == 4 && version != 4.1)
        scanner_fail(scanner, "MSH version %g is not supported; save as 2.2 or 4.1", version);
    gmsh->binary_file = scan_integer(scanner, 10) != 0;
    int64_t bytes = scan_integer(scanner, 10); // of a real in version 2, of a size in version 4
    gmsh->size_bytes = gmsh->version == 2 || bytes == 4 ? 4 : 8;
    if (gmsh->binary_file && bytes != (gmsh->version == 2 ? 8 : gmsh->size_bytes))
        scanner_fail(scanner, "a data size of %" PRId64 " bytes is not supported", bytes);
    gmsh_start_data(gmsh);
    int64_t one = gmsh->binary ? gmsh_integer(gmsh) : 1;
    scanner->swapped = one == 1 << 24;
    if (one != 1 && !scanner->swapped)
        scanner_fail(scanner, "the binary data does not start with the number 1");
}

static void read_names(const Gmsh *gmsh, Notes *notes) {
    for (int64_t left = gmsh_count(gmsh, "names"); left > 0 && scanner_ok(gmsh->scanner); left--) {
        GroupName group = {.dimension = read_dimension(gmsh)};
        group.group = gmsh_integer(gmsh);
        scan_word(gmsh->scanner, group.name, sizeof group.name);
        APPEND(notes->names, group);
    }
}

// Takes a counted list of tags and returns the first, without its sign; or 0.
static int64_t read_tags(const Gmsh *gmsh) {
    int64_t first = 0;
    for (int64_t left = gmsh_count(gmsh, "tags"); left > 0 && scanner_ok(gmsh->scanner); left--) {
        int64_t tag = gmsh_integer(gmsh);
        first = first ? first : llabs(tag);
    }
    return first;
}

static void read_entities(Gmsh *gmsh) {
    gmsh_start_data(gmsh);
    int64_t counts[4];
    for (int dimension = 0; dimension < 4; dimension++)
        counts[dimension] = gmsh_count(gmsh, "entities");
    for (int dimension = 0; dimension < 4; dimension++)
        for (int64_t left = counts[dimension]; left > 0 && scanner_ok(gmsh->scanner); left--) {
            int64_t key[] = {dimension, gmsh_integer(gmsh)};
            for (int bound = 0; bound < (dimension ? 6 : 3); bound++) {
                if (gmsh->binary)
                    scan_binary_integer(gmsh->scanner, 8);
                else
                    scan_skip_real(gmsh->scanner);
            }
            int64_t group = read_tags(gmsh);
            if ((size_t)numbering_add(&gmsh->entities, key) == gmsh->groups.count)
                APPEND(gmsh->groups, group);
            if (dimension)
                read_tags(gmsh); // the entities that bound it
        }
}

// In $ParametricNodes, a position is followed by the dimension and tag of the node's entity, and by
// one parametric coordinate on a curve or two on a surface.
static void skip_parametric_coordinates(const Gmsh *gmsh) {
    int64_t dimension = read_dimension(gmsh);
    gmsh_integer(gmsh);
    for (int64_t index = 0; dimension < 3 && index < dimension; index++)
        gmsh_real(gmsh);
}

static void read_nodes_2(Gmsh *gmsh, bool is_parametric) {
    int64_t left = gmsh_count(gmsh, "nodes");
    gmsh_start_data(gmsh);
    for (; left > 0 && scanner_ok(gmsh->scanner); left--) {
        read_node(gmsh->scanner, gmsh->raw, gmsh_integer(gmsh), 3, gmsh->binary ? 8 : 0);
        if (is_parametric)
            skip_parametric_coordinates(gmsh);
    }
}

// A block lists its tags, then its positions. Dealing both from the same turn lets a rank hold
// only the tags of the nodes that it keeps. Returns the number of nodes.
static int64_t read_node_block(Gmsh *gmsh) {
    Scanner *scanner = gmsh->scanner;
    int64_t dimension = read_dimension(gmsh);
    gmsh_integer(gmsh); // the entity
    int64_t parameters = gmsh_integer(gmsh) ? dimension : 0;
    int64_t count = gmsh_count(gmsh, "nodes");

    LIST_OF(global_index) tags = {};
    int wait = scanner->wait;
    for (int64_t node = 0; node < count && scanner_ok(scanner); node++) {
        global_index tag = gmsh_size(gmsh);
        if (scanner_keeps(scanner))
            APPEND(tags, tag);
    }
    scanner->wait = wait;
    size_t first = gmsh->raw->nodes.count;
    for (int64_t node = 0; node < count && scanner_ok(scanner); node++) {
        size_t kept = gmsh->raw->nodes.count - first;
        read_node(scanner, gmsh->raw, kept < tags.count ? tags.items[kept] : 0, 3,
                  gmsh->binary ? 8 : 0);
        for (int64_t parameter = 0; parameter < parameters; parameter++)
            gmsh_real(gmsh);
    }
    free(tags.items);
    return count;
}

void gmsh_read_blocks(Gmsh *gmsh, const char *items, int64_t (*read_block)(Gmsh *gmsh)) {
    Scanner *scanner = gmsh->scanner;
    gmsh_start_data(gmsh);
    int64_t blocks = gmsh_count(gmsh, "blocks");
    int64_t declared = gmsh_count(gmsh, items);
    long line = scanner->line;
    gmsh_size(gmsh); // the lowest and highest tag
    gmsh_size(gmsh);
    int64_t found = 0;
    for (; blocks > 0 && scanner_ok(scanner); blocks--)
        found += read_block(gmsh);
    if (found != declared)
        error_set_at(scanner->error, scanner->path, line,
                     "the section declares %" PRId64 " %s and holds %" PRId64, declared, items,
                     found);
}

// The translation is measured on the nodes, as not every file has this transform.
static void check_transform(const Gmsh *gmsh) {
    int64_t count = 0;
    if (gmsh->version == 4)
        count = gmsh_count(gmsh, "transform entries");
    else if (scan_accept(gmsh->scanner, "Affine"))
        count = AFFINE_SIZE;
    for (int64_t entry = 0; entry < count && scanner_ok(gmsh->scanner); entry++) {
        double value = gmsh_real(gmsh);
        if (entry % 4 < 3 && fabs(value - (entry % 4 == entry / 4)) > 1e-9)
            scanner_fail(gmsh->scanner, "this periodicity is rotational, mirrored or scaled; only "
                                        "translational periodicity is supported");
    }
}

static void read_periodic_entity(const Gmsh *gmsh, Notes *notes) {
    Scanner *scanner = gmsh->scanner;
    int64_t dimension = read_dimension(gmsh);
    notes->periodic_dimension[dimension] = true;
    int64_t keys[2][2] = {{dimension}, {dimension}};
    for (int end = 0; end < 2; end++) {
        keys[end][1] = gmsh_integer(gmsh);
        numbering_add(&notes->periodic_entities, keys[end]);
    }
    check_transform(gmsh);
    int64_t left = gmsh_count(gmsh, "periodic nodes");
    for (int end = 0; !left && end < 2; end++) // as Gmsh 4.8 writes some extruded surfaces
        numbering_add(&notes->unpaired_entities, keys[end]);
    if (!left)
        return;
    RawPair pair = start_pairing(scanner, gmsh->raw);
    for (; left > 0 && scanner_ok(scanner); left--, pair.leading = false) {
        pair.copy = gmsh_size(gmsh);
        pair.master = gmsh_size(gmsh);
        pair.line = scanner->line;
        if (scanner_keeps(scanner))
            APPEND(gmsh->raw->node_pairs, pair);
    }
}

static void read_periodic(Gmsh *gmsh, Notes *notes) {
    if (gmsh->version == 4) // version 2 has it as text even in a binary file
        gmsh_start_data(gmsh);
    int64_t left = gmsh_count(gmsh, "periodic entities");
    for (; left > 0 && scanner_ok(gmsh->scanner); left--)
        read_periodic_entity(gmsh, notes);
}

// False for a section that is of no use here.
static bool read_body(Gmsh *gmsh, Notes *notes, const char *name) {
    bool is_format = !strcasecmp(name, "MeshFormat");
    if (!is_format && !gmsh->version)
        return false;
    if (is_format)
        read_format(gmsh);
    else if (!strcasecmp(name, "PhysicalNames"))
        read_names(gmsh, notes);
    else if (!strcasecmp(name, "Entities"))
        read_entities(gmsh);
    else if (!strcasecmp(name, "Nodes") && gmsh->version == 2)
        read_nodes_2(gmsh, false);
    else if (!strcasecmp(name, "ParametricNodes") && gmsh->version == 2)
        read_nodes_2(gmsh, true);
    else if (!strcasecmp(name, "Nodes"))
        gmsh_read_blocks(gmsh, "nodes", read_node_block);
    else if (!strcasecmp(name, "Elements"))
        gmsh_read_elements(gmsh);
    else if (!strcasecmp(name, "Periodic"))
        read_periodic(gmsh, notes);
    else if (!strcasecmp(name, "PartitionedEntities"))
        scanner_fail(gmsh->scanner, "the mesh is partitioned; save it whole");
    else
        return false;
    return true;
}

static void read_section(Gmsh *gmsh, Notes *notes) {
    char name[64];
    char end[sizeof name + sizeof "$End"];
    scan_expect(gmsh->scanner, "$");
    scan_word(gmsh->scanner, name, sizeof name);
    snprintf(end, sizeof end, "$End%s", name);
    gmsh->binary = false;
    if (read_body(gmsh, notes, name))
        scan_expect(gmsh->scanner, end);
    else
        scan_past(gmsh->scanner, end);
}

// A physical group without a name goes by its number.
static void describe_zones(const Gmsh *gmsh, const Notes *notes) {
    for (size_t place = 0; place < gmsh->zones.count; place++) {
        const int64_t *key = gmsh->zones.keys + 3 * place;
        RawZone *zone = &gmsh->raw->zones.items[place];
        if (key[0] != gmsh->raw->dimension - 1)
            continue;
        zone->periodic = numbering_find(&notes->periodic_entities, key) != NO_KEY;
        zone->across_box = numbering_find(&notes->unpaired_entities, key) != NO_KEY;
        if (key[2])
            snprintf(zone->name, sizeof zone->name, "%" PRId64, key[2]);
        for (size_t i = 0; i < notes->names.count; i++)
            if (notes->names.items[i].dimension == key[0] && notes->names.items[i].group == key[2])
                snprintf(zone->name, sizeof zone->name, "%s", notes->names.items[i].name);
    }
}

bool is_gmsh(Scanner *scanner) {
    return first_character(scanner) == '$';
}

void read_gmsh(Scanner *scanner, RawMesh *raw) {
    Gmsh gmsh = {
        .scanner = scanner, .raw = raw, .entities = {.key_words = 2}, .zones = {.key_words = 3}};
    Notes notes = {.periodic_entities = {.key_words = 2}, .unpaired_entities = {.key_words = 2}};
    while (scan_peek(scanner) != EOF)
        read_section(&gmsh, &notes);
    if (!gmsh.version)
        scanner_fail(scanner, "the file has no $MeshFormat section");
    gmsh_finish_elements(&gmsh);
    describe_zones(&gmsh, &notes);
    if (!notes.periodic_dimension[raw->dimension - 1]) { // periodic curves alone pair no faces
        CLEAR(raw->pairings);
        CLEAR(raw->node_pairs);
    }
    free(notes.names.items);
    numbering_free(&notes.periodic_entities);
    numbering_free(&notes.unpaired_entities);
    free(gmsh.groups.items);
    numbering_free(&gmsh.entities);
    numbering_free(&gmsh.zones);
}
