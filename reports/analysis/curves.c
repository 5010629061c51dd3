#include "reports/analysis/curves.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

CurveShape curve_shape(const Group *group, const Row *row) {
    const PointResult *point = row->point;
    if (group->nodes_vary)
        return (CurveShape){(double)point->ranks / point->nodes, point->threads};
    bool threads_scale = !group->ranks_vary && !point_is_on(point, "gpu");
    return (CurveShape){0, threads_scale ? 0 : point->threads};
}

typedef struct {
    char *curve;
    Row *row;
} Member;

static int compare_members(const void *a, const void *b) {
    const Member *left = a;
    const Member *right = b;
    int order = strcmp(left->curve, right->curve);
    if (order == 0)
        order = (left->row->size > right->row->size) - (left->row->size < right->row->size);
    return order ? order : (left->row > right->row) - (left->row < right->row);
}

// The hardware's time spent on a cell, which perfect scaling, strong or weak, keeps constant.
static double cost(const Group *group, const Row *row, Metric part) {
    return row->metric[part] * row->size / (group->weak ? row->cells : 1);
}

// The three losses and the efficiency add up to one.
static void measure_efficiency(const Group *group, Row *row) {
    static const Metric PARTS[][2] = {{METRIC_LOST_TO_KERNELS, METRIC_WORK},
                                      {METRIC_LOST_TO_IMBALANCE, METRIC_IMBALANCE},
                                      {METRIC_LOST_TO_WAIT, METRIC_WAIT}};
    double whole = cost(group, row, METRIC_SECONDS);
    row->metric[METRIC_EFFICIENCY] = cost(group, row->first, METRIC_SECONDS) / whole;
    for (int at = 0; at < 3 && row != row->first; at++)
        row->metric[PARTS[at][0]] =
            (cost(group, row, PARTS[at][1]) - cost(group, row->first, PARTS[at][1])) / whole;
}

static void join(Group *group, const Member *members, size_t count) {
    bool scales = members[count - 1].row->size > members[0].row->size;
    group->scales |= scales;
    for (size_t at = 0; at < count; at++) {
        Row *row = members[at].row;
        row->first = members[0].row;
        row->next = at + 1 < count ? members[at + 1].row : nullptr;
        if (scales)
            measure_efficiency(group, row);
    }
}

void curves_find(Group *group) {
    for (size_t at = 0; at < group->count; at++) {
        group->nodes_vary |= group->rows[at].point->nodes != group->rows[0].point->nodes;
        group->ranks_vary |= group->rows[at].point->ranks != group->rows[0].point->ranks;
    }
    Member *members = NEW(Member, group->count);
    size_t count = 0;
    for (size_t at = 0; at < group->count; at++) {
        Row *row = &group->rows[at];
        const PointResult *point = row->point;
        row->size = group->nodes_vary           ? point->nodes
                    : point_is_on(point, "gpu") ? point->ranks
                                                : row_cores(row);
        CurveShape shape = curve_shape(group, row);
        if (row_is_ranked(row))
            members[count++] =
                (Member){format_text("%d %g %d %s\n%s", point->outside, shape.ranks_per_node,
                                     shape.threads, point->variant, point->build),
                         row};
    }
    qsort(members, count, sizeof *members, compare_members);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && strcmp(members[start].curve, members[end].curve) == 0)
            end++;
        join(group, members + start, end - start);
    }
    for (size_t at = 0; at < count; at++)
        free(members[at].curve);
    free(members);
}
