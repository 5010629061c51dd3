// Marches small noise at the default step, with the linear scheme, which has no weights to hide a
// growing mode.
#include "verify/tests/solver/noise.h"

#include <stdio.h>

#define LINEAR "flow.initial=uniform;flow.equations=euler;scheme.reconstruction=linear;"
#define LOCAL "time.steps=1;time.stepping=local;"

static FlowState at_rest(const FlowSettings *settings, Vector3, double) {
    return (FlowState){.density = 1, .pressure = reference_pressure(settings)};
}

static double growth(const Flow *flow, const char *mesh, int order, int steps) {
    Simulation *simulation =
        start(flow, LINEAR "time.steps=1;mesh.cells=300;scheme.order=%d;%s", order, mesh);
    double factor = noise_growth(simulation, 1, 0, steps);
    finish(simulation);
    return factor;
}

static void noise_decays_in_a_stream_on_every_kind_of_mesh(void **) {
    const char *const meshes[] = {
        "mesh.shape=hex",
        "mesh.shape=tet",
        "mesh.shape=prism",
        "mesh.shape=hex;mesh.jitter=0.2",
        "mesh.shape=tet;mesh.jitter=0.2",
        "mesh.shape=prism;mesh.jitter=0.2",
        "mesh.shape=hybrid;mesh.jitter=0.2",
        "mesh.divisions=7 7 7;mesh.size=2 1 1;mesh.jitter=0.1",
        "mesh.divisions=7 7 7;mesh.size=4 4 1;mesh.jitter=0.1",
        "mesh.divisions=7 7 7;mesh.size=100 100 1;mesh.jitter=0.1",
    };
    for (size_t mesh = 0; mesh < COUNT_OF(meshes); mesh++)
        for (int order = 1; order <= 5; order++)
            assert_below(growth(nullptr, meshes[mesh], order, 150), 1, "%s, order %d", meshes[mesh],
                         order);
}

// Hexahedra meet cells of a twelfth of their volume.
static void noise_decays_across_jumps_in_size(void **) {
    for (int order = 3; order <= 5; order++) {
        Simulation *simulation =
            start(nullptr, LINEAR LOCAL "scheme.order=%d;%s", order, small_mesh(SHAPE_PYRAMID, 0));
        assert_below(noise_growth(simulation, 1, 0, 150), 1, "order %d", order);
        finish(simulation);
    }
}

// Every cell takes its own step, so that none is held back by another. Stable noise swings between
// the variables, and unstable noise runs away.
static void the_default_step_is_stable_and_near_the_limit(void **) {
    const Shape shapes[] = {SHAPE_TRIANGLE, SHAPE_QUADRILATERAL, SHAPE_TETRAHEDRON, SHAPE_PRISM,
                            SHAPE_HEXAHEDRON};
    const char *const streams[] = {
        "flow.mach=0.1", "flow.initial=free-stream;flow.mach=3;time.method=ssp-rk3",
        "flow.initial=free-stream;flow.mach=1.25;flow.direction=1 -1 0;scheme.riemann=rusanov"};
    for (size_t at = 0; at < COUNT_OF(shapes); at++) {
        for (int order = 1; order <= (shapes[at] < SHAPE_TETRAHEDRON ? MAX_ORDER : 5); order++) {
            const char *stream = streams[((size_t)order + at) % COUNT_OF(streams)];
            Simulation *simulation = start(nullptr, LINEAR LOCAL "scheme.order=%d;%s;%s", order,
                                           stream, small_mesh(shapes[at], 0));
            assert_below(noise_growth(simulation, 1, 30, 100), 2, "%s, order %d, %s",
                         SHAPES[shapes[at]].name, order, stream);
            bool tabled = simulation->settings->time.method == METHOD_SSP_RK54;
            assert_true(isinf(noise_growth(simulation, tabled ? 1.6 : 2, 0, 100)));
            finish(simulation);
        }
    }
}

