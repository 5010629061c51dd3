#include "verify/physics/profile.h"

#include <stdlib.h>

#include "solver/base/memory.h"

double cell_x(const Columns *cells, size_t row) {
    return columns_named(cells, row, "x");
}

Columns density_profile(const Run *run, Abscissa *abscissa, double length, size_t bins) {
    struct Bin {
        double volume, moment, mass;
    } *sums = NEW(struct Bin, bins);
    for (size_t row = 0; row < run->cells.rows; row++) {
        double x = abscissa(&run->cells, row);
        double place = x / length * (double)bins;
        if (!(place >= 0 && place < (double)bins))
            continue;
        struct Bin *bin = &sums[(size_t)place];
        double volume = columns_named(&run->cells, row, "volume");
        bin->volume += volume;
        bin->moment += volume * x;
        bin->mass += volume * columns_named(&run->cells, row, "density");
    }
    Columns profile = {.width = 2, .capacity = 2 * bins, .values = NEW(double, 2 * bins)};
    for (const struct Bin *bin = sums; bin < sums + bins; bin++) {
        if (bin->volume == 0)
            continue;
        double *row = profile.values + 2 * profile.rows++;
        row[0] = bin->moment / bin->volume;
        row[1] = bin->mass / bin->volume;
    }
    free(sums);
    return profile;
}

void series_add_profile(json_t *series, const Run *run, Abscissa *abscissa, double length,
                        size_t bins) {
    Columns profile = density_profile(run, abscissa, length, bins);
    series_add_column(series, &profile, 1);
    columns_free(&profile);
}
