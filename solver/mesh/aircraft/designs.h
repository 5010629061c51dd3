// The dimensions of each aircraft and its tunnel, in metres from the nose, and how to spend cells.
#pragma once

#include "solver/mesh/mesh.h"
#include "solver/mesh/source.h"

enum { MAX_WING_PARTS = 5 };

// A stretch of the wing's chord: an aerofoil, or a gap if it has no thickness.
typedef struct {
    const char *name;
    double end, end_height; // in chords, from the leading edge and the fuselage's axis
    double thickness;       // over the part's own length
} WingPart;

typedef struct {
    const char *description;
    BoundaryKind wall;

    double length, radius, nose_length, tail_length; // of the fuselage

    double root_x, root_chord, tip_y, tip_chord;
    double sweep;          // tangent, of the leading edge
    double leading_height; // in chords
    int part_count;
    WingPart parts[MAX_WING_PARTS];

    double inlet_x, outlet_x;
    double tunnel_reach; // to the floor, the ceiling and the side
    double stream_slope; // tangent of the incidence, which the floor and the ceiling follow

    double vertical_ratio, spanwise_ratio; // divisions, over the streamwise ones
    double ahead_share, chord_share;       // of the streamwise divisions
    double fuselage_share;                 // of the vertical ones
    double wing_share;                     // of the spanwise ones
    double wall_aspect_ratio;              // of the first layer on the wing
    double fan_out; // 1 if the streamwise divisions even out towards the tunnel's walls; else 0
} Design;

const Design *aircraft_design(GeneratedGeometry geometry);
