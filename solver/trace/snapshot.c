#include "solver/trace/snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/files/draft.h"
#include "solver/files/ordering.h"
#include "solver/trace/entry_names.h"
#include "solver/trace/names.h"

#define WITH_GHOSTS(member) OVER_CELLS, offsetof(Simulation, member)

const KernelOutputKind KERNEL_OUTPUT_KINDS[KERNEL_OUTPUTS] = {
    [OUTPUT_STATE] = {"state", RECORD_STATE, OVER_CELLS, 0},
    [OUTPUT_HALO_AVERAGES] = {"halo_averages", RECORD_STATE, WITH_GHOSTS(averages)},
    [OUTPUT_RECONSTRUCTION] = {"reconstruction", RECORD_POLYNOMIAL, OVER_CELLS, 0},
    [OUTPUT_GRADIENTS] = {"gradients", RECORD_GRADIENT, OVER_CELLS, 0},
    [OUTPUT_HALO_POLYNOMIALS] = {"halo_polynomials", RECORD_POLYNOMIAL, WITH_GHOSTS(polynomials)},
    [OUTPUT_HALO_GRADIENTS] = {"halo_gradients", RECORD_GRADIENT, WITH_GHOSTS(gradients)},
    [OUTPUT_FLUX] = {"flux", RECORD_FLUX, OVER_INNER_FACES, 0},
    [OUTPUT_BOUNDARY] = {"boundary", RECORD_FLUX, OVER_BOUNDARY_FACES, 0},
    [OUTPUT_CASCADE_CHECK] = {"cascade_check", RECORD_CASCADE, OVER_CELLS, 0},
    [OUTPUT_HALO_LEVELS] = {"halo_levels", RECORD_CASCADE, WITH_GHOSTS(levels)},
    [OUTPUT_CASCADE_DEMOTION] = {"cascade_demotion", RECORD_POLYNOMIAL, OVER_CELLS, 0},
    [OUTPUT_UPDATE] = {"update", RECORD_STATE, OVER_CELLS, 0},
    [OUTPUT_RESTORE] = {"restore", RECORD_STATE, OVER_CELLS, 0},
    [OUTPUT_TIME_STEP] = {"time_step", RECORD_STATE, OVER_NOTHING, 0},
};

static DumpRow *row_at(const Snapshot *snapshot, size_t row) {
    return (DumpRow *)(snapshot->rows + row * dump_row_size(snapshot->width));
}

static size_t value_bytes(const Snapshot *snapshot) {
    return (size_t)snapshot->width * sizeof(double);
}

// A place that this rank holds: a cell, or a face by its left cell.
typedef struct {
    local_index cell;
    int side;
} Place;

typedef struct {
    local_index count;
    Place *places;
    local_index *records; // what the store calls each
} Places;

static void add_place(Places *list, local_index cell, int side, local_index record) {
    list->places[list->count] = (Place){cell, side};
    list->records[list->count++] = record;
}

static Places list_places(const Simulation *simulation, const KernelOutputKind *kind) {
    const Domain *domain = &simulation->discretisation.domain;
    const Faces *faces = &simulation->discretisation.faces;
    size_t most = kind->extent == OVER_CELLS ? (size_t)domain->mesh.cell_count
                                             : domain->link_start[domain->owned_count];
    Places list = {0, NEW(Place, most), NEW(local_index, most)};
    for (local_index cell = 0; cell < domain->owned_count; cell++) {
        if (kind->extent == OVER_CELLS) {
            add_place(&list, cell, NOT_A_FACE, cell);
            continue;
        }
        for (int side = 0; side < domain_side_count(domain, cell); side++) {
            local_index index = faces->of_side[domain->link_start[cell] + (size_t)side];
            Face face = faces->faces[index];
            bool on_boundary = domain_links(domain, cell)[side].cell == NO_CELL;
            if (on_boundary == (kind->extent == OVER_BOUNDARY_FACES) &&
                (face.left >= domain->owned_count || (face.left == cell && face.side == side)))
                add_place(&list, face.left, face.side, index);
        }
    }
    if (kind->exchange) {
        const HaloList *ghosts = &output_exchange(simulation, kind)->halo.receive;
        for (local_index i = 0; i < ghosts->count; i++)
            add_place(&list, ghosts->cells[i], NOT_A_FACE, ghosts->cells[i]);
    }
    return list;
}

static void describe_place(const Simulation *simulation, Place place, int rank, DumpRow *row) {
    const Domain *domain = &simulation->discretisation.domain;
    const MeshCell *cell = mesh_cell(&domain->mesh, place.cell);
    *row = (DumpRow){cell->id, NO_CELL, place.side, rank, place.cell >= domain->owned_count, {0}};
    Vector3 position = simulation->discretisation.geometry.centroids[place.cell];
    if (place.side != NOT_A_FACE) {
        const MeshSide *side = cell_sides(cell) + place.side;
        row->neighbour = side->neighbour;
        position = (Vector3){};
        for (int vertex = 0; vertex < side->vertex_count; vertex++)
            position = vector_add(position, side_position(cell, side, vertex));
        position = vector_scale(1.0 / side->vertex_count, position);
    }
    memcpy(row->position, position.at, sizeof row->position);
}

// A cell that shares its block with cells of more sides has leftovers on the sheets that it lacks.
static void clear_unused_sheets(const Simulation *simulation, local_index cell, double *values) {
    int width = sheet_width(RECORD_POLYNOMIAL, simulation->sizes);
    int sides = mesh_cell(&simulation->discretisation.domain.mesh, cell)->side_count;
    for (int entry = sides * width; entry < simulation->sizes.flow_sheets * width; entry++)
        values[entry] = 0;
}

