#include "solver/mesh/aircraft/designs.h"

static const Design LM1021 = {
    .description = "the generated LM1021",
    .wall = KIND_SLIP_WALL,
    .length = 70,
    .radius = 1.8,
    .nose_length = 28,
    .tail_length = 17,
    .root_x = 31,
    .root_chord = 21,
    .tip_y = 12.8,
    .tip_chord = 4.5,
    .sweep = 2.2,
    .part_count = 1,
    .parts = {{"wing", 1, 0, 0.035}},
    .inlet_x = -15,
    .outlet_x = 120,
    .tunnel_reach = 50,
    .stream_slope = 0.03666833538872967, // 2.1 degrees
    .vertical_ratio = 0.4,
    .spanwise_ratio = 0.25,
    .ahead_share = 0.36,
    .chord_share = 0.26,
    .fuselage_share = 0.3,
    .wing_share = 0.6,
    .wall_aspect_ratio = 4,
    .fan_out = 1,
};

static const Design CRM = {
    .description = "the generated CRM",
    .wall = KIND_WALL,
    .length = 63,
    .radius = 3.1,
    .nose_length = 11,
    .tail_length = 20,
    .root_x = 23,
    .root_chord = 12,
    .tip_y = 29.4,
    .tip_chord = 3.6,
    .sweep = 0.7,
    .leading_height = -0.025,
    .part_count = 5,
    .parts =
        {
            {"slat", 0.12, 0.04, 0.1},
            {"slat-gap", 0.16, 0.045, 0},
            {"wing", 0.76, 0.04, 0.12},
            {"flap-gap", 0.8, 0.025, 0},
            {"flap", 1, -0.09, 0.1},
        },
    .inlet_x = -60,
    .outlet_x = 140,
    .tunnel_reach = 66,
    .stream_slope = 0.1227845609029046, // 7 degrees
    .vertical_ratio = 0.41,
    .spanwise_ratio = 0.18,
    .ahead_share = 0.3,
    .chord_share = 0.4,
    .fuselage_share = 0.68,
    .wing_share = 0.7,
    .wall_aspect_ratio = 1050,
};

const Design *aircraft_design(GeneratedGeometry geometry) {
    return geometry == GEOMETRY_CRM ? &CRM : &LM1021;
}
