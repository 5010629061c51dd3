// Each formula of the scheme against its textbook form.
#include "verify/tests/solver/support.h"

#include "solver/base/portable_math.h"
#include "solver/physics/blend.h"
#include "solver/scheme/smoothness.h"

static void portable_math_matches_the_c_library(void **) {
    double worst = 0;
    for (int i = 0; i < 20000; i++) {
        double x = 50 * noise(i, 0);
        SinCos angle = portable_sincos(x);
        worst = worse(worst, fabs(angle.sin - sin(x)) + fabs(angle.cos - cos(x)));
        worst = worse(worst, fabs(portable_exp(x) / exp(x) - 1));
        worst = worse(worst, fabs(portable_log(fabs(x)) / log(fabs(x)) - 1));
    }
    assert_below(worst, 1e-15, "largest difference");
}

static void terms_and_their_indices_agree(void **) {
    for (int dimension = 2; dimension <= 3; dimension++)
        for (int term = 0; term < TERM_COUNT(dimension, MAX_DEGREE); term++)
            assert_int_equal(term_raised(dimension, term, 0, 0), term);
}

static void face_rules_are_exact_to_their_degree(void **) {
    double worst = 0;
    for (int degree = 0; degree <= MAX_DEGREE; degree++) {
        for (FaceShape shape = 0; shape < FACE_SHAPES; shape++) {
            FaceRule rule = face_rule(shape, degree);
            for (int p = 0; p <= degree; p++) {
                for (int q = 0; q <= (shape == FACE_EDGE ? 0 : degree - p); q++) {
                    double sum = 0;
                    for (int i = 0; i < rule.count; i++)
                        sum += rule.weight[i] * pow(rule.s[i], p) * pow(rule.t[i], q);
                    double exact = shape == FACE_TRIANGLE
                                       ? tgamma(p + 1) * tgamma(q + 1) / tgamma(p + q + 3)
                                       : 1.0 / ((p + 1) * (q + 1));
                    worst = worse(worst, fabs(sum - exact));
                }
            }
        }
    }
    assert_below(worst, 1e-15, "largest error");
}

// Of x^a y^b z^c over the unit cell, whose first `merged` axes span a simplex.
static double monomial_integral(const int powers[3], int merged) {
    double integral = 1;
    int sum = merged;
    for (int axis = 0; axis < 3; axis++) {
        integral *= axis < merged ? tgamma(powers[axis] + 1) : 1.0 / (powers[axis] + 1);
        sum += axis < merged ? powers[axis] : 0;
    }
    return integral / tgamma(sum + 1);
}

static double rule_integral(const VolumeRule *rule, const int powers[3], int merged) {
    double sum = 0;
    for (int point = 0; point < rule->count; point++) {
        double term = rule->weight[point];
        assert_true(term > 0);
        for (int axis = 2; axis >= 0; axis--) {
            double shrunk = 1;
            for (int later = axis + 1; later < merged; later++)
                shrunk *= 1 - rule->at[point][later];
            term *= shrunk * pow(shrunk * rule->at[point][axis], powers[axis]);
        }
        sum += term;
    }
    return sum;
}

static void history_rules_are_exact_to_their_degree(void **) {
    static const struct {
        Shape shape;
        int dimension, merged;
    } CELLS[] = {{SHAPE_TRIANGLE, 2, 2},
                 {SHAPE_QUADRILATERAL, 2, 0},
                 {SHAPE_TETRAHEDRON, 3, 3},
                 {SHAPE_PRISM, 3, 2},
                 {SHAPE_HEXAHEDRON, 3, 0}};
    double worst = 0;
    for (size_t cell = 0; cell < COUNT_OF(CELLS); cell++)
        for (int degree = 1; degree <= MAX_DEGREE; degree++) {
            VolumeRule rule = history_rule(CELLS[cell].shape, degree);
            int dimension = CELLS[cell].dimension;
            int exact_to = degree < 3 ? 2 : degree == 3 ? 4 : 5;
            for (int term = 0; term < TERM_COUNT(dimension, exact_to); term++) {
                int powers[3] = {};
                for (int axis = 0; axis < dimension; axis++)
                    powers[axis] = term_exponent(dimension, term, axis);
                worst = worse(worst, fabs(rule_integral(&rule, powers, CELLS[cell].merged) /
                                              monomial_integral(powers, CELLS[cell].merged) -
                                          1));
            }
        }
    assert_below(worst, 1e-14, "largest difference");
}

