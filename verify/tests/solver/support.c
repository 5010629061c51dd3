#include "verify/tests/solver/support.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

const char *const BOX_SHAPES[4] = {"hex", "tet", "prism", "hybrid"};

Simulation *start(const Flow *flow, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *overrides[32];
    int count = 0;
    for (char *rest = text; rest; count++)
        overrides[count] = strsep(&rest, ";");

    Error error = {};
    Case *settings = NEW(Case, 1);
    Simulation *simulation = nullptr;
    if (case_read(TGV_CASE, count, overrides, settings, &error)) {
        if (flow)
            settings->flow.initial = flow;
        simulation = simulation_create(MPI_COMM_WORLD, settings, &error);
    }
    if (!simulation)
        exit(error_report(&error));
    return simulation;
}

void march(Simulation *simulation) {
    Error error = {};
    while (!simulation_finished(simulation))
        if (!simulation_step(simulation, false, &error))
            fail_msg("%s", error.message);
}

void finish(Simulation *simulation) {
    Case *settings = (Case *)simulation->settings;
    simulation_free(simulation);
    case_free(settings);
    free(settings);
}

double noise(global_index cell, int variable) {
    return (double)(int64_t)hash_bytes((uint64_t)cell, &variable, sizeof variable).word[0] *
           0x1p-63;
}

int start_mpi(void **) {
    int threading = 0;
    return MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
}

int stop_mpi(void **) {
    return MPI_Finalize();
}
