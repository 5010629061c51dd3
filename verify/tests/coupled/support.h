// Reads what runs of the coupled solver leave behind.
#pragma once

#include "verify/tests/harness/support.h"

#define WITH_CELLS "--set", "output.cell_table=yes"
#define NO_TOLERANCE "--set", "coupled.tolerance=none"

typedef struct {
    double centre[3], volume, velocity[3], pressure;
} TableCell;

// The rows of cells.csv, in the order of their ids.
TableCell *read_cells(const char *folder, size_t *count);

// The largest difference in velocity or pressure.
double largest_gap(const char *folder, const char *other);

// From the last row of history.csv.
double last_in_history(const char *folder, const char *column);

// A number of the part `coupled` of run.json.
double coupled_number(const char *folder, const char *key);

// Prints a figure beside its reference, and fails unless it lies within that share of it.
void expect_near(const char *name, double found, double reference, double share);
