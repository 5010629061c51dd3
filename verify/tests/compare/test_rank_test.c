// The rank test against a count of every order, and against values that can be worked out by hand.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "bench/compare/rank_test.h"

enum { A_COUNT = 5, B_COUNT = 7, BOTH = A_COUNT + B_COUNT, ORDERS = 792 };

// The set bits of `order` are the ranks of a. Returns the lesser count of inversions.
static int deal(unsigned order, double a[A_COUNT], double b[B_COUNT]) {
    int in_a = 0;
    int in_b = 0;
    int inversions = 0;
    for (int rank = 0; rank < BOTH; rank++) {
        if (order >> rank & 1) {
            a[in_a++] = rank + 1;
            inversions += in_b;
        } else {
            b[in_b++] = rank + 1;
        }
    }
    return 2 * inversions < A_COUNT * B_COUNT ? inversions : A_COUNT * B_COUNT - inversions;
}

static void every_order_gets_its_exact_chance(void **) {
    double a[A_COUNT];
    double b[B_COUNT];
    int as_extreme[A_COUNT * B_COUNT] = {};
    for (unsigned order = 0; order < 1U << BOTH; order++)
        if (__builtin_popcount(order) == A_COUNT)
            for (int at = deal(order, a, b); at < A_COUNT * B_COUNT; at++)
                as_extreme[at]++;
    RankTable table = {};
    int alarms = 0;
    for (unsigned order = 0; order < 1U << BOTH; order++) {
        if (__builtin_popcount(order) != A_COUNT)
            continue;
        int inversions = deal(order, a, b);
        Shift shift = rank_test(&table, (Times){a, A_COUNT}, (Times){b, B_COUNT}, 0.05);
        assert_true(fabs(shift.p_value - (double)as_extreme[inversions] / (double)ORDERS) < 1e-14);
        assert_int_equal(shift.p_value <= 0.05, shift.low > 1 || shift.high < 1);
        alarms += shift.p_value <= 0.05;
    }
    assert_in_range(alarms, 1, ORDERS / 20);
    rank_table_free(&table);
}

static void a_wild_launch_moves_neither_ratio_nor_verdict(void **) {
    double a[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 50};
    double b[] = {1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1};
    RankTable table = {};
    Shift shift = rank_test(&table, (Times){a, 10}, (Times){b, 10}, 0.05);
    assert_true(fabs(shift.ratio - 1.1) < 1e-14 && fabs(shift.low - 1.1) < 1e-14);
    Shift tied = rank_test(&table, (Times){b, 10}, (Times){b, 10}, 0.05);
    assert_true(tied.p_value == 1 && tied.low == 1 && tied.high == 1);
    Shift few = rank_test(&table, (Times){a, 3}, (Times){b, 3}, 0.05);
    assert_true(fabs(few.p_value - 0.1) < 1e-14 && few.low == 0 && isinf(few.high));
    rank_table_free(&table);
    assert_int_equal(rank_test_fewest(0.05), 4);  // 2 / 70
    assert_int_equal(rank_test_fewest(0.01), 5);  // 2 / 252
    assert_int_equal(rank_test_fewest(0.001), 7); // 2 / 3432
}

static void the_approximation_takes_over_smoothly(void **) {
    double a[51];
    double b[51];
    for (int at = 0; at < 51; at++) {
        a[at] = 100 + at;
        b[at] = 107.5 + at;
    }
    RankTable table = {};
    Shift exact = rank_test(&table, (Times){a, 50}, (Times){b, 50}, 0.05);
    Shift normal = rank_test(&table, (Times){a, 51}, (Times){b, 51}, 0.05);
    assert_true(exact.p_value < 0.05 && fabs(normal.p_value / exact.p_value - 1) < 0.1);
    assert_true(fabs(normal.low - exact.low) < 0.002 && fabs(normal.high - exact.high) < 0.002);
    rank_table_free(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_order_gets_its_exact_chance),
        cmocka_unit_test(a_wild_launch_moves_neither_ratio_nor_verdict),
        cmocka_unit_test(the_approximation_takes_over_smoothly),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
