// Sod's shock tube along x, with the diaphragm at 0.5. The pattern is mirrored about x = 1, so a
// periodic box of length 2 holds two tubes back to back.
#include "solver/case/flow.h"

static FlowState state(const FlowSettings *, Vector3 position, double) {
    bool driven = fabs(position.at[0] - 1) < 0.5;
    return driven ? (FlowState){.density = 0.125, .pressure = 0.1}
                  : (FlowState){.density = 1, .pressure = 1};
}

const Flow SOD_TUBE = {.name = "sod", .state = state};
