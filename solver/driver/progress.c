#include "solver/driver/progress.h"

#include <stdio.h>

#include "solver/base/collective.h"

static constexpr double SHORTEST_PAUSE = 1;
static constexpr double LONGEST_PAUSE = 60;

Progress progress_start(const Simulation *simulation) {
    if (comm_rank(simulation->comm) != 0)
        return (Progress){.next_line = HUGE_VAL};
    printf("%lld cells at order %d\n",
           (long long)simulation->discretisation.domain.mesh.global_cells,
           simulation->settings->scheme.order);
    if (simulation->discretisation.domain.mesh.corners_only)
        puts("Note: " CORNERS_ONLY_NOTE);
    fflush(stdout);
    double now = wall_seconds();
    return (Progress){now, now, simulation->steps};
}

void progress_update(Progress *progress, const Simulation *simulation,
                     const Convergence *convergence) {
    double now = wall_seconds();
    if (now < progress->next_line)
        return;
    const Case *settings = simulation->settings;
    printf("step %lld", (long long)simulation->steps);
    double steps_left = (double)(settings->time.steps - simulation->steps);
    bool local = settings->time.stepping == STEPPING_LOCAL;
    if (!local) {
        printf("  time %.6g", simulation->time);
        steps_left = fmin(steps_left, ceil((settings->time.end - simulation->time) /
                                           (simulation_cfl(simulation) * simulation->stable_step)));
    }
    if (local || convergence->tolerance > 0)
        printf("  residual %.2e of its largest", convergence_get_relative_residual(convergence));
    double done = (double)simulation->steps;
    double elapsed = now - progress->started;
    double left = round(steps_left * elapsed / (done - (double)progress->first_step));
    printf("  %3.0f %%  %.0f:%02.0f:%02.0f left\n", floor(100 * done / (done + steps_left)),
           floor(left / 3600), floor(fmod(left, 3600) / 60), fmod(left, 60));
    fflush(stdout);
    progress->next_line = now + fmin(fmax(SHORTEST_PAUSE, elapsed / 10), LONGEST_PAUSE);
}
