#include "reports/analysis/analysis.h"

#include <stdlib.h>

#include "reports/analysis/curves.h"
#include "reports/analysis/gains.h"
#include "solver/base/memory.h"

// `series` maps the name of a weak-scaling series to the index of its group.
static Group *find_group(Analysis *analysis, const ProblemResult *problem, json_t *series) {
    bool weak = problem->scaling == SCALING_WEAK;
    if (weak && json_object_get(series, problem->series))
        return &analysis->groups[(size_t)record_number(series, problem->series)];
    if (weak)
        json_object_set_new(series, problem->series, json_integer((json_int_t)analysis->count));
    RESERVE(analysis->groups, analysis->capacity, analysis->count + 1);
    Group *group = &analysis->groups[analysis->count++];
    *group = (Group){.title = weak ? problem->series : problem->title, .weak = weak};
    return group;
}

Analysis analysis_make(const Results *results) {
    Analysis analysis = {.results = results};
    json_t *series = json_object();
    for (size_t index = 0; index < results->problem_count; index++) {
        const ProblemResult *problem = &results->problems[index];
        Group *group = find_group(&analysis, problem, series);
        RESERVE(group->rows, group->capacity, group->count + problem->point_count);
        Row *rows = group->rows + group->count;
        for (size_t at = 0; at < problem->point_count; at++)
            rows[at] = row_measure(results, problem, &problem->points[at]);
        group->count += problem->point_count;
    }
    json_decref(series);
    for (size_t at = 0; at < analysis.count; at++) {
        gains_find(&analysis.groups[at]);
        curves_find(&analysis.groups[at]);
    }
    return analysis;
}

void analysis_free(Analysis *analysis) {
    for (size_t index = 0; index < analysis->count; index++) {
        for (size_t at = 0; at < analysis->groups[index].count; at++)
            row_free(&analysis->groups[index].rows[at]);
        free(analysis->groups[index].rows);
    }
    free(analysis->groups);
}

const Row *curve_end(const Row *row) {
    while (row->next)
        row = row->next;
    return row;
}
