// A stage's order of work. Each halo travels while the part that does not need it is done.
#include "solver/simulation/stage.h"

#include "solver/base/collective.h"
#include "solver/domain/overlap.h"

// `travelling` may be null.
static int slice_count(const Simulation *simulation, const Exchange *travelling) {
    if (!travelling || travelling->outgoing.count + travelling->incoming.count == 0)
        return 1;
    return get_slice_count(ON_DEVICE, simulation->store->cell_count);
}

// Slices start at multiples of `unit`.
static Range slice_of(Range whole, int slices, int slice, int unit) {
    local_index units = (whole.count + unit - 1) / unit;
    local_index start = (local_index)share_start(units, slices, slice) * unit;
    local_index end = (local_index)share_start(units, slices, slice + 1) * unit;
    end = end < whole.count ? end : whole.count;
    return (Range){whole.first + start, end > start ? end - start : 0};
}

static void let_travel(Simulation *simulation, Exchange *travelling) {
    if (slice_count(simulation, travelling) == 1)
        return;
    timer_enter(&simulation->timer, REGION_HALO_WAIT);
    halo_progress(&travelling->halo);
}

static void reconstruct_cells(Simulation *simulation, CellKind kind, Exchange *travelling) {
    for (int slice = 0, slices = slice_count(simulation, travelling); slice < slices; slice++) {
        Range blocks = slice_of(simulation->blocks[kind], slices, slice, 1);
        if (blocks.count <= 0)
            break;
        timer_enter(&simulation->timer, REGION_RECONSTRUCTION);
        simulation->kernels->reconstruct(simulation->store, blocks);
        if (simulation->sizes.gradients)
            simulation->kernels->averages->gradients(simulation->store, blocks);
        let_travel(simulation, travelling);
    }
}

static void reconstruct(Simulation *simulation) {
    exchange_begin(&simulation->averages, simulation->store, &simulation->timer);
    reconstruct_cells(simulation, CELLS_INTERIOR, &simulation->averages);
    exchange_end(&simulation->averages, simulation->store, &simulation->timer);
    reconstruct_cells(simulation, CELLS_RIM, nullptr);
    pass_point(simulation, AFTER_RECONSTRUCTION);
}

// `batch` gives all but the faces.
static void flux_through(Simulation *simulation, FaceBatch batch, Exchange *travelling) {
    const Range *faces = simulation->discretisation.faces.batches[batch.kind];
    for (int slice = 0, slices = slice_count(simulation, travelling); slice < slices; slice++) {
        local_index face_count = 0;
        for (FaceShape shape = 0; shape < FACE_SHAPES; shape++) {
            batch.faces[shape] = slice_of(faces[shape], slices, slice, BLOCK);
            face_count += batch.faces[shape].count;
        }
        if (face_count == 0)
            continue;
        timer_enter(&simulation->timer,
                    batch.kind == FACES_BOUNDARY ? REGION_BOUNDARY : REGION_FLUX);
        simulation->kernels->fluxes(simulation->store, batch);
        let_travel(simulation, travelling);
    }
}

static void find_fluxes(Simulation *simulation, double time, bool repeat) {
    const Store *store = simulation->store;
    Timer *timer = &simulation->timer;
    bool with_gradients = simulation->sizes.gradients && !repeat;
    exchange_begin(&simulation->polynomials, store, timer);
    if (with_gradients)
        exchange_begin(&simulation->gradients, store, timer);
    FaceBatch batch = {.kind = FACES_INTERIOR, .repeat = repeat, .time = time};
    flux_through(simulation, batch, &simulation->polynomials);
    batch.kind = FACES_BOUNDARY;
    flux_through(simulation, batch, nullptr);
    exchange_end(&simulation->polynomials, store, timer);
    if (with_gradients)
        exchange_end(&simulation->gradients, store, timer);
    batch.kind = FACES_RIM;
    flux_through(simulation, batch, nullptr);
    pass_point(simulation, AFTER_FLUXES);
}

void stage_find_fluxes(Simulation *simulation, double time) {
    reconstruct(simulation);
    find_fluxes(simulation, time, false);
}

// Levels only rise, so this ends.
void stage_cascade(Simulation *simulation, int stage, double step, double time) {
    const Store *store = simulation->store;
    Timer *timer = &simulation->timer;
    for (bool first = true;; first = false) {
        timer_enter(timer, REGION_UPDATE);
        int raised =
            simulation->kernels->averages->check(store, simulation->all_blocks, stage, step, first);
        timer_enter(timer, REGION_HALO_WAIT);
        MPI_Allreduce(MPI_IN_PLACE, &raised, 1, MPI_INT, MPI_MAX, simulation->comm);
        pass_point(simulation, AFTER_CASCADE_CHECK);
        if (!raised)
            return;
        simulation->cascade_passes++;
        exchange_begin(&simulation->levels, store, timer);
        exchange_end(&simulation->levels, store, timer);
        timer_enter(timer, REGION_RECONSTRUCTION);
        simulation->kernels->demote(store, simulation->all_blocks);
        pass_point(simulation, AFTER_DEMOTION);
        find_fluxes(simulation, time, true);
    }
}
