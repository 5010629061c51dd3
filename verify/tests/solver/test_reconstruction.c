// The polynomials that the kernels leave, looked at in the face points.
#include "verify/tests/solver/support.h"

#include "solver/physics/positivity.h"

// The test's own flows get their degree or strength through the settings.
static FlowState polynomial_density(const FlowSettings *settings, Vector3 position, double) {
    double density = 3;
    for (int term = 1; term < TERM_COUNT(3, (int)settings->reynolds); term++) {
        double value = 0.3 * noise(term, 0);
        for (int axis = 0; axis < DIMENSION; axis++)
            value *= pow(position.at[axis] / 3.2 - 1, term_exponent(3, term, axis));
        density += value;
    }
    return (FlowState){.density = density, .velocity = {{0.1, 0.2, 0.3}}, .pressure = 1};
}

static const Flow POLYNOMIAL = {.name = "polynomial", .state = polynomial_density};

typedef double PointMeasure(const Simulation *simulation, Vector3 position,
                            const double value[VARIABLES], const double mean[VARIABLES]);

// Leaves out the cells that are counted as running at reduced order.
static double worst_at_face_points(Simulation *simulation, PointMeasure *measure) {
    const Geometry *geometry = &simulation->discretisation.geometry;
    int terms = geometry->terms;
    simulation_evaluate(simulation, true);
    Transfer polynomials =
        transfer_create(RECORD_POLYNOMIAL, simulation->sizes, cell_count(simulation), nullptr);
    transfer_out(simulation->store, &polynomials);
    const double *coefficients = polynomials.values.host;
    const double *mean = simulation_fetch_state(simulation);
    double worst = 0;
    global_index reduced = 0;
    for (local_index cell = 0; cell < cell_count(simulation); cell++) {
        Vector3 points[MAX_CELL_FACE_POINTS];
        int count =
            cell_face_points(geometry, &simulation->discretisation.domain.mesh, cell, points);
        // They have a slope but no highest coefficient.
        if (coefficients[terms - 1] == 0 && coefficients[1] != 0) {
            reduced++;
            count = 0;
        }
        for (const Vector3 *point = points; point < points + count; point++) {
            double value[VARIABLES] = {};
            for (int term = 0; term < terms; term++) {
                double monomial = 1;
                for (int axis = 0; axis < DIMENSION; axis++)
                    for (int power = 0; power < term_exponent(3, term, axis); power++)
                        monomial *= point->at[axis];
                for (int variable = 0; variable < VARIABLES; variable++)
                    value[variable] += coefficients[variable * terms + term] * monomial;
            }
            Vector3 position =
                vector_add(geometry->centroids[cell],
                           symmetric_times(&geometry->shapes[cell].from_frame, *point));
            worst = worse(worst, measure(simulation, position, value, mean));
        }
        coefficients += polynomials.width;
        mean += VARIABLES;
    }
    assert_int_equal(reduced, simulation->discretisation.operators.reduced_order_cells);
    transfer_free(&polynomials);
    return worst;
}

static double relative_error(const Simulation *simulation, Vector3 position,
                             const double value[VARIABLES], const double mean[VARIABLES]) {
    (void)mean;
    FlowState exact = polynomial_density(&simulation->settings->flow, position, 0);
    double error = fabs(value[DENSITY] / exact.density - 1);
    for (int axis = 0; axis < DIMENSION; axis++)
        error =
            worse(error, fabs(value[MOMENTUM + axis] / exact.density - exact.velocity.at[axis]));
    return error;
}

// The hybrid box has all four cell types. Walls make the polynomial one across the whole mesh.
static void polynomials_of_the_design_degree_are_exact(void **) {
    for (size_t shape = 0; shape < COUNT_OF(BOX_SHAPES); shape++) {
        for (int order = 3; order <= 5; order++) {
            Simulation *simulation =
                start(&POLYNOMIAL,
                      WALLED ";mesh.shape=%s;mesh.cells=2200;mesh.jitter=0.2;scheme.order=%d;"
                             "flow.reynolds=%d;scheme.reconstruction=linear",
                      BOX_SHAPES[shape], order, order - 1);
            // At order 5 the two layers at the walls, up to 70 % of these cells, give up a degree.
            assert_in_range(simulation->discretisation.operators.reduced_order_cells, 0,
                            cell_count(simulation) * (order < 5 ? 5 : 70) / 100);
            assert_below(worst_at_face_points(simulation, relative_error), 1e-13, "%s, order %d",
                         BOX_SHAPES[shape], order);
            finish(simulation);
        }
    }
}

static void the_blend_keeps_a_quadratic(void **) {
    Simulation *simulation =
        start(&POLYNOMIAL, WALLED ";mesh.cells=1000;mesh.jitter=0.2;flow.reynolds=2");
    assert_below(worst_at_face_points(simulation, relative_error), 1e-13, "error");
    finish(simulation);
}

static FlowState dense_hot_ball(const FlowSettings *, Vector3 position, double) {
    bool inside = vector_length(vector_subtract(position, (Vector3){{3, 3, 3}})) < 2;
    return inside ? (FlowState){.density = 1, .velocity = {{1, 0, 0}}, .pressure = 1}
                  : (FlowState){.density = 1e-2, .velocity = {{0, 1, 0}}, .pressure = 1e-3};
}

static double fall_from_mean(const Simulation *, Vector3, const double value[VARIABLES],
                             const double mean[VARIABLES]) {
    real point[VARIABLES];
    real average[VARIABLES];
    for (int variable = 0; variable < VARIABLES; variable++) {
        point[variable] = splat(value[variable]);
        average[variable] = splat(mean[variable]);
    }
    return worse(1 - value[DENSITY] / mean[DENSITY],
                 1 - LANE(internal_energy(point) / internal_energy(average), 0));
}

static void the_limiter_keeps_face_points_positive_and_counts_its_cells(void **) {
    const Flow ball = {.name = "ball", .state = dense_hot_ball};
    Simulation *simulation = start(
        &ball, "mesh.shape=hybrid;mesh.cells=3000;mesh.jitter=0.2;scheme.reconstruction=linear");
    double fall = worst_at_face_points(simulation, fall_from_mean);
    assert_below(fall, 1 - POSITIVITY_FLOOR + 1e-9, "deepest fall");
    assert_true(fall > 0.99 * (1 - POSITIVITY_FLOOR)); // and it limits no more than it must
    LimiterCounts counts = limiter_counts(simulation);
    assert_in_range(counts.cells, 100, cell_count(simulation) * 3 / 4);
    assert_int_equal(counts.events, counts.cells);
    finish(simulation);

    simulation = start(nullptr, "mesh.cells=4096;time.steps=2");
    march(simulation);
    assert_int_equal(limiter_counts(simulation).cells, 0);
    finish(simulation);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(polynomials_of_the_design_degree_are_exact),
        cmocka_unit_test(the_blend_keeps_a_quadratic),
        cmocka_unit_test(the_limiter_keeps_face_points_positive_and_counts_its_cells),
    };
    return cmocka_run_group_tests(tests, start_mpi, stop_mpi);
}
