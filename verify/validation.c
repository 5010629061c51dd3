#include "verify/validation.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/trace/names.h"
#include "verify/agreement.h"
#include "verify/records.h"

bool validate_run_resources(const json_t *run, RequestedResources requested, Error *error) {
    double nodes = record_number(run, "nodes");
    double ranks = record_number(run, "ranks");
    double threads = record_number(run, "threads");
    if (ranks != requested.ranks)
        return fail(
            error, STATUS_RUN_FAILED,
            "the solver saw %.0f of its %d ranks: the launcher does not suit its MPI library",
            ranks, requested.ranks);
    if (nodes < requested.nodes)
        return fail(error, STATUS_RUN_FAILED,
                    "it ran on %.0f of the %d nodes requested; launcher.command must distribute "
                    "the ranks over the nodes",
                    nodes, requested.nodes);
    return threads >= requested.threads || fail(error, STATUS_RUN_FAILED,
                                                "a rank had %.0f of the %d threads requested; "
                                                "check OMP_THREAD_LIMIT and OMP_DYNAMIC",
                                                threads, requested.threads);
}

// A CSV file whose first column is the step.
typedef struct {
    const char *name;
    const char *format_line;   // that precedes the column names, or null
    const char *column_prefix; // of the line of column names
    int hash_column;           // index of a 64-bit hexadecimal column, or -1
    bool has_every_step;
} TableFormat;

static const TableFormat HISTORY_FORMAT = {HISTORY_FILE, nullptr, "step", -1, false};
static const TableFormat HASHES_FORMAT = {STEP_HASHES_FILE, STEP_HASHES_FORMAT "\n",
                                          STEP_HASHES_COLUMNS "\n", 3, true};

static int count_columns(const char *line) {
    int count = 1;
    for (; *line; line++)
        count += *line == ',';
    return count;
}

static bool is_valid_row(const char *line, int column_count, int hash_column) {
    enum { HASH_DIGIT_COUNT = 16 };
    for (int column = 0; column < column_count; column++) {
        char *end = (char *)line;
        if (column != hash_column)
            strtod(line, &end);
        else if (strspn(line, "0123456789abcdef") == HASH_DIGIT_COUNT)
            end += HASH_DIGIT_COUNT;
        if (end == line || *end != (column + 1 < column_count ? ',' : '\n'))
            return false;
        line = end + 1;
    }
    return true;
}

// Returns the defect, or null. Release with free().
static char *find_table_defect(FILE *stream, const TableFormat *format, long long first_step,
                               long long last_step) {
    char *line = nullptr;
    size_t capacity = 0;
    char *defect = nullptr;
    long line_number = format->format_line ? 2 : 1;
    if (format->format_line &&
        (getline(&line, &capacity, stream) < 0 || strcmp(line, format->format_line) != 0))
        defect = format_text("line 1 is not '%.*s'", (int)strlen(format->format_line) - 1,
                             format->format_line);
    else if (getline(&line, &capacity, stream) < 0 ||
             strncmp(line, format->column_prefix, strlen(format->column_prefix)) != 0)
        defect = format_text("line %ld does not name the columns", line_number);
    int column_count = defect ? 0 : count_columns(line);
    long long step = first_step - format->has_every_step;
    while (!defect && getline(&line, &capacity, stream) > 0) {
        long long expected_step = step + 1;
        step = strtoll(line, nullptr, 10);
        line_number++;
        if (!is_valid_row(line, column_count, format->hash_column))
            defect = format_text("line %ld is not a complete row of %d values", line_number,
                                 column_count);
        else if (format->has_every_step && step != expected_step)
            defect = format_text("line %ld has step %lld, expected %lld", line_number, step,
                                 expected_step);
    }
    if (!defect && step != last_step)
        defect = format_text("it ends at step %lld, and the run at step %lld", step, last_step);
    free(line);
    return defect;
}

static long long get_step(const json_t *record, const char *key) {
    json_int_t step = json_integer_value(json_object_get(record, key));
    return step > 0 && step < INT64_MAX / 2 ? step : 0;
}

static bool validate_table(const char *directory, const TableFormat *format, const json_t *run,
                           Error *error) {
    char *path = format_text("%s/%s", directory, format->name);
    FILE *stream = fopen(path, "re");
    bool is_valid =
        stream || fail(error, STATUS_RUN_FAILED, "%s cannot be read: %s", path, strerror(errno));
    if (stream) {
        char *defect =
            find_table_defect(stream, format, get_step(json_object_get(run, "restart"), "step"),
                              get_step(run, "steps"));
        is_valid = !defect || fail(error, STATUS_RUN_FAILED, "%s is damaged: %s", path, defect);
        free(defect);
        fclose(stream);
    }
    free(path);
    return is_valid;
}

bool validate_run_tables(const char *directory, const json_t *run, Error *error) {
    const char *setting = record_text(json_object_get(run, "output_settings"), "trace.hashes");
    bool has_hashes = !coupled_part(run) && strcmp(setting, "no") != 0;
    return validate_table(directory, &HISTORY_FORMAT, run, error) &&
           (!has_hashes || validate_table(directory, &HASHES_FORMAT, run, error));
}
