// The density of a run's cells as a curve.
#pragma once

#include "verify/physics/trial.h"

// Where a row of cells.csv lies along the curve; NaN leaves it out.
typedef double Abscissa(const Columns *cells, size_t row);

double cell_x(const Columns *cells, size_t row);

// For each of `bins` equal parts of 0 to `length` that holds a cell: the mean abscissa and density.
Columns density_profile(const Run *run, Abscissa *abscissa, double length, size_t bins);

// The same, straight into a series of a figure.
void series_add_profile(json_t *series, const Run *run, Abscissa *abscissa, double length,
                        size_t bins);
