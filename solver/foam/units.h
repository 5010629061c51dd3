// Dimensions and units in square brackets: [0 2 -1 0 0 0 0], [m^2/s], [cSt] or [velocity].
#pragma once

// Exponents of the base dimensions that incompressible flow has.
typedef struct {
    int mass, length, time;
} Dimensions;

#define DIMENSIONLESS ((Dimensions){})
#define KINEMATIC_DIMENSIONS(length, time) ((Dimensions){0, (length), (time)})

typedef struct {
    Dimensions dimensions;
    double factor; // converts a value to SI units
} Unit;

// `string` includes its brackets. Returns false for a syntax error, an unknown name, or a dimension
// other than mass, length and time.
bool foam_parse_unit(const char *string, Unit *unit);
