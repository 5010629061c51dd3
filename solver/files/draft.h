// A file that all ranks write under a temporary name. It takes its own only once it is whole and on
// the disk, so neither a kill nor a full disk harms an earlier one. All calls are collective.
#pragma once

#include <mpi.h>
#include <stdio.h>

#include "solver/base/error.h"
#include "solver/filesystem/new_file.h"
#include "solver/filesystem/run_directory.h"

typedef struct {
    MPI_Comm comm;
    char *path, *temporary_path;
    NewFile file;   // on rank 0
    int descriptor; // once this rank flushes
} Draft;

// Creates the file and checks that there is room for about `bytes`: MPI libraries cannot be relied
// on to report a full disk. Call draft_finish either way.
bool draft_start(Draft *draft, MPI_Comm comm, const char *folder, const char *name, size_t bytes,
                 Error *error);
// The same for a file that the user names, which is replaced if it exists and is not recorded.
bool draft_start_unrecorded(Draft *draft, MPI_Comm comm, const char *path, size_t bytes,
                            Error *error);
// Sends what this rank has written so far on its way to the disk; draft_finish waits for it.
void draft_start_flush(Draft *draft, Error *error);
// Gives the file its name or, if any rank has an error, removes it.
bool draft_finish(Draft *draft, Error *error);

// Calls initialize_run_directory on rank 0. No output file may be written before it.
bool claim_run_directory(MPI_Comm comm, const RunDirectory *directory, Error *error);

// Calls create_owned_directory on rank 0.
bool create_output_subdirectory(MPI_Comm comm, const char *parent, const char *relative_path,
                                Error *error);

typedef struct {
    const void *bytes;
    size_t size;
} Piece;

// Writes a whole file: every rank's first piece in the order of the ranks, then the second, and on.
bool pieces_write(MPI_Comm comm, const char *folder, const char *name, size_t count,
                  const Piece *pieces, Error *error);

// Text that is printed into memory. It must stay in place until text_free.
typedef struct {
    FILE *stream;
    char *bytes;
    size_t size;
} Text;

void text_open(Text *text);
// What has been printed so far; good until the next print.
Piece text_piece(Text *text);
void text_free(Text *text);
