#include "solver/trace/difference.h"

#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/output/fields.h"
#include "solver/trace/dump.h"
#include "solver/trace/names.h"

// A cell's record holds these, and then the difference of each variable.
enum { FIELD_CELL, FIELD_RANK, FIELD_STATE_ULP, FIELD_KERNEL_ULP, FIELD_VARIABLES };

// `kernels` may be unopened. A face's flux counts for its left cell.
static void fill_record(const Dump states[2], const Dump kernels[2], global_index cell,
                        double *record) {
    const DumpRow *other = dump_row(&states[0], (size_t)cell);
    const DumpRow *own = dump_row(&states[1], (size_t)cell);
    record[FIELD_CELL] = (double)cell;
    record[FIELD_RANK] = own->rank;
    record[FIELD_STATE_ULP] = (double)dumps_compare(states, cell, cell + 1).largest_ulp;
    record[FIELD_KERNEL_ULP] = (double)dumps_compare(kernels, cell, cell + 1).largest_ulp;
    for (int variable = 0; variable < states->width; variable++)
        record[FIELD_VARIABLES + variable] = own->values[variable] - other->values[variable];
}

static bool write_field(const Simulation *simulation, const Dump states[2], const Dump kernels[2],
                        const char *folder, Error *error) {
    static const char *const NAMES[FIELD_VARIABLES] = {"cell", "rank", "state_ulp", "kernel_ulp"};
    const Ordering *ordering = &simulation->cell_order;
    global_index first = count_before(simulation->comm, ordering->count);
    size_t width = FIELD_VARIABLES + (size_t)states->width;
    double *records = NEW(double, ordering->count *width);
    for (size_t i = 0; i < ordering->count; i++)
        fill_record(states, kernels, first + (global_index)i, records + i * width);
    Field *fields = NEW(Field, width);
    for (size_t i = 0; i < width; i++)
        fields[i] = (Field){
            i < FIELD_VARIABLES ? NAMES[i] : dump_entry_name(&states[1], (int)i - FIELD_VARIABLES),
            i != FIELD_KERNEL_ULP || kernels->mapping ? records : nullptr, width * sizeof(double),
            i * sizeof(double), sizeof(double)};
    Element *elements = sorted_elements(&simulation->discretisation.domain, ordering);
    Grid grid = {ordering->count, width, elements, fields, nullptr};
    Series series = {.comm = simulation->comm, .folder = folder, .name = DIFFERENCE_SERIES};
    bool written = series_add(&series, &grid, simulation->steps, series_time(simulation), error);
    series_free(&series);
    free(elements);
    free(fields);
    free(records);
    return written;
}

bool difference_write(const Simulation *simulation, const char *other_folder, const char *folder,
                      bool with_kernel, Error *error) {
    const char *const folders[2] = {other_folder, folder};
    Dump states[2];
    Dump kernels[2] = {};
    if (dumps_open(folders, LAST_STATE_DUMP, states, error) && states[0].count != states[1].count)
        error_set_at(error, other_folder, 0, LAST_STATE_DUMP " lacks some cells");
    if (with_kernel)
        dumps_open(folders, KERNEL_DUMP, kernels, error);
    bool written = all_succeeded(simulation->comm, error) &&
                   write_field(simulation, states, kernels, folder, error);
    dumps_close(kernels);
    dumps_close(states);
    return written;
}
