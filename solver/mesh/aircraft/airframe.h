// Where the lattice round an aircraft lies. Its middle plane, the sheet, runs through the wing:
// each aerofoil is a slit in it. The fuselage is a bulge of the symmetry plane.
#pragma once

#include "solver/mesh/aircraft/designs.h"
#include "solver/mesh/lattice.h"

enum { STREAMWISE, VERTICAL, SPANWISE };

typedef struct {
    const Design *design;
    int64_t divisions[3];
    int64_t part_starts[MAX_WING_PARTS + 1]; // streamwise; the last is the trailing edge
    int64_t sheet;                           // vertical
    int64_t fuselage_layers;                 // on either side of the sheet
    int64_t tip;                             // spanwise
    // Before the aircraft displaces them.
    double *heights;  // [sheet + 1] from the sheet
    double *spans;    // [spanwise nodes] from the symmetry plane
    double *stations; // [spanwise nodes][streamwise nodes] x
} Airframe;

Airframe airframe_create(const Design *design, double bricks);
void airframe_free(Airframe *airframe);

// The part of the wing, aerofoil or gap, whose stretch of the chord holds these bricks; or -1.
int airframe_part(const Airframe *airframe, int64_t streamwise);
// Over the full radius; 0 ahead of the nose and behind the tail.
double airframe_fuselage_width(const Airframe *airframe, int64_t streamwise);
// On the sheet, `below` chooses the aerofoil's lower surface.
Vector3 airframe_position(const Airframe *airframe, Point point, bool below);
