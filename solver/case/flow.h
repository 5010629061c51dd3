// Flows: the gas and the state that a run starts from. Each is one file and one row of FLOWS.
#pragma once

#include <stddef.h>

#include "solver/base/vector3.h"
#include "solver/physics/choices.h"

typedef struct {
    double density;
    Vector3 velocity;
    double pressure;
    double fractions[MAX_SCALARS]; // of the passive scalars
} FlowState;

// Steady gains of mass, momentum along x, y and z, and energy, per volume and time.
typedef struct {
    double of[5];
} Gains;

typedef struct Flow Flow;
typedef struct Formulas Formulas;

typedef enum { UP_AUTO, UP_Y, UP_Z } UpAxis; // UP_AUTO is y in 2D and z in 3D

// The free stream is the reference state. Its pressure follows from its density, speed and `mach`.
typedef struct {
    const Flow *initial;
    Formulas *formulas; // null if the case has none
    unsigned exact;     // true if they hold at all times
    bool is_2d;         // set once the mesh is known
    Equations equations;
    double gamma, prandtl, reynolds, mach;
    double sutherland; // Sutherland's temperature over the reference temperature
    ViscosityLaw viscosity;
    int scalars;
    double schmidt;
    double kinematic_viscosity; // 0 if `reynolds` gives it
    double density, speed;
    double length;       // in the Reynolds number
    double direction[3]; // of the stream, before it is turned by the incidence
    double incidence;    // degrees, from x towards the axis `up`
    UpAxis up;
    struct {
        double mach;
        Vector3 point, normal; // at time 0; it moves along the normal
    } shock;
} FlowSettings;

struct Flow {
    const char *name;
    FlowState (*state)(const FlowSettings *settings, Vector3 position, double time);
    bool solves_euler; // `state` is exact at all times, in a periodic box of side 2 pi
    bool manufactured; // `source` makes it so, whatever the equations
    void (*source)(const FlowSettings *settings, Vector3 position, double gains[5]); // or null
};

extern const Flow FREE_STREAM, MOVING_SHOCK;
extern const Flow *const FLOWS[];
extern const size_t FLOW_COUNT;

// The flow with the case's formulas, which may add scalars and sources to any. Arrays are [count].
void flow_states_at(const FlowSettings *settings, size_t count, const Vector3 *positions,
                    double time, FlowState *states);
void flow_gains_at(const FlowSettings *settings, size_t count, const Vector3 *positions,
                   Gains *gains);
bool flow_has_sources(const FlowSettings *settings);
// Whether its state at a later time is the exact solution.
bool flow_is_exact(const FlowSettings *settings);

static inline double reference_pressure(const FlowSettings *settings) {
    return settings->density * settings->speed * settings->speed /
           (settings->gamma * settings->mach * settings->mach);
}

// The free stream's kinematic viscosity over its speed of sound.
static inline double viscous_length(const FlowSettings *settings) {
    return settings->equations == EQUATIONS_EULER
               ? 0
               : settings->length * settings->mach / settings->reynolds;
}

// Unit vectors along the free stream, and at right angles to it on the side of `up`, which must
// not be UP_AUTO.
Vector3 stream_direction(const FlowSettings *settings);
Vector3 lift_direction(const FlowSettings *settings);
FlowState free_stream(const FlowSettings *settings);

// It lies at normal . x = start + speed t.
typedef struct {
    Vector3 normal;
    double start, speed;
    FlowState ahead, behind;
} PlaneShock;

PlaneShock plane_shock(const FlowSettings *settings);
