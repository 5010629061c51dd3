#include "solver/coupled/record.h"

#include <hwloc.h>
#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/coupled/flow.h"
#include "solver/domain/partition.h"
#include "solver/files/draft.h"
#include "solver/instruments/gather.h"
#include "solver/instruments/timings.h"
#include "solver/simulation/load_columns.h"
#include "solver/system/placement.h"

// Cells whose values go into the record, for comparing runs on different partitions.
enum { SAMPLES = 256 };

bool history_open(RowFile *rows, const Solver *solver, const char *folder, Error *error) {
    const TurbulenceModel *model = solver->steady->model;
    Text text;
    text_open(&text);
    fputs("step,change,momentum_residual,mass_residual", text.stream);
    for (int at = 0; at < model->equations; at++)
        fprintf(text.stream, ",%s_residual", model->fields[at]);
    fputs(",krylov_iterations," LOAD_COLUMNS, text.stream);
    bool opened =
        rows_open(rows, solver->comm, folder, "history.csv", text_piece(&text).bytes, error);
    text_free(&text);
    return opened;
}

static void find_loads(Solver *solver, double loads[LOADS]) {
    const ForceSettings *reference = &solver->settings->forces;
    double scale = 2 / (solver->flow.speed * solver->flow.speed * reference->area);
    Vector3 sums[2] = {};
    for (local_index at = 0; at < solver->volumes.outer_count; at++) {
        const OuterFace *face = &solver->volumes.outer[at];
        if (!solver->loaded[face->boundary])
            continue;
        Vector3 force = vector_scale(scale, flow_force(solver, at));
        Vector3 arm = vector_subtract(outer_centre(&solver->volumes, face), reference->centre);
        sums[0] = vector_add(sums[0], force);
        sums[1] =
            vector_add(sums[1], vector_scale(1 / reference->length, vector_cross(arm, force)));
    }
    solver_reduce(solver, MPI_SUM, 6, (double *)sums);
    Vector3 lift = solver->steady->lift_direction;
    loads[LOAD_LIFT] =
        vector_dot(sums[0], vector_length(lift) > 0 ? lift : lift_direction(&solver->flow));
    loads[LOAD_DRAG] = vector_dot(sums[0], stream_direction(&solver->flow));
    for (int axis = 0; axis < 3; axis++) {
        loads[LOAD_FORCE + axis] = sums[0].at[axis];
        loads[LOAD_MOMENT + axis] = sums[1].at[axis];
    }
}

void history_add(RowFile *rows, const Iteration *iteration) {
    Solver *solver = iteration->solver;
    double values[4 + MOST_EQUATIONS + LOADS] = {iteration->change, iteration->residuals.momentum,
                                                 iteration->residuals.mass};
    int count = 3;
    for (int at = 0; at < solver->steady->model->equations; at++)
        values[count++] = iteration->residuals.turbulent[at];
    values[count++] = (double)iteration->krylov_iterations;
    find_loads(solver, values + count);
    rows_add(rows, iteration->steps, count + LOADS, values);
}

static global_index id_of(const Solver *solver, local_index cell) {
    return mesh_cell(&solver->volumes.domain.mesh, cell)->id;
}

Hash solver_state_hash(const Solver *solver) {
    Hash sum = {};
    for (local_index cell = 0; cell < solver->volumes.cells; cell++) {
        double values[2 + QUANTITY_COUNT] = {};
        *(Vector3 *)values = velocities(solver)[cell];
        for (int quantity = PRESSURE; quantity < quantity_count(solver->steady); quantity++)
            values[2 + quantity] = solver->variables[quantity].values[cell];
        hash_add(&sum, hash_bytes((uint64_t)id_of(solver, cell), values, sizeof values));
    }
    return hash_total(solver->comm, sum);
}

static Hash geometry_hash(const Solver *solver) {
    Hash sum = {};
    for (local_index cell = 0; cell < solver->volumes.cells; cell++) {
        const double *at = solver->volumes.centres[cell].at;
        double values[] = {at[0], at[1], at[2], solver->volumes.sizes[cell]};
        hash_add(&sum, hash_bytes((uint64_t)id_of(solver, cell), values, sizeof values));
    }
    return hash_total(solver->comm, sum);
}

// Velocity and pressure over typical ones, in cells spread evenly over the ids.
static json_t *samples_json(Solver *solver) {
    global_index stride = solver->volumes.domain.mesh.global_cells / SAMPLES + 1;
    double samples[SAMPLES][4] = {};
    for (local_index cell = 0; cell < solver->volumes.cells; cell++) {
        global_index id = id_of(solver, cell);
        if (id % stride != id / stride % stride)
            continue;
        *(Vector3 *)samples[id / stride] =
            vector_scale(1 / solver->speed, velocities(solver)[cell]);
        samples[id / stride][3] = solver->variables[PRESSURE].values[cell] / solver->pressure;
    }
    solver_reduce(solver, MPI_SUM, 4 * SAMPLES, (double *)samples);
    json_t *list = json_array();
    for (int at = 0; at < 4 * SAMPLES; at++)
        json_array_append_new(list, json_real(samples[at / 4][at % 4]));
    return list;
}

