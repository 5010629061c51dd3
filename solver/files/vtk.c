#include "solver/files/vtk.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/files/names.h"
#include "solver/files/ordering.h"

// The XML, and the raw arrays that follow it.
typedef struct {
    MPI_Comm comm;
    Text header;
    size_t count;    // of arrays
    Piece *arrays;   // this rank's part of each; those of the fields are owned
    uint64_t *sizes; // of each, over all ranks
} Document;

enum { POINTS, CONNECTIVITY, OFFSETS, TYPES };

static Piece on_first_rank(MPI_Comm comm, Piece piece) {
    return (Piece){piece.bytes, comm_rank(comm) == 0 ? piece.size : 0};
}

static void add_array(Document *document, const char *name, const char *type, int components,
                      Piece piece) {
    uint64_t offset = 0;
    for (size_t i = 0; i < document->count; i++)
        offset += sizeof *document->sizes + document->sizes[i];
    fprintf(document->header.stream,
            "<DataArray Name=\"%s\" type=\"%s\" NumberOfComponents=\"%d\" format=\"appended\" "
            "offset=\"%llu\"/>\n",
            name, type, components, (unsigned long long)offset);
    document->sizes[document->count] = (uint64_t)comm_sum(document->comm, (global_index)piece.size);
    document->arrays[document->count++] = piece;
}

typedef struct {
    size_t count;
    Vector3 *positions;      // [count] this rank's stretch
    global_index *of_corner; // [corners of this rank's elements]
} Points;

// The position counts too, since periodic images may share a node.
static bool same_point(const MeshCorner *a, const MeshCorner *b) {
    const double *at = b->position.at;
    return a->node == b->node && a->position.at[0] == at[0] && a->position.at[1] == at[1] &&
           a->position.at[2] == at[2];
}

// Elements must share their points, or contours and streamlines would break at every face.
static Points merge_corners(MPI_Comm comm, const Grid *grid, size_t corner_count) {
    MeshCorner *corners = NEW(MeshCorner, corner_count);
    global_index *nodes = NEW(global_index, corner_count);
    for (size_t i = 0, at = 0; i < grid->element_count; i++)
        for (int corner = 0; corner < grid->elements[i].corner_count; corner++, at++) {
            corners[at] = grid->elements[i].corners[corner];
            nodes[at] = corners[at].node;
        }
    Ordering ordering = ordering_create(comm, corner_count, nodes);
    MeshCorner *sorted = ordering_apply(&ordering, corners, sizeof *corners);
    free(nodes);
    free(corners);

    Points points = {};
    size_t capacity = 0;
    RESERVE(points.positions, capacity, 0);
    global_index *numbers = NEW(global_index, ordering.count);
    for (size_t i = 0; i < ordering.count; i++) {
        if (i == 0 || !same_point(&sorted[i], &sorted[i - 1])) {
            RESERVE(points.positions, capacity, points.count + 1);
            points.positions[points.count++] = sorted[i].position;
        }
        numbers[i] = (global_index)points.count - 1;
    }
    global_index first = count_before(comm, points.count);
    for (size_t i = 0; i < ordering.count; i++)
        numbers[i] += first;
    points.of_corner = ordering_undo(&ordering, numbers, sizeof *numbers);
    free(numbers);
    free(sorted);
    ordering_free(&ordering);
    return points;
}

static void find_geometry(Series *series, const Grid *grid) {
    MPI_Comm comm = series->comm;
    size_t count = grid->element_count;
    size_t corners = 0;
    for (size_t i = 0; i < count; i++)
        corners += grid->elements[i].corner_count;
    global_index *ends = NEW(global_index, count);
    uint8_t *types = NEW(uint8_t, count);
    global_index end = count_before(comm, corners);
    for (size_t i = 0; i < count; i++) {
        end += grid->elements[i].corner_count;
        ends[i] = end;
        types[i] = grid->elements[i].type;
    }
    Points points = merge_corners(comm, grid, corners);
    series->geometry[POINTS] = (Piece){points.positions, points.count * sizeof(Vector3)};
    series->geometry[CONNECTIVITY] = (Piece){points.of_corner, corners * sizeof *ends};
    series->geometry[OFFSETS] = (Piece){ends, count * sizeof *ends};
    series->geometry[TYPES] = (Piece){types, count};
}

static void add_geometry(Document *document, const Piece *geometry) {
    FILE *xml = document->header.stream;
    long long points =
        comm_sum(document->comm, (global_index)(geometry[POINTS].size / sizeof(Vector3)));
    long long elements = comm_sum(document->comm, (global_index)geometry[TYPES].size);
    fprintf(xml, "<Piece NumberOfPoints=\"%lld\" NumberOfCells=\"%lld\">\n<Points>\n", points,
            elements);
    add_array(document, "points", "Float64", 3, geometry[POINTS]);
    fputs("</Points>\n<Cells>\n", xml);
    add_array(document, "connectivity", "Int64", 1, geometry[CONNECTIVITY]);
    add_array(document, "offsets", "Int64", 1, geometry[OFFSETS]);
    add_array(document, "types", "UInt8", 1, geometry[TYPES]);
    fputs("</Cells>\n", xml);
}

