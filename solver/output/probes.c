#include "solver/output/probes.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/files/draft.h"
#include "solver/files/names.h"
#include "solver/output/locate.h"
#include "solver/simulation/sample.h"

// Takes ownership of `points`.
static Sites locate_sites(const Simulation *simulation, int count, Vector3 *points) {
    return (Sites){count, points, locate_points(&simulation->discretisation, count, points)};
}

// Fills table[sites][flow_value_count], which starts as zeros, for this rank's sites.
static void sample_sites(const Simulation *simulation, const Sites *sites, double *table) {
    local_index *cells = NEW(local_index, sites->count);
    Vector3 *points = NEW(Vector3, sites->count);
    local_index own = 0;
    int width = flow_value_count(simulation);
    for (int site = 0; site < sites->count; site++)
        if (sites->cells[site] >= 0) {
            cells[own] = sites->cells[site];
            points[own++] = sites->points[site];
        }
    FlowValues *values = sample_flow(simulation, own, cells, points);
    for (int site = 0, next = 0; site < sites->count; site++)
        if (sites->cells[site] >= 0)
            memcpy(table + (ptrdiff_t)site * width, &values[next++], (size_t)width * sizeof *table);
    free(values);
    free(points);
    free(cells);
}

// As bits: a sum would turn -0 into 0 on several ranks, and not on one.
static void merge_sites(const Simulation *simulation, const Sites *sites, double *table) {
    MPI_Allreduce(MPI_IN_PLACE, table, sites->count * flow_value_count(simulation), MPI_UINT64_T,
                  MPI_BOR, simulation->comm);
}

// With `numbered` 0 the values' names appear once, and bare.
static bool open_table(RowFile *rows, const Simulation *simulation, const char *folder,
                       const char *name, const char *first_columns, int numbered, Error *error) {
    Text columns;
    text_open(&columns);
    fputs(first_columns, columns.stream);
    for (int number = numbered > 0; number <= numbered; number++)
        for (int value = 0; value < flow_value_count(simulation); value++) {
            fprintf(columns.stream, ",%s", flow_value_name(value));
            if (number > 0)
                fprintf(columns.stream, "_%d", number);
        }
    bool opened =
        rows_open(rows, simulation->comm, folder, name, text_piece(&columns).bytes, error);
    text_free(&columns);
    return opened;
}

static bool place_line(Probes *probes, const Simulation *simulation, Error *error) {
    const OutputSettings *settings = &simulation->settings->output;
    int count = settings->line_points;
    Vector3 *points = NEW(Vector3, count);
    Vector3 span = vector_subtract(settings->line_end, settings->line_start);
    for (int i = 0; i < count; i++)
        points[i] = vector_add(settings->line_start, vector_scale(i ? i / (count - 1.0) : 0, span));
    probes->line = locate_sites(simulation, count, points);
    for (int i = 0; i < count; i++)
        if (probes->line.cells[i] != NO_CELL)
            return true;
    return count == 0 ||
           fail_at(error, simulation->settings->path, 0,
                   "no point from output.line_start to output.line_end is in the mesh");
}

bool probes_open(Probes *probes, const Simulation *simulation, const char *folder, Error *error) {
    const PointList *list = &simulation->settings->output.probes;
    Vector3 *points = memcpy(NEW(Vector3, MAX_PROBES), list->points, sizeof list->points);
    *probes = (Probes){.folder = folder, .probes = locate_sites(simulation, list->count, points)};
    for (int i = 0; i < list->count; i++)
        if (probes->probes.cells[i] == NO_CELL)
            return fail_at(error, simulation->settings->path, 0,
                           "point %d of output.probes, (%g, %g, %g), lies outside the mesh", i + 1,
                           points[i].at[0], points[i].at[1], points[i].at[2]);
    return place_line(probes, simulation, error);
}

bool probes_open_table(Probes *probes, const Simulation *simulation, Error *error) {
    return probes->probes.count == 0 ||
           open_table(&probes->rows, simulation, probes->folder, PROBES_FILE, "step,time",
                      probes->probes.count, error);
}

void probes_sample(Probes *probes, const Simulation *simulation) {
    probes->step = simulation->steps;
    probes->row = NEW(double, 1 + probes->probes.count * flow_value_count(simulation));
    probes->row[0] = simulation->time;
    sample_sites(simulation, &probes->probes, probes->row + 1);
}

void probes_add_row(Probes *probes, const Simulation *simulation) {
    merge_sites(simulation, &probes->probes, probes->row + 1);
    rows_add(&probes->rows, probes->step, 1 + probes->probes.count * flow_value_count(simulation),
             probes->row);
    free(probes->row);
    probes->row = nullptr;
}

bool probes_write_line(const Probes *probes, const Simulation *simulation, Error *error) {
    const Sites *line = &probes->line;
    int width = flow_value_count(simulation);
    double *table = NEW(double, (ptrdiff_t)line->count *width);
    sample_sites(simulation, line, table);
    merge_sites(simulation, line, table);
    RowFile rows;
    open_table(&rows, simulation, probes->folder, LINE_FILE, "point,x,y,z", 0, error);
    for (int i = 0; i < line->count; i++) {
        double row[SPACE + FLOW_VALUES];
        memcpy(row, line->points[i].at, sizeof(Vector3));
        memcpy(row + SPACE, table + (ptrdiff_t)i * width, (size_t)width * sizeof *row);
        if (line->cells[i] != NO_CELL)
            rows_add(&rows, i, SPACE + width, row);
    }
    free(table);
    return rows_close(&rows, error);
}

bool probes_close(Probes *probes, Error *error) {
    free(probes->probes.points);
    free(probes->probes.cells);
    free(probes->line.points);
    free(probes->line.cells);
    return rows_close(&probes->rows, error);
}
