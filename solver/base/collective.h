// Collective building blocks of the set-up. Every rank of the communicator must make each call.
#pragma once

#include <mpi.h>
#include <stddef.h>

#include "solver/base/error.h"
#include "solver/base/index.h"

// In place of MPI_Init.
void comm_start(int *count, char ***arguments);
// Before each collective opening of a file. Open MPI waits for ever if that fails on one rank
// alone, so this loads its plug-ins beforehand, and ends the process if memory is short.
void comm_prepare_to_open(void);

int comm_rank(MPI_Comm comm);
int comm_size(MPI_Comm comm);
global_index comm_sum(MPI_Comm comm, global_index value);

// True if no rank has an error. Otherwise every rank gets that of the lowest rank that has one.
bool all_succeeded(MPI_Comm comm, Error *error);

// A committed type of `size` bytes. Release with MPI_Type_free.
MPI_Datatype record_type(size_t size);

// A routing of fixed-size records between ranks, which can be used for several deliveries and for
// the replies. A rank sends and receives at most INT_MAX records.
typedef struct {
    MPI_Comm comm;
    size_t sent, received;              // records
    int *send_count, *send_start;       // [ranks]
    int *receive_count, *receive_start; // [ranks]
    int *slot;                          // [sent] place of each record among those sorted by rank
} Route;

// `destination` is [count] ranks.
Route route_create(MPI_Comm comm, size_t count, const int *destination);
// Takes [sent] records and returns [received] new ones, by source rank, each in its sender's order.
void *route_deliver(const Route *route, const void *records, size_t size);
// Takes [received] answers and returns [sent] new ones, in the order of the records delivered.
void *route_reply(const Route *route, const void *answers, size_t size);

// For records that are already sorted by destination: `counts` is [ranks].
Route route_create_sorted(MPI_Comm comm, const size_t *counts);
void route_deliver_sorted(const Route *route, const void *records, size_t size, void *received);

void route_free(Route *route);
