#include "solver/driver/record.h"

#include "solver/base/collective.h"
#include "solver/domain/partition.h"
#include "solver/output/errors.h"
#include "solver/output/exact_solution.h"
#include "solver/simulation/costs.h"
#include "solver/system/placement.h"

static void add_results(json_t *record, Simulation *simulation, const Measurements *measurements) {
    const Discretisation *discretisation = &simulation->discretisation;
    set_hash(record, "mesh_hash", discretisation->mesh_hash);
    set_hash(record, "partition_hash", partition_hash(&discretisation->domain));
    set_hash(record, "operator_hash", discretisation->operator_hash);
    set_hash(record, "initial_hash", measurements->initial_hash);
    set_hash(record, "state_hash", state_hash(simulation));
    set_real(record, "state_change", measurements->state_change);
    const Residual *mass_residual = &measurements->convergence->residuals[EQUATION_MASS];
    set_real(record, "residual", mass_residual->latest);
    set_real(record, "largest_residual", mass_residual->largest);
    json_object_set_new(record, "residuals",
                        convergence_export_residuals(measurements->convergence));
    if (measurements->averaged_weight > 0)
        set_real(record, "averaged_over", measurements->averaged_weight);
    LimiterCounts limiter = limiter_counts(simulation);
    set_count(record, "limited_cells", limiter.cells);
    set_count(record, "limiter_events", limiter.events);
    set_count(record, "repeated_steps", simulation->repeated_steps);
    set_count(record, "cascade_passes", simulation->cascade_passes);
    set_count(record, "reduced_order_cells",
              comm_sum(simulation->comm, discretisation->operators.reduced_order_cells));
    if (check_exact_solution(simulation))
        json_object_set_new(record, "errors", errors_json(simulation));
}

json_t *record_create(Simulation *simulation, const Measurements *measurements,
                      const Error *error) {
    const Discretisation *discretisation = &simulation->discretisation;
    json_t *record = record_start(simulation->settings, &discretisation->domain, simulation->steps,
                                  measurements->stop_reason, error);
    set_count(record, "lanes", LANES);
    set_count(record, "faces", comm_sum(simulation->comm, discretisation->faces.unique));
    set_count(record, "order", simulation->settings->scheme.order);
    set_real(record, "time", simulation->time);
    if (measurements->restart)
        json_object_set(record, "restart", measurements->restart);
    if (error->status == STATUS_PASSED) {
        add_results(record, simulation, measurements);
        timings_add_cpu_time(record, simulation->comm, measurements->marching_cpu_seconds);
        costs_add_to_record(record, simulation, measurements->timed_steps);
        costs_add_offload(record, simulation, measurements->traffic_before,
                          measurements->traffic_after, measurements->timed_steps);
        json_object_set_new(record, "chores", chores_json(&simulation->chores, simulation->comm));
        step_times_add_to_record(record, &measurements->step_times, simulation->comm);
        placement_add_to_record(simulation->comm, record);
    }
    return record;
}
