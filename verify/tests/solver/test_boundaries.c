// Boundary conditions against exact solutions.
#include "verify/tests/solver/support.h"

#include "solver/base/portable_math.h"
#include "solver/mesh/measure.h"
#include "verify/tests/solver/grid.h"

typedef struct {
    double density, pressure;
    Vector3 velocity;
} Primitive;

static Primitive primitive(const Simulation *simulation, const double *averages, local_index cell) {
    const double *own = averages + (ptrdiff_t)cell * simulation->variables;
    Primitive state = {.density = own[0]};
    for (int axis = 0; axis < simulation->dimension; axis++)
        state.velocity.at[axis] = own[1 + axis] / own[0];
    state.pressure =
        (simulation->flow.gamma - 1) *
        (own[simulation->variables - 1] - own[0] / 2 * vector_dot(state.velocity, state.velocity));
    return state;
}

static const MeshSide *side_of(const Simulation *simulation, const BoundaryFlux *flux,
                               const MeshCell **cell) {
    *cell = mesh_cell(&simulation->discretisation.domain.mesh, flux->cell);
    return cell_sides(*cell) + flux->side;
}

// The lower wall is adiabatic and at rest, and the upper one moves and is held at 1.2 times the
// stream's temperature. Whatever the viscosity, temperature is then quadratic in the velocity.
static void couette_flow_meets_crocco_and_busemann(void **) {
    Simulation *simulation =
        start(nullptr, "flow.initial=free-stream;flow.mach=1;flow.reynolds=20;mesh.periodic=xz;"
                       "mesh.divisions=1 16 1;mesh.size=0.25 1 0.25;boundaries.ymin=wall;"
                       "boundaries.ymax=wall temperature 1.2 velocity 0.6 0 0.8;"
                       "time.stepping=local;time.steps=12000");
    march(simulation);
    const FlowSettings *flow = &simulation->flow;
    double heating = flow->prandtl * (flow->gamma - 1) / 2;
    const double *averages = simulation_fetch_state(simulation);
    double worst = 0;
    for (local_index cell = 0; cell < cell_count(simulation); cell++) {
        Primitive own = primitive(simulation, averages, cell);
        double temperature = own.pressure / own.density / reference_pressure(flow);
        worst = worse(worst, fabs(temperature - 1.2 -
                                  heating * (1 - vector_dot(own.velocity, own.velocity))));
        worst = worse(worst, fabs(0.8 * own.velocity.at[0] - 0.6 * own.velocity.at[2]));
    }
    assert_below(worst / heating, 0.005, "temperature error over the rise");

    // The stress is the same at every height, so it is the mean viscosity over the velocities.
    double stress = 0;
    for (int i = 0; i < 100; i++) {
        double temperature = 1.2 + heating * (1 - pow((i + 0.5) / 100, 2));
        stress += (1 + flow->sutherland) * pow(temperature, 1.5) /
                  (temperature + flow->sutherland) / (100 * flow->reynolds);
    }
    simulation_evaluate(simulation, true);
    simulation_fetch_boundary_fluxes(simulation);
    assert_int_equal(simulation->boundary_face_count, 2);
    for (int wall = 0; wall < 2; wall++) {
        const BoundaryFlux *flux = &simulation->boundary_fluxes[wall];
        double shear = hypot(flux->momentum.at[0], flux->momentum.at[2]) / (0.25 * 0.25);
        assert_below(fabs(shear / stress - 1), 0.002, "error in the wall's stress");
        assert_below(fabs(flux->mass) + fabs(flux->energy), 1e-6, "mass and energy through it");
    }
    finish(simulation);
}

// Half a ring on the unit circle, with cells a thousand times longer than thick at the wall. The
// wall curves away from a cell's plane by 50 thicknesses within one length.
static Vector3 ring_node(int column, int row, const void *) {
    double radius = 1 + 1e-4 * (pow(1.2, row) - 1) / 0.2;
    return (Vector3){{radius * cos(column * PI / 32), radius * sin(column * PI / 32)}};
}

static constexpr double LAYER = 3e-3;

// The height is taken from the polygon that the mesh has for a wall.
static FlowState boundary_layer(const FlowSettings *settings, Vector3 position, double) {
    double angle = atan2(position.at[1], position.at[0]);
    double facet = (floor(angle * 32 / PI) + 0.5) * PI / 32;
    double height = vector_length(position) * cos(angle - facet) - cos(PI / 64);
    double speed = tanh(height / LAYER);
    return (FlowState){.density = 1,
                       .velocity = {{-speed * sin(angle), speed * cos(angle)}},
                       .pressure = reference_pressure(settings)};
}

