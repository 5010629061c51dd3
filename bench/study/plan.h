// A study, expanded and checked: the problems to solve, and the ways to run each.
#pragma once

#include "bench/study/point.h"

// Rows with the same settings are one problem, whichever sections they come from.
typedef struct {
    char *title;
    char *series;       // the title without the size, in a weak-scaling section; otherwise null
    const Input *input; // the first that poses it
    Point *points;
    size_t point_count, capacity;
    InvarianceSet required;
    json_t *omitted; // by an invariance's name, why no point checks it
} Problem;

typedef struct {
    Problem *problems;
    size_t count, capacity;
    Input *inputs; // a list, which the points refer to
    Programs programs;
    bool generated; // some points come from `invariances`
} Plan;

// Finds every mistake in the study and its cases before anything runs. Call plan_free either way.
bool plan_make(const char *study_path, const char *builds, const Machine *machine, Plan *plan,
               Error *error);
void plan_free(Plan *plan);
