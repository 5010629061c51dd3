#include "solver/prediction/workload.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

static FILE *open_workload(const char *folder, int parts, const char *mode) {
    char *path = format_text("%s/workload-%d", folder, parts);
    FILE *stream = fopen(path, mode);
    free(path);
    return stream;
}

static void allocate_lists(Workload *workload) {
    workload->parts = NEW(Part, workload->part_count);
    for (Phase phase = 0; phase < PHASES; phase++)
        workload->messages[phase] = NEW(Message, workload->message_count[phase]);
}

bool workload_write(const char *folder, const Workload *workload, Error *error) {
    FILE *stream = open_workload(folder, workload->part_count, "we");
    size_t parts = (size_t)workload->part_count;
    bool written = stream && fwrite(workload, sizeof *workload, 1, stream) == 1 &&
                   fwrite(workload->parts, sizeof(Part), parts, stream) == parts;
    for (Phase phase = 0; written && phase < PHASES; phase++) {
        size_t count = workload->message_count[phase];
        written =
            !count || fwrite(workload->messages[phase], sizeof(Message), count, stream) == count;
    }
    written = stream && fclose(stream) == 0 && written;
    return written ||
           fail(error, STATUS_RUN_FAILED, "%s: cannot write there: %s", folder, strerror(errno));
}

bool workload_read(const char *folder, int parts, Workload *workload, Error *error) {
    FILE *stream = open_workload(folder, parts, "re");
    bool read = stream && fread(workload, sizeof *workload, 1, stream) == 1 &&
                workload->part_count == parts;
    if (!read)
        *workload = (Workload){};
    allocate_lists(workload);
    read = read && fread(workload->parts, sizeof(Part), (size_t)parts, stream) == (size_t)parts;
    for (Phase phase = 0; read && phase < PHASES; phase++) {
        size_t count = workload->message_count[phase];
        read = fread(workload->messages[phase], sizeof(Message), count, stream) == count;
    }
    if (stream)
        fclose(stream);
    return read || fail(error, STATUS_RUN_FAILED, "%s: the survey of %d parts is incomplete",
                        folder, parts);
}

double workload_cells(const Workload *workload) {
    double cells = 0;
    for (int part = 0; part < workload->part_count; part++)
        cells += workload->parts[part].cells;
    return cells;
}

void workload_free(Workload *workload) {
    free(workload->parts);
    for (Phase phase = 0; phase < PHASES; phase++)
        free(workload->messages[phase]);
    *workload = (Workload){};
}
