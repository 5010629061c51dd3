// A steady, manufactured solution in a periodic box of side 2 pi. Density, each velocity component
// and temperature is a plane wave of its own, and the source is the divergence of their flux, by
// forward differentiation. It shares no code with the kernels, so that it can check them.
#include "solver/base/portable_math.h"
#include "solver/case/flow.h"

enum { RHO, U, T = U + 3, FIELDS };

// mean + amplitude sin(k . x + phase), over the free stream's value.
static const struct {
    double mean, amplitude, k[3], phase;
} WAVES[FIELDS] = {
    [RHO] = {1, 0.15, {1, 1, 0}, 0.3},     [U] = {0.7, 0.2, {1, 0, 1}, 1.1},
    [U + 1] = {0.5, 0.2, {-1, 1, 0}, 2.3}, [U + 2] = {0.4, 0.2, {0, 1, 1}, 4.1},
    [T] = {1, 0.15, {0, 1, -1}, 5.2},
};

// A value and its derivative along one axis.
typedef struct {
    double value, slope;
} Dual;

static Dual plus(Dual a, Dual b) {
    return (Dual){a.value + b.value, a.slope + b.slope};
}

static Dual times(Dual a, Dual b) {
    return (Dual){a.value * b.value, a.slope * b.value + a.value * b.slope};
}

static Dual scaled(double factor, Dual a) {
    return (Dual){factor * a.value, factor * a.slope};
}

// T is pressure over density.
typedef struct {
    Dual of[FIELDS], gradient[FIELDS][3];
} Fields;

static double reference_temperature(const FlowSettings *settings) {
    return reference_pressure(settings) / settings->density;
}

// In 2D nothing moves or varies along z.
static Fields fields_at(const FlowSettings *settings, int dimension, Vector3 position, int axis) {
    Fields fields = {};
    for (int field = 0; field < FIELDS; field++) {
        if (dimension == 2 && field == U + 2)
            continue;
        Vector3 k = {
            {WAVES[field].k[0], WAVES[field].k[1], dimension == 2 ? 0 : WAVES[field].k[2]}};
        double unit = field == RHO ? settings->density
                      : field == T ? reference_temperature(settings)
                                   : settings->speed;
        double size = unit * WAVES[field].amplitude;
        SinCos wave = portable_sincos(vector_dot(k, position) + WAVES[field].phase);
        fields.of[field] =
            (Dual){unit * WAVES[field].mean + size * wave.sin, size * k.at[axis] * wave.cos};
        for (int along = 0; along < 3; along++)
            fields.gradient[field][along] =
                scaled(size * k.at[along], (Dual){wave.cos, -k.at[axis] * wave.sin});
    }
    return fields;
}

static Dual viscosity_at(const FlowSettings *settings, Dual temperature) {
    if (settings->equations == EQUATIONS_EULER)
        return (Dual){};
    double reference = settings->density * settings->speed * settings->length / settings->reynolds;
    if (settings->viscosity == VISCOSITY_CONSTANT)
        return (Dual){reference, 0};
    Dual ratio = scaled(1 / reference_temperature(settings), temperature);
    double shifted = ratio.value + settings->sutherland;
    double value =
        reference * (1 + settings->sutherland) * ratio.value * sqrt(ratio.value) / shifted;
    return (Dual){value, value * (1.5 / ratio.value - 1 / shifted) * ratio.slope};
}

// Adds the derivative along the axis of the flux along it.
static void add_flux_slope(const FlowSettings *settings, const Fields *fields, int axis,
                           double gains[5]) {
    const Dual *velocity = &fields->of[U];
    double heat_capacity = settings->gamma / (settings->gamma - 1);
    Dual viscosity = viscosity_at(settings, fields->of[T]);
    Dual mass = times(fields->of[RHO], velocity[axis]);
    Dual divergence = {};
    Dual enthalpy = scaled(heat_capacity, fields->of[T]);
    for (int i = 0; i < 3; i++) {
        divergence = plus(divergence, fields->gradient[U + i][i]);
        enthalpy = plus(enthalpy, scaled(0.5, times(velocity[i], velocity[i])));
    }
    gains[0] += mass.slope;
    gains[1 + axis] += times(fields->of[RHO], fields->of[T]).slope;
    gains[4] += times(mass, enthalpy).slope - heat_capacity / settings->prandtl *
                                                  times(viscosity, fields->gradient[T][axis]).slope;
    for (int i = 0; i < 3; i++) {
        Dual strain = plus(fields->gradient[U + i][axis], fields->gradient[U + axis][i]);
        Dual stress = times(viscosity, plus(strain, scaled(i == axis ? -2.0 / 3 : 0, divergence)));
        gains[1 + i] += times(mass, velocity[i]).slope - stress.slope;
        gains[4] -= times(stress, velocity[i]).slope;
    }
}

static FlowState state_in(int dimension, const FlowSettings *settings, Vector3 position) {
    Fields fields = fields_at(settings, dimension, position, 0);
    const Dual *of = fields.of;
    return (FlowState){.density = of[RHO].value,
                       .velocity = {{of[U].value, of[U + 1].value, of[U + 2].value}},
                       .pressure = of[RHO].value * of[T].value};
}

static void source_in(int dimension, const FlowSettings *settings, Vector3 position,
                      double gains[5]) {
    for (int variable = 0; variable < 5; variable++)
        gains[variable] = 0;
    for (int axis = 0; axis < dimension; axis++) {
        Fields fields = fields_at(settings, dimension, position, axis);
        add_flux_slope(settings, &fields, axis, gains);
    }
}

static FlowState state_2d(const FlowSettings *settings, Vector3 position, double) {
    return state_in(2, settings, position);
}

static FlowState state_3d(const FlowSettings *settings, Vector3 position, double) {
    return state_in(3, settings, position);
}

static void source_2d(const FlowSettings *settings, Vector3 position, double gains[5]) {
    source_in(2, settings, position, gains);
}

static void source_3d(const FlowSettings *settings, Vector3 position, double gains[5]) {
    source_in(3, settings, position, gains);
}

const Flow MANUFACTURED_2D = {
    .name = "manufactured-2d", .state = state_2d, .source = source_2d, .manufactured = true};
const Flow MANUFACTURED_3D = {
    .name = "manufactured-3d", .state = state_3d, .source = source_3d, .manufactured = true};
