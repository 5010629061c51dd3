#include "verify/tests/mesh/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/mesh/measure.h"

// True if `twin`, once moved, has the vertices of `side` in the opposite cyclic order.
static bool mirrors(const MeshCell *cell, const MeshSide *side, const MeshCell *neighbour,
                    const MeshSide *twin, Vector3 translation) {
    int count = side->vertex_count;
    double tolerance = 4e-15 * vector_length(translation);
    for (int start = count == 2; start < count; start++) {
        int agreeing = 0;
        for (int vertex = 0; vertex < count; vertex++) {
            Vector3 other = side_position(neighbour, twin, (start + count - vertex) % count);
            Vector3 gap =
                vector_subtract(vector_add(other, translation), side_position(cell, side, vertex));
            agreeing += vector_length(gap) <= tolerance;
        }
        if (agreeing == count)
            return true;
    }
    return false;
}

static void check_side(const Mesh *whole, const MeshCell *cell, int place) {
    const MeshSide *side = &cell_sides(cell)[place];
    if (side->neighbour == NO_CELL) {
        assert_in_range(side->boundary + 1, 1, whole->boundary_count);
        return;
    }
    assert_int_equal(side->boundary, NO_BOUNDARY);
    const MeshCell *neighbour = mesh_cell(whole, (local_index)side->neighbour);
    const MeshSide *twin = &cell_sides(neighbour)[side->twin];
    assert_int_equal(twin->neighbour, cell->id);
    assert_int_equal(twin->twin, place);
    assert_int_equal(twin->vertex_count, side->vertex_count);
    for (int period = 0; period < MAX_PERIODS; period++)
        assert_int_equal(twin->shift[period], -side->shift[period]);
    assert_true(mirrors(cell, side, neighbour, twin, mesh_translation(whole, side->shift)));
}

static void check_cell(const Mesh *whole, local_index place) {
    const MeshCell *cell = mesh_cell(whole, place);
    assert_int_equal(cell->id, place);
    assert_true(cell_volume(cell) > 0);
    Vector3 sum = {};
    double surface = 0;
    for (int side = 0; side < cell->side_count; side++) {
        Vector3 area = side_area_vector(cell, &cell_sides(cell)[side]);
        sum = vector_add(sum, area);
        surface += vector_length(area);
        check_side(whole, cell, side);
    }
    assert_true(vector_length(sum) < 1e-12 * surface);
}

static void check_share(const Mesh *whole, const Mesh *share) {
    int rank = comm_rank(MPI_COMM_WORLD);
    int ranks = comm_size(MPI_COMM_WORLD);
    global_index first = share_start(whole->global_cells, ranks, rank);
    assert_int_equal(share->global_cells, whole->cell_count);
    assert_int_equal(share->cell_count, share_start(whole->global_cells, ranks, rank + 1) - first);
    assert_int_equal(share->period_count, whole->period_count);
    assert_memory_equal(share->periods, whole->periods, sizeof whole->periods);
    assert_int_equal(share->boundary_count, whole->boundary_count);
    assert_memory_equal(share->boundaries, whole->boundaries,
                        (size_t)whole->boundary_count * sizeof(MeshBoundary));
    for (local_index place = 0; place < share->cell_count; place++) {
        const MeshCell *cell = mesh_cell(share, place);
        assert_memory_equal(cell, mesh_cell(whole, (local_index)first + place),
                            cell->words * sizeof(uint64_t));
    }
}

Mesh load_checked(const MeshSource *source) {
    Mesh share;
    Mesh whole;
    Error error = {};
    mesh_load(MPI_COMM_WORLD, source, &share, &error);
    assert_string_equal(error.message, "");
    assert_true(mesh_load(MPI_COMM_SELF, source, &whole, &error));
    check_share(&whole, &share);
    for (local_index place = 0; place < whole.cell_count; place++)
        check_cell(&whole, place);
    mesh_free(&share);
    return whole;
}

Mesh load_file_checked(const char *path) {
    return load_checked(&(MeshSource){.file = (char *)path});
}

