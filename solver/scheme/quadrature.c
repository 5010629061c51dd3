#include "solver/scheme/quadrature.h"

#include <math.h>

#include "solver/base/portable_math.h"

// Every face rule has its face's symmetries, so both cells of a face see the same points, and the
// positivity limiter looks where the flux is taken.

// Newton's method on the Legendre polynomial, from the usual cosine guess.
LineRule gauss_rule(int count) {
    LineRule rule = {.count = count};
    for (int point = 0; point < count; point++) {
        double x = -portable_sincos(PI * (point + 0.75) / (count + 0.5)).cos;
        double slope = 1;
        for (int iteration = 0; iteration < 8; iteration++) {
            double previous = 1;
            double value = x;
            for (int n = 2; n <= count; n++) {
                double next = ((2 * n - 1) * x * value - (n - 1) * previous) / n;
                previous = value;
                value = next;
            }
            slope = count * (previous - x * value) / (1 - x * x);
            x -= value / slope;
        }
        rule.at[point] = (1 + x) / 2;
        rule.weight[point] = 1 / ((1 - x * x) * slope * slope);
    }
    return rule;
}

// The rule along the last axis: `rule` itself, or in 2D the plane through 0.
static LineRule depth_rule(int dimension, LineRule rule) {
    return dimension == 2 ? (LineRule){.count = 1, .weight = {1}} : rule;
}

static void add_point(FaceRule *rule, double s, double t, double weight) {
    rule->s[rule->count] = s;
    rule->t[rule->count] = t;
    rule->weight[rule->count++] = weight;
}

// The three points with barycentric coordinates (a, a, 1 - 2a).
static void add_orbit(FaceRule *rule, double a, double share_of_area) {
    add_point(rule, a, a, share_of_area / 2);
    add_point(rule, 1 - 2 * a, a, share_of_area / 2);
    add_point(rule, a, 1 - 2 * a, share_of_area / 2);
}

// The six with coordinates (a, b, 1 - a - b).
static void add_skew_orbit(FaceRule *rule, double a, double b, double share_of_area) {
    const double coordinates[] = {a, b, 1 - a - b};
    for (int first = 0; first < 3; first++)
        for (int offset = 1; offset < 3; offset++)
            add_point(rule, coordinates[first], coordinates[(first + offset) % 3],
                      share_of_area / 2);
}

// From degree 4 on, the rules of Strang and Fix, Radon, and Dunavant.
static FaceRule triangle_rule(int degree) {
    FaceRule rule = {};
    if (degree <= 1) {
        add_point(&rule, 1.0 / 3, 1.0 / 3, 0.5);
    } else if (degree == 2) {
        add_orbit(&rule, 1.0 / 6, 1.0 / 3);
    } else if (degree <= 4) {
        add_orbit(&rule, 0.44594849091596488632, 0.22338158967801146570);
        add_orbit(&rule, 0.09157621350977074346, 0.10995174365532186764);
    } else if (degree == 5) {
        add_point(&rule, 1.0 / 3, 1.0 / 3, 9.0 / 80);
        add_orbit(&rule, (6 - sqrt(15)) / 21, (155 - sqrt(15)) / 1200);
        add_orbit(&rule, (6 + sqrt(15)) / 21, (155 + sqrt(15)) / 1200);
    } else {
        add_orbit(&rule, 0.06308901449150222834, 0.05084490637020681692);
        add_orbit(&rule, 0.24928674517091042129, 0.11678627572637936603);
        add_skew_orbit(&rule, 0.05314504984481694735, 0.31035245103378440542,
                       0.08285107561837357519);
    }
    return rule;
}

FaceRule face_rule(FaceShape shape, int degree) {
    if (shape == FACE_TRIANGLE)
        return triangle_rule(degree);
    // A quadrilateral's area element is not constant, so its middle does not do for degree 1.
    int exact_to = shape == FACE_QUADRILATERAL && degree == 1 ? 2 : degree;
    LineRule line = gauss_rule(exact_to / 2 + 1);
    LineRule across = depth_rule(shape == FACE_EDGE ? 2 : 3, line);
    FaceRule rule = {};
    for (int j = 0; j < across.count; j++)
        for (int i = 0; i < line.count; i++)
            add_point(&rule, line.at[i], across.at[j], line.weight[i] * across.weight[j]);
    return rule;
}

static void add_volume_point(VolumeRule *rule, double r, double s, double t, double weight) {
    rule->at[rule->count][0] = r;
    rule->at[rule->count][1] = s;
    rule->at[rule->count][2] = t;
    rule->weight[rule->count++] = weight;
}

