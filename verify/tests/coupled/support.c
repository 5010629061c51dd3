#include "verify/tests/coupled/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "verify/agreement.h"
#include "verify/system/files.h"

static const char *next_row(const char *row) {
    row += strcspn(row, "\n");
    return row + (*row != '\0');
}

static double number_at(const char *row, int column) {
    for (; column > 0; column--)
        row += strcspn(row, ",") + 1;
    return strtod(row, nullptr);
}

TableCell *read_cells(const char *folder, size_t *count) {
    *count = (size_t)run_number(folder, "cells");
    TableCell *cells = NEW(TableCell, *count);
    char *table = file_read(folder, "cells.csv");
    const char *row = table;
    for (TableCell *cell = cells; cell < cells + *count; cell++) {
        row = next_row(row);
        assert_true(*row);
        for (int axis = 0; axis < 3; axis++) {
            cell->centre[axis] = number_at(row, 1 + axis);
            cell->velocity[axis] = number_at(row, 5 + axis);
        }
        cell->volume = number_at(row, 4);
        cell->pressure = number_at(row, 8);
    }
    free(table);
    return cells;
}

double largest_gap(const char *folder, const char *other) {
    size_t counts[2];
    TableCell *cells[] = {read_cells(folder, &counts[0]), read_cells(other, &counts[1])};
    assert_int_equal(counts[0], counts[1]);
    double gap = 0;
    for (size_t at = 0; at < counts[0]; at++) {
        assert_true(isfinite(cells[0][at].pressure + cells[1][at].pressure));
        gap = fmax(gap, fabs(cells[0][at].pressure - cells[1][at].pressure));
        for (int axis = 0; axis < 3; axis++)
            gap = fmax(gap, fabs(cells[0][at].velocity[axis] - cells[1][at].velocity[axis]));
    }
    free(cells[0]);
    free(cells[1]);
    return gap;
}

double last_in_history(const char *folder, const char *column) {
    char *table = file_read(folder, HISTORY_FILE);
    const char *name = strstr(table, column);
    assert_non_null(name);
    int place = 0;
    for (const char *letter = table; letter < name; letter++)
        place += *letter == ',';
    double value = NAN;
    for (const char *row = next_row(table); *row; row = next_row(row))
        value = number_at(row, place);
    free(table);
    return value;
}

double coupled_number(const char *folder, const char *key) {
    json_t *run = record_read(folder, &RUN_RECORD, &(Error){});
    assert_non_null(json_object_get(coupled_part(run), key));
    double value = record_number(coupled_part(run), key);
    json_decref(run);
    return value;
}

void expect_near(const char *name, double found, double reference, double share) {
    double gap = fabs(found / reference - 1);
    print_message("%s: %.6g, %.2f %% from %.6g\n", name, found, 100 * gap, reference);
    assert_true(gap <= share);
}
