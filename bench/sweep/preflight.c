#include "bench/sweep/preflight.h"

#include <stdlib.h>

#include "bench/launch/estimate.h"
#include "bench/launch/launch.h"
#include "bench/slurm/batch.h"
#include "bench/slurm/jobs.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

#define PREFLIGHT_DIRECTORY ".lockstep-preflight"

typedef struct {
    Setup setup;
    IniFile overrides;
} LaunchStorage;

// The runnable point of the problem with the fewest nodes, or null.
static const Point *select_point(const Problem *problem) {
    const Point *selected = nullptr;
    for (const Point *point = problem->points; point < problem->points + problem->point_count;
         point++)
        if (!point->obstacle && !point->program &&
            (!selected || point->setup.nodes < selected->setup.nodes))
            selected = point;
    return selected;
}

static Launch create_launch(const Sweep *sweep, const char *directory, size_t problem_index,
                            LaunchStorage *storage) {
    const Problem *problem = &sweep->plan->problems[problem_index];
    const Point *point = select_point(problem);
    storage->setup = point->setup;
    storage->setup.first_leg_ranks = 0;
    ini_file_append(&storage->overrides, &point->input->overrides);
    ini_file_add_override(&storage->overrides, "time.steps=0", &(Error){});
    ini_file_add_override(&storage->overrides, "instruments.ceilings=no", &(Error){});
    return (Launch){.machine = sweep->machine,
                    .setup = &storage->setup,
                    .solver = &point->solver,
                    .case_path = point->input->settings.path,
                    .overrides = &storage->overrides,
                    .folder = format_text("%s/%zu", directory, problem_index + 1),
                    .name = format_text("%zu", problem_index + 1),
                    .label = format_text("input check of %s", problem->title),
                    .seconds = estimate_allowance(point->estimate, &point->setup)};
}

static bool run_launches(const Machine *machine, const char *directory, const Launch *launches,
                         size_t count, Error *error) {
    if (machine_submits(machine) && !batch_run(machine, directory, launches, count, error))
        return false;
    for (const Launch *launch = launches; launch < launches + count; launch++) {
        if (!machine_submits(machine) && !launch_prepare(launch, error))
            return false;
        if (!machine_submits(machine) && launch_run(launch, false).interrupted)
            return fail(error, STATUS_NOT_RUN, "stopped on request; the earlier results are kept");
        Error cause = {};
        launch_state(launch->folder, &cause);
        if (cause.status == STATUS_BAD_INPUT)
            return fail(error, STATUS_BAD_INPUT, "%s", cause.message);
    }
    return true;
}

bool preflight_check_inputs(const Sweep *sweep, Error *error) {
    const Plan *plan = sweep->plan;
    char *directory = format_text("%s/" PREFLIGHT_DIRECTORY, sweep->folder);
    Launch *launches = NEW(Launch, plan->count);
    LaunchStorage *storage = NEW(LaunchStorage, plan->count);
    size_t launch_count = 0;

    for (size_t index = 0; index < plan->count; index++) {
        const Problem *problem = &plan->problems[index];
        if (select_point(problem))
            launches[launch_count++] = create_launch(sweep, directory, index, &storage[index]);
    }
    bool is_valid = true;
    if (launch_count > 0) {
        puts("Checking the input before the earlier results are removed.");
        is_valid = jobs_clear(directory, true, error) &&
                   create_scratch_directory(directory, error) &&
                   run_launches(sweep->machine, directory, launches, launch_count, error);
        if (jobs_clear(directory, true, error))
            remove_owned_files(sweep->folder, PREFLIGHT_DIRECTORY, error);
    }
    for (size_t index = 0; index < plan->count; index++) {
        launch_free(&launches[index]);
        ini_file_free(&storage[index].overrides);
    }
    free(storage);
    free(launches);
    free(directory);
    return is_valid && error->status == STATUS_PASSED;
}
