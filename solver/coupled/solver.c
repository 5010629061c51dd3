#include "solver/coupled/solver.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/coupled/conditions.h"
#include "solver/coupled/io/input.h"
#include "solver/coupled/variable.h"
#include "solver/domain/partition.h"
#include "solver/execution/execution.h"
#include "solver/instruments/gather.h"
#include "solver/mesh/load.h"
#include "solver/scheme/walls.h"

// Without any turbulence the models divide zero by zero. It counts as this share of a typical
// value.
static constexpr double LEAST_TURBULENCE = 1e-15;

void solver_update_ghosts(Solver *solver, int width, void *values) {
    if (comm_size(solver->comm) == 1)
        return;
    Region region = solver->timer.current;
    timer_enter(&solver->timer, region >= FIRST_KERNEL_REGION ? REGION_HALO_WAIT : region);
    volumes_update_ghosts(&solver->volumes, width, values);
    timer_enter(&solver->timer, region);
}

void solver_reduce(Solver *solver, MPI_Op operation, int count, double *values) {
    Region region = solver->timer.current;
    timer_enter(&solver->timer, region >= FIRST_KERNEL_REGION ? REGION_HALO_WAIT : region);
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, operation, solver->comm);
    timer_enter(&solver->timer, region);
}

static bool load_volumes(Solver *solver, Error *error) {
    const Case *settings = solver->settings;
    MPI_Comm node = comm_of_node(solver->comm);
    device_open(comm_rank(node), error);
    MPI_Comm_free(&node);
    Mesh mesh;
    timer_enter(&solver->timer, REGION_MESH);
    if (!all_succeeded(solver->comm, error) ||
        !mesh_load(solver->comm, &settings->mesh, &mesh, error))
        return false;
    solver->mesh_hash = mesh_hash(solver->comm, &mesh);
    timer_enter(&solver->timer, REGION_PARTITION);
    if (!mesh_partition(solver->comm, &mesh, settings->partition, nullptr, error)) {
        mesh_free(&mesh);
        return false;
    }
    timer_enter(&solver->timer, REGION_OPERATORS);
    return volumes_create(solver->comm, mesh, settings->foam && settings->foam->orthogonal,
                          settings->path, &solver->volumes, error);
}

// [cells]
static double *distances_to(const Solver *solver, WallParts parts) {
    const Volumes *volumes = &solver->volumes;
    bool *solid = NEW(bool, volumes->domain.mesh.boundary_count);
    for (int boundary = 0; boundary < volumes->domain.mesh.boundary_count; boundary++)
        solid[boundary] = solver->patches[boundary]->is_wall;
    Walls *walls = walls_gather(&volumes->domain, solid, parts);
    double *distances = NEW(double, volumes->cells);
    for (local_index cell = 0; cell < volumes->cells; cell++)
        distances[cell] = 1e15;
    if (walls)
        walls_distances(walls, volumes->cells, volumes->centres, distances);
    walls_free(walls);
    free(solid);
    return distances;
}

// OpenFOAM's meshWave is exact only in the cells at a wall. Where thin cells are sheared, that
// changes the answer by several per cent.
static void find_wall_distances(Solver *solver) {
    const Volumes *volumes = &solver->volumes;
    double *exact = solver->wall_distances = distances_to(solver, WALL_FACES);
    if (!solver->steady->mesh_wave)
        return;
    solver->wall_distances = distances_to(solver, WALL_FACE_MIDDLES);
    for (const OuterFace *face = volumes->outer; face < volumes->outer + volumes->outer_count;
         face++)
        if (solver->patches[face->boundary]->is_wall)
            solver->wall_distances[face->cell] = exact[face->cell];
    free(exact);
}

static Equation equation_create(const Volumes *volumes, int width) {
    return (Equation){.residuals = NEW(double, volumes->with_ghosts *(ptrdiff_t)width),
                      .diagonal = NEW(double, volumes->with_ghosts),
                      .couplings = allocate((size_t)volumes->inner_count, sizeof(double[2])),
                      .inner_diffusivity = NEW(double, volumes->inner_count),
                      .outer_diffusivity = NEW(double, volumes->outer_count),
                      .outer_diffusion = NEW(double, volumes->outer_count *(ptrdiff_t)width)};
}

