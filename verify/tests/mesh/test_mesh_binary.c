// UGRID in each encoding and UCNS3D's native grid, from files written out here.
#include "verify/tests/mesh/support.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int integer_bytes, real_bytes;
    bool big_endian, records;
} Encoding;

// `fields` has integers, reals with a point, and a bar before and after each Fortran record.
static MeshSource write_binary(const char *name, Encoding encoding, const char *fields) {
    char bytes[2048];
    size_t size = 0;
    size_t record = 0; // where the open record's data starts
    while (*(fields += strspn(fields, " "))) {
        size_t length = strcspn(fields, " ");
        union {
            uint64_t wide;
            uint32_t narrow;
            double real;
            float single;
        } value = {};
        int width = encoding.integer_bytes;
        if (*fields == '|') {
            width = encoding.records ? 4 : 0;
            value.narrow = (uint32_t)(size - record);
        } else if (memchr(fields, '.', length)) {
            width = encoding.real_bytes;
            if (width == 4)
                value.single = strtof(fields, nullptr);
            else
                value.real = strtod(fields, nullptr);
        } else if (width == 4) {
            value.narrow = (uint32_t)strtol(fields, nullptr, 10);
        } else {
            value.wide = (uint64_t)strtol(fields, nullptr, 10);
        }
        if (width == 4)
            value.narrow = encoding.big_endian ? htobe32(value.narrow) : htole32(value.narrow);
        else
            value.wide = encoding.big_endian ? htobe64(value.wide) : htole64(value.wide);
        memcpy(bytes + size, &value, (size_t)width);
        size += (size_t)width;
        if (*fields == '|' && record)
            memcpy(bytes + record - 4, &value, 4);
        if (*fields == '|')
            record = record ? 0 : size * encoding.records;
        fields += length;
    }
    return write_file(name, bytes, size, "wT");
}

// A prism under a tetrahedron. Its ten nodes make the first byte of a little-endian file a newline.
static const char STACK[] = "| 10 1 1 1 0 1 0 | | 0. 0. 0. 1. 0. 0. 0. 1. 0. 0. 0. 1. 1. 0. 1. "
                            "0. 1. 1. 0. 0. 4. 9. 9. 9. 9. 9. 8. 9. 9. 7. "
                            "1 2 3  1 2 5 4  7 3  4 5 6 7  1 2 3 4 5 6 |";

static void ugrid_in_every_encoding(void **) {
    static const struct {
        const char *name;
        Encoding encoding;
    } files[] = {{"a.b8.ugrid", {4, 8, true, false}},    {"a.LB8.ugrid", {4, 8, false, false}},
                 {"a.b4.ugrid", {4, 4, true, false}},    {"a.lr8.ugrid", {4, 8, false, true}},
                 {"a.lb8l.ugrid", {8, 8, false, false}}, {"a.ugrid", {4, 8, true, false}},
                 {"a.ugrid", {4, 8, false, false}}};
    write_text("a.mapbc", "2\r\n3 3000\r\n7 6662 floor  extra");
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        MeshSource source = write_binary(files[i].name, files[i].encoding, STACK);
        Mesh mesh = load_checked(&source);
        assert_near(take_census(&mesh).volume, 1, 1e-15);
        assert_boundary(&mesh, "floor", 1, KIND_SYMMETRY);
        assert_boundary(&mesh, "3", 1, KIND_SLIP_WALL);
        mesh_free(&mesh);
    }
    MeshSource source = write_binary("a.b8.ugrid", files[1].encoding, STACK);
    assert_refused(&source, "a.b8.ugrid", "cannot hold");
    write_text("a.mapbc", "1\n3 wall");
    assert_refused(&(MeshSource){.file = "a.ugrid"}, "a.mapbc:2:", "integer");
}

static void mapbc_codes_give_the_kinds(void **) {
    static const struct {
        int code;
        BoundaryKind kind;
    } codes[] = {{-4000, KIND_WALL}, {4075, KIND_WALL},    {-4075, KIND_WALL},
                 {4100, KIND_WALL},  {-4100, KIND_WALL},   {4110, KIND_WALL},
                 {-4110, KIND_WALL}, {5052, KIND_OUTFLOW}, {6200, KIND_UNKNOWN}};
    MeshSource source = write_binary("codes.ugrid", (Encoding){4, 8, true, false}, STACK);
    for (size_t index = 0; index < COUNT_OF(codes); index++) {
        char map[64];
        snprintf(map, sizeof map, "2\n3 3000\n7 %d floor\n", codes[index].code);
        write_text("codes.mapbc", map);
        Mesh mesh = load_checked(&source);
        assert_boundary(&mesh, "floor", 1, codes[index].kind);
        mesh_free(&mesh);
    }
}

