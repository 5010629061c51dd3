#include "reports/analysis/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reports/analysis/curves.h"
#include "solver/base/memory.h"

char *format_seconds(double seconds) {
    if (!isfinite(seconds))
        return format_text("-");
    const char *unit = seconds < 1 ? "ms" : "s";
    double value = seconds < 1 ? 1e3 * seconds : seconds;
    return format_text("%.*f %s",
                       value < 1     ? 3
                       : value < 10  ? 2
                       : value < 100 ? 1
                                     : 0,
                       value, unit);
}

char *format_count(double count) {
    if (!isfinite(count))
        return format_text("-");
    if (count < 1000)
        return format_text("%.0f", count);
    char *thousands = format_count(floor(round(count) / 1000));
    char *text = format_text("%s,%03.0f", thousands, fmod(round(count), 1000));
    free(thousands);
    return text;
}

char *name_variant(const PointResult *point) {
    return format_text("%s%s%s%s", point->variant,
                       point->outside                   ? " (outside)"
                       : point_is_on(point, "emulated") ? " (emulated)"
                                                        : "",
                       point->build[0] ? " in " : "", point->build);
}

static bool shares_variant_with_a_curve(const Group *group, const Row *row) {
    for (const Row *other = group->rows; other < group->rows + group->count; other++)
        if (other->first == other && other != row->first &&
            strcmp(other->point->variant, row->point->variant) == 0 &&
            strcmp(other->point->build, row->point->build) == 0)
            return true;
    return false;
}

char *name_curve(const Group *group, const Row *row) {
    char *variant = name_variant(row->point);
    if (!shares_variant_with_a_curve(group, row))
        return variant;
    CurveShape shape = curve_shape(group, row);
    char *name =
        group->nodes_vary
            ? format_text("%s %gx%d", variant, shape.ranks_per_node, shape.threads)
            : format_text("%s, %d thread%s", variant, shape.threads, shape.threads == 1 ? "" : "s");
    free(variant);
    return name;
}

char *name_size(const Group *group, const Row *row) {
    return format_text("%.0f %s%s", row->size,
                       group->nodes_vary                ? "node"
                       : point_is_on(row->point, "gpu") ? "GPU rank"
                                                        : "core",
                       row->size == 1 ? "" : "s");
}

char *name_row(const Group *group, const Row *row) {
    const PointResult *point = row->point;
    const char *mark = point->oversubscribed ? "*" : "";
    char *start = group->nodes_vary ? name_curve(group, row) : name_variant(point);
    char *size = name_size(group, row);
    char *name = group->nodes_vary
                     ? format_text("%s, %s%s", start, size, mark)
                     : format_text("%s %dx%d%s", start, point->ranks, point->threads, mark);
    free(size);
    free(start);
    return name;
}
