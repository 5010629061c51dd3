// Elementary functions built from exactly rounded operations, so that they give the same bits with
// every compiler and C library. Good to a few units in the last place.
#pragma once

#define PI 3.14159265358979323846

typedef struct {
    double sin, cos;
} SinCos;

// Outside its domain, each gives a NaN. Angles must be below 1e9.
SinCos portable_sincos(double angle);
double portable_tan(double angle);
double portable_atan2(double y, double x);
double portable_exp(double x);
double portable_log(double x);
// The error grows with |exponent * log x|.
double portable_pow(double x, double exponent);
double portable_sinh(double x);
double portable_tanh(double x);
double portable_erf(double x);
