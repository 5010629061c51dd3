#include "solver/base/portable_math.h"

#include <math.h>

// Each constant is the nearest double and what that leaves over.
static const double HALF_PI[2] = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
static const double LN_2[2] = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

static double reduce(double x, double multiple, const double constant[2]) {
    return fma(-multiple, constant[1], fma(-multiple, constant[0], x));
}

SinCos portable_sincos(double angle) {
    if (!(fabs(angle) < 1e9))
        return (SinCos){NAN, NAN};
    double quarter_turns = rint(angle * (2 / PI));
    double x = reduce(angle, quarter_turns, HALF_PI);
    // Taylor series to x^19, nested from the last term.
    double sine = 1;
    double cosine = 1;
#pragma GCC unroll 9
    for (int n = 18; n > 0; n -= 2) {
        sine = fma(x * x * (-1.0 / (n * (n + 1))), sine, 1);
        cosine = fma(x * x * (-1.0 / (n * (n - 1))), cosine, 1);
    }
    sine *= x;
    const SinCos by_quadrant[4] = {
        {sine, cosine}, {cosine, -sine}, {-sine, -cosine}, {-cosine, sine}};
    return by_quadrant[(long long)quarter_turns & 3];
}

double portable_exp(double x) {
    if (!(fabs(x) <= 1000))
        return x > 0 ? HUGE_VAL : x < 0 ? 0 : x;
    double doublings = rint(x / LN_2[0]);
    double rest = reduce(x, doublings, LN_2);
    double series = 1;
#pragma GCC unroll 14
    for (int n = 14; n > 0; n--)
        series = fma(rest * (1.0 / n), series, 1);
    return ldexp(series, (int)doublings);
}

double portable_log(double x) {
    if (!(x > 0 && x < HUGE_VAL))
        return x > 0 ? x : x == 0 ? -HUGE_VAL : (double)NAN;
    int doublings = 0;
    double mantissa = frexp(x, &doublings);
    if (mantissa < M_SQRT1_2) {
        mantissa *= 2;
        doublings--;
    }
    // log m = 2 atanh s, with |s| < 0.172.
    double s = (mantissa - 1) / (mantissa + 1);
    double series = 0;
#pragma GCC unroll 12
    for (int n = 23; n > 0; n -= 2)
        series = fma(s * s, series, 1.0 / n);
    return fma(doublings, LN_2[0], fma(doublings, LN_2[1], 2 * s * series));
}

double portable_pow(double x, double exponent) {
    if (exponent == 0)
        return 1;
    if (x < 0 && exponent == floor(exponent))
        return (fmod(exponent, 2) == 0 ? 1 : -1) * portable_pow(-x, exponent);
    return portable_exp(exponent * portable_log(x));
}

double portable_tan(double angle) {
    SinCos both = portable_sincos(angle);
    return both.sin / both.cos;
}

// For x from 0 to 1.
static double small_atan(double x) {
    // Halving the angle twice leaves x below 0.2.
    for (int halving = 0; halving < 2; halving++)
        x /= 1 + sqrt(fma(x, x, 1));
    double series = 0;
    for (int n = 25; n > 0; n -= 2)
        series = fma(-x * x, series, 1.0 / n);
    return 4 * x * series;
}

double portable_atan2(double y, double x) {
    double angle = y == 0 && !isnan(x)  ? 0
                   : fabs(y) <= fabs(x) ? small_atan(fabs(y / x))
                                        : HALF_PI[0] - small_atan(fabs(x / y));
    return copysign(x < 0 ? PI - angle : angle, y);
}

double portable_sinh(double x) {
    if (fabs(x) > 1)
        return (portable_exp(x) - portable_exp(-x)) / 2;
    double series = 1;
    for (int n = 18; n > 0; n -= 2)
        series = fma(x * x * (1.0 / (n * (n + 1))), series, 1);
    return x * series;
}

double portable_tanh(double x) {
    if (fabs(x) > 1)
        return copysign(1 - 2 / (portable_exp(2 * fabs(x)) + 1), x);
    double sinh = portable_sinh(x);
    return sinh / sqrt(fma(sinh, sinh, 1));
}

double portable_erf(double x) {
    double size = fabs(x);
    if (!(size < 6))
        return isnan(x) ? x : copysign(1, x);
    double bell = M_2_SQRTPI * portable_exp(-x * x);
    if (size > 2) { // Laplace's continued fraction for 1 - erf
        double fraction = size;
        for (int n = 60; n > 0; n--)
            fraction = size + 0.5 * n / fraction;
        return copysign(1 - 0.5 * bell / fraction, x);
    }
    double series = 1; // all its terms are positive
    for (int n = 65; n > 1; n -= 2)
        series = fma(2 * x * x / n, series, 1);
    return x * bell * series;
}
