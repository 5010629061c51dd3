#include "solver/simulation/chores.h"

#include "solver/base/timer.h"

void chore_pause(Chores *chores, Chore chore, double started) {
    chores->seconds[chore] += wall_seconds() - started;
}

void chore_finish(Chores *chores, Chore chore, double started) {
    chore_pause(chores, chore, started);
    chores->count[chore]++;
}

json_t *chores_json(const Chores *chores, MPI_Comm comm) {
    static const char *const NAMES[CHORES] = {[CHORE_HISTORY] = "history",
                                              [CHORE_PROBES] = "probes",
                                              [CHORE_FIELDS] = "fields",
                                              [CHORE_CHECKPOINT] = "checkpoint",
                                              [CHORE_RESTART] = "restart"};
    double slowest[CHORES];
    MPI_Allreduce(chores->seconds, slowest, CHORES, MPI_DOUBLE, MPI_MAX, comm);
    json_t *list = json_object();
    for (Chore chore = 0; chore < CHORES; chore++)
        if (chores->count[chore] > 0)
            json_object_set_new(list, NAMES[chore],
                                json_pack("{sI sf}", "count", (json_int_t)chores->count[chore],
                                          "seconds", slowest[chore]));
    return list;
}
