// A time step: its length, its stages, and what happens when it fails.
#include "solver/base/collective.h"
#include "solver/scheme/courant.h"
#include "solver/simulation/stage.h"

// A step that leaves a cell without positive density or pressure is taken again with the cascade,
// and then also with its length halved, this many times in all.
enum { MOST_RETRIES = 8 };
// Beyond this multiple of the stable CFL number a failure is an instability, which must not be
// hidden.
static constexpr double RETRY_CFL_LIMIT = 1.25;

static void integrate_cells(Simulation *simulation) {
    timer_enter(&simulation->timer, REGION_UNTIMED);
    double started = wall_seconds();
    simulation->kernels->integrate(simulation->store, simulation->all_blocks);
    find_wall_terms(simulation->store, &simulation->walls);
    chore_pause(&simulation->chores, CHORE_HISTORY, started);
}

static void show_polynomials(Simulation *simulation) {
    if (!simulation->on_polynomials.call)
        return;
    timer_enter(&simulation->timer, REGION_UNTIMED);
    simulation->on_polynomials.call(simulation->on_polynomials.context);
    simulation->on_polynomials.call = nullptr;
}

void simulation_fetch_boundary_fluxes(Simulation *simulation) {
    transfer_out(simulation->store, &simulation->boundary_records);
    const double *values = simulation->boundary_records.values.host;
    for (size_t face = 0; face < simulation->boundary_face_count; face++) {
        BoundaryFlux *flux = &simulation->boundary_fluxes[face];
        flux->mass = *values++;
        for (int axis = 0; axis < simulation->dimension; axis++)
            flux->momentum.at[axis] = *values++;
        flux->energy = *values++;
        values += simulation->sizes.scalars;
    }
}

void simulation_evaluate(Simulation *simulation, bool integrate) {
    stage_find_fluxes(simulation, simulation->time);
    if (integrate)
        integrate_cells(simulation);
}

// Names the cell that failed first: earliest stage, then lowest id.
static bool fail_at_first_cell(Simulation *simulation, Error *error) {
    const Discretisation *discretisation = &simulation->discretisation;
    const Mesh *mesh = &discretisation->domain.mesh;
    mirror_update_host(&simulation->events);
    const CellEvents *events = simulation->events.host;
    int64_t own_first = INT64_MAX;
    local_index culprit = 0;
    for (local_index cell = 0; cell < discretisation->domain.owned_count; cell++) {
        int64_t order = events[cell].failed_stage * mesh->global_cells + mesh_cell(mesh, cell)->id;
        if (events[cell].failed_stage > 0 && order < own_first) {
            own_first = order;
            culprit = cell;
        }
    }
    int64_t first = own_first;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT64_T, MPI_MIN, simulation->comm);
    if (first == INT64_MAX)
        return fail(error, STATUS_RUN_FAILED, "the time step fell to zero at step %lld",
                    (long long)simulation->steps);
    if (own_first == first) {
        const double *at = discretisation->geometry.centroids[culprit].at;
        long long id = mesh_cell(mesh, culprit)->id;
        if (simulation->steps == 0)
            error_set_at(error, simulation->settings->path, 0,
                         "the initial state has no positive density and pressure in cell %lld at "
                         "(%g, %g, %g); check flow.mach",
                         id, at[0], at[1], at[2]);
        else
            error_set(error, STATUS_RUN_FAILED,
                      "the solution blew up in step %lld, stage %d: density or pressure is not "
                      "positive in cell %lld at position (%g, %g, %g); try a lower time.cfl",
                      (long long)simulation->steps, events[culprit].failed_stage, id, at[0], at[1],
                      at[2]);
    }
    return all_succeeded(simulation->comm, error);
}

static double compute_largest_rate(Simulation *simulation) {
    timer_enter(&simulation->timer, REGION_UPDATE);
    return simulation->kernels->averages->largest_rate(simulation->store, simulation->all_blocks);
}

