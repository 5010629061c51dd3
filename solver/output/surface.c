#include <stdlib.h>
#include <string.h>

#include "solver/base/csv_text.h"
#include "solver/base/memory.h"
#include "solver/case/formula/formulas.h"
#include "solver/files/names.h"
#include "solver/files/rows.h"
#include "solver/output/fields.h"
#include "solver/simulation/loads.h"
#include "solver/simulation/sample.h"

// Only doubles, in the order of COLUMNS.
typedef struct {
    Vector3 position, normal;
    double area, pressure_coefficient;
    Vector3 friction;
} FaceRow;

enum { ROW_VALUES = sizeof(FaceRow) / sizeof(double) };

static const char COLUMNS[] = "boundary,x,y,z,normal_x,normal_y,normal_z,area,cp,cf_x,cf_y,cf_z";

typedef struct {
    double boundary;
    FaceRow row;
    FlowValues flow;
} FaceValues;

static FaceValues face_values(const Simulation *simulation, FaceLoad load, FlowValues flow) {
    double area = vector_length(load.area);
    FaceRow row = {.position = load.middle,
                   .normal = vector_scale(1 / area, load.area),
                   .area = area,
                   .pressure_coefficient = flow.pressure_coefficient};
    // On a wall the coefficients come from the flux, so that they add up to the forces.
    Vector3 stress = vector_scale(1 / area, load.force);
    if (is_wall(load.type))
        row.pressure_coefficient = vector_dot(stress, row.normal);
    if (load.type == BOUNDARY_WALL && simulation->flow.equations == EQUATIONS_NAVIER_STOKES)
        row.friction = vector_subtract(stress, vector_scale(row.pressure_coefficient, row.normal));
    return (FaceValues){load.side->boundary, row, flow};
}

typedef struct {
    size_t count;
    Element *elements;
    FaceValues *values;
} Surface;

// This rank's stretch of all boundary faces, by cell and then by side.
static Surface sorted_surface(const Simulation *simulation) {
    size_t count = simulation->boundary_face_count;
    local_index *cells = NEW(local_index, count);
    Vector3 *middles = NEW(Vector3, count);
    global_index *keys = NEW(global_index, count);
    Element *elements = NEW(Element, count);
    for (size_t face = 0; face < count; face++) {
        FaceLoad load = face_load(simulation, face);
        cells[face] = simulation->boundary_fluxes[face].cell;
        middles[face] = load.middle;
        keys[face] = load.cell->id * MAX_SIDES + simulation->boundary_fluxes[face].side;
        elements[face] = side_element(load.cell, load.side);
    }
    FlowValues *flow = sample_flow(simulation, (local_index)count, cells, middles);
    FaceValues *values = NEW(FaceValues, count);
    for (size_t face = 0; face < count; face++)
        values[face] = face_values(simulation, face_load(simulation, face), flow[face]);

    Ordering ordering = ordering_create(simulation->comm, count, keys);
    Surface surface = {ordering.count, ordering_apply(&ordering, elements, sizeof *elements),
                       ordering_apply(&ordering, values, sizeof *values)};
    ordering_free(&ordering);
    free(values);
    free(flow);
    free(elements);
    free(keys);
    free(middles);
    free(cells);
    return surface;
}

static void print_name(FILE *stream, const char *name) {
    if (csv_text_is_plain(name))
        fputs(name, stream);
    else
        write_csv_text(stream, name);
}

static bool write_table(const Series *series, const Simulation *simulation, const Surface *surface,
                        Error *error) {
    const Mesh *mesh = &simulation->discretisation.domain.mesh;
    int scalars = simulation->flow.scalars;
    Text text;
    text_open(&text);
    if (comm_rank(series->comm) == 0) {
        fputs(COLUMNS, text.stream);
        for (int scalar = 0; scalar < scalars; scalar++)
            fprintf(text.stream, ",%s", scalar_name(scalar));
        fputc('\n', text.stream);
    }
    for (size_t face = 0; face < surface->count; face++) {
        double row[ROW_VALUES + MAX_SCALARS];
        memcpy(row, &surface->values[face].row, sizeof(FaceRow));
        memcpy(row + ROW_VALUES, surface->values[face].flow.scalars, sizeof row - sizeof(FaceRow));
        print_name(text.stream, mesh->boundaries[(int)surface->values[face].boundary].name);
        row_finish(text.stream, ROW_VALUES + scalars, row);
    }
    Piece piece = text_piece(&text);
    bool written = pieces_write(series->comm, series->folder, SURFACE_FILE, 1, &piece, error);
    text_free(&text);
    return written;
}

bool surface_write(Series *series, const Simulation *simulation, Error *error) {
    const Mesh *mesh = &simulation->discretisation.domain.mesh;
    Surface surface = sorted_surface(simulation);
    const Field of_gas[] = {
        FIELD_OF("boundary", FaceValues, surface.values, boundary),
        FIELD_OF("density", FaceValues, surface.values, flow.density),
        FIELD_OF("velocity", FaceValues, surface.values, flow.velocity),
        FIELD_OF("pressure", FaceValues, surface.values, flow.pressure),
        FIELD_OF("temperature", FaceValues, surface.values, flow.temperature),
        FIELD_OF("mach", FaceValues, surface.values, flow.mach),
        FIELD_OF("cp", FaceValues, surface.values, row.pressure_coefficient),
        FIELD_OF("cf", FaceValues, surface.values, row.friction),
    };
    FieldList fields = {};
    fields_add(&fields, COUNT_OF(of_gas), of_gas);
    fields_add_scalars(&fields, simulation->flow.scalars,
                       (Field)FIELD_OF("", FaceValues, surface.values, flow.scalars[0]), "",
                       sizeof(double));
    Grid grid = {surface.count, fields.count, surface.elements, fields.of, mesh};
    bool written = write_table(series, simulation, &surface, error) &&
                   series_add(series, &grid, simulation->steps, series_time(simulation), error);
    free(surface.elements);
    free(surface.values);
    return written;
}
