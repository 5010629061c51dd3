#include "solver/output/cell_table.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/files/draft.h"
#include "solver/files/names.h"
#include "solver/files/ordering.h"
#include "solver/files/rows.h"
#include "solver/simulation/sample.h"

typedef struct {
    global_index id;
    double values[SPACE + 1 + FLOW_VALUES];
} Row;

// This rank's stretch of the sorted table.
static Row *sorted_rows(Simulation *simulation) {
    const Domain *domain = &simulation->discretisation.domain;
    const Geometry *geometry = &simulation->discretisation.geometry;
    const double *state = simulation_fetch_state(simulation);
    Row *rows = NEW(Row, domain->owned_count);
    for (local_index cell = 0; cell < domain->owned_count; cell++, state += simulation->variables) {
        FlowValues flow = flow_values(simulation, state);
        rows[cell].id = mesh_cell(&domain->mesh, cell)->id;
        memcpy(rows[cell].values, &geometry->centroids[cell], sizeof(Vector3));
        rows[cell].values[SPACE] = geometry->shapes[cell].volume;
        memcpy(rows[cell].values + SPACE + 1, &flow, sizeof flow);
    }
    Row *sorted = ordering_apply(&simulation->cell_order, rows, sizeof *rows);
    free(rows);
    return sorted;
}

bool cell_table_write(Simulation *simulation, const char *folder, Error *error) {
    size_t count = simulation->cell_order.count;
    Row *rows = sorted_rows(simulation);
    Text text;
    text_open(&text);
    if (comm_rank(simulation->comm) == 0) {
        fputs("cell,x,y,z,volume", text.stream);
        for (int value = 0; value < flow_value_count(simulation); value++)
            fprintf(text.stream, ",%s", flow_value_name(value));
        fputc('\n', text.stream);
    }
    for (const Row *row = rows; row < rows + count; row++) {
        fprintf(text.stream, "%lld", (long long)row->id);
        row_finish(text.stream, SPACE + 1 + flow_value_count(simulation), row->values);
    }
    Piece piece = text_piece(&text);
    bool written = pieces_write(simulation->comm, folder, CELLS_FILE, 1, &piece, error);
    text_free(&text);
    free(rows);
    return written;
}