static void allocate_fields(Solver *solver) {
    const Volumes *volumes = &solver->volumes;
    for (int quantity = 0; quantity < quantity_count(solver->steady); quantity++)
        variable_create(solver, quantity);
    solver->fixed_normal = NEW(double, volumes->outer_count);
    solver->inner_flux = NEW(double, volumes->inner_count);
    solver->outer_flux = NEW(double, volumes->outer_count);
    solver->throughput = NEW(double, volumes->with_ghosts);
    solver->mobility = NEW(double, volumes->with_ghosts);
    solver->mass_gains = NEW(double, volumes->with_ghosts);
    solver->right = NEW(double, volumes->with_ghosts *(ptrdiff_t)(volumes->dimension + 1));
    solver->correction = NEW(double, volumes->with_ghosts *(ptrdiff_t)(volumes->dimension + 1));
    solver->momentum = equation_create(volumes, 3);
    if (solver->steady->model->equations > 0)
        solver->scalar = equation_create(volumes, 1);
    if (solver->steady->model->needs_wall_distance)
        find_wall_distances(solver);
}

static void create_systems(Solver *solver) {
    const Volumes *volumes = &solver->volumes;
    double *strengths = NEW(double, volumes->pattern.entries);
    for (local_index face = 0; face < volumes->inner_count; face++)
        for (int side = 0; side < 2; side++)
            if (volumes->entries[face][side] != NO_ENTRY)
                strengths[volumes->entries[face][side]] += volumes->inner[face].conductance;
    solver->flow_system = system_for_flow(&volumes->pattern, strengths, volumes->dimension + 1,
                                          solver->settings->coupled.preconditioner);
    free(strengths);
    if (solver->steady->model->equations > 0)
        solver->scalar_system = system_for_scalar(&volumes->pattern);
}

// The fastest of the given velocities, or else what the given pressures could drive.
static void find_scales(Solver *solver) {
    const Volumes *volumes = &solver->volumes;
    const Variable *pressure = &solver->variables[PRESSURE];
    enum { SPEED, HIGHEST, LOWEST, EXTREMES };
    double most[EXTREMES] = {0, -HUGE_VAL, -HUGE_VAL}; // the last is negated
    for (local_index at = 0; at < volumes->outer_count; at++) {
        most[SPEED] = fmax(most[SPEED], vector_length(outer_velocities(solver)[at]));
        if (pressure->fixed[at] > 0) {
            most[HIGHEST] = fmax(most[HIGHEST], pressure->given[at]);
            most[LOWEST] = fmax(most[LOWEST], -pressure->given[at]);
        }
    }
    double volume = 0;
    for (local_index cell = 0; cell < volumes->cells; cell++) {
        most[SPEED] = fmax(most[SPEED], vector_length(velocities(solver)[cell]));
        volume += volumes->sizes[cell];
    }
    double surface = 0;
    for (local_index at = 0; at < volumes->outer_count; at++)
        surface += volumes->outer[at].size;
    double sums[] = {volume, surface};
    solver_reduce(solver, MPI_MAX, EXTREMES, most);
    solver_reduce(solver, MPI_SUM, 2, sums);
    double speed = fmax(most[SPEED], sqrt(2 * fmax(most[HIGHEST] + most[LOWEST], 0)));
    solver->speed = speed > 0 ? speed : solver->flow.speed;
    solver->pressure =
        solver->speed * (solver->speed + solver->flow.kinematic_viscosity * sums[1] / sums[0]);
}

static void raise_turbulence(const Solver *solver) {
    double energy = LEAST_TURBULENCE * solver->speed * solver->speed;
    double viscosity = LEAST_TURBULENCE * solver->flow.kinematic_viscosity;
    TurbulentScale scale = solver->steady->model->scale;
    const double least[] = {scale == SCALE_NONE ? viscosity : energy,
                            turbulent_scale(scale, C_MU, energy, solver->flow.kinematic_viscosity)};
    for (int at = 0; at < solver->steady->model->equations && at < MOST_EQUATIONS; at++) {
        double *values = solver->variables[FIRST_TURBULENT + at].values;
        for (local_index cell = 0; cell < solver->volumes.cells; cell++)
            values[cell] = fmax(values[cell], least[at]);
    }
}

