#include "reports/page/chart.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reports/page/axis.h"
#include "reports/page/escape.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

enum { LONGEST_LABEL = 44 }; // bytes

// Shortens a long label in its middle: the labels of one figure mostly differ at their ends.
static char *copy_label(const char *text) {
    size_t length = strlen(text);
    if (length <= LONGEST_LABEL)
        return format_text("%s", text);
    size_t head = LONGEST_LABEL / 2 - 2;
    size_t tail = length - LONGEST_LABEL / 2;
    while (head > 0 && (text[head] & 0xc0) == 0x80) // within a UTF-8 character
        head--;
    while ((text[tail] & 0xc0) == 0x80)
        tail++;
    return format_text("%.*s..%s", (int)head, text, text + tail);
}

// A last series without samples does not count.
static size_t series_count(const Chart *chart) {
    return chart->count - (chart->count > 0 && chart->series[chart->count - 1].count == 0);
}

void chart_begin_series(Chart *chart, const char *name, int colour, Stroke stroke) {
    if (series_count(chart) < chart->count)
        free(chart->series[--chart->count].name);
    RESERVE(chart->series, chart->capacity, chart->count + 1);
    chart->series[chart->count++] =
        (Series){.name = copy_label(name), .colour = colour, .stroke = stroke};
}

void chart_add(Chart *chart, Sample sample) {
    if (chart->kind == CHART_STACKS && !isfinite(sample.y))
        sample.y = 0;
    if (!isfinite(sample.x) || !isfinite(sample.y) || (chart->x.log && sample.x <= 0) ||
        (chart->y.log && sample.y <= 0))
        return;
    if (!(sample.low < sample.high))
        sample.low = sample.high = sample.y;
    sample.label = copy_label(sample.label ? sample.label : "");
    Series *series = &chart->series[chart->count - 1];
    RESERVE(series->samples, series->capacity, series->count + 1);
    series->samples[series->count++] = sample;
}

bool chart_is_empty(const Chart *chart) {
    for (size_t at = 0; at < chart->count; at++)
        if (chart->series[at].count > 0 && chart->series[at].stroke != STROKE_GUIDE)
            return false;
    return true;
}

// What a script needs to know of its data.
typedef struct {
    size_t rows;
    size_t longest_label;
    double least, most; // of the bars' ends
} Extent;

static void write_label(FILE *stream, const char *label, Extent *extent) {
    write_gnuplot_text(stream, label);
    extent->rows++;
    if (strlen(label) > extent->longest_label)
        extent->longest_label = strlen(label);
}

static Extent write_samples(FILE *stream, const Chart *chart) {
    Extent extent = {};
    bool lines = chart->kind == CHART_LINES;
    fputs(lines ? "# A block for each series: its name, then label, x, y, low, high, hollow\n"
                : "# label, colour, value, low, high\n",
          stream);
    for (size_t index = 0; index < series_count(chart); index++) {
        const Series *series = &chart->series[index];
        if (lines) {
            fputs(index ? "\n\n" : "", stream);
            write_gnuplot_text(stream, series->name);
            fputc('\n', stream);
        }
        for (size_t at = 0; at < series->count; at++) {
            const Sample *sample = &series->samples[at];
            write_label(stream, sample->label, &extent);
            fprintf(stream, " %.9g %.9g %.9g %.9g%s\n", lines ? sample->x : series->colour,
                    sample->y, sample->low, sample->high,
                    !lines           ? ""
                    : sample->hollow ? " 1"
                                     : " 0");
            extent.least = fmin(extent.least, sample->low);
            extent.most = fmax(extent.most, sample->high);
        }
    }
    return extent;
}

