#include "solver/instruments/gather.h"

#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"

static int ranks_received(MPI_Comm comm) {
    return comm_rank(comm) == 0 ? comm_size(comm) : 0;
}

json_t *gather_counts(MPI_Comm comm, int64_t count) {
    int ranks = ranks_received(comm);
    int64_t *counts = NEW(int64_t, ranks);
    MPI_Gather(&count, 1, MPI_INT64_T, counts, 1, MPI_INT64_T, 0, comm);
    json_t *list = json_array();
    for (int rank = 0; rank < ranks; rank++)
        json_array_append_new(list, json_integer(counts[rank]));
    free(counts);
    return list;
}

json_t *gather_lists(MPI_Comm comm, const double *values, int count) {
    int ranks = ranks_received(comm);
    int *counts = NEW(int, ranks);
    int *start = NEW(int, ranks + 1);
    MPI_Gather(&count, 1, MPI_INT, counts, 1, MPI_INT, 0, comm);
    for (int rank = 0; rank < ranks; rank++)
        start[rank + 1] = start[rank] + counts[rank];
    double *all = NEW(double, start[ranks]);
    MPI_Gatherv(values, count, MPI_DOUBLE, all, counts, start, MPI_DOUBLE, 0, comm);
    json_t *lists = json_array();
    for (int rank = 0; rank < ranks; rank++) {
        json_t *list = json_array();
        for (int at = start[rank]; at < start[rank + 1]; at++)
            json_array_append_new(list, json_real(all[at]));
        json_array_append_new(lists, list);
    }
    free(all);
    free(start);
    free(counts);
    return lists;
}

double comm_sum_real(MPI_Comm comm, double value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, comm);
    return value;
}

MPI_Comm comm_of_node(MPI_Comm comm) {
    MPI_Comm node;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    return node;
}