static void friction_is_right_on_thin_curved_layers(void **) {
    const Flow layer = {.name = "layer", .state = boundary_layer};
    for (int triangles = 0; triangles < 2; triangles++) {
        write_grid("ring.msh", (Grid){32, 30, ring_node, nullptr, triangles, true});
        for (int order = 3; order <= 5; order++) {
            Simulation *simulation =
                start(&layer,
                      "mesh.file=ring.msh;flow.mach=0.3;flow.reynolds=100;scheme.order=%d;"
                      "boundaries.bottom=wall;"
                      "boundaries.top=slip-wall;boundaries.left=outflow;boundaries.right=outflow",
                      order);
            simulation_evaluate(simulation, true);
            simulation_fetch_boundary_fluxes(simulation);
            double worst = 0;
            int faces = 0;
            for (size_t i = 0; i < simulation->boundary_face_count; i++) {
                const BoundaryFlux *flux = &simulation->boundary_fluxes[i];
                const MeshCell *cell = nullptr;
                const MeshSide *side = side_of(simulation, flux, &cell);
                Vector3 area = side_area_vector(cell, side);
                if (simulation->conditions[side->boundary].type != BOUNDARY_WALL ||
                    side_middle(cell, side).at[1] < 0.6)
                    continue;
                double friction =
                    vector_length(vector_cross(flux->momentum, area)) / vector_dot(area, area);
                worst = worse(worst, fabs(friction * LAYER * simulation->flow.reynolds - 1));
                faces++;
            }
            assert_in_range(faces, 16, 20);
            assert_below(worst, 0.01, "%s, order %d", triangles ? "triangles" : "quadrilaterals",
                         order);
            finish(simulation);
        }
    }
}

static FlowState pulse(const FlowSettings *settings, Vector3 position, double) {
    Vector3 offset = vector_subtract(position, (Vector3){{PI, PI, PI}});
    FlowState stream = free_stream(settings);
    stream.pressure *= 1 + 0.1 * exp(-vector_dot(offset, offset));
    return stream;
}

static void a_pulse_leaves_through_open_boundaries(void **) {
    const Flow flow = {.name = "pulse", .state = pulse};
    const char *const cases[] = {
        "flow.mach=0.5;flow.incidence=20;boundaries.xmin=far-field;boundaries.xmax=far-field",
        "flow.mach=0.5;boundaries.xmin=inflow;boundaries.xmax=outflow",
        "flow.mach=2;boundaries.xmin=inflow;boundaries.xmax=outflow pressure 0.5",
        "flow.mach=2;boundaries.xmin=supersonic-inflow;boundaries.xmax=supersonic-outflow"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Simulation *simulation = start(&flow,
                                       "mesh.periodic=none;mesh.shape=hybrid;mesh.jitter=0.1;mesh."
                                       "divisions=7 7 7;time.end=25;scheme.order=%zu;"
                                       "boundaries.ymin=symmetry;boundaries.ymax=far-field;"
                                       "boundaries.zmin=far-field;boundaries.zmax=far-field;%s",
                                       3 + i % 2, cases[i]);
        march(simulation);
        const double *averages = simulation_fetch_state(simulation);
        double worst = 0;
        for (local_index cell = 0; cell < cell_count(simulation); cell++) {
            Primitive own = primitive(simulation, averages, cell);
            worst = worse(worst, fabs(own.pressure / reference_pressure(&simulation->flow) - 1) +
                                     fabs(own.density - 1));
        }
        assert_below(worst / 0.1, 1e-3, "case %zu, share of the pulse that is left", i);
        finish(simulation);
    }
}

// A channel whose floor turns up by 10 degrees at x = 0.5.
static Vector3 ramp_node(int column, int row, const void *) {
    double x = column / 50.0;
    double floor = fmax(x - 0.5, 0) * tan(PI / 18);
    return (Vector3){{x, floor + (1 - floor) * row / 50}};
}

// 1.7066 is the pressure ratio for Mach 2 and 10 degrees (NACA Report 1135).
static void a_ramp_makes_the_oblique_shock_of_theory(void **) {
    for (int triangles = 0; triangles < 2; triangles++) {
        write_grid("ramp.msh", (Grid){75, 50, ramp_node, nullptr, triangles, true});
        Simulation *simulation = start(
            nullptr, "mesh.file=ramp.msh;flow.initial=free-stream;flow.equations=euler;flow."
                     "mach=2;boundaries.left=inflow;"
                     "boundaries.right=outflow;boundaries.bottom=wall;boundaries.top=far-field;"
                     "time.stepping=local;time.steps=450;scheme.order=3");
        march(simulation);
        const double *averages = simulation_fetch_state(simulation);
        double worst = 0;
        for (local_index cell = 0; cell < cell_count(simulation); cell++) {
            const double *at = simulation->discretisation.geometry.centroids[cell].at;
            if (at[0] > 1.1 && at[1] < 0.4 * (at[0] - 0.5))
                worst = worse(worst, fabs(primitive(simulation, averages, cell).pressure /
                                              reference_pressure(&simulation->flow) / 1.7066 -
                                          1));
        }
        assert_true(worst > 0);
        assert_below(worst, 0.01, "%s", triangles ? "triangles" : "quadrilaterals");
        finish(simulation);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(couette_flow_meets_crocco_and_busemann),
        cmocka_unit_test(friction_is_right_on_thin_curved_layers),
        cmocka_unit_test(a_pulse_leaves_through_open_boundaries),
        cmocka_unit_test(a_ramp_makes_the_oblique_shock_of_theory),
    };
    return cmocka_run_group_tests(tests, start_mpi, stop_mpi);
}