static void runge_kutta_meets_the_conditions_of_order_four(void **) {
    enum { STAGES = MAX_STAGES };
    // Butcher's tableau, with the weights as its last row.
    double a[STAGES + 1][STAGES] = {};
    double carry[STAGES] = {};
    for (int i = 0; i < STAGES; i++) {
        RungeKuttaStage stage = RUNGE_KUTTA[METHOD_SSP_RK54].stages[i];
        for (int j = 0; j <= i; j++) {
            a[i + 1][j] = stage.keep * a[i][j] + stage.rate * (i == j) + stage.release * carry[j];
            carry[j] += stage.carry_change * a[i + 1][j] + stage.carry_rate * (i == j);
        }
    }
    double c[STAGES] = {};
    double ac[STAGES] = {};
    double residuals[] = {1, 1.0 / 2, 1.0 / 3, 1.0 / 6, 1.0 / 4, 1.0 / 8, 1.0 / 12, 1.0 / 24};
    for (int i = 0; i < STAGES; i++) {
        double acc = 0;
        double aac = 0;
        for (int j = 0; j < i; j++) {
            c[i] += a[i][j];
            ac[i] += a[i][j] * c[j];
            acc += a[i][j] * c[j] * c[j];
            aac += a[i][j] * ac[j];
        }
        const double trees[] = {1, c[i], c[i] * c[i], ac[i], pow(c[i], 3), c[i] * ac[i], acc, aac};
        for (size_t tree = 0; tree < COUNT_OF(trees); tree++)
            residuals[tree] -= a[STAGES][i] * trees[tree];
    }
    double worst = 0;
    for (size_t tree = 0; tree < COUNT_OF(residuals); tree++)
        worst = worse(worst, fabs(residuals[tree]));
    assert_below(worst, 1e-14, "largest residual");
}

static void smoothness_has_jiang_and_shus_coefficients(void **) {
    int x[5];
    for (int power = 1; power <= 4; power++)
        x[power] = term_index(3, power, 0, 0);
    assert_below(fabs(smoothness_entry(3, x[1], x[1]) - 1) +
                     fabs(smoothness_entry(3, x[2], x[2]) - 13.0 / 3) +
                     fabs(smoothness_entry(3, x[3], x[1]) - 1.0 / 2) +
                     fabs(smoothness_entry(3, x[3], x[3]) - 3129.0 / 80) +
                     fabs(smoothness_entry(3, x[4], x[2]) - 21.0 / 5),
                 1e-13, "difference");
    for (int a = 1; a < MAX_TERMS; a++)
        for (int b = 1; b < a; b++)
            assert_true(terms_correlate(3, a, b) || smoothness_entry(3, a, b) == 0);
}

static void one_pass_blend_equals_the_weighted_sum(void **) {
    enum { SECTORS = 5 };
    const double share = 1.0 / (int)SECTORS;
    const double central_weight = 0.9;
    const double linear = (1 - central_weight) * share;
    const real mean[VARIABLES] = {1, 0, 0, 0, 1};
    double worst = 0;
    for (int trial = 0; trial < 1000; trial++) {
        double indicators[SECTORS + 1];
        double values[SECTORS + 1];
        for (int k = 0; k <= SECTORS; k++) {
            indicators[k] = exp(3 * noise(trial, k));
            values[k] = noise(trial, 10 + k);
        }
        Blend blend = {squared_scale(BLEND_EPSILON, mean, DENSITY), indicators[0], 0, 0};
        Scheme scheme = {.reconstruction = RECONSTRUCTION_CWENOZ, .central_weight = central_weight};
        double sum = 0;
        double tau = 0;
        double remainder = values[0];
        for (int k = 1; k <= SECTORS; k++) {
            sum += blend_add_sector(&scheme, &blend, indicators[k], true) * values[k];
            tau += fabs(indicators[0] - indicators[k]) * share;
            remainder -= linear * values[k];
        }
        real central = 0;
        real sectors = 0;
        blend_finish(&scheme, &blend, share, false, &central, &sectors);

        double expected = 0;
        double total = 0;
        for (int k = 0; k <= SECTORS; k++) {
            double weight =
                (k ? linear : central_weight) * (1 + pow(tau / (1e-12 + indicators[k]), 4));
            expected += weight * (k ? values[k] : remainder / central_weight);
            total += weight;
        }
        worst = worse(worst, fabs(central * values[0] + sectors * sum - expected / total));
    }
    assert_below(worst, 1e-14, "largest difference");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(portable_math_matches_the_c_library),
        cmocka_unit_test(terms_and_their_indices_agree),
        cmocka_unit_test(face_rules_are_exact_to_their_degree),
        cmocka_unit_test(history_rules_are_exact_to_their_degree),
        cmocka_unit_test(runge_kutta_meets_the_conditions_of_order_four),
        cmocka_unit_test(smoothness_has_jiang_and_shus_coefficients),
        cmocka_unit_test(one_pass_blend_equals_the_weighted_sum),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
