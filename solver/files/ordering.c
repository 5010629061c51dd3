#include "solver/files/ordering.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

enum { RECORDS_AHEAD = 16 };

// Returns the places of the keys in rising order; equal ones keep theirs. Keys are ids, and so are
// dense: a radix sort with about as many digits as keys mostly needs one pass.
static int *sorted_places(size_t count, const global_index *keys) {
    global_index least = INT64_MAX;
    global_index most = 0;
    int *places = NEW(int, count);
    for (size_t i = 0; i < count; i++) {
        least = keys[i] < least ? keys[i] : least;
        most = keys[i] > most ? keys[i] : most;
        places[i] = (int)i;
    }
    global_index span = count > 0 ? most - least : 0;
    int bits = 8;
    while (count >> bits && span >> bits)
        bits++;
    global_index last_digit = ((global_index)1 << bits) - 1;
    for (int shift = 0; shift < 64 && span >> shift; shift += bits) {
        int *starts = NEW(int, last_digit + 2);
        for (size_t i = 0; i < count; i++)
            starts[((keys[i] - least) >> shift & last_digit) + 1]++;
        for (global_index digit = 0; digit < last_digit; digit++)
            starts[digit + 1] += starts[digit];
        int *sorted = NEW(int, count);
        for (size_t i = 0; i < count; i++)
            sorted[starts[(keys[places[i]] - least) >> shift & last_digit]++] = places[i];
        free(starts);
        free(places);
        places = sorted;
    }
    return places;
}

Ordering ordering_create(MPI_Comm comm, size_t count, const global_index *keys) {
    global_index largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = keys[i] > largest ? keys[i] : largest;
    MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_INT64_T, MPI_MAX, comm);
    int ranks = comm_size(comm);
    int *destination = NEW(int, count);
    for (size_t i = 0; i < count; i++)
        destination[i] = share_owner(largest + 1, ranks, keys[i]);
    Route route = route_create(comm, count, destination);
    free(destination);

    global_index *delivered = route_deliver(&route, keys, sizeof *keys);
    int *arrival = sorted_places(route.received, delivered);
    free(delivered);
    return (Ordering){route, route.received, arrival};
}

Ordering ordering_of_cells(MPI_Comm comm, const Mesh *mesh, local_index count) {
    global_index *ids = NEW(global_index, count);
    for (local_index cell = 0; cell < count; cell++)
        ids[cell] = mesh_cell(mesh, cell)->id;
    Ordering ordering = ordering_create(comm, (size_t)count, ids);
    free(ids);
    return ordering;
}

void *ordering_apply(const Ordering *ordering, const void *records, size_t size) {
    char *delivered = route_deliver(&ordering->route, records, size);
    char *sorted = allocate_unset(ordering->count, size);
    for (size_t i = 0; i < ordering->count; i++) {
        if (i + RECORDS_AHEAD < ordering->count)
            __builtin_prefetch(delivered + (size_t)ordering->arrival[i + RECORDS_AHEAD] * size);
        memcpy(sorted + i * size, delivered + (size_t)ordering->arrival[i] * size, size);
    }
    free(delivered);
    return sorted;
}

void *ordering_undo(const Ordering *ordering, const void *sorted, size_t size) {
    char *answers = allocate_unset(ordering->count, size);
    for (size_t i = 0; i < ordering->count; i++)
        memcpy(answers + (size_t)ordering->arrival[i] * size, (const char *)sorted + i * size,
               size);
    void *records = route_reply(&ordering->route, answers, size);
    free(answers);
    return records;
}

void ordering_free(Ordering *ordering) {
    route_free(&ordering->route);
    free(ordering->arrival);
    *ordering = (Ordering){};
}

global_index count_before(MPI_Comm comm, size_t count) {
    global_index through = (global_index)count;
    MPI_Scan(MPI_IN_PLACE, &through, 1, MPI_INT64_T, MPI_SUM, comm);
    return through - (global_index)count;
}
