// The flop model against the instructions that flat-scalar executes. The processor's trap flag
// stops after each instruction, and the next one's opcode says how much arithmetic it does.
#include "solver/instruments/model.h"
#include "verify/tests/solver/support.h"

#if defined(__x86_64__) && defined(__FMA__) && !SANITIZED

#include <signal.h>
#include <x86intrin.h>

enum { TRAP_FLAG = 0x100 };
enum { PREFIX_66 = 1, PREFIX_F2 = 3, MAP_0F = 1, MAP_0F38 = 2 };

static volatile long executed_flops;

// Of a VEX or EVEX instruction on doubles.
static int flops_of(const uint8_t *code) {
    int length = code[0] == 0xc5 ? 2 : code[0] == 0xc4 ? 3 : code[0] == 0x62 ? 4 : 0;
    if (length == 0)
        return 0;
    int map = length == 2 ? MAP_0F : code[1] & 7;
    int fields = code[length == 2 ? 1 : 2];
    int lanes = 2 << (length == 4 ? code[3] >> 5 & 3 : fields >> 2 & 1);
    int opcode = code[length];
    bool basic = opcode == 0x51 || opcode == 0x58 || opcode == 0x59 || opcode == 0x5c ||
                 opcode == 0x5e || opcode == 0xd0; // root, +, *, -, /, and + and - by turns
    if (map == MAP_0F && basic)
        return (fields & 3) == PREFIX_F2 ? 1 : (fields & 3) == PREFIX_66 ? lanes : 0;
    if (map == MAP_0F38 && opcode >= 0x96 && opcode <= 0xbf && (opcode & 15) >= 8)
        return opcode & 1 ? 2 : 2 * lanes; // fused multiply-adds
    return 0;
}

static void count_instruction(int, siginfo_t *info, void *) {
    executed_flops += flops_of(info->si_addr);
}

static void run_fluxes(const Simulation *simulation, FaceKind kind) {
    FaceBatch batch = {.kind = kind};
    for (FaceShape shape = 0; shape < FACE_SHAPES; shape++)
        batch.faces[shape] = simulation->discretisation.faces.batches[kind][shape];
    simulation->kernels->fluxes(simulation->store, batch);
}

// Returns how many times a step does as much.
static int run_kernel(const Simulation *simulation, Region region) {
    const Kernels *kernels = simulation->kernels;
    int stages = simulation->store->method.stage_count;
    if (region == REGION_UPDATE) {
        for (int stage = 0; stage < stages; stage++)
            kernels->averages->update(simulation->store, simulation->all_blocks,
                                      (StageUpdate){.stage = stage});
        kernels->averages->largest_rate(simulation->store, simulation->all_blocks);
        return 1;
    }
    if (region == REGION_RECONSTRUCTION)
        kernels->reconstruct(simulation->store, simulation->all_blocks);
    else
        run_fluxes(simulation, region == REGION_FLUX ? FACES_INTERIOR : FACES_BOUNDARY);
    return stages;
}

[[gnu::noinline]] static void trap_each_instruction(bool trap) {
    __writeeflags(trap ? __readeflags() | TRAP_FLAG : __readeflags() & ~(uint64_t)TRAP_FLAG);
}

static void expect_model_to_hold(Simulation *simulation, Region region) {
    executed_flops = 0;
    trap_each_instruction(true);
    int times = run_kernel(simulation, region);
    trap_each_instruction(false);
    double executed = (double)(executed_flops * times);
    double modelled = kernel_cost(region, &simulation->workload, simulation->settings).flops;
    assert_below(fabs(modelled / executed - 1), 0.1, "%s, %.0f modelled and %.0f executed",
                 region_name(region), modelled, executed);
}

// A slow stream, in which the limiter's bound clears every cell.
#define SMOOTH "flow.initial=uniform;flow.mach=0.3;"

static void periodic_kernels_do_the_modelled_flops(void **) {
    const char *const schemes[] = {
        "scheme.order=3",
        "scheme.order=3;scheme.sectors=linear;flow.equations=euler",
        "scheme.order=4;scheme.reconstruction=linear;time.stepping=local;time.steps=1",
        "scheme.order=2;scheme.riemann=roe;scheme.variables=primitive;flow.equations=euler",
        "scheme.order=1;scheme.riemann=hll;scheme.low_mach=yes;flow.scalars=2;time.method=ssp-rk3",
        "scheme.order=2;scheme.reconstruction=weno;scheme.variables=characteristic;flow.scalars=1"};
    for (size_t at = 0; at < COUNT_OF(schemes); at++) {
        print_message("%s\n", schemes[at]);
        Simulation *simulation = start(nullptr, SMOOTH "mesh.divisions=2 2 2;%s", schemes[at]);
        for (Region region = REGION_RECONSTRUCTION; region <= REGION_UPDATE; region++)
            expect_model_to_hold(simulation, region);
        finish(simulation);
    }
}

static void walls_do_the_modelled_flops(void **) {
    // Each wall has a whole number of blocks of faces, so that none is padding.
    Simulation *simulation =
        start(nullptr, SMOOTH "mesh.divisions=8 4 2;scheme.order=3;mesh.periodic=xy;"
                              "boundaries.zmin=slip-wall;boundaries.zmax=slip-wall");
    simulation_evaluate(simulation, true);
    expect_model_to_hold(simulation, REGION_BOUNDARY);
    finish(simulation);
}

int main(void) {
    struct sigaction action = {.sa_sigaction = count_instruction, .sa_flags = SA_SIGINFO};
    sigaction(SIGTRAP, &action, nullptr);
    const struct CMUnitTest tests[] = {cmocka_unit_test(periodic_kernels_do_the_modelled_flops),
                                       cmocka_unit_test(walls_do_the_modelled_flops)};
    return cmocka_run_group_tests(tests, start_mpi, stop_mpi);
}

#else

int main(void) {
    puts("Skipped: needs an optimised build for x86-64 with FMA");
    return 77;
}

#endif
