#include "solver/scheme/smoothness.h"

#include "solver/scheme/terms.h"

// The integral over [-1/2, 1/2] of the product of one derivative of x^p and of x^q.
static double overlap(int p, int q, int derivative) {
    int power = p + q - 2 * derivative;
    if (derivative > p || derivative > q || power % 2)
        return 0;
    double factor = 1;
    for (int i = 0; i < derivative; i++)
        factor *= (p - i) * (q - i);
    return factor / ((power + 1) << power);
}

double smoothness_entry(int dimension, int a, int b) {
    double sum = 0;
    for (int derivative = 1; derivative < TERM_COUNT(dimension, MAX_DEGREE); derivative++) {
        double product = 1;
        for (int axis = 0; axis < SPACE; axis++)
            product *= overlap(term_exponent(dimension, a, axis), term_exponent(dimension, b, axis),
                               term_exponent(dimension, derivative, axis));
        sum += product;
    }
    return a == b ? sum : 2 * sum;
}
