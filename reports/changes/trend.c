#include "reports/changes/trend.h"

#include <stdlib.h>

#include "reports/analysis/row.h"
#include "reports/page/escape.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

enum { PRINTED_NIGHTS = 10 };

const json_t *trend_ratio(const json_t *night, const char *build, const char *configuration,
                          const char *row) {
    const json_t *judged =
        json_object_get(json_object_get(json_object_get(night, "against"), build), configuration);
    return json_object_get(json_object_get(judged, "rows"), row);
}

static char *list_marks(const json_t *night) {
    Words kinds = {};
    const json_t *marks = json_object_get(night, "marks");
    for (size_t at = 0; at < json_array_size(marks); at++)
        words_add_once(&kinds, record_text(json_array_get(marks, at), "kind"));
    if (json_object_get(night, "accepted"))
        words_add(&kinds, "accepted");
    char *list = words_join(&kinds, ", ");
    words_free(&kinds);
    return list;
}

Table trend_table(const json_t *nights, size_t most) {
    static const char *const HEADINGS[] = {"night", "date", "commit", "marks", RESULT_HEADING};
    Table table = {.labels = 3};
    table_add_headings(&table, HEADINGS, COUNT_OF(HEADINGS));
    size_t count = json_array_size(nights);
    for (size_t age = 0; age < count && age < most; age++) {
        const json_t *night = json_array_get(nights, count - 1 - age);
        table_add_number(&table, "%.0f", record_number(night, "number"));
        words_add(&table.cells, record_text(night, "date"));
        words_add(&table.cells, record_text(night, "commit"));
        words_take(&table.cells, list_marks(night));
        words_add(&table.cells, record_text(night, "result"));
    }
    if (count > most)
        words_take(&table.notes, format_text("trend.csv has all %zu nights.", count));
    return table;
}

void trend_print(const json_t *nights) {
    Table table = trend_table(nights, PRINTED_NIGHTS);
    table_print(&table);
    table_free(&table);
    const json_t *night = json_array_get(nights, json_array_size(nights) - 1);
    printf("\nNight %.0f: %s\n", record_number(night, "number"), record_text(night, "result"));
    const json_t *findings = json_object_get(night, "findings");
    for (size_t at = 0; at < json_array_size(findings); at++)
        printf("  %s\n", json_string_value(json_array_get(findings, at)));
    const json_t *marks = json_object_get(night, "marks");
    for (size_t at = 0; at < json_array_size(marks); at++) {
        const json_t *mark = json_array_get(marks, at);
        printf("  %s %s.\n", record_text(mark, "what"), record_text(mark, "where"));
        if (json_object_get(mark, "bisect"))
            printf("    %s\n", record_text(mark, "bisect"));
    }
}

static void write_row(FILE *stream, const json_t *night, const char *configuration, const char *row,
                      const json_t *seconds) {
    char *marks = list_marks(night);
    const char *const texts[] = {record_text(night, "date"),
                                 record_text(night, "commit"),
                                 record_text(night, "result"),
                                 marks,
                                 configuration,
                                 row};
    fprintf(stream, "%.0f", record_number(night, "number"));
    for (size_t at = 0; at < COUNT_OF(texts); at++) {
        fputc(',', stream);
        write_csv_text(stream, texts[at]);
    }
    free(marks);
    add_csv_number(stream, number_or_nan(seconds, row));
    static const char *const KEYS[] = {"ratio", "low", "high"};
    for (int build = 0; build < 2; build++)
        for (size_t key = 0; key < COUNT_OF(KEYS); key++)
            add_csv_number(stream, number_or_nan(trend_ratio(night, build ? "previous" : "baseline",
                                                             configuration, row),
                                                 KEYS[key]));
    fputc('\n', stream);
}

bool trend_store(const json_t *nights, const char *home, const char *templates, Error *error) {
    NewFile file;
    if (!new_file_start(home, "trend.csv", &file, error))
        return false;
    fputs("night,date,commit,result,marks,configuration,name,seconds,baseline_ratio,baseline_low,"
          "baseline_high,previous_ratio,previous_low,previous_high\n",
          file.stream);
    for (size_t index = 0; index < json_array_size(nights); index++) {
        const json_t *night = json_array_get(nights, index);
        json_t *timed = json_object_get(night, "seconds");
        const char *configuration = nullptr;
        json_t *seconds = nullptr;
        json_object_foreach(timed, configuration, seconds) {
            for (void *at = json_object_iter(seconds); at; at = json_object_iter_next(seconds, at))
                write_row(file.stream, night, configuration, json_object_iter_key(at), seconds);
        }
        if (json_object_size(timed) == 0)
            write_row(file.stream, night, "", "", nullptr);
    }
    return new_file_finish(&file, error) && trend_page_write(nights, home, templates, error);
}
