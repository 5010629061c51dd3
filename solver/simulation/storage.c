#include "solver/simulation/storage.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/kernels/sum.h"
#include "solver/layout/fill.h"
#include "solver/scheme/smoothness.h"
#include "solver/simulation/capacity.h"

static Gas gas_of(const FlowSettings *flow) {
    double temperature = reference_pressure(flow) / flow->density;
    bool viscous = flow->equations == EQUATIONS_NAVIER_STOKES;
    double viscosity = viscous ? flow->density * flow->speed * flow->length / flow->reynolds : 0;
    bool constant = flow->viscosity == VISCOSITY_CONSTANT;
    return (Gas){.gamma = flow->gamma,
                 .viscous = viscous,
                 .constant_viscosity = constant,
                 .diffusion = 1 / flow->schmidt,
                 .viscosity_scale =
                     constant ? viscosity : viscosity * (1 + flow->sutherland) / sqrt(temperature),
                 .sutherland_temperature = flow->sutherland * temperature,
                 .conduction = flow->gamma / ((flow->gamma - 1) * flow->prandtl)};
}

static FreeStream stream_of(FlowState state, double speed) {
    const double *velocity = state.velocity.at;
    return (FreeStream){
        state.density, {velocity[0], velocity[1], velocity[2]}, state.pressure, speed};
}

static MovingShock shock_of(const FlowSettings *flow) {
    PlaneShock shock = plane_shock(flow);
    const double *normal = shock.normal.at;
    return (MovingShock){{normal[0], normal[1], normal[2]},
                         shock.start,
                         shock.speed,
                         stream_of(shock.ahead, 0),
                         stream_of(shock.behind, 0)};
}

static void describe_scheme(Store *store, const Simulation *simulation) {
    const Case *settings = simulation->settings;
    const Geometry *geometry = &simulation->discretisation.geometry;
    store->sizes = simulation->sizes;
    store->scheme = settings->scheme;
    store->method = RUNGE_KUTTA[settings->time.method];
    store->gas = gas_of(&simulation->flow);
    store->free_stream = stream_of(free_stream(&simulation->flow), simulation->flow.speed);
    store->shock = shock_of(&simulation->flow);
    store->is_fused = settings->gpu.fused;
    store->stepping = settings->time.stepping;
    store->step_rule = settings->time.step_rule;
    memcpy(store->face_rules, geometry->face_rules, sizeof store->face_rules);
    for (int a = 1; a < geometry->terms; a++) {
        int8_t *listed = store->correlated[a];
        for (int b = 1; b <= a; b++) {
            if (!terms_correlate(geometry->dimension, a, b))
                continue;
            store->smoothness[a][b] = smoothness_entry(geometry->dimension, a, b);
            if (b < a)
                *listed++ = (int8_t)b;
        }
    }
}

static size_t condition_bytes(const Simulation *simulation) {
    return (size_t)simulation->discretisation.domain.mesh.boundary_count *
           sizeof(BoundaryCondition);
}

static size_t integral_bytes(const Store *store) {
    return (size_t)count_integral_rows(store->sizes) * (size_t)store->cell_count * sizeof(double);
}

size_t point_flux_bytes(const Simulation *simulation) {
    if (!ON_DEVICE || simulation->settings->gpu.fused)
        return 0;
    const Discretisation *discretisation = &simulation->discretisation;
    size_t max_teams = 0;
    for (FaceKind kind = 0; kind < FACE_KINDS; kind++) {
        size_t team_count = 0;
        for (FaceShape shape = 0; shape < FACE_SHAPES; shape++)
            team_count += count_face_chunks(discretisation->faces.batches[kind][shape].count,
                                            &discretisation->geometry.face_rules[shape]);
        max_teams = team_count > max_teams ? team_count : max_teams;
    }
    return max_teams * TEAM_THREADS * (size_t)flux_width(simulation->sizes) * sizeof(double);
}

static void *device_zeros(size_t bytes) {
    return device_adopt(pages_allocate(bytes), bytes);
}

static void *device_duplicate(const void *values, size_t bytes) {
    return device_adopt(memcpy(pages_allocate(bytes), values, bytes), bytes);
}

static CellInputs cell_inputs(const Simulation *simulation, const double *sources) {
    const Case *settings = simulation->settings;
    return (CellInputs){settings->time.cfl > 0 ? nullptr : &settings->scheme, settings->time.method,
                        sources};
}

bool storage_create(Simulation *simulation, const double *sources, Error *error) {
    Discretisation *discretisation = &simulation->discretisation;
    BlockPlan plan = blocks_plan(discretisation, simulation->sizes);
    if (!capacity_check_plan(simulation, &plan.layout, error)) {
        blocks_free(&plan);
        return false;
    }
    Store *store = simulation->store = NEW(Store, 1);
    memcpy(simulation->blocks, plan.of_kind, sizeof simulation->blocks);
    simulation->all_blocks = (Range){0, plan.layout.block_count};
    for (local_index block = 0; block < plan.layout.block_count; block++)
        for (CellPart part = PART_STENCIL; part <= PART_BASIS_REACH; part++)
            simulation->operator_bytes +=
                BLOCK * cell_part_bytes(part, plan.layout.shapes[block], plan.layout.sizes);
    store->layout = layout_create(&plan.layout);
    CellInputs inputs = cell_inputs(simulation, sources);
    layout_fill(&store->layout, &plan, &inputs, discretisation);
    layout_move_to_device(&store->layout);
    blocks_free(&plan);

    describe_scheme(store, simulation);
    store->conditions = device_duplicate(simulation->conditions, condition_bytes(simulation));
    store->cell_count = discretisation->domain.owned_count;
    simulation->events = mirror_create((size_t)store->cell_count * sizeof(CellEvents));
    simulation->events_aside = mirror_create(simulation->events.bytes);
    simulation->sums = mirror_create_pinned(sizeof(PartialSums));
    store->reduction = reduction_create();
    simulation->any_failed = mirror_create(sizeof(int32_t));
    store->events = simulation->events.device;
    store->any_failed = simulation->any_failed.device;
    store->integrals = device_zeros(integral_bytes(store));
    store->point_fluxes = device_zeros(point_flux_bytes(simulation));
    store->on_device = device_duplicate(store, sizeof *store);
    return true;
}

void storage_free(Simulation *simulation) {
    Store *store = simulation->store;
    mirror_free(&simulation->events);
    mirror_free(&simulation->events_aside);
    mirror_free(&simulation->sums);
    reduction_free(store->reduction);
    mirror_free(&simulation->any_failed);
    device_release(store->integrals, integral_bytes(store));
    device_release(store->point_fluxes, point_flux_bytes(simulation));
    device_release(store->conditions, condition_bytes(simulation));
    layout_free(&store->layout);
    device_release((void *)store->on_device, sizeof *store);
    free(store);
}