static Extent write_stacks(FILE *stream, const Chart *chart) {
    Extent extent = {};
    fputs("label", stream);
    for (size_t part = 0; part < series_count(chart); part++) {
        fputc(' ', stream);
        write_gnuplot_text(stream, chart->series[part].name);
    }
    for (size_t bar = 0; bar < chart->series[0].count; bar++) {
        double ends[2] = {0, 0}; // below and above zero
        fputc('\n', stream);
        write_label(stream, chart->series[0].samples[bar].label, &extent);
        for (size_t part = 0; part < series_count(chart); part++) {
            double value = bar < chart->series[part].count ? chart->series[part].samples[bar].y : 0;
            fprintf(stream, " %.9g", value);
            ends[value > 0] += value;
        }
        extent.least = fmin(extent.least, ends[0]);
        extent.most = fmax(extent.most, ends[1]);
    }
    fputc('\n', stream);
    return extent;
}

static void write_series_styles(FILE *stream, const Chart *chart) {
    static const char *const STROKES[] = {"marked", "plain", "dashed", "points", "guide"};
    size_t named = 0;
    size_t longest = 0;
    fprintf(stream, "series = %zu\ncolours = '", series_count(chart));
    for (size_t at = 0; at < series_count(chart); at++) {
        size_t length = strlen(chart->series[at].name);
        named += length > 0;
        longest = length > longest ? length : longest;
        fprintf(stream, " %d", chart->series[at].colour);
    }
    fputs("'\nstrokes = '", stream);
    for (size_t at = 0; at < series_count(chart); at++)
        fprintf(stream, " %s", STROKES[chart->series[at].stroke]);
    fprintf(stream, "'\nkey_entries = %zu\nkey_characters = %zu\n", named, longest);
}

static bool copy_template(FILE *stream, const char *templates, const char *name, Error *error) {
    char *text = file_read(templates, name);
    if (!text)
        return fail(error, STATUS_NOT_RUN, "%s/%s cannot be read", templates, name);
    fprintf(stream, "\n%s", text);
    free(text);
    return true;
}

static bool write_script(FILE *stream, const Chart *chart, Extent extent, const char *templates,
                         const char *name, Error *error) {
    static const char *const TEMPLATES[] = {"lines.gp", "bars.gp", "stacks.gp"};
    fprintf(stream, "# `gnuplot %s.gp` draws %s.pdf from %s.dat.\nreset\nname = '%s'\n", name, name,
            name, name);
    write_series_styles(stream, chart);
    if (chart->kind == CHART_LINES) {
        fputs("bars = 0\n", stream);
        axis_write(stream, chart, 'x');
        axis_write(stream, chart, 'y');
    } else {
        fprintf(stream, "bars = %zu\nlabel_characters = %zu\nleast = %e\nmost = %e\n", extent.rows,
                extent.longest_label, extent.least, extent.most > extent.least ? extent.most : 1);
        axis_write_label(stream, &chart->y, 'x');
    }
    return copy_template(stream, templates, "style.gp", error) &&
           copy_template(stream, templates, TEMPLATES[chart->kind], error);
}

static bool start_file(const char *folder, const char *name, const char *ending, NewFile *file,
                       Error *error) {
    char *whole = format_text("%s.%s", name, ending);
    bool started = new_file_start(folder, whole, file, error);
    free(whole);
    return started;
}

bool chart_store(const Chart *chart, const char *templates, const char *folder, const char *name,
                 Error *error) {
    NewFile file;
    if (!start_file(folder, name, "dat", &file, error))
        return false;
    Extent extent = chart->kind == CHART_STACKS ? write_stacks(file.stream, chart)
                                                : write_samples(file.stream, chart);
    if (!new_file_finish(&file, error) || !start_file(folder, name, "gp", &file, error))
        return false;
    bool written = write_script(file.stream, chart, extent, templates, name, error);
    return new_file_finish(&file, error) && written;
}

void chart_free(Chart *chart) {
    for (size_t index = 0; index < chart->count; index++) {
        Series *series = &chart->series[index];
        for (size_t at = 0; at < series->count; at++)
            free((char *)series->samples[at].label);
        free(series->samples);
        free(series->name);
    }
    free(chart->series);
}
