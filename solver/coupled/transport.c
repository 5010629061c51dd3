// Convection is written as flux times (face value less cell value). Once mass is conserved that is
// the conservative form, and until then it makes no false source.
#include "solver/coupled/transport.h"

#include <string.h>

#include "solver/base/simd.h"
#include "solver/coupled/variable.h"

INLINE double lesser(double a, double b) {
    return a < b ? a : b;
}

INLINE double greater(double a, double b) {
    return a > b ? a : b;
}

// `ratio` is of the upwind slope to that across the face (Sweby, 1984).
INLINE double limiter(const Schemes *schemes, double ratio) {
    if (schemes->convection == CONVECTION_VAN_LEER)
        return ratio > 0 ? 2 * ratio / (1 + ratio) : 0;
    if (schemes->convection == CONVECTION_LIMITED_LINEAR)
        ratio *= 2 / greater(schemes->limiting, 1e-15);
    return greater(0, lesser(ratio, 1));
}

// Gives the face's value less the upwind cell's. `jumps` is the downwind cell's less the same.
INLINE void upwind_to_face(const Solver *solver, int quantity, int width, local_index at, int side,
                           const double *jumps, double *rises) {
    const Schemes *schemes = &solver->steady->schemes[quantity];
    const Variable *variable = &solver->variables[quantity];
    const InnerFace *face = &solver->volumes.inner[at];
    Convection convection = schemes->convection;
    ptrdiff_t upwind = (ptrdiff_t)face->cells[side] * width;
    double share = convection == CONVECTION_UPWIND ? 0 : side ? face->weight : 1 - face->weight;
    if (convection_has_limiter(convection)) {
        double across = __DBL_MIN__;
        double ahead = 0;
        bool limits_magnitude = width == 3 && schemes->limits_magnitude;
        if (limits_magnitude) {
            Vector3 upwind_value = velocities(solver)[face->cells[side]];
            Vector3 downwind_value = velocities(solver)[face->cells[1 - side]];
            double jump =
                vector_dot(downwind_value, downwind_value) - vector_dot(upwind_value, upwind_value);
            across += jump * jump;
            ahead = jump * vector_dot(variable->magnitude_gradient[face->cells[side]], face->span);
        }
        for (int i = 0; !limits_magnitude && i < width; i++) {
            across += jumps[i] * jumps[i];
            ahead += jumps[i] * vector_dot(variable->gradient[upwind + i], face->span);
        }
        share *= limiter(schemes, lesser(2 * (side ? -ahead : ahead) / across - 1, 1e3));
    }
    for (int i = 0; i < width; i++)
        rises[i] = share * jumps[i];
    if (convection == CONVECTION_LINEAR && corrects_skew(solver))
        for (int i = 0; i < width; i++)
            rises[i] += vector_dot(vector_between(face, variable->gradient, width, i),
                                   solver->volumes.skews[at]);
    if (convection != CONVECTION_LINEAR_UPWIND && convection != CONVECTION_LUST &&
        convection != CONVECTION_BOUNDED_UPWIND)
        return;
    Vector3 offset = inner_offset(&solver->volumes, at, side);
    double of_linear = convection == CONVECTION_LUST ? 0.75 : 0;
    double along = 0;
    double squared = __DBL_MIN__;
    for (int i = 0; i < width; i++) {
        double rise = vector_dot(variable->upwind_gradient[upwind + i], offset);
        along += rise * rises[i];
        squared += rise * rise;
        rises[i] = of_linear * rises[i] + (1 - of_linear) * rise;
    }
    for (int i = 0; convection == CONVECTION_BOUNDED_UPWIND && i < width; i++)
        rises[i] *= greater(0, lesser(along / squared, 1));
}

// Gives area times the gradient along the normal. `rises` is the second cell less the first.
INLINE void normal_slopes(const Solver *solver, int quantity, int width, const InnerFace *face,
                          const double *rises, double *slopes) {
    double correction = solver->steady->schemes[quantity].correction;
    for (int i = 0; i < width; i++)
        slopes[i] = face->conductance * rises[i];
    if (correction == 0 || solver->volumes.is_orthogonal)
        return;
    Vector3 rest = vector_subtract(face->area, vector_scale(face->conductance, face->span));
    double extras[3];
    double squares[2] = {0, __DBL_MIN__};
    for (int i = 0; i < width; i++) {
        extras[i] =
            vector_dot(vector_between(face, solver->variables[quantity].gradient, width, i), rest);
        squares[0] += slopes[i] * slopes[i];
        squares[1] += extras[i] * extras[i];
    }
    double share = correction == 1
                       ? 1
                       : lesser(correction / (1 - correction) * sqrt(squares[0] / squares[1]), 1);
    for (int i = 0; i < width; i++)
        slopes[i] += share * extras[i];
}

