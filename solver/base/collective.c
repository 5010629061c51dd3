#include "solver/base/collective.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

void comm_start(int *count, char ***arguments) {
    // No file uses its shared pointer. For one, these two of Open MPI's three ways map memory or
    // wait for other ranks, and the first takes a semaphore that a killed run never gives back.
    setenv("OMPI_MCA_sharedfp", "^sm,lockedfile", false);
    int threading = 0;
    MPI_Init_thread(count, arguments, MPI_THREAD_FUNNELED, &threading);
}

void comm_prepare_to_open(void) {
    enum { ROOM = 16 << 20 };
    MPI_File file = MPI_FILE_NULL;
    if (MPI_File_open(MPI_COMM_SELF, "/dev/null", MPI_MODE_RDONLY, MPI_INFO_NULL, &file) ==
        MPI_SUCCESS)
        MPI_File_close(&file);
    pages_release(pages_allocate(ROOM), ROOM);
}

int comm_rank(MPI_Comm comm) {
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

int comm_size(MPI_Comm comm) {
    int size = 0;
    MPI_Comm_size(comm, &size);
    return size;
}

global_index comm_sum(MPI_Comm comm, global_index value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_SUM, comm);
    return value;
}

bool all_succeeded(MPI_Comm comm, Error *error) {
    int first = error->status == STATUS_PASSED ? INT_MAX : comm_rank(comm);
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm);
    if (first == INT_MAX)
        return true;
    MPI_Bcast(error, sizeof *error, MPI_BYTE, first, comm);
    return false;
}

static void require_int(MPI_Comm comm, size_t records) {
    if (records <= INT_MAX)
        return;
    Error error = {};
    error_set(&error, STATUS_RUN_FAILED, "a rank's share of the mesh is too large; use more ranks");
    MPI_Abort(comm, error_report(&error));
}

Route route_create_sorted(MPI_Comm comm, const size_t *counts) {
    int ranks = comm_size(comm);
    Route route = {.comm = comm,
                   .send_count = NEW(int, ranks),
                   .send_start = NEW(int, ranks),
                   .receive_count = NEW(int, ranks),
                   .receive_start = NEW(int, ranks)};
    for (int rank = 0; rank < ranks; rank++) {
        route.send_start[rank] = (int)route.sent;
        route.send_count[rank] = (int)counts[rank];
        route.sent += counts[rank];
    }
    require_int(comm, route.sent);
    MPI_Alltoall(route.send_count, 1, MPI_INT, route.receive_count, 1, MPI_INT, comm);
    for (int rank = 0; rank < ranks; rank++) {
        route.receive_start[rank] = (int)route.received;
        route.received += (size_t)route.receive_count[rank];
    }
    require_int(comm, route.received);
    return route;
}

Route route_create(MPI_Comm comm, size_t count, const int *destination) {
    size_t *counts = NEW(size_t, comm_size(comm));
    int *slot = NEW(int, count);
    for (size_t record = 0; record < count; record++)
        slot[record] = (int)counts[destination[record]]++;
    Route route = route_create_sorted(comm, counts);
    for (size_t record = 0; record < count; record++)
        slot[record] += route.send_start[destination[record]];
    route.slot = slot;
    free(counts);
    return route;
}

MPI_Datatype record_type(size_t size) {
    MPI_Datatype type;
    MPI_Type_contiguous((int)size, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    return type;
}

void route_deliver_sorted(const Route *route, const void *records, size_t size, void *received) {
    MPI_Datatype type = record_type(size);
    MPI_Alltoallv(records, route->send_count, route->send_start, type, received,
                  route->receive_count, route->receive_start, type, route->comm);
    MPI_Type_free(&type);
}

// One end of a route: [ranks] counts and starts, and the records that they describe.
typedef struct {
    const int *count, *start;
    char *records;
    size_t size;
} RouteEnd;

// What a rank sends to itself is left out: it goes straight to its place.
static void exchange_with_others(MPI_Comm comm, RouteEnd from, RouteEnd to) {
    size_t ranks = (size_t)comm_size(comm);
    int *sent = memcpy(NEW(int, ranks), from.count, ranks * sizeof(int));
    int *received = memcpy(NEW(int, ranks), to.count, ranks * sizeof(int));
    sent[comm_rank(comm)] = received[comm_rank(comm)] = 0;
    MPI_Datatype type = record_type(from.size);
    MPI_Alltoallv(from.records, sent, from.start, type, to.records, received, to.start, type, comm);
    MPI_Type_free(&type);
    free(received);
    free(sent);
}

// Where the sender's record of this slot is: at the receiving end if it stays on `rank`.
static char *place_of(int slot, int rank, RouteEnd sending, RouteEnd receiving) {
    int among_own = slot - sending.start[rank];
    return among_own >= 0 && among_own < sending.count[rank]
               ? receiving.records + (size_t)(receiving.start[rank] + among_own) * sending.size
               : sending.records + (size_t)slot * sending.size;
}

void *route_deliver(const Route *route, const void *records, size_t size) {
    RouteEnd sending = {route->send_count, route->send_start, allocate_unset(route->sent, size),
                        size};
    RouteEnd receiving = {route->receive_count, route->receive_start,
                          allocate_unset(route->received, size), size};
    int rank = comm_rank(route->comm);
    for (size_t record = 0; record < route->sent; record++)
        memcpy(place_of(route->slot[record], rank, sending, receiving),
               (const char *)records + record * size, size);
    exchange_with_others(route->comm, sending, receiving);
    free(sending.records);
    return receiving.records;
}

void *route_reply(const Route *route, const void *answers, size_t size) {
    RouteEnd sending = {route->send_count, route->send_start, allocate_unset(route->sent, size),
                        size};
    RouteEnd receiving = {route->receive_count, route->receive_start, (char *)answers, size};
    exchange_with_others(route->comm, receiving, sending);
    char *ordered = allocate_unset(route->sent, size);
    int rank = comm_rank(route->comm);
    for (size_t record = 0; record < route->sent; record++)
        memcpy(ordered + record * size, place_of(route->slot[record], rank, sending, receiving),
               size);
    free(sending.records);
    return ordered;
}

void route_free(Route *route) {
    free(route->send_count);
    free(route->send_start);
    free(route->receive_count);
    free(route->receive_start);
    free(route->slot);
    *route = (Route){};
}
