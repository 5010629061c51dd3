#include "solver/mesh/aircraft/airframe.h"

#include <math.h>

#include "solver/base/portable_math.h"

// The lattice lines along the crown and the keel close in this far at the nose and the tail.
static constexpr double LEAST_FUSELAGE_HEIGHT = 0.3;
// The fuselage displaces the lattice out to this many radii.
static constexpr double BULGE_REACH = 4;
// Beyond the tip, sweep, taper and camber die away over this share of the span.
static constexpr double TIP_RUN_OUT = 0.1;
// Cells stop growing before the tunnel's walls, or the one-sided fits there would lose an order.
static constexpr double SIDE_STEP_LIMIT = 1.15;
static constexpr double CEILING_STEP_LIMIT = 1.5;

static double between(double start, double end, double fraction) {
    return start + fraction * (end - start);
}

static int64_t share_of(int64_t count, double share, int64_t least) {
    int64_t rounded = llrint(share * (double)count);
    return rounded > least ? rounded : least;
}

// Goes on from line[0] to `end` in `count` steps, stored `stride` apart. They grow by a constant
// ratio from `first`, but to no more than `limit` times their mean.
static void stretch(double *line, int64_t stride, int64_t count, double first, double end,
                    double limit) {
    double length = fabs(end - line[0]);
    double largest = limit * length / (double)count;
    double low = 0;
    double high = length / first;
    for (int pass = 0; pass < 64; pass++) {
        double ratio = (low + high) / 2;
        double sum = 0;
        double size = first;
        for (int64_t step = 0; step < count && sum <= length; step++) {
            sum += size;
            size = fmin(size * ratio, largest);
        }
        *(sum > length ? &high : &low) = ratio;
    }
    double size = first;
    for (int64_t step = 1; step < count; step++) {
        line[step * stride] = line[(step - 1) * stride] + copysign(size, end - line[0]);
        size = fmin(size * low, largest);
    }
    line[count * stride] = end;
}

// How much of the fuselage's width is added to a distance from the symmetry plane.
static double bulge_share(const Design *design, double span) {
    double nearness = fmax(0, 1 - span / (BULGE_REACH * design->radius));
    return nearness * nearness;
}

// 0 at the root and 1 at the tip.
static double span_fraction(const Airframe *airframe, int64_t spanwise) {
    const Design *design = airframe->design;
    double span = airframe->spans[spanwise];
    double y = span + design->radius * bulge_share(design, span);
    double fraction = (y - design->radius) / (design->tip_y - design->radius);
    return fraction <= 1 ? fraction
                         : 1 + TIP_RUN_OUT * (fraction - 1) / (fraction - 1 + TIP_RUN_OUT);
}

static double chord_at(const Airframe *airframe, int64_t spanwise) {
    return between(airframe->design->root_chord, airframe->design->tip_chord,
                   span_fraction(airframe, spanwise));
}

int airframe_part(const Airframe *airframe, int64_t streamwise) {
    for (int part = 0; part < airframe->design->part_count; part++)
        if (streamwise >= airframe->part_starts[part] &&
            streamwise < airframe->part_starts[part + 1])
            return part;
    return -1;
}

// In chords. Ahead of the wing and behind it, that of the nearer edge.
typedef struct {
    double along, height, half_thickness;
} SectionPoint;

static SectionPoint section_point(const Airframe *airframe, int64_t streamwise) {
    const Design *design = airframe->design;
    const WingPart ahead = {.end_height = design->leading_height};
    int index = airframe_part(airframe, streamwise);
    if (index < 0) {
        const WingPart *edge =
            streamwise < airframe->part_starts[0] ? &ahead : &design->parts[design->part_count - 1];
        return (SectionPoint){edge->end, edge->end_height, 0};
    }
    const WingPart *part = &design->parts[index];
    const WingPart *before = index ? part - 1 : &ahead;
    const int64_t *start = &airframe->part_starts[index];
    double fraction = (double)(streamwise - start[0]) / (double)(start[1] - start[0]);
    // Sharp at both edges, and thickest at 40 %.
    double profile = 2 * fraction * (1 - fraction) * (1.36 - 0.8 * fraction);
    return (SectionPoint){between(before->end, part->end, fraction),
                          between(before->end_height, part->end_height, fraction),
                          profile * part->thickness * (part->end - before->end)};
}

static void divide(Airframe *airframe, double bricks) {
    const Design *design = airframe->design;
    int64_t *divisions = airframe->divisions;
    int64_t guess =
        llrint(portable_pow(bricks / design->vertical_ratio / design->spanwise_ratio, 1.0 / 3));
    airframe->sheet = share_of(guess, design->vertical_ratio / 2, 1);
    divisions[VERTICAL] = 2 * airframe->sheet;
    divisions[SPANWISE] = share_of(guess, design->spanwise_ratio, 1);
    divisions[STREAMWISE] = llrint(bricks / (double)(divisions[VERTICAL] * divisions[SPANWISE]));
    airframe->fuselage_layers = share_of(airframe->sheet, design->fuselage_share, 2);
    airframe->tip = share_of(divisions[SPANWISE], design->wing_share, 2);

    airframe->part_starts[0] = share_of(divisions[STREAMWISE], design->ahead_share, 2);
    for (int index = 0; index < design->part_count; index++) {
        const WingPart *part = &design->parts[index];
        double share = design->chord_share * (part->end - (index ? part[-1].end : 0));
        airframe->part_starts[index + 1] =
            airframe->part_starts[index] +
            share_of(divisions[STREAMWISE], share, part->thickness > 0 ? 2 : 1);
    }
}