static bool choose_loaded(Solver *solver, Error *error) {
    int count = solver->volumes.domain.mesh.boundary_count;
    char *names = format_text("%s", solver->settings->forces.walls);
    solver->loaded = NEW(bool, count);
    for (int boundary = 0; boundary < count; boundary++)
        solver->loaded[boundary] = !names[0] && solver->patches[boundary]->is_wall;
    char *rest = nullptr;
    for (char *name = strtok_r(names, " \t", &rest); name; name = strtok_r(nullptr, " \t", &rest)) {
        int boundary = 0;
        while (boundary < count && strcmp(solver->patches[boundary]->name, name) != 0)
            boundary++;
        if (boundary < count)
            solver->loaded[boundary] = true;
        else
            error_set_at(error, solver->settings->path, 0,
                         "forces.walls: the mesh has no boundary '%s'", name);
    }
    free(names);
    return error->status == STATUS_PASSED;
}

static bool set_up(Solver *solver, Error *error) {
    const Case *settings = solver->settings;
    if (!load_volumes(solver, error))
        return false;
    if (solver->flow.up == UP_AUTO)
        solver->flow.up = solver->volumes.flat_axis == 2 ? UP_Y : UP_Z;
    solver->patches = NEW(const SteadyPatch *, solver->volumes.domain.mesh.boundary_count);
    if (!(settings->foam ? foam_describe(solver, error) : case_describe(solver, error)) ||
        !choose_loaded(solver, error))
        return false;
    if (settings->coupled.convection != CONVECTION_AUTO) {
        solver->steady->schemes[VELOCITY].convection = settings->coupled.convection;
        solver->steady->schemes[VELOCITY].limiting = 1;
        solver->steady->schemes[VELOCITY].limits_magnitude = false;
    }
    timer_enter(&solver->timer, REGION_STORAGE);
    allocate_fields(solver);
    create_systems(solver);
    timer_enter(&solver->timer, REGION_INITIAL_STATE);
    if (settings->foam)
        foam_fill(solver, error);
    else
        case_fill(solver, error);
    if (!all_succeeded(solver->comm, error) || !conditions_prepare(solver, error))
        return false;
    find_scales(solver);
    raise_turbulence(solver);
    return true;
}

Solver *solver_create(MPI_Comm comm, const Case *settings, Error *error) {
    Solver *solver = NEW(Solver, 1);
    *solver = (Solver){
        .comm = comm, .settings = settings, .flow = settings->flow, .timer = timer_start()};
    instruments_attach(&solver->instruments, comm, &settings->instruments, &solver->timer);
    if (set_up(solver, error))
        return solver;
    solver_free(solver);
    return nullptr;
}

static void equation_free(Equation *equation) {
    free(equation->residuals);
    free(equation->diagonal);
    free(equation->couplings);
    free(equation->inner_diffusivity);
    free(equation->outer_diffusivity);
    free(equation->outer_diffusion);
}

void solver_free_systems(Solver *solver) {
    system_free(solver->flow_system);
    system_free(solver->scalar_system);
    solver->flow_system = solver->scalar_system = nullptr;
}

void solver_free(Solver *solver) {
    instruments_detach(&solver->instruments, &solver->timer);
    solver_free_systems(solver);
    for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        variable_free(&solver->variables[quantity]);
    equation_free(&solver->momentum);
    equation_free(&solver->scalar);
    void *const arrays[] = {solver->patches,    solver->loaded,       solver->foam_faces,
                            solver->forces,     solver->fixed_normal, solver->wall_distances,
                            solver->inner_flux, solver->outer_flux,   solver->throughput,
                            solver->mobility,   solver->mass_gains,   solver->right,
                            solver->correction};
    for (size_t at = 0; at < COUNT_OF(arrays); at++)
        free(arrays[at]);
    if (solver->steady && !solver->settings->foam) {
        foam_files_free(&solver->steady->files);
        free(solver->steady);
    }
    regions_free(&solver->regions);
    volumes_free(&solver->volumes);
    free(solver);
}
