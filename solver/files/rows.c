#include "solver/files/rows.h"

#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/filesystem/owned_files.h"

bool rows_open(RowFile *rows, MPI_Comm comm, const char *folder, const char *name,
               const char *columns, Error *error) {
    *rows = (RowFile){comm, format_text("%s/%s", folder, name), nullptr};
    if (comm_rank(comm) == 0) {
        char *header = format_text("%s\n", columns);
        rows->file = open_owned_stream(rows->path, header, error);
        free(header);
    }
    return all_succeeded(comm, error);
}

void row_finish(FILE *stream, int count, const double *values) {
    for (int i = 0; i < count; i++)
        fprintf(stream, ",%.16e", values[i]);
    fputc('\n', stream);
}

void rows_add(RowFile *rows, int64_t label, int count, const double *values) {
    if (!rows->file)
        return;
    fprintf(rows->file, "%lld", (long long)label);
    row_finish(rows->file, count, values);
    fflush(rows->file);
}

bool rows_close(RowFile *rows, Error *error) {
    if (!rows->path)
        return true;
    if (rows->file) {
        bool lost = ferror(rows->file);
        if (fclose(rows->file) != 0 || lost)
            error_set(error, STATUS_RUN_FAILED, "%s: a write failed; is the disk full?",
                      rows->path);
        seal_owned_file(rows->path);
    }
    free(rows->path);
    return all_succeeded(rows->comm, error);
}
