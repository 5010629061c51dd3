#include "bench/sweep/sweep.h"

#include <stdlib.h>

#include "bench/slurm/batch.h"
#include "bench/slurm/jobs.h"
#include "bench/support/units.h"
#include "bench/sweep/resume.h"
#include "bench/sweep/schedule.h"
#include "bench/sweep/study_record.h"
#include "solver/base/memory.h"
#include "solver/base/timer.h"

typedef struct {
    double node_seconds;
    size_t launches, untimed, refused;
} Bill;

static void print_point(const Point *point, Bill *bill) {
    Estimate estimate = point->estimate;
    double node_seconds = estimate.seconds * point->setup.nodes * point->setup.repeats;
    char hours[32] = "?";
    if (estimate.seconds > 0)
        snprintf(hours, sizeof hours, "%.3f", node_seconds / 3600);
    char *label = point_label(point);
    printf("#   %-42s %12s %10s %9s %11s\n", label,
           estimate.rank_bytes > 0 ? bytes_text(estimate.rank_bytes).text : "?",
           estimate.gpu_bytes > 0 ? bytes_text(estimate.gpu_bytes).text : "-",
           estimate.seconds > 0 ? duration_text(estimate.seconds).text : "?", hours);
    free(label);
    if (point->obstacle) {
        printf("#     REFUSED: %s\n", point->obstacle);
        bill->refused++;
        return;
    }
    bill->node_seconds += node_seconds;
    bill->launches += (size_t)point->setup.repeats;
    bill->untimed += estimate.seconds == 0;
}

static void print_omissions(const Problem *problem, Error *error) {
    for (Invariance at = 0; at < INVARIANCE_COUNT; at++) {
        const char *why = record_text(problem->omitted, invariance_name(at));
        if (why[0])
            printf("#   %s is not checked: %s\n", invariance_name(at), why);
        if (why[0] && invariance_must_run(at, problem->required))
            error_set(error, STATUS_NOT_RUN, "%s: %s cannot be checked: %s", problem->title,
                      invariance_name(at), why);
    }
}

static bool print_costs(const Plan *plan, Error *error) {
    Bill bill = {};
    printf("# %-44s %12s %10s %9s %11s\n", "Estimates, for [nodes x] ranks x threads",
           "memory/rank", "on its GPU", "a launch", "node-hours");
    for (const Problem *problem = plan->problems; problem < plan->problems + plan->count;
         problem++) {
        printf("# %s\n", problem->title);
        for (const Point *point = problem->points; point < problem->points + problem->point_count;
             point++) {
            print_point(point, &bill);
            if (point->obstacle)
                error_set(error, STATUS_NOT_RUN, "%s: not all of it can run: %s", problem->title,
                          point->obstacle);
        }
        print_omissions(problem, error);
    }
    printf("# In all: %zu launches, about %.3g node-hours", bill.launches,
           bill.node_seconds / 3600);
    if (bill.untimed > 0)
        printf(", besides %zu points of unknown length", bill.untimed);
    if (bill.refused > 0)
        printf("; %zu points refused", bill.refused);
    puts(".");
    return error->status == STATUS_PASSED;
}

static void print_resumption(const Sweep *sweep, const Schedule *schedule, const char *prefix) {
    if (schedule->completed > 0)
        printf("%sResuming %s: %zu launches are complete, and %zu are left.\n", prefix,
               sweep->folder, schedule->completed, schedule->count);
}

bool sweep_print(const Sweep *sweep, bool afresh, Error *error) {
    Schedule schedule = schedule_make(sweep, afresh);
    launches_print(sweep->machine, schedule.launches, schedule.count);
    bool can_run = print_costs(sweep->plan, error);
    print_resumption(sweep, &schedule, "# ");
    schedule_free(&schedule);
    return can_run;
}

// Returns false if it was told to stop.
static bool run_in_turn(const Schedule *schedule, Error *error) {
    for (size_t at = 0; at < schedule->count && launch_prepare(&schedule->launches[at], error);
         at++) {
        Launch launch = schedule->launches[at];
        launch.label = format_text("[%zu/%zu] %s", at + 1, schedule->count, launch.label);
        printf("%s ... ", launch.label);
        double start = wall_seconds();
        Outcome outcome = launch_run(&launch, false);
        if (ticker_is_live()) // it has drawn over the line
            printf("%s ... ", launch.label);
        free(launch.label);
        printf("%s %.1f s\n",
               outcome.error.status == STATUS_PASSED ? "done in"
               : outcome.interrupted                 ? "stopped after"
                                                     : "FAILED after",
               wall_seconds() - start);
        if (outcome.interrupted)
            return false;
    }
    return true;
}

bool sweep_run(const Sweep *sweep, bool *stopped, Error *error) {
    bool submits = machine_submits(sweep->machine);
    if (!jobs_catch_up(sweep->folder, submits, error) || !resume_mark_start(sweep, error) ||
        !study_record_write(sweep, error))
        return false;
    Schedule schedule = schedule_make(sweep, false);
    print_resumption(sweep, &schedule, "");
    bool ready = schedule_write_inputs(sweep, &schedule, error);
    *stopped = !ready || !(submits ? batch_run(sweep->machine, sweep->folder, schedule.launches,
                                               schedule.count, error)
                                   : run_in_turn(&schedule, error));
    schedule_free(&schedule);
    return ready;
}
