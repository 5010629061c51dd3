// The numbers that describe the gas and the free stream to the kernels.
#pragma once

// "Temperature" is pressure over density throughout, so the gas constant never appears.
typedef struct {
    double gamma;
    bool viscous, constant_viscosity;
    // viscosity = viscosity_scale T^1.5 / (T + sutherland_temperature), or the scale itself
    double viscosity_scale, sutherland_temperature;
    double conduction; // heat flux = -conduction viscosity grad T
    double diffusion;  // flux of a scalar = -diffusion viscosity grad fraction
} Gas;

typedef struct {
    double density, velocity[3], pressure, speed;
} FreeStream;

// A plane shock, which lies at normal . x = start + speed t.
typedef struct {
    double normal[3], start, speed;
    FreeStream ahead, behind;
} MovingShock;
