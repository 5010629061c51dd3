#include "solver/files/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/memory.h"
#include "solver/files/ordering.h"
#include "solver/filesystem/owned_files.h"

static bool fail_to_write(const Draft *draft, const char *cause, Error *error) {
    return fail(error, STATUS_RUN_FAILED, "%s: cannot write: %s", draft->path, cause);
}

// `file` has been started on rank 0, unless that has failed.
static bool share_new_file(Draft *draft, MPI_Comm comm, NewFile file, size_t bytes, Error *error) {
    *draft = (Draft){.comm = comm, .file = file, .descriptor = -1};
    // Not every file system can reserve space.
    if (file.stream && fallocate(fileno(file.stream), 0, 0, (off_t)bytes) != 0 &&
        errno != EOPNOTSUPP && errno != EINTR && bytes > 0)
        fail_to_write_file(file.path, error);
    if (!all_succeeded(comm, error))
        return false;
    char paths[2][PATH_MAX] = {};
    if (file.stream) {
        snprintf(paths[0], PATH_MAX, "%s", file.path);
        snprintf(paths[1], PATH_MAX, "%s", file.partial_path);
    }
    MPI_Bcast(paths, sizeof paths, MPI_CHAR, 0, comm);
    draft->path = format_text("%s", paths[0]);
    draft->temporary_path = format_text("%s", paths[1]);
    return true;
}

bool draft_start(Draft *draft, MPI_Comm comm, const char *folder, const char *name, size_t bytes,
                 Error *error) {
    NewFile file = {};
    if (comm_rank(comm) == 0)
        new_file_start(folder, name, &file, error);
    return share_new_file(draft, comm, file, bytes, error);
}

bool draft_start_unrecorded(Draft *draft, MPI_Comm comm, const char *path, size_t bytes,
                            Error *error) {
    NewFile file = {};
    if (comm_rank(comm) == 0)
        new_file_start_unrecorded(path, &file, error);
    return share_new_file(draft, comm, file, bytes, error);
}

void draft_start_flush(Draft *draft, Error *error) {
    if (draft->descriptor < 0)
        draft->descriptor = open(draft->temporary_path, O_WRONLY);
    if (draft->descriptor < 0)
        fail_to_write(draft, strerror(errno), error);
    else
        sync_file_range(draft->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
}

bool draft_finish(Draft *draft, Error *error) {
    if (draft->descriptor >= 0) {
        if (fsync(draft->descriptor) != 0)
            fail_to_write(draft, strerror(errno), error);
        close(draft->descriptor);
    }
    bool whole = all_succeeded(draft->comm, error);
    if (draft->file.stream && whole)
        new_file_finish(&draft->file, error);
    else if (draft->file.stream)
        new_file_discard(&draft->file);
    free(draft->path);
    free(draft->temporary_path);
    return all_succeeded(draft->comm, error);
}

bool claim_run_directory(MPI_Comm comm, const RunDirectory *directory, Error *error) {
    if (comm_rank(comm) == 0)
        initialize_run_directory(directory, error);
    return all_succeeded(comm, error);
}

bool create_output_subdirectory(MPI_Comm comm, const char *parent, const char *relative_path,
                                Error *error) {
    if (comm_rank(comm) == 0)
        create_owned_directory(parent, relative_path, error);
    return all_succeeded(comm, error);
}

static bool mpi_succeeded(int code, const Draft *draft, Error *error) {
    if (code == MPI_SUCCESS)
        return true;
    char cause[MPI_MAX_ERROR_STRING];
    int length = 0;
    MPI_Error_string(code, cause, &length);
    return fail_to_write(draft, cause, error);
}

static void write_piece(const Draft *draft, MPI_File file, MPI_Offset start, Piece piece,
                        Error *error) {
    const size_t most = 1U << 30; // MPI counts in ints
    for (size_t done = 0; done < piece.size && error->status == STATUS_PASSED; done += most) {
        int size = (int)(piece.size - done < most ? piece.size - done : most);
        MPI_Status status;
        int code = MPI_File_write_at(file, start + (MPI_Offset)done,
                                     (const char *)piece.bytes + done, size, MPI_BYTE, &status);
        int written = 0;
        if (mpi_succeeded(code, draft, error))
            MPI_Get_count(&status, MPI_BYTE, &written);
        if (written != size)
            fail_to_write(draft, "is the disk full?", error);
    }
}

static void fill_draft(const Draft *draft, size_t count, const Piece *pieces, Error *error) {
    MPI_Comm comm = draft->comm;
    MPI_File file = MPI_FILE_NULL;
    comm_prepare_to_open();
    mpi_succeeded(MPI_File_open(comm, draft->temporary_path, MPI_MODE_WRONLY, MPI_INFO_NULL, &file),
                  draft, error);
    if (!all_succeeded(comm, error))
        return;
    MPI_Offset start = 0;
    for (size_t i = 0; i < count; i++) {
        write_piece(draft, file, start + count_before(comm, pieces[i].size), pieces[i], error);
        start += comm_sum(comm, (global_index)pieces[i].size);
    }
    mpi_succeeded(MPI_File_sync(file), draft, error);
    mpi_succeeded(MPI_File_close(&file), draft, error);
}

bool pieces_write(MPI_Comm comm, const char *folder, const char *name, size_t count,
                  const Piece *pieces, Error *error) {
    global_index own = 0;
    for (size_t i = 0; i < count; i++)
        own += (global_index)pieces[i].size;
    Draft draft;
    if (draft_start(&draft, comm, folder, name, (size_t)comm_sum(comm, own), error))
        fill_draft(&draft, count, pieces, error);
    return draft_finish(&draft, error);
}

void text_open(Text *text) {
    text->stream = open_memstream(&text->bytes, &text->size);
    if (!text->stream)
        out_of_memory(BUFSIZ);
}

Piece text_piece(Text *text) {
    if (fflush(text->stream) != 0 || ferror(text->stream))
        out_of_memory(text->size);
    return (Piece){text->bytes, text->size};
}

void text_free(Text *text) {
    fclose(text->stream);
    free(text->bytes);
}
