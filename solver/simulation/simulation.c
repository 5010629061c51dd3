#include "solver/simulation/simulation.h"

#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/case/formula/formulas.h"
#include "solver/case/scheme.h"
#include "solver/execution/device.h"
#include "solver/instruments/gather.h"
#include "solver/kernels/loops.h"
#include "solver/simulation/averages.h"
#include "solver/simulation/boundaries.h"
#include "solver/simulation/capacity.h"
#include "solver/simulation/loads.h"
#include "solver/simulation/storage.h"
#include "solver/system/gpu_aware.h"

// The emulated device stands for a GPU whose MPI is not aware of it, unless the case says
// otherwise.
static bool halos_go_direct(const Simulation *simulation) {
    HaloPath wish = simulation->settings->gpu.halos;
    if (wish != HALOS_AUTO || !device_is_gpu())
        return wish == HALOS_DIRECT;
    return gpu_aware_mpi_everywhere(simulation->comm, DEVICE_ARCHITECTURE) == GPU_AWARE_YES;
}

static void build_transfers(Simulation *simulation) {
    const Discretisation *discretisation = &simulation->discretisation;
    const Domain *domain = &discretisation->domain;
    Sizes sizes = simulation->sizes;
    bool direct = halos_go_direct(simulation);
    simulation->averages = exchange_create(domain, discretisation->operators.in_a_stencil,
                                           RECORD_STATE, sizes, direct);
    if (ON_DEVICE && simulation->store->is_fused)
        exchange_map_sends(&simulation->averages, domain->owned_count);
    simulation->polynomials = exchange_create(domain, nullptr, RECORD_POLYNOMIAL, sizes, direct);
    simulation->levels = exchange_create(domain, nullptr, RECORD_CASCADE, sizes, direct);
    if (sizes.gradients)
        simulation->gradients = exchange_create(domain, nullptr, RECORD_GRADIENT, sizes, direct);
    simulation->state = transfer_create(RECORD_STATE, sizes, domain->owned_count, nullptr);
    simulation->cell_order =
        ordering_of_cells(simulation->comm, &domain->mesh, domain->owned_count);
}

static void count_packing(Workload *load, const Exchange *exchange) {
    double records = exchange->outgoing.count + exchange->incoming.count;
    load->halo_records += records;
    load->halo_doubles += records * exchange->halo.width;
}

static void list_boundary_faces(Simulation *simulation) {
    const Domain *domain = &simulation->discretisation.domain;
    size_t count = 0;
    for (size_t link = 0; link < domain->link_start[domain->owned_count]; link++)
        count += domain->links[link].cell == NO_CELL;
    local_index *faces = NEW(local_index, count);
    simulation->boundary_fluxes = NEW(BoundaryFlux, count);
    for (local_index cell = 0; cell < domain->owned_count; cell++) {
        for (int side = 0; side < domain_side_count(domain, cell); side++) {
            if (domain_links(domain, cell)[side].cell != NO_CELL)
                continue;
            size_t at = simulation->boundary_face_count++;
            simulation->boundary_fluxes[at] = (BoundaryFlux){.cell = cell, .side = side};
            faces[at] =
                simulation->discretisation.faces.of_side[domain->link_start[cell] + (size_t)side];
        }
    }
    simulation->boundary_records =
        transfer_create(RECORD_FLUX, simulation->sizes, (local_index)count, faces);
    free(faces);
}

// Settles what the case leaves to the mesh.
static bool fit_case_to_mesh(Simulation *simulation, Error *error) {
    const Case *settings = simulation->settings;
    const Mesh *mesh = &simulation->discretisation.domain.mesh;
    FlowSettings *flow = &simulation->flow;
    simulation->dimension = mesh->dimension;
    simulation->sizes = case_sizes(settings, mesh->dimension);
    simulation->variables = record_width(RECORD_STATE, simulation->sizes);
    simulation->conditions = NEW(BoundaryCondition, mesh->boundary_count);
    *flow = settings->flow;
    flow->is_2d = mesh->dimension == 2;
    if (flow->up == UP_AUTO)
        flow->up = mesh->dimension == 2 ? UP_Y : UP_Z;
    Vector3 direction = stream_direction(flow);
    if (!isfinite(direction.at[0]))
        return fail_at(error, settings->path, 0, "flow.direction must not be zero");
    if (mesh->dimension == 2 && direction.at[2] != 0)
        return fail_at(
            error, settings->path, 0,
            "the mesh is 2D, but flow.direction or flow.up gives the stream a part along z");
    if (settings->time.stepping == STEPPING_LOCAL && settings->time.steps == INT64_MAX)
        return fail_at(
            error, settings->path, 0,
            "local steps do not advance the time, so time.end is never reached: set time.steps");
    return boundaries_resolve(settings, mesh, simulation->conditions, error) &&
           build_serves(&settings->scheme, simulation->sizes,
                        flow->equations == EQUATIONS_NAVIER_STOKES, error);
}