static void the_time_step_respects_diffusion(void **) {
    const char *const meshes[] = {"mesh.shape=hex", "mesh.shape=hybrid;mesh.jitter=0.2",
                                  "mesh.divisions=7 7 7;mesh.size=100 100 1",
                                  "mesh.divisions=4 4 4;mesh.size=100 100 1;mesh.shape=prism"};
    for (size_t mesh = 0; mesh < COUNT_OF(meshes); mesh++) {
        char settings[256];
        snprintf(settings, sizeof settings, "%s;flow.equations=navier-stokes;flow.reynolds=0.01",
                 meshes[mesh]);
        for (int order = 1; order <= 5; order++)
            assert_below(growth(nullptr, settings, order, 150), 1, "%s, order %d", meshes[mesh],
                         order);
    }
}

static void sound_decays_between_walls(void **) {
    const Flow rest = {.name = "rest", .state = at_rest};
    const char *const meshes[] = {
        WALLED ";mesh.jitter=0.2", WALLED ";mesh.jitter=0.2;mesh.shape=tet",
        WALLED ";mesh.jitter=0.2;mesh.shape=hybrid",
        WALLED ";" LOCAL "mesh.divisions=6 6 12;mesh.size=1 1 0.1;mesh.jitter=0.1"};
    for (size_t mesh = 0; mesh < COUNT_OF(meshes); mesh++)
        for (int order = 3; order <= 5; order++)
            assert_below(growth(&rest, meshes[mesh], order, 600), 1, "mesh %zu, order %d", mesh,
                         order);
}

// Noise is mostly vortical, so it has the least upwinding. Viscosity is too weak to help.
static void noise_decays_with_less_upwinding(void **) {
    const Flow rest = {.name = "rest", .state = at_rest};
    const char *const meshes[] = {"mesh.jitter=0.2", "mesh.shape=tet;mesh.jitter=0.2",
                                  "mesh.shape=hybrid;mesh.jitter=0.2",
                                  WALLED ";mesh.divisions=9 9 9;mesh.jitter=0.2"};
    for (size_t mesh = 0; mesh < COUNT_OF(meshes); mesh++) {
        char settings[512];
        snprintf(settings, sizeof settings, "%s;flow.equations=navier-stokes;flow.reynolds=1e12",
                 meshes[mesh]);
        bool walled = mesh + 1 == COUNT_OF(meshes);
        for (int order = 3; order <= 5; order++)
            assert_below(growth(walled ? &rest : nullptr, settings, order, 300), 1,
                         "mesh %zu, order %d", mesh, order);
    }
}

// The cells are just small enough to keep their degree at the walls.
static void viscosity_damps_noise_at_full_degree_between_walls(void **) {
    const Flow rest = {.name = "rest", .state = at_rest};
    const char *mesh =
        WALLED ";mesh.shape=tet;mesh.divisions=4 4 4;mesh.size=4 4 4;mesh.jitter=0.2";
    Simulation *simulation = start(
        &rest,
        LINEAR LOCAL "%s;scheme.order=5;flow.equations=navier-stokes;flow.mach=1;flow.reynolds=4",
        mesh);
    Simulation *inviscid = start(&rest, LINEAR "%s;scheme.order=5", mesh);
    assert_true(simulation->discretisation.operators.reduced_order_cells <
                inviscid->discretisation.operators.reduced_order_cells / 2);
    finish(inviscid);
    assert_below(noise_growth(simulation, 1, 0, 300), 1, "growth");
    finish(simulation);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_decays_in_a_stream_on_every_kind_of_mesh),
        cmocka_unit_test(noise_decays_across_jumps_in_size),
        cmocka_unit_test(the_default_step_is_stable_and_near_the_limit),
        cmocka_unit_test(the_time_step_respects_diffusion),
        cmocka_unit_test(sound_decays_between_walls),
        cmocka_unit_test(noise_decays_with_less_upwinding),
        cmocka_unit_test(viscosity_damps_noise_at_full_degree_between_walls),
    };
    return cmocka_run_group_tests(tests, start_mpi, stop_mpi);
}