INLINE void through_inner_face(const Solver *solver, int quantity, int width,
                               const Equation *equation, local_index at, double centred) {
    const InnerFace *face = &solver->volumes.inner[at];
    const double *values = solver->variables[quantity].values;
    double flux = solver->inner_flux[at];
    int upwind = flux < 0;
    ptrdiff_t first = (ptrdiff_t)face->cells[0] * width;
    ptrdiff_t second = (ptrdiff_t)face->cells[1] * width;
    double rises[3], jumps[3], convected[3], slopes[3];
    for (int i = 0; i < width; i++) {
        rises[i] = values[second + i] - values[first + i];
        jumps[i] = upwind ? -rises[i] : rises[i];
    }
    upwind_to_face(solver, quantity, width, at, upwind, jumps, convected);
    normal_slopes(solver, quantity, width, face, rises, slopes);
    double diffusivity = equation->inner_diffusivity[at];
    for (int i = 0; i < width; i++) {
        double leaving = flux * (convected[i] + (upwind ? rises[i] : 0)) - diffusivity * slopes[i];
        equation->residuals[first + i] += leaving;
        equation->residuals[second + i] -= leaving - flux * rises[i];
    }

    // The matrix is central as far as diffusion makes up for it.
    double diffusion = diffusivity * face->conductance;
    double central = centred * (upwind ? face->weight : 1 - face->weight) * fabs(flux);
    double of_downwind = lesser(central - diffusion, 0);
    double *couplings = equation->couplings[at];
    couplings[upwind] = of_downwind;
    couplings[1 - upwind] = of_downwind - fabs(flux);
    equation->diagonal[face->cells[0]] -= couplings[0];
    equation->diagonal[face->cells[1]] -= couplings[1];
}

static void through_outer_face(const Solver *solver, int quantity, const Equation *equation,
                               local_index at) {
    const Variable *variable = &solver->variables[quantity];
    const OuterFace *face = &solver->volumes.outer[at];
    ptrdiff_t width = variable->width;
    double flux = solver->outer_flux[at];
    double diffusion = equation->outer_diffusivity[at] * face->size / face->distance;
    for (int i = 0; i < width; i++) {
        double value = variable->outer[at * width + i];
        double own = variable->values[face->cell * width + i];
        double leaving = equation->outer_diffusion[at * width + i] =
            diffusion *
            ((quantity == VELOCITY ? value_below(solver, variable, face, i) : own) - value);
        equation->residuals[face->cell * width + i] += flux * (value - own) + leaving;
    }
    equation->diagonal[face->cell] += variable->fixed[at] * greater(diffusion - flux, 0);
}

void transport(const Solver *solver, int quantity, const Equation *equation) {
    const Volumes *volumes = &solver->volumes;
    size_t cells = (size_t)volumes->with_ghosts;
    memset(equation->residuals, 0, cells * (size_t)quantity_width(quantity) * sizeof(double));
    memset(equation->diagonal, 0, cells * sizeof(double));
    Convection convection = solver->steady->schemes[quantity].convection;
    bool central = convection == CONVECTION_LINEAR || convection == CONVECTION_LUST;
    double centred = quantity == VELOCITY && convection != CONVECTION_UPWIND ? 0.5 : 0;
    centred = central ? 1 : centred;
    if (quantity == VELOCITY)
        for (local_index at = 0; at < volumes->inner_count; at++)
            through_inner_face(solver, VELOCITY, 3, equation, at, centred);
    else
        for (local_index at = 0; at < volumes->inner_count; at++)
            through_inner_face(solver, quantity, 1, equation, at, centred);
    for (local_index at = 0; at < volumes->outer_count; at++)
        through_outer_face(solver, quantity, equation, at);
}