static bool check_is_compressible(const Case *settings, Error *error) {
    return !case_is_coupled(settings) ||
           fail_at(error, settings->path, 0, "incompressible flow is for solver-coupled");
}

static bool open_device(MPI_Comm comm, Error *error) {
    MPI_Comm node = comm_of_node(comm);
    device_open(comm_rank(node), error);
    MPI_Comm_free(&node);
    return all_succeeded(comm, error);
}

// Leaves it in simulation->state, and in the store what boundaries take from it.
static bool set_initial_state(Simulation *simulation, const double *sources, Error *error) {
    const Discretisation *discretisation = &simulation->discretisation;
    const FlowSettings *flow = &simulation->flow;
    Transfer initial = simulation->state;
    initial.record = RECORD_INITIAL;
    bool has_inflow = formulas_have_inflow(flow->formulas);
    if (has_inflow) {
        flow_inflow_averages(discretisation, flow, initial.values.host);
        if (!flow_check_formulas(discretisation, flow, initial.values.host, nullptr, error))
            return false;
        transfer_in(simulation->store, &initial);
    }
    flow_averages(discretisation, flow, 0, initial.values.host);
    if (simulation->sizes.initial_states && !has_inflow)
        transfer_in(simulation->store, &initial);
    return flow_check_formulas(discretisation, flow, initial.values.host, sources, error);
}

Simulation *simulation_create(MPI_Comm comm, const Case *settings, Error *error) {
    Simulation *simulation = NEW(Simulation, 1);
    simulation->comm = comm;
    simulation->settings = settings;
    simulation->timer = timer_start();
    instruments_attach(&simulation->instruments, comm, &settings->instruments, &simulation->timer);
    Discretisation *discretisation = &simulation->discretisation;
    if (!check_is_compressible(settings, error) || !open_device(comm, error) ||
        !discretisation_load(comm, &settings->mesh, settings->partition, discretisation,
                             &simulation->timer, error) ||
        !fit_case_to_mesh(simulation, error) || !capacity_check_mesh(simulation, error) ||
        !discretisation_balance(discretisation, &settings->scheme, viscous_length(&settings->flow),
                                simulation->conditions, &simulation->timer, error)) {
        simulation_free(simulation);
        return nullptr;
    }
    simulation->kernels = kernels_for(simulation->dimension, settings->scheme.order - 1);
    discretisation_build(discretisation, &simulation->timer);

    timer_enter(&simulation->timer, REGION_INITIAL_STATE);
    double *sources = flow_sources(discretisation, &simulation->flow);
    timer_enter(&simulation->timer, REGION_STORAGE);
    simulation->workload = workload_count(discretisation, simulation->sizes);
    if (!storage_create(simulation, sources, error)) {
        free(sources);
        simulation_free(simulation);
        return nullptr;
    }
    build_transfers(simulation);
    count_packing(&simulation->workload, &simulation->averages);
    count_packing(&simulation->workload, &simulation->polynomials);
    count_packing(&simulation->workload, &simulation->gradients);
    list_boundary_faces(simulation);
    simulation->walls = wall_terms_create(simulation);

    timer_enter(&simulation->timer, REGION_INITIAL_STATE);
    bool sound = set_initial_state(simulation, sources, error);
    free(sources);
    if (!sound || !simulation_restart(simulation, error)) {
        simulation_free(simulation);
        return nullptr;
    }
    return simulation;
}

double *simulation_fetch_state(Simulation *simulation) {
    transfer_out(simulation->store, &simulation->state);
    return simulation->state.values.host;
}

void simulation_free(Simulation *simulation) {
    instruments_detach(&simulation->instruments, &simulation->timer);
    if (simulation->store) {
        exchange_free(&simulation->averages);
        exchange_free(&simulation->polynomials);
        transfer_free(&simulation->state);
        ordering_free(&simulation->cell_order);
        transfer_free(&simulation->boundary_records);
        wall_terms_free(&simulation->walls);
        exchange_free(&simulation->levels);
        if (simulation->sizes.gradients)
            exchange_free(&simulation->gradients);
        storage_free(simulation);
    }
    discretisation_free(&simulation->discretisation);
    free(simulation->boundary_fluxes);
    free(simulation->conditions);
    free(simulation);
}