static void fill_own_rows(Snapshot *snapshot) {
    const Simulation *simulation = snapshot->simulation;
    CellRecord record = snapshot->kind->record;
    Places list = list_places(simulation, snapshot->kind);
    Transfer transfer = transfer_create(record, simulation->sizes, list.count, list.records);
    transfer_out(simulation->store, &transfer);
    snapshot->width = transfer.width;
    snapshot->count = (size_t)list.count;
    snapshot->rows = allocate(snapshot->count, dump_row_size(snapshot->width));
    int rank = comm_rank(simulation->comm);
    const double *values = transfer.values.host;
    for (size_t i = 0; i < snapshot->count; i++, values += transfer.width) {
        DumpRow *row = row_at(snapshot, i);
        describe_place(simulation, list.places[i], rank, row);
        memcpy(row->values, values, value_bytes(snapshot));
        if (record == RECORD_POLYNOMIAL)
            clear_unused_sheets(simulation, list.places[i].cell, row->values);
    }
    transfer_free(&transfer);
    free(list.places);
    free(list.records);
}

// Brings the rows of each place together, the owner's first.
static void sort_rows(Snapshot *snapshot) {
    global_index *keys = NEW(global_index, snapshot->count);
    for (size_t i = 0; i < snapshot->count; i++) {
        const DumpRow *row = row_at(snapshot, i);
        keys[i] = row->cell * (MAX_SIDES + 1) + row->side + 1;
    }
    Ordering ordering = ordering_create(snapshot->simulation->comm, snapshot->count, keys);
    size_t size = dump_row_size(snapshot->width);
    char *sorted = ordering_apply(&ordering, snapshot->rows, size);
    free(snapshot->rows);
    snapshot->rows = sorted;
    snapshot->count = ordering.count;
    ordering_free(&ordering);
    free(keys);
}

// Keeps each owner's row, and after it the copies that differ from it.
static void drop_true_copies(Snapshot *snapshot) {
    size_t size = dump_row_size(snapshot->width);
    char *kept = allocate(snapshot->count, size);
    size_t count = 0;
    for (size_t first = 0, end = 0; first < snapshot->count; first = end) {
        const DumpRow *owner = row_at(snapshot, first);
        for (; end < snapshot->count && dump_row_order(row_at(snapshot, end), owner) == 0; end++)
            if (!row_at(snapshot, end)->is_copy)
                owner = row_at(snapshot, end);
        memcpy(kept + count++ * size, owner, size);
        for (size_t i = first; i < end; i++)
            if (memcmp((const void *)row_at(snapshot, i)->values, (const void *)owner->values,
                       value_bytes(snapshot)) != 0)
                memcpy(kept + count++ * size, row_at(snapshot, i), size);
    }
    free(snapshot->rows);
    snapshot->rows = kept;
    snapshot->count = count;
}

Snapshot snapshot_take(const Simulation *simulation, KernelOutput output) {
    Snapshot snapshot = {.simulation = simulation, .kind = &KERNEL_OUTPUT_KINDS[output]};
    if (snapshot.kind->extent == OVER_NOTHING) {
        snapshot.width = 1;
        snapshot.count = comm_rank(simulation->comm) == 0;
        snapshot.rows = allocate(1, dump_row_size(1));
        *row_at(&snapshot, 0) = (DumpRow){.cell = NO_CELL, NO_CELL, NOT_A_FACE};
        row_at(&snapshot, 0)->values[0] = simulation->stable_step;
        return snapshot;
    }
    fill_own_rows(&snapshot);
    sort_rows(&snapshot);
    drop_true_copies(&snapshot);
    return snapshot;
}

Hash snapshot_hash(const Snapshot *snapshot) {
    Hash sum = {};
    for (size_t i = 0; i < snapshot->count; i++) {
        const DumpRow *row = row_at(snapshot, i);
        uint64_t seed = hash_bytes((uint64_t)row->cell, &row->side, sizeof row->side).word[0];
        hash_add(&sum, hash_bytes(seed, row->values, value_bytes(snapshot)));
    }
    return hash_total(snapshot->simulation->comm, sum);
}

// Release with free().
static char *header_line(const Snapshot *snapshot, int64_t step) {
    const Simulation *simulation = snapshot->simulation;
    const KernelOutputKind *kind = snapshot->kind;
    json_t *header =
        json_pack("{ss si si ss sI sI sI so}", "format", DUMP_FORMAT, "version", DUMP_VERSION,
                  "byte_order", __BYTE_ORDER__, "kernel", kind->name, "step", (json_int_t)step,
                  "cells", (json_int_t)simulation->discretisation.domain.mesh.global_cells, "rows",
                  (json_int_t)comm_sum(simulation->comm, (global_index)snapshot->count), "entries",
                  kind->extent == OVER_NOTHING ? json_pack("[s]", "stable_step")
                                               : entry_names(kind->record, simulation->sizes));
    char *text = json_dumps(header, JSON_COMPACT);
    if (!text)
        out_of_memory(BUFSIZ);
    char *line = format_text("%s%*s\n", text, 7 - (int)(strlen(text) % 8), "");
    free(text);
    json_decref(header);
    return line;
}

bool snapshot_write(const Snapshot *snapshot, int64_t step, const char *folder, const char *name,
                    Error *error) {
    MPI_Comm comm = snapshot->simulation->comm;
    bool leads = comm_rank(comm) == 0;
    if (!create_output_subdirectory(comm, folder, DUMPS_FOLDER, error))
        return false;
    char *header = header_line(snapshot, step);
    Piece pieces[] = {{header, leads ? strlen(header) : 0},
                      {snapshot->rows, snapshot->count * dump_row_size(snapshot->width)}};
    bool written = pieces_write(comm, folder, name, COUNT_OF(pieces), pieces, error);
    free(header);
    return written;
}
