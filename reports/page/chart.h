// A figure, described by its data. It is stored as NAME.dat and NAME.gp, from which gnuplot alone
// draws it again. Any text in it may come from a user.
#pragma once

#include "solver/base/error.h"

#include <stddef.h>

typedef enum {
    CHART_LINES,  // y against x, a line for each series
    CHART_BARS,   // a horizontal bar of length y for each sample, in its series' colour
    CHART_STACKS, // the same, with sample i of every series stacked in bar i
} ChartKind;

typedef enum { STROKE_MARKED, STROKE_PLAIN, STROKE_DASHED, STROKE_POINTS, STROKE_GUIDE } Stroke;

typedef struct {
    const char *label;
    bool log;
    bool counts;    // such as nodes: ticks stand at the samples
    bool percent;   // the values are percentages
    bool from_zero; // bars always are
} Axis;

typedef struct {
    double x, y;
    double low, high;  // ends of a whisker; none unless low < high
    const char *label; // of a bar, or beside a point; may be null
    bool hollow;       // a point to be taken with care
} Sample;

typedef struct {
    char *name; // in the key, unless it is empty
    int colour; // from 0, into the palette of templates/style.gp; also picks the marker
    Stroke stroke;
    Sample *samples;
    size_t count, capacity;
} Series;

typedef struct {
    ChartKind kind;
    const char *title, *caption;
    Axis x, y; // bars use y alone
    Series *series;
    size_t count, capacity;
} Chart;

// Both copy their text. Samples go to the series begun last; a line or a bar skips one whose y is
// not finite, or which a logarithmic axis cannot show. A series left empty is dropped.
void chart_begin_series(Chart *chart, const char *name, int colour, Stroke stroke);
void chart_add(Chart *chart, Sample sample);

bool chart_is_empty(const Chart *chart);

// `name` holds only lower-case letters, digits and hyphens.
bool chart_store(const Chart *chart, const char *templates, const char *folder, const char *name,
                 Error *error);

void chart_free(Chart *chart);
