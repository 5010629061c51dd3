#include "verify/tests/solver/grid.h"

#include <stdio.h>

#include "verify/tests/solver/support.h"

static int node_tag(Grid grid, int column, int row) {
    return 1 + column + row * (grid.columns + 1);
}

static int write_sides(FILE *file, Grid grid) {
    int tag = 0;
    for (int end = 0; end < 2; end++) {
        for (int row = 0; row < grid.rows; row++)
            fprintf(file, "%d 1 2 %d 1 %d %d\n", ++tag, 1 + end,
                    node_tag(grid, end * grid.columns, row),
                    node_tag(grid, end * grid.columns, row + 1));
        for (int column = 0; column < grid.columns; column++)
            fprintf(file, "%d 1 2 %d 1 %d %d\n", ++tag, 3 + end,
                    node_tag(grid, column, end * grid.rows),
                    node_tag(grid, column + 1, end * grid.rows));
    }
    return tag;
}

void write_grid(const char *path, Grid grid) {
    FILE *file = fopen(path, "w");
    if (!file) {
        fail_msg("cannot write %s", path);
        return;
    }
    fputs("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n", file);
    if (grid.named)
        fputs("$PhysicalNames\n4\n1 1 \"left\"\n1 2 \"right\"\n1 3 \"bottom\"\n1 4 "
              "\"top\"\n$EndPhysicalNames\n",
              file);
    fprintf(file, "$Nodes\n%d\n", node_tag(grid, grid.columns, grid.rows));
    for (int row = 0; row <= grid.rows; row++) {
        for (int column = 0; column <= grid.columns; column++) {
            Vector3 node = grid.node(column, row, grid.context);
            fprintf(file, "%d %.17g %.17g 0\n", node_tag(grid, column, row), node.at[0],
                    node.at[1]);
        }
    }
    fprintf(file, "$EndNodes\n$Elements\n%d\n",
            grid.columns * grid.rows * (1 + grid.triangles) +
                2 * (grid.columns + grid.rows) * grid.named);
    int tag = grid.named ? write_sides(file, grid) : 0;
    for (int row = 0; row < grid.rows; row++) {
        for (int column = 0; column < grid.columns; column++) {
            int low = node_tag(grid, column, row);
            int high = node_tag(grid, column, row + 1);
            if (grid.triangles) {
                fprintf(file, "%d 2 2 9 1 %d %d %d\n", ++tag, low, low + 1, high + 1);
                fprintf(file, "%d 2 2 9 1 %d %d %d\n", ++tag, low, high + 1, high);
            } else {
                fprintf(file, "%d 3 2 9 1 %d %d %d %d\n", ++tag, low, low + 1, high + 1, high);
            }
        }
    }
    fputs("$EndElements\n", file);
    assert_int_equal(fclose(file), 0);
}
