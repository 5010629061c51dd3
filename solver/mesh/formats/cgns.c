// CGNS files, through libcgns: the base, its blocks and their nodes. Each rank reads its own share.
#include "solver/mesh/formats/cgns.h"

#include <string.h>

#include "solver/base/collective.h"

bool cgns_check(const Cgns *cgns, int status) {
    if (status != CG_OK)
        scanner_fail(cgns->scanner, "libcgns cannot read the file: %s", cg_get_error());
    return scanner_ok(cgns->scanner);
}

// Shares are whole layers along the last direction, since libcgns reads boxes of indices.
static void read_nodes(const Cgns *cgns) {
    static const char *const names[] = {"CoordinateX", "CoordinateY", "CoordinateZ"};
    int last = cgns->directions - 1;
    cgsize_t layers = cgns->nodes_along[last];
    cgsize_t lowest[3] = {1, 1, 1};
    cgsize_t highest[3] = {cgns->nodes_along[0], cgns->nodes_along[1], cgns->nodes_along[2]};
    lowest[last] = (cgsize_t)share_start(layers, cgns->ranks, cgns->rank) + 1;
    highest[last] = (cgsize_t)share_start(layers, cgns->ranks, cgns->rank + 1);
    global_index first = cgns->node_count / layers * (lowest[last] - 1);
    global_index count = cgns->node_count / layers * highest[last] - first;
    if (!count)
        return;

    size_t start = cgns->raw->nodes.count;
    for (global_index node = 0; node < count; node++)
        APPEND(cgns->raw->nodes, (RawNode){.id = cgns->first_node + first + node + 1});
    double *values = NEW(double, count);
    for (int axis = 0; axis < cgns->axes && axis < 3; axis++) {
        if (!cgns_check(cgns, cg_coord_read(cgns->file, cgns->base, cgns->block, names[axis],
                                            CGNS_ENUMV(RealDouble), lowest, highest, values)))
            break;
        for (global_index node = 0; node < count; node++) {
            if (!isfinite(values[node]))
                scanner_fail(cgns->scanner, "%s holds a number that is not finite", names[axis]);
            cgns->raw->nodes.items[start + (size_t)node].position.at[axis] = values[node];
        }
    }
    free(values);
}

static bool read_size(Cgns *cgns) {
    char name[CGNS_NAME_SIZE];
    cgsize_t size[9] = {};
    if (!cgns_check(cgns, cg_zone_read(cgns->file, cgns->base, cgns->block, name, size)) ||
        !cgns_check(cgns, cg_index_dim(cgns->file, cgns->base, cgns->block, &cgns->directions)))
        return false;
    cgns->first_node += cgns->node_count;
    cgns->node_count = 1;
    for (int direction = 0; direction < 3; direction++) {
        cgsize_t along = direction < cgns->directions ? size[direction] : 1;
        if (along < 2 && direction < cgns->directions)
            scanner_fail(cgns->scanner, "zone %s has too few nodes for a cell", name);
        cgns->nodes_along[direction] = along;
        cgns->node_count = scanner_check_count(cgns->scanner, cgns->node_count * along, 1, "nodes");
    }
    return scanner_ok(cgns->scanner);
}

static void read_block(Cgns *cgns) {
    if (!read_size(cgns))
        return;
    read_nodes(cgns);
    cgns_read_conditions(cgns);
    if (cgns->directions == 1)
        cgns_read_sections(cgns);
    else
        cgns_make_lattice(cgns);
    cgns_forget_conditions(cgns);
}

// Other bases hold surfaces or results. Takes the first of the highest dimension.
static int choose_base(Cgns *cgns) {
    int bases = 0;
    int blocks = 0;
    cgns_check(cgns, cg_nbases(cgns->file, &bases));
    for (int base = 1; base <= bases; base++) {
        char name[CGNS_NAME_SIZE];
        int dimension = 0;
        int axes = 0;
        int count = 0;
        if (cgns_check(cgns, cg_base_read(cgns->file, base, name, &dimension, &axes)) &&
            cgns_check(cgns, cg_nzones(cgns->file, base, &count)) && count && dimension >= 2 &&
            dimension <= 3 && dimension > cgns->raw->dimension) {
            cgns->raw->dimension = dimension;
            cgns->base = base;
            cgns->axes = axes;
            blocks = count;
        }
    }
    if (!blocks)
        scanner_fail(cgns->scanner, "the file has no base with a 2D or 3D zone");
    return blocks;
}

// Cells are numbered in the file's order, whatever the number of ranks.
static void number_cells(const Cgns *cgns) {
    int runs = (int)cgns->runs.count;
    global_index *ends = NEW(global_index, runs);
    global_index *totals = NEW(global_index, runs);
    MPI_Scan(cgns->runs.items, ends, runs, MPI_INT64_T, MPI_SUM, cgns->scanner->comm);
    MPI_Allreduce(cgns->runs.items, totals, runs, MPI_INT64_T, MPI_SUM, cgns->scanner->comm);
    RawMesh *raw = cgns->raw;
    size_t element = 0;
    for (int run = 0; run < runs; run++) {
        for (global_index id = ends[run] - cgns->runs.items[run]; id < ends[run]; id++)
            raw->elements.items[element++].id = raw->global_cells + id;
        raw->global_cells += totals[run];
    }
    free(totals);
    free(ends);
}

// libcgns opens no file of a later major version, and tells this cause apart only by its message.
static bool open_file(Cgns *cgns) {
    int status = cg_open(cgns->scanner->path, CG_MODE_READ, &cgns->file);
    if (status != CG_OK && strstr(cg_get_error(), "more recent version"))
        scanner_fail(cgns->scanner,
                     "the file is of CGNS version %d or later, and this build has libcgns %.1f, "
                     "which cannot open it; export the mesh as CGNS %d or in another format, or "
                     "build Lockstep with a newer libcgns",
                     CGNS_VERSION / 1000 + 1, CGNS_DOTVERS, CGNS_VERSION / 1000);
    return cgns_check(cgns, status);
}

void read_cgns(Scanner *scanner, RawMesh *raw) {
    Cgns cgns = {.scanner = scanner,
                 .raw = raw,
                 .rank = comm_rank(scanner->comm),
                 .ranks = comm_size(scanner->comm),
                 .listed_nodes = {.key_words = 2},
                 .listed_elements = {.key_words = 1}};
    scanner->line = 0;
    if (!gzdirect(scanner->file))
        scanner_fail(scanner, "libcgns cannot read a gzipped file; unpack it");
    if (scanner_ok(scanner) && open_file(&cgns)) {
        int blocks = choose_base(&cgns);
        bool has_seams = blocks > 1;
        for (cgns.block = 1; cgns.block <= blocks && scanner_ok(scanner); cgns.block++) {
            read_block(&cgns);
            has_seams |= cgns.directions > 1; // an O-grid or a C-grid meets itself
        }
        if (has_seams)
            APPEND(raw->seams, (Vector3){});
        cg_close(cgns.file);
    }
    if (all_succeeded(scanner->comm, scanner->error))
        number_cells(&cgns);
    MPI_Allreduce(MPI_IN_PLACE, &raw->corners_only, 1, MPI_C_BOOL, MPI_LOR, scanner->comm);
    free(cgns.runs.items);
}