// `rate` is this rank's largest. Returns false if a cell has failed.
static bool find_stable_step(Simulation *simulation, double rate) {
    timer_enter(&simulation->timer, REGION_HALO_WAIT);
    MPI_Allreduce(MPI_IN_PLACE, &rate, 1, MPI_DOUBLE, MPI_MAX, simulation->comm);
    timer_enter(&simulation->timer, REGION_UNTIMED);
    simulation->stable_step = 1 / rate;
    pass_point(simulation, AFTER_TIME_STEP);
    return simulation->stable_step > 0;
}

bool simulation_restart(Simulation *simulation, Error *error) {
    transfer_in(simulation->store, &simulation->state);
    return find_stable_step(simulation, compute_largest_rate(simulation)) ||
           fail_at_first_cell(simulation, error);
}

// Returns this rank's largest rate after the step's last stage, and 0 after another.
static double update_averages(Simulation *simulation, int stage, double step) {
    const Store *store = simulation->store;
    bool is_last = stage + 1 == store->method.stage_count;
    StageUpdate update = {
        .stage = stage, .step = step, .computes_rate = is_last && store->is_fused};
    // Between steps the averages may be restored or replaced, so the last stage packs nothing.
    if (!is_last)
        update.send_map = exchange_delegate_packing(&simulation->averages);
    timer_enter(&simulation->timer, REGION_UPDATE);
    double rate = simulation->kernels->averages->update(store, simulation->all_blocks, update);
    pass_point(simulation, AFTER_UPDATE);
    return is_last && !store->is_fused ? compute_largest_rate(simulation) : rate;
}

// Sets `next_time` to the time that the step leads to. Returns false if a cell has failed.
static bool take_stages(Simulation *simulation, double cfl, bool cascade, bool integrate,
                        double *next_time) {
    const RungeKutta *method = &simulation->store->method;
    double end = simulation->settings->time.end;
    bool local = simulation->settings->time.stepping == STEPPING_LOCAL;
    double time_step = local ? 0 : cfl * simulation->stable_step;
    bool last = simulation->time + time_step >= end;
    if (last)
        time_step = end - simulation->time;
    double step = local ? cfl : time_step;
    double rate = 0;
    for (int stage = 0; stage < method->stage_count; stage++) {
        double time = simulation->time + stage_share(method, stage) * time_step;
        stage_find_fluxes(simulation, time);
        if (integrate && stage == 0)
            integrate_cells(simulation);
        show_polynomials(simulation);
        if (cascade)
            stage_cascade(simulation, stage, step, time);
        rate = update_averages(simulation, stage, step);
    }
    *next_time = last ? end : simulation->time + time_step;
    return find_stable_step(simulation, rate);
}

static bool may_retry(const Simulation *simulation) {
    const Case *settings = simulation->settings;
    Shape shape = simulation->dimension == 2 ? SHAPE_QUADRILATERAL : SHAPE_HEXAHEDRON;
    return settings->time.cfl <=
           RETRY_CFL_LIMIT *
               stable_courant_numbers(&settings->scheme, settings->time.method, shape, 1).flow;
}

static void undo_step(Simulation *simulation) {
    timer_enter(&simulation->timer, REGION_UPDATE);
    simulation->kernels->averages->restore(simulation->store, simulation->all_blocks);
    pass_point(simulation, AFTER_RESTORE);
    *(int32_t *)simulation->any_failed.host = 0;
    mirror_update_device(&simulation->any_failed);
    find_stable_step(simulation, compute_largest_rate(simulation));
}

bool simulation_step(Simulation *simulation, bool integrate, Error *error) {
    // Otherwise the time that rank 0 took over its output would be the others' wait for halos.
    MPI_Barrier(simulation->comm);
    double cfl = simulation_cfl(simulation);
    bool mood = simulation->settings->scheme.reconstruction == RECONSTRUCTION_MOOD;
    double time = 0;
    bool survived = take_stages(simulation, cfl, mood, integrate, &time);
    for (int retry = 0; !survived && retry < MOST_RETRIES && may_retry(simulation); retry++) {
        simulation->repeated_steps += retry == 0;
        undo_step(simulation);
        cfl /= retry > 0 || mood ? 2 : 1;
        survived = take_stages(simulation, cfl, true, false, &time);
    }
    simulation->steps++;
    simulation->time = time;
    return survived || fail_at_first_cell(simulation, error);
}
