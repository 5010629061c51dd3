// The smoothness indicator: the sum, over all derivatives of a polynomial, of their squares'
// integrals. It is taken over the unit cube, which every cell resembles in its own frame, so one
// matrix serves all cells and degrees.
#pragma once

// The indicator is the sum of smoothness_entry(a, b) c_a c_b over all terms 1 <= b <= a.
double smoothness_entry(int dimension, int a, int b);
