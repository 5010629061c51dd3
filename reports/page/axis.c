#include "reports/page/axis.h"

#include <math.h>

#include "reports/page/escape.h"

enum { MOST_TICKS = 12 };

typedef struct {
    double least, most;
    double values[MOST_TICKS + 1]; // the first distinct ones
    size_t count;
} Span;

static void note_value(Span *span, double value) {
    span->least = fmin(span->least, value);
    span->most = fmax(span->most, value);
    for (size_t at = 0; at < span->count; at++)
        if (span->values[at] == value)
            return;
    if (span->count <= MOST_TICKS)
        span->values[span->count++] = value;
}

static Span find_span(const Chart *chart, char letter) {
    Span span = {.least = INFINITY, .most = -INFINITY};
    for (size_t index = 0; index < chart->count; index++)
        for (size_t at = 0; at < chart->series[index].count; at++) {
            const Sample *sample = &chart->series[index].samples[at];
            note_value(&span, letter == 'x' ? sample->x : sample->high);
            if (letter == 'y' && (sample->low > 0 || !chart->y.log))
                note_value(&span, sample->low);
        }
    return span;
}

// gnuplot labels only whole decades, of which a scaling plot may span none.
static void write_log_ticks(FILE *stream, char letter, double least, double most) {
    static const double STEPS[] = {1, 2, 5, 3, 7, 1.5, 4};
    double decades = log10(most / least);
    if (decades > 3.5)
        return;
    int steps = decades > 1.2 ? 3 : 7;
    const char *separator = "(";
    fprintf(stream, "set %ctics ", letter);
    for (int power = (int)floor(log10(least)); power <= (int)floor(log10(most)); power++)
        for (int step = 0; step < steps; step++, separator = ", ")
            fprintf(stream, "%s%g", separator, STEPS[step] * pow(10, power));
    fputs(")\n", stream);
}

void axis_write_label(FILE *stream, const Axis *axis, char letter) {
    fprintf(stream, "set %clabel ", letter);
    write_gnuplot_text(stream, axis->label ? axis->label : "");
    fprintf(stream, "\n%c_unit = '%s'\n", letter, axis->percent ? "%%" : "");
}

void axis_write(FILE *stream, const Chart *chart, char letter) {
    const Axis *axis = letter == 'x' ? &chart->x : &chart->y;
    Span span = find_span(chart, letter);
    axis_write_label(stream, axis, letter);
    if (axis->log) {
        double margin = fmax(pow(span.most / span.least, 0.05), axis->counts ? 1.1 : 1.25);
        span.least /= margin;
        span.most *= margin;
        fprintf(stream, "set logscale %c %d\n", letter, axis->counts ? 2 : 10);
    } else {
        bool from_zero = axis->from_zero && span.least >= 0;
        double width = span.most - (from_zero ? 0 : span.least);
        double margin = 0.07 * (width > 0 ? width : fabs(span.most) + 1);
        span.least = from_zero ? 0 : span.least - margin;
        span.most += margin;
    }
    fprintf(stream, "set %crange [%.12g:%.12g]\n", letter, span.least, span.most);
    if (axis->counts && span.count <= MOST_TICKS) {
        fprintf(stream, "set %ctics ", letter);
        for (size_t at = 0; at < span.count; at++)
            fprintf(stream, "%s%g", at ? ", " : "(", span.values[at]);
        fputs(")\n", stream);
    } else if (axis->log && !axis->counts) {
        write_log_ticks(stream, letter, span.least, span.most);
    }
}
