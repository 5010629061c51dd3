// Linked into a test-only solver, in place of simulation_step: after the last step it flips the
// lowest bit of one cell's density.
#include <string.h>

#include "solver/base/collective.h"
#include "solver/simulation/simulation.h"

bool __real_simulation_step(Simulation *simulation, bool integrate, Error *error);
bool __wrap_simulation_step(Simulation *simulation, bool integrate, Error *error);

bool __wrap_simulation_step(Simulation *simulation, bool integrate, Error *error) {
    if (!__real_simulation_step(simulation, integrate, error))
        return false;
    if (!simulation_finished(simulation))
        return true;
    double *averages = simulation_fetch_state(simulation);
    if (comm_rank(simulation->comm) == 0) {
        uint64_t bits = 0;
        memcpy(&bits, averages, sizeof bits);
        bits ^= 1;
        memcpy(averages, &bits, sizeof bits);
    }
    return simulation_restart(simulation, error);
}
