#include "solver/prediction/count.h"

#include <stdlib.h>

#include "solver/base/memory.h"

// The messages of one halo, as the parts ask for their ghosts, one part after another.
typedef struct {
    double record_bytes;
    int *asked_by;  // [cells] 1 + the last part that needed this cell
    size_t *latest; // [parts] 1 + the last message from this part
    Message *messages;
    size_t count, capacity;
} HaloTally;

typedef struct {
    const Census *census;
    const int *owners;
    HaloTally halos[PHASES];
} Counter;

// Returns whether the cell is a ghost of `part`.
static bool ask_for(Counter *counter, Phase phase, int part, local_index cell) {
    HaloTally *halo = &counter->halos[phase];
    int owner = counter->owners[cell];
    if (owner == part || halo->asked_by[cell] == part + 1)
        return owner != part;
    halo->asked_by[cell] = part + 1;
    if (!halo->latest[owner] || halo->messages[halo->latest[owner] - 1].to != part) {
        RESERVE(halo->messages, halo->capacity, halo->count + 1);
        halo->messages[halo->count++] = (Message){.from = owner, .to = part};
        halo->latest[owner] = halo->count;
    }
    halo->messages[halo->latest[owner] - 1].bytes += halo->record_bytes;
    return true;
}

static void count_reconstruction(Counter *counter, local_index cell, Part *part) {
    const CellCensus *stencils = &counter->census->cells[cell];
    bool reads_ghosts = false;
    for (int at = 0; at < stencils->member_count; at++)
        reads_ghosts |=
            ask_for(counter, PHASE_RECONSTRUCTION, counter->owners[cell], stencils->members[at]);
    const Domain *domain = &counter->census->domain;
    for (int side = 0; side < domain_side_count(domain, cell); side++) {
        local_index neighbour = domain_links(domain, cell)[side].cell;
        reads_ghosts |= neighbour != NO_CELL &&
                        ask_for(counter, PHASE_RECONSTRUCTION, counter->owners[cell], neighbour);
    }
    Work *work = &(reads_ghosts ? part->rim : part->inner)[PHASE_RECONSTRUCTION];
    work->amount += stencils->operator_bytes;
    work->batches = 1;
}

// A face on the rim is computed by both its ranks; any other by one, for both its cells.
static void count_sides(Counter *counter, local_index cell,
                        double points[FACE_KINDS][FACE_SHAPES]) {
    const Domain *domain = &counter->census->domain;
    const MeshSide *sides = cell_sides(mesh_cell(&domain->mesh, cell));
    for (int side = 0; side < domain_side_count(domain, cell); side++) {
        local_index neighbour = domain_links(domain, cell)[side].cell;
        FaceKind kind = FACES_BOUNDARY;
        if (neighbour != NO_CELL)
            kind = ask_for(counter, PHASE_FLUX, counter->owners[cell], neighbour) ? FACES_RIM
                                                                                  : FACES_INTERIOR;
        FaceShape shape = side_shape(&sides[side]);
        points[kind][shape] +=
            counter->census->face_points[shape] * (kind == FACES_INTERIOR ? 0.5 : 1);
    }
}

static Work face_work(const double points[FACE_SHAPES]) {
    Work work = {};
    for (FaceShape shape = 0; shape < FACE_SHAPES; shape++) {
        work.amount += points[shape];
        work.batches |= points[shape] > 0; // one launch takes all shapes
    }
    return work;
}

// `next` links the part's cells from `first` on.
static Part count_part(Counter *counter, local_index first, const local_index *next) {
    Part part = {};
    double points[FACE_KINDS][FACE_SHAPES] = {};
    for (local_index cell = first; cell != NO_CELL; cell = next[cell]) {
        part.cells++;
        count_reconstruction(counter, cell, &part);
        count_sides(counter, cell, points);
    }
    part.inner[PHASE_FLUX] = face_work(points[FACES_INTERIOR]);
    part.rim[PHASE_FLUX] = face_work(points[FACES_RIM]);
    part.boundary = face_work(points[FACES_BOUNDARY]);
    return part;
}

static void count_parts(Counter *counter, Workload *workload) {
    local_index cells = counter->census->domain.owned_count;
    local_index *first = NEW(local_index, workload->part_count);
    local_index *next = NEW(local_index, cells);
    for (int part = 0; part < workload->part_count; part++)
        first[part] = NO_CELL;
    for (local_index cell = cells; cell-- > 0;) {
        next[cell] = first[counter->owners[cell]];
        first[counter->owners[cell]] = cell;
    }
    for (int part = 0; part < workload->part_count; part++)
        workload->parts[part] = count_part(counter, first[part], next);
    free(next);
    free(first);
}

Workload count_workload(const Census *census, int parts, const int *owners) {
    const int widths[PHASES] = {[PHASE_RECONSTRUCTION] = record_width(RECORD_STATE, census->sizes),
                                [PHASE_FLUX] = record_width(RECORD_POLYNOMIAL, census->sizes) +
                                               record_width(RECORD_GRADIENT, census->sizes)};
    Workload workload = {.dimension = census->domain.mesh.dimension,
                         .stages = census->stages,
                         .part_count = parts,
                         .parts = NEW(Part, parts)};
    Counter counter = {.census = census, .owners = owners};
    for (Phase phase = 0; phase < PHASES; phase++)
        counter.halos[phase] = (HaloTally){.record_bytes = widths[phase] * (double)sizeof(double),
                                           .asked_by = NEW(int, census->domain.owned_count),
                                           .latest = NEW(size_t, parts)};
    count_parts(&counter, &workload);
    for (Phase phase = 0; phase < PHASES; phase++) {
        HaloTally *halo = &counter.halos[phase];
        workload.messages[phase] = halo->messages;
        workload.message_count[phase] = halo->count;
        free(halo->asked_by);
        free(halo->latest);
    }
    return workload;
}