VolumeRule product_rule(int dimension, int count) {
    LineRule line = gauss_rule(count);
    LineRule depth = depth_rule(dimension, line);
    VolumeRule rule = {};
    for (int i = 0; i < line.count; i++)
        for (int j = 0; j < line.count; j++)
            for (int k = 0; k < depth.count; k++)
                add_volume_point(&rule, line.at[i], line.at[j], depth.at[k],
                                 line.weight[i] * line.weight[j] * depth.weight[k]);
    return rule;
}

// A triangle's brick has its edge s = 1 drawn into a point, which shrinks its volume element.
static VolumeRule prism_rule(int dimension, int exact_to) {
    FaceRule base = triangle_rule(exact_to);
    LineRule depth = depth_rule(dimension, gauss_rule(exact_to / 2 + 1));
    VolumeRule rule = {};
    for (int i = 0; i < base.count; i++)
        for (int k = 0; k < depth.count; k++)
            add_volume_point(&rule, base.s[i] / (1 - base.t[i]), base.t[i], depth.at[k],
                             base.weight[i] * depth.weight[k] / (1 - base.t[i]));
    return rule;
}

// The points with `ones` of their barycentric coordinates at `one`, and the others at `other`. A
// tetrahedron's brick also has its side t = 1 drawn into a point.
static void add_tetrahedral_orbit(VolumeRule *rule, int ones, double other,
                                  double share_of_volume) {
    double one = (1 - (4 - ones) * other) / ones;
    for (unsigned chosen = 0; chosen < 16; chosen++) {
        if (__builtin_popcount(chosen) != ones)
            continue;
        double x = chosen & 1 ? one : other;
        double y = chosen & 2 ? one : other;
        double z = chosen & 4 ? one : other;
        add_volume_point(rule, x / (1 - y - z), y / (1 - z), z,
                         share_of_volume / (6 * (1 - z) * (1 - y - z)));
    }
}

// Exact to degree 2, or with Walkington's 14 points to degree 5.
static VolumeRule tetrahedron_rule(int exact_to) {
    VolumeRule rule = {};
    if (exact_to <= 2) {
        add_tetrahedral_orbit(&rule, 1, (5 - sqrt(5)) / 20, 0.25);
    } else {
        add_tetrahedral_orbit(&rule, 1, 0.31088591926330060980, 6 * 0.018781320953002641800);
        add_tetrahedral_orbit(&rule, 1, 0.092735250310891226402, 6 * 0.012248840519393658257);
        add_tetrahedral_orbit(&rule, 2, 0.045503704125649649492, 6 * 0.0070910034628469110730);
    }
    return rule;
}

// Hammer and Wymore's 14 points, towards the corners and the sides, are exact to degree 5.
static VolumeRule fourteen_point_cube(void) {
    VolumeRule rule = {};
    double to_corner = sqrt(19.0 / 33) / 2;
    for (int corner = 0; corner < 8; corner++)
        add_volume_point(&rule, 0.5 + (corner & 1 ? to_corner : -to_corner),
                         0.5 + (corner & 2 ? to_corner : -to_corner),
                         0.5 + (corner & 4 ? to_corner : -to_corner), 121.0 / 361 / 8);
    for (int side = 0; side < 6; side++) {
        double at[3] = {0.5, 0.5, 0.5};
        at[side / 2] += (side % 2 ? 0.5 : -0.5) * sqrt(19.0 / 30);
        add_volume_point(&rule, at[0], at[1], at[2], 320.0 / 361 / 8);
    }
    return rule;
}

VolumeRule history_rule(Shape shape, int degree) {
    int dimension = shape == SHAPE_TRIANGLE || shape == SHAPE_QUADRILATERAL ? 2 : 3;
    int exact_to = degree < 3 ? 2 : degree + 1;
    if (degree == 0)
        return (VolumeRule){};
    if (degree > 4)
        return product_rule(dimension, 4);
    if (shape == SHAPE_TRIANGLE || shape == SHAPE_PRISM)
        return prism_rule(dimension, exact_to);
    if (shape == SHAPE_TETRAHEDRON)
        return tetrahedron_rule(exact_to);
    if (shape == SHAPE_HEXAHEDRON && degree > 2)
        return fourteen_point_cube();
    return product_rule(dimension, degree > 2 || shape == SHAPE_PYRAMID ? 3 : 2);
}