static void add_field(Document *document, const Field *field, size_t count) {
    size_t size = field->size;
    const char *first = (const char *)field->records + field->offset;
    char *values = allocate(count, size);
    for (size_t i = 0; i < count; i++)
        memcpy(values + i * size, first + i * field->record_size, size);
    add_array(document, field->name, "Float64", (int)(size / sizeof(double)),
              (Piece){values, count * size});
}

// VTK spells a string as the codes of its characters, and a zero.
static void print_boundary_names(FILE *xml, const Mesh *mesh) {
    fprintf(xml,
            "<FieldData>\n<Array Name=\"boundary_names\" type=\"String\" NumberOfTuples=\"%d\" "
            "format=\"ascii\">\n",
            mesh->boundary_count);
    for (int boundary = 0; boundary < mesh->boundary_count; boundary++) {
        for (const char *at = mesh->boundaries[boundary].name; *at; at++)
            fprintf(xml, "%d ", (signed char)*at);
        fputs("0\n", xml);
    }
    fputs("</Array>\n</FieldData>\n", xml);
}

static void describe_grid(Document *document, const Series *series, const Grid *grid) {
    FILE *xml = document->header.stream;
    fprintf(xml,
            "<?xml version=\"1.0\"?>\n<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" "
            "byte_order=\"%s\" header_type=\"UInt64\">\n<UnstructuredGrid>\n",
            __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "BigEndian" : "LittleEndian");
    if (grid->names_from)
        print_boundary_names(xml, grid->names_from);
    add_geometry(document, series->geometry);
    fputs("<CellData>\n", xml);
    for (size_t i = 0; i < grid->field_count; i++)
        if (grid->fields[i].records)
            add_field(document, &grid->fields[i], grid->element_count);
    fputs("</CellData>\n</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_", xml);
}

static bool write_grid(const Series *series, const char *name, const Grid *grid, Error *error) {
    static const char END[] = "\n</AppendedData>\n</VTKFile>\n";
    MPI_Comm comm = series->comm;
    size_t arrays = GEOMETRY_ARRAYS + grid->field_count;
    Document document = {
        .comm = comm, .arrays = NEW(Piece, arrays), .sizes = NEW(uint64_t, arrays)};
    text_open(&document.header);
    describe_grid(&document, series, grid);

    Piece *pieces = NEW(Piece, 2 * arrays + 2);
    size_t count = 0;
    pieces[count++] = on_first_rank(comm, text_piece(&document.header));
    for (size_t i = 0; i < document.count; i++) {
        pieces[count++] = on_first_rank(comm, (Piece){&document.sizes[i], sizeof *document.sizes});
        pieces[count++] = document.arrays[i];
    }
    pieces[count++] = on_first_rank(comm, (Piece){END, strlen(END)});
    bool written = pieces_write(comm, series->folder, name, count, pieces, error);
    free(pieces);
    for (size_t i = GEOMETRY_ARRAYS; i < document.count; i++)
        free((void *)document.arrays[i].bytes);
    free(document.arrays);
    free(document.sizes);
    text_free(&document.header);
    return written;
}

static bool extend_index(Series *series, const char *file, double time, Error *error) {
    char *entries = format_text("%s<DataSet timestep=\"%.17g\" file=\"%s\"/>\n",
                                series->entries ? series->entries : "", time, file);
    free(series->entries);
    series->entries = entries;
    char *name = format_text("%s" SERIES_INDEX, series->name);
    char *index = format_text("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" "
                              "version=\"1.0\">\n<Collection>\n%s</Collection>\n</VTKFile>\n",
                              entries);
    Piece piece = on_first_rank(series->comm, (Piece){index, strlen(index)});
    bool written = pieces_write(series->comm, series->folder, name, 1, &piece, error);
    free(index);
    free(name);
    return written;
}

bool series_add(Series *series, const Grid *grid, int64_t step, double time, Error *error) {
    if (!create_output_subdirectory(series->comm, series->folder, FIELDS_FOLDER, error))
        return false;
    if (series_needs_elements(series))
        find_geometry(series, grid);
    char *file = format_text(FIELDS_FOLDER "/%s-%08lld.vtu", series->name, (long long)step);
    bool written = write_grid(series, file, grid, error) && extend_index(series, file, time, error);
    free(file);
    return written;
}

void series_free(Series *series) {
    free(series->entries);
    for (int i = 0; i < GEOMETRY_ARRAYS; i++)
        free((void *)series->geometry[i].bytes);
    *series = (Series){};
}