static void ugrid_in_2d(void **) {
    MeshSource source = write_text("flat.ugrid", "4 2 0 0 0 0 0\n0 0 0 2 0 0 2 1 0 0 1 0\n"
                                                 "1 2 3 1 3 4\n1 1\n2\n1 2 5\n3 4 5\n");
    Mesh mesh = load_checked(&source);
    assert_int_equal(mesh.dimension, 2);
    assert_near(take_census(&mesh).volume, 2, 1e-15);
    assert_boundary(&mesh, "5", 2, KIND_UNKNOWN);
    mesh_free(&mesh);
}

// A wall between two cells that share its nodes parts them; other names do not.
static void only_walls_part_cells(void **) {
    char *fields = replaced(STACK, "1 2 3  1", "4 5 6  1");
    MeshSource source = write_binary("b.b8.ugrid", (Encoding){4, 8, true, false}, fields);
    for (int walled = 0; walled < 2; walled++) {
        write_text("b.mapbc", walled ? "1\n7 4000 plate" : "1\n7 0 plate");
        Mesh mesh = load_checked(&source);
        assert_boundary(&mesh, "plate", walled ? 2 : 0, KIND_WALL);
        mesh_free(&mesh);
    }
    free(fields);
}

static void ucns3d_cells_are_collapsed_hexahedra(void **) {
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        Encoding fortran = {4, 8, big_endian, true};
        write_binary("GRID.vrt", fortran,
                     "| 1 0. 0. 0. | | 2 1. 0. 0. | | 3 0. 1. 0. | | 4 0. 0. 1. | | 5 1. 0. 1. | "
                     "| 6 0. 1. 1. | | 7 0. 0. 4. | | 8 0. -3. 0. |");
        write_binary("GRID.cel", fortran,
                     "| 1 1 2 3 3 4 5 6 6 | | 2 4 5 6 6 7 7 7 7 | | 3 1 2 5 4 8 8 8 8 |");
        write_binary("GRID.bnd", fortran, "| 1 1 2 3 3 4 | | 2 2 3 6 5 6 | | 3 1 3 6 4 99 |");
        Mesh mesh = load_file_checked(big_endian ? "GRID.cel" : ".");
        assert_near(take_census(&mesh).volume, 2, 1e-15);
        assert_boundary(&mesh, "wall", 1, KIND_WALL);
        assert_boundary(&mesh, "far-field", 1, KIND_FAR_FIELD);
        assert_boundary(&mesh, "code-99", 1, KIND_UNKNOWN);
        mesh_free(&mesh);
    }
}

static void ucns3d_code_5_is_periodic(void **) {
    Encoding fortran = {4, 8, false, true};
    write_binary("GRID.vrt", fortran, "| 1 1. 0. | | 2 3. 0. | | 3 3. 1. | | 4 1. 1. |");
    write_binary("GRID.cel", fortran, "| 1 1 2 3 3 | | 2 1 3 4 4 |");
    write_binary("GRID.bnd", fortran,
                 "| 1 1 2 0 0 1 | | 2 2 3 0 0 5 | | 3 3 4 0 0 2 | | 4 4 1 0 0 5 |");
    Mesh mesh = load_file_checked(".");
    assert_true(mesh.period_count == 1 && mesh.periods[0].at[0] == 2);
    assert_boundary(&mesh, "inflow", 1, KIND_INFLOW);
    assert_boundary(&mesh, "outflow", 1, KIND_OUTFLOW);
    mesh_free(&mesh);

    MeshSource folder = {.file = "."};
    write_binary("GRID.bnd", fortran, "| 1 1 2 0 0 5 | | 2 2 3 0 0 5 | | 4 4 1 0 0 5 |");
    assert_refused(&folder, "unmatched", "(2, 0, 0)");
    write_binary("GRID.bnd", fortran, "| 1 1 2 5 |");
    assert_refused(&folder, "GRID.bnd", "record of 24 bytes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ugrid_in_every_encoding),
        cmocka_unit_test(mapbc_codes_give_the_kinds),
        cmocka_unit_test(ugrid_in_2d),
        cmocka_unit_test(only_walls_part_cells),
        cmocka_unit_test(ucns3d_cells_are_collapsed_hexahedra),
        cmocka_unit_test(ucns3d_code_5_is_periodic),
    };
    return run_on_all_ranks(tests, COUNT_OF(tests));
}
