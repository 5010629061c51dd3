#include "verify/search/parting.h"

#include <stdlib.h>
#include <string.h>

#include "solver/trace/names.h"
#include "verify/records.h"
#include "verify/search/lines.h"

// A column that one of the files lacks does not differ.
static bool differs_in(const Lines pair[2], const char *column) {
    const char *first = lines_field(&pair[0], column);
    const char *second = lines_field(&pair[1], column);
    return first[0] && second[0] && strcmp(first, second) != 0;
}

static const char *differing_column(const Lines pair[2]) {
    if (differs_in(pair, "hash"))
        return "hash";
    for (size_t at = 0; at < pair->columns.count; at++)
        if (differs_in(pair, pair->columns.items[at]))
            return pair->columns.items[at];
    return nullptr;
}

static double number_in(const Lines *lines, const char *column) {
    return strtod(lines_field(lines, column), nullptr);
}

static int count_in(const Lines *lines, const char *column) {
    return (int)strtol(lines_field(lines, column), nullptr, 10);
}

static void describe(const Lines pair[2], const char *column, Parting *parting) {
    parting->found = true;
    snprintf(parting->column, sizeof parting->column, "%s", column);
    for (int side = 0; side < 2; side++)
        parting->values[side] = number_in(&pair[side], column);
    parting->time = number_in(pair, "time");
    parting->attempt = count_in(pair, "try");
    parting->stage = count_in(pair, "stage");
    parting->pass = count_in(pair, "pass");
    snprintf(parting->kernel, sizeof parting->kernel, "%s", lines_field(pair, "kernel"));
    parting->other_kernel = differs_in(pair, "kernel");
}

static Parting files_part(const char *first, const char *second, const char *name,
                          const char *format) {
    Parting parting = {};
    Lines pair[2] = {};
    bool more =
        lines_open(&pair[0], first, name, format) && lines_open(&pair[1], second, name, format);
    for (; more && lines_align(pair); more = !parting.found && lines_next(pair)) {
        parting.shared++;
        parting.label = pair->label;
        const char *column = differing_column(pair);
        if (column)
            describe(pair, column, &parting);
    }
    lines_close(&pair[0]);
    lines_close(&pair[1]);
    return parting;
}

Parting steps_part(const char *first_folder, const char *second_folder) {
    return files_part(first_folder, second_folder, STEP_HASHES_FILE, STEP_HASHES_FORMAT);
}

Parting kernels_part(const char *first_folder, const char *second_folder) {
    return files_part(first_folder, second_folder, KERNEL_HASHES_FILE, KERNEL_HASHES_FORMAT);
}

Parting histories_part(const char *first_folder, const char *second_folder) {
    return files_part(first_folder, second_folder, HISTORY_FILE, nullptr);
}
