#include "reports/changes/comparison.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reports/analysis/names.h"
#include "reports/page/escape.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

const RecordKind COMPARISON_RECORD = {"comparison.json", "lockstep-comparison", 1};

Table comparison_table(const json_t *configuration) {
    static const char *const HEADINGS[] = {"",         "A", "B",     "share",       "B/A",
                                           "interval", "p", "limit", RESULT_HEADING};
    Table table = {.labels = 1};
    table_add_headings(&table, HEADINGS, COUNT_OF(HEADINGS));
    const json_t *rows = json_object_get(configuration, "rows");
    for (size_t at = 0; at < json_array_size(rows); at++) {
        const json_t *row = json_array_get(rows, at);
        words_add(&table.cells, record_text(row, "name"));
        words_take(&table.cells,
                   format_seconds(record_number(json_object_get(row, "a"), "seconds")));
        words_take(&table.cells,
                   format_seconds(record_number(json_object_get(row, "b"), "seconds")));
        table_add_number(&table, "%.0f%%", 100 * number_or_nan(row, "share"));
        table_add_number(&table, "%.3f", number_or_nan(row, "ratio"));
        double low = number_or_nan(row, "low");
        words_take(&table.cells, isfinite(low)
                                     ? format_text("%.3f to %.3f", low, record_number(row, "high"))
                                     : format_text("-"));
        table_add_number(&table, "%.2g", number_or_nan(row, "p_value"));
        table_add_number(&table, "%.2f", number_or_nan(row, "limit"));
        words_take(&table.cells,
                   format_text("%s%s", record_text(row, "verdict"),
                               json_is_true(json_object_get(row, "blamed")) ? " (blamed)" : ""));
    }
    words_take(&table.notes,
               format_text("Launches: %.0f of A, %.0f of B; the %s of each one's steps. Bits: %s.",
                           record_number(configuration, "a_launches"),
                           record_number(configuration, "b_launches"),
                           strcmp(record_text(configuration, "statistic"), "quartile") == 0
                               ? "lower quartile"
                               : record_text(configuration, "statistic"),
                           record_text(configuration, "bits")));
    return table;
}

char *comparison_legend(const json_t *comparison) {
    return format_text("A, B: medians over launches. The intervals of all %.0f judged rows hold "
                       "together with %g %% confidence,\nand p is corrected likewise. A row is "
                       "slower if B/A reaches its limit and p is at most %g.",
                       record_number(comparison, "tests"),
                       100 * (1 - record_number(comparison, "alpha")),
                       record_number(comparison, "alpha"));
}

void comparison_print(const json_t *comparison) {
    for (int at = 0; at < 2; at++) {
        const json_t *side = json_object_get(comparison, at ? "b" : "a");
        const char *commit = record_text(side, "commit");
        printf("%c: %s%s%s\n", 'A' + at, record_text(side, "name"), commit[0] ? ", commit " : "",
               commit);
    }
    const json_t *configurations = json_object_get(comparison, "configurations");
    for (size_t at = 0; at < json_array_size(configurations); at++) {
        const json_t *entry = json_array_get(configurations, at);
        printf("\n%s | %s\n", record_text(entry, "problem"), record_text(entry, "configuration"));
        Table table = comparison_table(entry);
        if (table.cells.count > 0)
            table_print(&table);
        table_free(&table);
        printf("  %s: %s\n", record_text(entry, "verdict"), record_text(entry, "finding"));
    }
    char *legend = comparison_legend(comparison);
    printf("\n%s\n\n", legend);
    free(legend);
    const json_t *warnings = json_object_get(comparison, "warnings");
    for (size_t at = 0; at < json_array_size(warnings); at++)
        printf("Warning: %s\n", json_string_value(json_array_get(warnings, at)));
    puts(record_text(comparison, "answer"));
}

static void write_row(FILE *stream, const json_t *entry, const json_t *row) {
    const char *const texts[] = {record_text(entry, "problem"),
                                 record_text(entry, "configuration"),
                                 record_text(row, "name"),
                                 record_text(row, "verdict"),
                                 json_is_true(json_object_get(row, "blamed")) ? "yes" : "no",
                                 record_text(entry, "bits")};
    for (size_t at = 0; at < COUNT_OF(texts); at++) {
        fputs(at ? "," : "", stream);
        write_csv_text(stream, texts[at]);
    }
    const double numbers[] = {record_number(entry, "a_launches"),
                              record_number(entry, "b_launches"),
                              number_or_nan(json_object_get(row, "a"), "seconds"),
                              number_or_nan(json_object_get(row, "b"), "seconds"),
                              number_or_nan(row, "share"),
                              number_or_nan(row, "ratio"),
                              number_or_nan(row, "low"),
                              number_or_nan(row, "high"),
                              number_or_nan(row, "p_value"),
                              number_or_nan(row, "limit"),
                              number_or_nan(row, "launches_needed")};
    for (size_t at = 0; at < COUNT_OF(numbers); at++)
        add_csv_number(stream, numbers[at]);
    fputc('\n', stream);
}

static bool write_csv(const json_t *comparison, const char *folder, Error *error) {
    NewFile file;
    if (!new_file_start(folder, "comparison.csv", &file, error))
        return false;
    fputs("problem,configuration,name,verdict,blamed,bits,a_launches,b_launches,a_seconds,"
          "b_seconds,share,ratio,low,high,p_value,limit,launches_needed\n",
          file.stream);
    const json_t *configurations = json_object_get(comparison, "configurations");
    for (size_t index = 0; index < json_array_size(configurations); index++) {
        const json_t *entry = json_array_get(configurations, index);
        const json_t *rows = json_object_get(entry, "rows");
        for (size_t at = 0; at < json_array_size(rows); at++)
            write_row(file.stream, entry, json_array_get(rows, at));
    }
    return new_file_finish(&file, error);
}

bool comparison_store(json_t *comparison, const char *folder, const char *templates, Error *error) {
    return record_write(folder, &COMPARISON_RECORD, json_incref(comparison), error) &&
           write_csv(comparison, folder, error) &&
           comparison_page_write(comparison, folder, templates, error);
}
