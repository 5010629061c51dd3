// The test problems that UCNS3D knows by number, as formulas.
#include "solver/base/index.h"
#include "solver/case/ucns3d_parts.h"

#define CIRCULAR_SOD                                                                               \
    "(x - 1)^2 + (y - 1)^2 <= 0.16", "inside ? 1 : 0.125", "0", "0", "inside ? 1 : 0.1"
#define SHU_OSHER                                                                                  \
    "x < -4", "inside ? 3.8571 : 1 + 0.2 * sin(5 * x)", "2.6294 * inside", "0",                    \
        "inside ? 10.333 : 1"

static const NumberedFlow FLOWS_BY_NUMBER[] = {
    {3, 2,
     .formulas = {"x < 0", "inside ? 1.7522 : 1.1175", "166.34345 * inside", "0",
                  "inside ? 180219.75 : 95000"}},
    {25, 2, {CIRCULAR_SOD}, {0.125, 0.1}},
    {DAT_FOUR_QUADRANTS, 2,
     .formulas = {"(x <= 0) + (y <= 0)", "inside == 2 ? 0.138 : inside ? 0.5323 : 1.5",
                  "1.206 * (x <= 0)", "1.206 * (y <= 0)",
                  "inside == 2 ? 0.029 : inside ? 0.3 : 1.5"}},
    {31, 2, {CIRCULAR_SOD}, {0.125, 0.1}},
    {65, 2,
     .formulas = {"tanh(15 * (y - 0.5)) - tanh(15 * (y - 1.5))", "0.5 + 0.75 * inside",
                  "(inside - 1) / 2", "0.1 * sin(2 * pi * x)", "1"}},
    {75,
     2,
     {"max(abs(x - 3), abs(y - 3)) <= 1", "inside ? 1 : 0.2", "0", "0", "inside ? 10 : 1"},
     {0.2, 1}},
    {95, 2,
     .formulas = {"abs(y - 0.5) <= 0.25", "1 + inside", "0.5 - inside", "-0.01 * sin(2 * pi * x)",
                  "2.5"}},
    {101, 2, .formulas = {SHU_OSHER}},
    {101, 3, .formulas = {SHU_OSHER}},
    {104, 2,
     .formulas = {"x < 1 / 6", "inside ? 8 : 1.4", "8.25 * inside", "0", "inside ? 116.5 : 1"}},
    {266, 2,
     .formulas = {"y > 1", "inside ? 0.41 : 1.225", "850 * inside", "0", "inside ? 2e4 : 1e5"}},
};

const NumberedFlow *ucns3d_numbered_flow(const Ucns3dInput *input) {
    for (size_t at = 0; at < COUNT_OF(FLOWS_BY_NUMBER); at++)
        if (FLOWS_BY_NUMBER[at].number == input->value[DAT_INITIAL_CONDITION] &&
            FLOWS_BY_NUMBER[at].dimension == input->value[DAT_DIMENSION])
            return &FLOWS_BY_NUMBER[at];
    return nullptr;
}

bool ucns3d_is_double_mach(const Ucns3dInput *input) {
    return input->value[DAT_INITIAL_CONDITION] == DAT_DOUBLE_MACH &&
           input->value[DAT_DIMENSION] == 2 && !ucns3d_is_viscous(input) &&
           !ucns3d_is_overridden(input, "flow.initial");
}

bool ucns3d_flow_is_available(const Ucns3dInput *input) {
    return input->value[DAT_INITIAL_CONDITION] == DAT_FREE_STREAM || ucns3d_numbered_flow(input) ||
           ucns3d_is_vortex(input) || ucns3d_is_double_mach(input);
}