static void place_stations(Airframe *airframe, int64_t spanwise) {
    const Design *design = airframe->design;
    int64_t count = airframe->divisions[STREAMWISE];
    int64_t leading = airframe->part_starts[0];
    int64_t trailing = airframe->part_starts[design->part_count];
    double *x = airframe->stations + spanwise * (count + 1);
    double chord = chord_at(airframe, spanwise);
    double edge = design->root_x + design->sweep * (design->tip_y - design->radius) *
                                       span_fraction(airframe, spanwise);
    for (int64_t at = leading; at <= trailing; at++)
        x[at] = edge + chord * section_point(airframe, at).along;
    double step = chord / (double)(trailing - leading);
    stretch(x + leading, -1, leading, step, design->inlet_x, INFINITY);
    stretch(x + trailing, 1, count - trailing, step, design->outlet_x, INFINITY);
}

Airframe airframe_create(const Design *design, double bricks) {
    Airframe airframe = {.design = design};
    divide(&airframe, bricks);
    int64_t spanwise = airframe.divisions[SPANWISE];
    airframe.spans = NEW(double, spanwise + 1);
    airframe.heights = NEW(double, airframe.sheet + 1);
    airframe.stations = NEW(double, (spanwise + 1) * (airframe.divisions[STREAMWISE] + 1));

    double width = design->tip_y / (double)airframe.tip;
    for (int64_t at = 0; at <= airframe.tip; at++)
        airframe.spans[at] = width * (double)at;
    stretch(airframe.spans + airframe.tip, 1, spanwise - airframe.tip, width, design->tunnel_reach,
            SIDE_STEP_LIMIT);

    double *crown = airframe.heights + airframe.fuselage_layers;
    airframe.heights[0] = 0;
    stretch(airframe.heights, 1, airframe.fuselage_layers, width / design->wall_aspect_ratio,
            design->radius, INFINITY);
    stretch(crown, 1, airframe.sheet - airframe.fuselage_layers, 1.2 * (crown[0] - crown[-1]),
            design->tunnel_reach, CEILING_STEP_LIMIT);

    for (int64_t at = 0; at <= spanwise; at++)
        place_stations(&airframe, at);
    return airframe;
}

void airframe_free(Airframe *airframe) {
    free(airframe->heights);
    free(airframe->spans);
    free(airframe->stations);
}

double airframe_fuselage_width(const Airframe *airframe, int64_t streamwise) {
    const Design *design = airframe->design;
    double x = airframe->stations[streamwise];
    double inside = fmin(x / design->nose_length, (design->length - x) / design->tail_length);
    inside = fmax(0, fmin(1, inside));
    return inside * (2 - inside);
}

// The z of the sheet, or of the aerofoil's surface on the side given by `sign`.
static double surface_height(const Airframe *airframe, Point point, double sign) {
    SectionPoint section = section_point(airframe, point.at[STREAMWISE]);
    double outboard = fmin(1, (double)point.at[SPANWISE] / (double)airframe->tip);
    double square = outboard * outboard;
    // Beyond the tip the sheet flattens: its kinks would unsettle the long, thin cells there.
    double beyond = fmax(0, airframe->spans[point.at[SPANWISE]] / airframe->design->tip_y - 1);
    double camber = fmax(0, 1 - beyond / TIP_RUN_OUT);
    double closing = 1 - square * square * square;
    return chord_at(airframe, point.at[SPANWISE]) *
           (camber * section.height + sign * closing * section.half_thickness);
}

// Near the sheet x does not depend on the vertical index, and y hardly does, so that even the
// thinnest layers cannot cross.
Vector3 airframe_position(const Airframe *airframe, Point point, bool below) {
    const Design *design = airframe->design;
    int64_t layer = point.at[VERTICAL] - airframe->sheet;
    double sign = layer < 0 || (layer == 0 && below) ? -1 : 1;
    double height = airframe->heights[llabs(layer)];
    double inner = fmin(1, height / design->radius);
    double outer = fmax(0, height - design->radius) / (design->tunnel_reach - design->radius);
    double width = airframe_fuselage_width(airframe, point.at[STREAMWISE]);

    double x = airframe->stations[point.at[SPANWISE] * (airframe->divisions[STREAMWISE] + 1) +
                                  point.at[STREAMWISE]];
    double span = airframe->spans[point.at[SPANWISE]];
    double beside = fmax(0, span - design->tip_y) / (design->tunnel_reach - design->tip_y);
    double even = between(design->inlet_x, design->outlet_x,
                          (double)point.at[STREAMWISE] / (double)airframe->divisions[STREAMWISE]);
    x = between(x, even, design->fan_out * between(outer, 1, beside));
    // A circle, but for a ridge at the crown and the keel that keeps the cells there from folding.
    double section = (1 - inner * inner) / sqrt(1 - 0.6 * inner * inner);
    double y = span + design->radius * width * section * bulge_share(design, span);
    double scale =
        between(between(LEAST_FUSELAGE_HEIGHT, 1, width * width), 1, outer * (2 - outer));
    double z = scale * (sign * height + (1 - inner) * surface_height(airframe, point, sign)) +
               outer * design->stream_slope * (x - design->root_x);
    return (Vector3){{x, y, z}};
}
