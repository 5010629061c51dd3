// What the mesh tests share. Every function is collective over MPI_COMM_WORLD.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail // the project's own macro of that name comes with error.h

#include "solver/mesh/load.h"
#include "solver/mesh/shape.h"

typedef struct {
    global_index cells, shapes[SHAPE_COUNT];
    global_index boundary_faces;
    double volume;
} Census;

// Loads the mesh on all ranks and on each alone, and asserts that the records are the same bytes,
// that cells are closed and positive, and that twins agree. Returns the whole mesh.
Mesh load_checked(const MeshSource *source);
Mesh load_file_checked(const char *path);

// Writes a file where all ranks see it, in one of zlib's modes: "wT" for plain bytes.
MeshSource write_file(const char *name, const void *bytes, size_t size, const char *mode);
MeshSource write_text(const char *name, const char *text);
// With the first `old` replaced. Release with free().
char *replaced(const char *text, const char *old, const char *new);

void assert_same_cells(const Mesh *mesh, const Mesh *expected);
void assert_boundary(const Mesh *whole, const char *name, global_index faces, BoundaryKind kind);

Census take_census(const Mesh *whole);
// 0 if there is no such boundary.
global_index boundary_faces(const Mesh *whole, const char *name);

// Asserts bad input with the same message on all ranks, which contains both parts.
void assert_refused(const MeshSource *source, const char *part, const char *other_part);

#define assert_near(value, expected, tolerance)                                                    \
    assert_true(fabs((value) - (expected)) <= (tolerance))

// Runs the tests between MPI's start and end, and returns the exit code. They work in a new folder
// inside the current one, which is removed if they pass.
int run_on_all_ranks(const struct CMUnitTest *tests, size_t count);
