// Meshes from other tools, which are not part of the repository, against the figures in their
// index.
#include "verify/tests/mesh/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/memory.h"
#include "solver/base/portable_math.h"

#define SAMPLE_INDEX SAMPLE_FOLDER "/meshes/INDEX.tsv"

enum { FILE_NAME, VARIANT, DIMENSION, NODES, CELLS, VOLUME, BOUNDARIES, COLUMNS };

// `counts` is like "tet=117 prism=60".
static void check_shapes(const Census *census, char *counts) {
    global_index total = 0;
    for (const char *entry; (entry = strsep(&counts, " "));) {
        Shape shape = 0;
        while (shape < SHAPE_POLYGON && strncmp(SHAPES[shape].name, entry, 3) != 0)
            shape++;
        assert_int_equal(census->shapes[shape], strtol(strchr(entry, '=') + 1, nullptr, 10));
        total += census->shapes[shape];
    }
    assert_int_equal(census->cells, total);
}

// `list` is like "inlet[velocity-inlet]:36; 2=wall[3000]:16; top:4", or bare names.
static void check_boundaries(const Mesh *mesh, char *list) {
    while (list && *list) {
        char *entry = strsep(&list, ";");
        entry = strchr(entry, '=') ? strchr(entry, '=') + 1 : entry + (*entry == ' ');
        const char *count = strchr(entry, ':');
        const char *name = strsep(&entry, "[:");
        global_index faces = boundary_faces(mesh, name);
        if (!strcmp(name, "code 5")) // UCNS3D's periodic faces
            assert_true(mesh->period_count == 3 && !mesh->boundary_count);
        else
            assert_true(count ? faces == strtol(count + 1, nullptr, 10) : faces > 0);
    }
}

static void indexed_meshes_match_their_figures(void **) {
    FILE *table = fopen(SAMPLE_INDEX, "r");
    assert_non_null(table);
    int checked = 0;
    for (char line[2048]; table && fgets(line, sizeof line, table);) {
        char *columns[COLUMNS];
        char *rest = line;
        for (int column = 0; column < COLUMNS; column++)
            columns[column] = strsep(&rest, "\t");
        if (!strtol(columns[DIMENSION], nullptr, 10) || (!HAS_CGNS && strstr(line, ".cgns")))
            continue;
        char *path = format_text(SAMPLE_FOLDER "/meshes/%s", columns[FILE_NAME]);
        Mesh mesh = load_file_checked(path);
        Census census = take_census(&mesh);
        assert_int_equal(mesh.dimension, strtol(columns[DIMENSION], nullptr, 10));
        assert_near(census.volume / strtod(columns[VOLUME], nullptr), 1, 1e-6);
        check_shapes(&census, columns[CELLS]);
        check_boundaries(&mesh, columns[BOUNDARIES]);
        mesh_free(&mesh);
        free(path);
        checked++;
    }
    if (table)
        fclose(table);
    assert_true(checked > 0);
}

static void fluent_boxes_are_fully_periodic(void **) {
    static const struct {
        const char *name;
        int cells;
    } boxes[] = {{"hex16", 4096}, {"hex32", 32768}, {"hybrid16", 15872}, {"tet16", 24576}};
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        char *path = format_text(SAMPLE_FOLDER "/peer-cases/%s.msh.gz", boxes[i].name);
        Mesh mesh = load_file_checked(path);
        Census census = take_census(&mesh);
        assert_int_equal(census.cells, boxes[i].cells);
        assert_int_equal(census.boundary_faces, 0);
        assert_near(census.volume, 8 * PI * PI * PI, 1e-9);
        mesh_free(&mesh);
        free(path);
    }
}

int main(void) {
    if (access(SAMPLE_INDEX, R_OK)) {
        puts("skipped: there is no " SAMPLE_INDEX);
        return 77;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(indexed_meshes_match_their_figures),
        cmocka_unit_test(fluent_boxes_are_fully_periodic),
    };
    return run_on_all_ranks(tests, COUNT_OF(tests));
}
