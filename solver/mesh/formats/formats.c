#include "solver/mesh/formats/formats.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "solver/base/collective.h"
#include "solver/mesh/formats/poly_mesh.h"
#include "solver/mesh/formats/ucns3d_grids.h"

// Here, since a build without libcgns must recognise its files too.
static bool is_cgns(Scanner *scanner) {
    return !memcmp(scanner->next, "\x89HDF", 4) || !memcmp(scanner->next + 4, "ADF Database", 12) ||
           path_ending(scanner->path, ".cgns");
}

// Text formats come last, since their tests take white space, which in binary data is a value.
static const struct {
    FormatTest *recognises;
    FormatReader *read;
} FORMATS[] = {
    {is_cgns, read_cgns}, {is_ucns3d, read_ucns3d}, {is_ugrid, read_ugrid},
    {is_gmsh, read_gmsh}, {is_fluent, read_fluent}, {is_su2, read_su2},
};

int first_character(Scanner *scanner) {
    scan_accept(scanner, "\xef\xbb\xbf");
    return scan_peek(scanner);
}

const char *path_ending(const char *path, const char *ending) {
    size_t length = strlen(path);
    if (length > 3 && !strcasecmp(path + length - 3, ".gz"))
        length -= 3;
    size_t wanted = strlen(ending);
    bool found = length >= wanted && !strncasecmp(path + length - wanted, ending, wanted);
    return found ? path + length - wanted : nullptr;
}

char *mesh_file_at(const char *path) {
    for (size_t i = 0; *path && i < COUNT_OF(UCNS3D_GRIDS); i++) {
        char *inside = format_text("%s/%s", path, UCNS3D_GRIDS[i]);
        if (!access(inside, F_OK))
            return inside;
        free(inside);
    }
    char *folder = poly_mesh_at(path);
    return folder ? folder : format_text("%s", path);
}

static void read_any(Scanner *scanner, RawMesh *raw) {
    for (size_t format = 0; format < COUNT_OF(FORMATS); format++)
        if (FORMATS[format].recognises(scanner)) {
            FORMATS[format].read(scanner, raw);
            return;
        }
    scanner_fail(scanner, "this is not a mesh in a known format: Gmsh, Fluent, SU2, CGNS, "
                          "UGRID (named *.ugrid), UCNS3D (named GRID.cel), OpenFOAM (a folder "
                          "polyMesh) or Lockstep's HDF5");
}

bool mesh_read_file(MPI_Comm comm, const char *path, RawMesh *raw, Error *error) {
    char *folder = poly_mesh_at(path);
    bool is_poly_mesh = folder != nullptr;
    free(folder);
    if (is_poly_mesh)
        return poly_mesh_read(comm, path, raw, error);
    *raw = (RawMesh){.file = path};
    Scanner scanner;
    scanner_open(&scanner, comm, path, error);
    if (all_succeeded(comm, error))
        read_any(&scanner, raw);
    scanner_close(&scanner);
    return scanner_ok(&scanner);
}

void read_node(Scanner *scanner, RawMesh *raw, global_index id, int axes, int bytes) {
    bool kept = scanner_keeps(scanner);
    RawNode node = {.id = id};
    for (int axis = 0; axis < axes; axis++) {
        if (bytes)
            node.position.at[axis] = scan_binary_real(scanner, bytes);
        else if (kept)
            node.position.at[axis] = scan_real(scanner);
        else
            scan_skip_real(scanner);
    }
    node.line = scanner->line;
    if (kept)
        APPEND(raw->nodes, node);
}

RawPair start_pairing(const Scanner *scanner, RawMesh *raw) {
    APPEND(raw->pairings, (RawPairing){.line = scanner->line});
    return (RawPair){.pairing = (int32_t)raw->pairings.count - 1, .leading = true};
}
