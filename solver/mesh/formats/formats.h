// Mesh file formats. A new one is a reader and a row in formats.c.
#pragma once

#include "solver/mesh/formats/scanner.h"
#include "solver/mesh/raw.h"

// The mesh file that `path` stands for: itself, the grid in a UCNS3D folder, or the polyMesh of
// an OpenFOAM case. Release with free().
char *mesh_file_at(const char *path);

// Collective, though ranks may differ on the error. Recognises the format and keeps a share.
bool mesh_read_file(MPI_Comm comm, const char *path, RawMesh *raw, Error *error);

// Each format has a test of the file's start or name, and a reader, which leaves its errors in the
// scanner.
typedef bool FormatTest(Scanner *scanner);
typedef void FormatReader(Scanner *scanner, RawMesh *raw);
FormatTest is_fluent, is_gmsh, is_su2, is_ucns3d, is_ugrid;
FormatReader read_cgns, read_fluent, read_gmsh, read_su2, read_ucns3d, read_ugrid;

// For tests of text formats: what follows a byte-order mark and white space, which it takes.
int first_character(Scanner *scanner);
// Where `ending` starts in `path`, in any letter case and before a possible ".gz"; or null.
const char *path_ending(const char *path, const char *ending);

// For readers: a node of `axes` coordinates, in text if `bytes` is 0, and a periodic pair. One rank
// keeps each. The first pair after `start_pairing` leads it.
void read_node(Scanner *scanner, RawMesh *raw, global_index id, int axes, int bytes);
RawPair start_pairing(const Scanner *scanner, RawMesh *raw);
