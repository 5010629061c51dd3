#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/coupled/io/output.h"
#include "solver/files/names.h"
#include "solver/files/ordering.h"
#include "solver/files/rows.h"
#include "solver/files/vtk.h"

// `records` is [cells], and is released.
static void *in_order(const Solver *solver, void *records, size_t size, size_t *count) {
    const Domain *domain = &solver->volumes.domain;
    Ordering ordering = ordering_of_cells(solver->comm, &domain->mesh, domain->owned_count);
    void *sorted = ordering_apply(&ordering, records, size);
    *count = ordering.count;
    ordering_free(&ordering);
    free(records);
    return sorted;
}

CellRow *cell_rows_in_order(const Solver *solver, size_t *count) {
    const Volumes *volumes = &solver->volumes;
    CellRow *rows = NEW(CellRow, volumes->cells);
    for (local_index cell = 0; cell < volumes->cells; cell++) {
        rows[cell] = (CellRow){mesh_cell(&volumes->domain.mesh, cell)->id, volumes->centres[cell],
                               volumes->sizes[cell], .velocity = velocities(solver)[cell]};
        for (int quantity = PRESSURE; quantity < quantity_count(solver->steady); quantity++)
            rows[cell].scalars[quantity - PRESSURE] = solver->variables[quantity].values[cell];
    }
    return in_order(solver, rows, sizeof *rows, count);
}

static const char *scalar_label(const Solver *solver, int quantity) {
    return quantity == PRESSURE ? "pressure" : quantity_name(solver->steady, quantity);
}

bool cells_write(Solver *solver, const char *folder, Error *error) {
    size_t count = 0;
    CellRow *rows = cell_rows_in_order(solver, &count);
    int quantities = quantity_count(solver->steady);
    Text text;
    text_open(&text);
    if (comm_rank(solver->comm) == 0) {
        fputs("cell,x,y,z,volume,velocity_x,velocity_y,velocity_z", text.stream);
        for (int quantity = PRESSURE; quantity < quantities; quantity++)
            fprintf(text.stream, ",%s", scalar_label(solver, quantity));
        fputc('\n', text.stream);
    }
    for (const CellRow *row = rows; row < rows + count; row++) {
        fprintf(text.stream, "%lld", (long long)row->id);
        row_finish(text.stream, 6 + quantities,
                   (const double *)((const char *)row + offsetof(CellRow, centre)));
    }
    Piece piece = text_piece(&text);
    bool written = pieces_write(solver->comm, folder, CELLS_FILE, 1, &piece, error);
    text_free(&text);
    free(rows);
    return written;
}

// A polyhedron or polygon of no standard shape is shown as a point.
static Element element_of(const Volumes *volumes, local_index index) {
    enum { VTK_VERTEX = 1 };
    const MeshCell *cell = mesh_cell(&volumes->domain.mesh, index);
    return cell_shape(cell) < SHAPE_POLYGON
               ? cell_element(cell)
               : (Element){VTK_VERTEX, 1, {{~cell->id, volumes->centres[index]}}};
}

bool fields_write(Solver *solver, const char *folder, int64_t step, Error *error) {
    size_t count = 0;
    CellRow *rows = cell_rows_in_order(solver, &count);
    Element *elements = NEW(Element, solver->volumes.cells);
    for (local_index cell = 0; cell < solver->volumes.cells; cell++)
        elements[cell] = element_of(&solver->volumes, cell);
    elements = in_order(solver, elements, sizeof *elements, &count);
    Field fields[QUANTITY_COUNT] = {FIELD_OF("velocity", CellRow, rows, velocity)};
    for (int quantity = PRESSURE; quantity < quantity_count(solver->steady); quantity++)
        fields[quantity] =
            (Field){scalar_label(solver, quantity), rows, sizeof *rows,
                    offsetof(CellRow, scalars) + (size_t)(quantity - PRESSURE) * sizeof(double),
                    sizeof(double)};
    Series series = {.comm = solver->comm, .folder = folder, .name = VOLUME_SERIES};
    Grid grid = {count, (size_t)quantity_count(solver->steady), elements, fields, nullptr};
    bool written = series_add(&series, &grid, step, (double)step, error);
    series_free(&series);
    free(elements);
    free(rows);
    return written;
}
