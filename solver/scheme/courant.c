// The tables are for SSP-RK(5,4), from order 1 on. They hold about nine tenths of the numbers at
// which measure_courant sees noise grow.
#include "solver/scheme/courant.h"

// At Mach 0.05, with the less stable of HLLC and Rusanov's flux.
static const double FOR_SOUND[SHAPE_POLYGON][MAX_ORDER] = {
    [SHAPE_TRIANGLE] = {2.15, 2.15, 2.8, 2.35, 2.75, 2.55, 3},
    [SHAPE_QUADRILATERAL] = {2.25, 2, 2.5, 2.25, 2.55, 2.35, 2.55},
    [SHAPE_TETRAHEDRON] = {2.35, 2.5, 2.75, 2.55, 2.75, 2.6, 2.8},
    [SHAPE_PYRAMID] = {2.45, 2.4, 2.85, 2.6, 2.8, 2.4, 2.7},
    [SHAPE_PRISM] = {2.3, 2.3, 2.8, 2.2, 2.5, 2.4, 2.65},
    [SHAPE_HEXAHEDRON] = {2.4, 2.2, 2.7, 2.5, 2.8, 2.5, 2.7},
};

// At Mach 10, in the least stable of four directions.
static const double FOR_FLOW[SHAPE_POLYGON][MAX_ORDER] = {
    [SHAPE_TRIANGLE] = {2.05, 1.95, 2.35, 1.9, 2.3, 1.85, 2.05},
    [SHAPE_QUADRILATERAL] = {2, 1.55, 2, 1.6, 1.9, 1.6, 1.9},
    [SHAPE_TETRAHEDRON] = {2.35, 2.25, 2.55, 2.45, 2.8, 2.45, 2.7},
    [SHAPE_PYRAMID] = {2.15, 2.15, 2.15, 2, 2.15, 2, 2.15},
    [SHAPE_PRISM] = {2.1, 2, 2.45, 2.2, 2.3, 2.2, 2.3},
    [SHAPE_HEXAHEDRON] = {2, 1.6, 2.05, 1.7, 2, 1.7, 2},
};

// In a thin cell only the waves across it count, whatever its shape. A cell tends to these numbers
// as its aspect ratio passes that of the meshes above.
static const double FOR_THIN_CELLS[MAX_ORDER] = {1.95, 1.75, 1.9, 1.8, 2, 1.85, 2};
static constexpr double ROUND_ASPECT = 2;

// Thin cells set this one too.
static constexpr double FOR_DIFFUSION = 3;

// The other methods' limits over those. Sound and diffusion meet the edge of the region of
// stability on the real axis, and a flow meets it further round.
static const struct {
    double on_axis, off_axis;
} SHARES[] = {[METHOD_SSP_RK54] = {1, 1},
              [METHOD_SSP_RK3] = {0.47, 0.58},
              [METHOD_SSP_RK2] = {0.375, 0.44},
              [METHOD_FORWARD_EULER] = {0.375, 0.44}};

// Above order 1 only a slope limiter makes forward Euler stable, and only up to this number.
static constexpr double FOR_LIMITED_SLOPES = 0.5;

static double towards_thin(double round, double thin, double aspect) {
    return aspect <= ROUND_ASPECT || round < thin ? round
                                                  : thin + (round - thin) * ROUND_ASPECT / aspect;
}

CourantNumbers stable_courant_numbers(const Scheme *scheme, TimeMethod method, Shape shape,
                                      double aspect) {
    double share = SHARES[method].on_axis;
    int at = scheme->order - 1;
    if (method == METHOD_FORWARD_EULER && scheme->order > 1)
        return (CourantNumbers){FOR_LIMITED_SLOPES, FOR_LIMITED_SLOPES, share * FOR_DIFFUSION};
    return (CourantNumbers){share * towards_thin(FOR_SOUND[shape][at], FOR_THIN_CELLS[at], aspect),
                            SHARES[method].off_axis *
                                towards_thin(FOR_FLOW[shape][at], FOR_THIN_CELLS[at], aspect),
                            share * FOR_DIFFUSION};
}