MeshSource write_file(const char *name, const void *bytes, size_t size, const char *mode) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (comm_rank(MPI_COMM_WORLD) == 0) {
        gzFile file = gzopen(name, mode);
        assert_int_equal(gzwrite(file, bytes, (unsigned)size), size);
        assert_int_equal(gzclose(file), Z_OK);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return (MeshSource){.file = (char *)name};
}

MeshSource write_text(const char *name, const char *text) {
    return write_file(name, text, strlen(text), "wT");
}

char *replaced(const char *text, const char *old, const char *new) {
    const char *place = strstr(text, old);
    assert_non_null(place);
    return format_text("%.*s%s%s", (int)(place - text), text, new, place + strlen(old));
}

void assert_same_cells(const Mesh *mesh, const Mesh *expected) {
    assert_int_equal(mesh->word_count, expected->word_count);
    assert_memory_equal(mesh->words, expected->words, mesh->word_count * sizeof *mesh->words);
    assert_memory_equal(mesh->periods, expected->periods, sizeof mesh->periods);
}

void assert_boundary(const Mesh *whole, const char *name, global_index faces, BoundaryKind kind) {
    assert_int_equal(boundary_faces(whole, name), faces);
    for (int boundary = 0; boundary < whole->boundary_count; boundary++)
        if (!strcmp(whole->boundaries[boundary].name, name))
            assert_int_equal(whole->boundaries[boundary].kind, kind);
}

Census take_census(const Mesh *whole) {
    Census census = {.cells = whole->cell_count};
    for (local_index place = 0; place < whole->cell_count; place++) {
        census.shapes[cell_shape(mesh_cell(whole, place))]++;
        census.volume += cell_volume(mesh_cell(whole, place));
    }
    for (int boundary = 0; boundary < whole->boundary_count; boundary++)
        census.boundary_faces += boundary_faces(whole, whole->boundaries[boundary].name);
    return census;
}

global_index boundary_faces(const Mesh *whole, const char *name) {
    global_index faces = 0;
    for (local_index place = 0; place < whole->cell_count; place++) {
        const MeshCell *cell = mesh_cell(whole, place);
        for (int side = 0; side < cell->side_count; side++) {
            int boundary = cell_sides(cell)[side].boundary;
            faces += boundary != NO_BOUNDARY && !strcmp(whole->boundaries[boundary].name, name);
        }
    }
    return faces;
}

void assert_refused(const MeshSource *source, const char *part, const char *other_part) {
    Mesh mesh;
    Error error = {};
    assert_false(mesh_load(MPI_COMM_WORLD, source, &mesh, &error));
    assert_int_equal(error.status, STATUS_BAD_INPUT);
    Error first = error;
    MPI_Bcast(&first, sizeof first, MPI_BYTE, 0, MPI_COMM_WORLD);
    assert_string_equal(error.message, first.message);
    if (!strstr(error.message, part))
        assert_string_equal(error.message, part);
    if (!strstr(error.message, other_part))
        assert_string_equal(error.message, other_part);
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

int run_on_all_ranks(const struct CMUnitTest *tests, size_t count) {
    MPI_Init(nullptr, nullptr);
    // A rank that went on to its next test would leave the others waiting.
    if (comm_size(MPI_COMM_WORLD) > 1)
        setenv("CMOCKA_TEST_ABORT", "1", 1);
    char folder[] = "scratch-XXXXXX";
    bool leads = comm_rank(MPI_COMM_WORLD) == 0;
    int failures = leads && !mkdtemp(folder);
    MPI_Bcast(folder, sizeof folder, MPI_CHAR, 0, MPI_COMM_WORLD);
    failures = failures || chdir(folder) ||
               _cmocka_run_group_tests("mesh", tests, count, nullptr, nullptr);
    if (!comm_sum(MPI_COMM_WORLD, failures) && leads)
        failures = chdir("..") || nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    MPI_Finalize();
    return failures != 0;
}