// The most that a cell gains or loses, over the largest flux.
static double mass_imbalance(Solver *solver) {
    double most[2] = {0, __DBL_MIN__};
    for (local_index cell = 0; cell < solver->volumes.cells; cell++) {
        most[0] = fmax(most[0], fabs(solver->mass_gains[cell]));
        most[1] = fmax(most[1], solver->throughput[cell]);
    }
    solver_reduce(solver, MPI_MAX, 2, most);
    return most[0] / most[1];
}

// Of the caches above the first core, each with the number of cores that share it.
static json_t *caches_json(void) {
    json_t *caches = json_object();
    hwloc_topology_t topology = nullptr;
    hwloc_topology_init(&topology);
    hwloc_obj_t object = hwloc_topology_load(topology) == 0
                             ? hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0)
                             : nullptr;
    for (; object; object = object->parent) {
        char name[16];
        hwloc_obj_type_snprintf(name, sizeof name, object, 0);
        if (hwloc_obj_type_is_dcache(object->type))
            json_object_set_new(
                caches, name,
                json_pack("{sI si}", "bytes", (json_int_t)object->attr->cache.size, "cores",
                          hwloc_get_nbobjs_inside_cpuset_by_type(topology, object->cpuset,
                                                                 HWLOC_OBJ_CORE)));
    }
    hwloc_topology_destroy(topology);
    return caches;
}

static void add_sizes(json_t *record, const Solver *solver) {
    const Volumes *volumes = &solver->volumes;
    MPI_Comm comm = solver->comm;
    global_index size = volumes->dimension + 1;
    global_index ghost_faces = 0;
    for (local_index at = 0; at < volumes->inner_count; at++)
        ghost_faces += volumes->inner[at].cells[1] >= volumes->cells;
    set_count(record, "faces",
              comm_sum(comm, 2 * ((global_index)volumes->inner_count + volumes->outer_count) -
                                 ghost_faces) /
                  2);
    set_count(record, "unknowns", volumes->domain.mesh.global_cells * size);
    set_count(record, "operator_bytes",
              comm_sum(comm, ((global_index)volumes->pattern.entries + volumes->cells) *
                                 (size * size * (global_index)sizeof(double) +
                                  (global_index)sizeof(PetscInt))));
    json_object_set_new(record, "cells_per_rank", gather_counts(comm, volumes->cells));
}

static json_t *export_residuals(const Iteration *iteration) {
    const TurbulenceModel *model = iteration->solver->steady->model;
    json_t *residuals = json_object();
    json_object_set_new(residuals, "mass", json_pack("{sf}", "latest", iteration->mass_residual));
    json_object_set_new(residuals, "momentum",
                        json_pack("{sf}", "latest", iteration->momentum_residual));
    for (int index = 0; index < model->equations && index < MOST_EQUATIONS; index++)
        json_object_set_new(residuals, model->fields[index],
                            json_pack("{sf}", "latest", iteration->residuals.turbulent[index]));
    return residuals;
}

json_t *record_create(const Iteration *iteration, const Measurements *measurements,
                      const Error *error) {
    Solver *solver = iteration->solver;
    MPI_Comm comm = solver->comm;
    json_t *record = record_start(solver->settings, &solver->volumes.domain, iteration->steps,
                                  measurements->stop_reason, error);
    if (measurements->restart)
        json_object_set(record, "restart", measurements->restart);
    if (error->status != STATUS_PASSED)
        return record;
    add_sizes(record, solver);
    set_hash(record, "mesh_hash", solver->mesh_hash);
    set_hash(record, "partition_hash", partition_hash(&solver->volumes.domain));
    set_hash(record, "operator_hash", geometry_hash(solver));
    set_hash(record, "initial_hash", measurements->initial_hash);
    set_hash(record, "state_hash", solver_state_hash(solver));
    double seconds = measurements->solve_seconds;
    solver_reduce(solver, MPI_MAX, 1, &seconds);
    json_t *coupled =
        json_pack("{sf sf sI sI sI sf so so*}", "change", iteration->change, "mass_imbalance",
                  mass_imbalance(solver), "krylov_iterations",
                  (json_int_t)iteration->krylov_iterations, "timed_krylov_iterations",
                  (json_int_t)(iteration->krylov_iterations - measurements->untimed_iterations),
                  "setbacks", (json_int_t)iteration->setbacks, "solve_seconds", seconds, "samples",
                  samples_json(solver), "caches", comm_rank(comm) == 0 ? caches_json() : nullptr);
    double tolerance = solver->settings->coupled.tolerance;
    if (isfinite(tolerance)) {
        set_real(coupled, "tolerance", tolerance);
        set_real(coupled, "agreement",
                 (solver->steady->model->equations > 0 ? 300 : 10) * tolerance);
    }
    json_object_set_new(record, "coupled", coupled);
    json_object_set_new(record, "residuals", export_residuals(iteration));
    set_real(record, "state_change", measurements->state_change);
    timings_add_cpu_time(record, comm, measurements->solve_cpu_seconds);
    timings_add_to_record(record, comm, &solver->timer, &solver->instruments, COUPLED_KERNELS,
                          measurements->timed_steps);
    step_times_add_to_record(record, &measurements->step_times, comm);
    placement_add_to_record(comm, record);
    return record;
}
