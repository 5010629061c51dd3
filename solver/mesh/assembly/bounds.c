// Space is cut into one slab for each rank, and each rank searches its slab with a tree of boxes.
#include "solver/mesh/assembly/bounds.h"

#include <string.h>

#include "solver/base/collective.h"
#include "solver/mesh/raw.h"

enum { SAMPLES_PER_RANK = 64, LEAF_SIZE = 8, MAX_DEPTH = 200 };

// Askew, so that no flat boundary falls into a single slab.
static const Vector3 ACROSS_SLABS = {{0.7548776662, 0.5698402910, 0.3247179572}};

typedef struct {
    Bounds bounds;
    size_t first, end; // of the search's `boxes`
    size_t children;   // the first of two; 0 for a leaf
} Branch;

typedef struct {
    int rank, ranks;
    double *cuts; // [ranks - 1] where each slab ends
    const Bounds **boxes;
    LIST_OF(Branch) tree;
    Meet *meet;
    void *context;
} Search;

Bounds bounds_of_all_ranks(MPI_Comm comm, Bounds bounds) {
    MPI_Allreduce(MPI_IN_PLACE, bounds.lowest.at, 3, MPI_DOUBLE, MPI_MIN, comm);
    MPI_Allreduce(MPI_IN_PLACE, bounds.highest.at, 3, MPI_DOUBLE, MPI_MAX, comm);
    return bounds;
}

static const Bounds *box_at(const void *records, size_t size, size_t place) {
    return (const Bounds *)((const char *)records + place * size);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Ranks give samples in proportion to their records, since some have none.
static double *choose_cuts(MPI_Comm comm, size_t count, const void *records, size_t size) {
    int ranks = comm_size(comm);
    size_t stride = (size_t)(comm_sum(comm, (global_index)count) / ranks / SAMPLES_PER_RANK) + 1;
    int own = (int)((count + stride - 1) / stride);
    int *counts = NEW(int, ranks);
    int *starts = NEW(int, ranks + 1);
    MPI_Allgather(&own, 1, MPI_INT, counts, 1, MPI_INT, comm);
    for (int rank = 0; rank < ranks; rank++)
        starts[rank + 1] = starts[rank] + counts[rank];
    double *samples = NEW(double, starts[ranks] + 1);
    double *sample = samples + starts[comm_rank(comm)];
    for (size_t place = 0; place < count; place += stride)
        *sample++ = vector_dot(ACROSS_SLABS, box_at(records, size, place)->lowest);
    MPI_Allgatherv(MPI_IN_PLACE, own, MPI_DOUBLE, samples, counts, starts, MPI_DOUBLE, comm);
    qsort(samples, (size_t)starts[ranks], sizeof *samples, ascending);
    double *cuts = NEW(double, ranks);
    for (int rank = 1; rank < ranks; rank++)
        cuts[rank - 1] = samples[share_start(starts[ranks], ranks, rank)];
    qsort(cuts, (size_t)ranks - 1, sizeof *cuts, ascending);
    free(samples);
    free(starts);
    free(counts);
    return cuts;
}

static int slab_of(const Search *search, Vector3 point) {
    double height = vector_dot(ACROSS_SLABS, point);
    int low = 0;
    for (int high = search->ranks - 1; low < high;) {
        int middle = (low + high) / 2;
        if (height < search->cuts[middle])
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// Sends each record to every slab that it touches. `count` becomes the number received.
static void *send_to_slabs(MPI_Comm comm, const Search *search, size_t *count, const void *records,
                           size_t size) {
    size_t *filled = NEW(size_t, search->ranks);
    for (size_t place = 0; place < *count; place++) {
        const Bounds *box = box_at(records, size, place);
        for (int slab = slab_of(search, box->lowest); slab <= slab_of(search, box->highest); slab++)
            filled[slab]++;
    }
    Route route = route_create_sorted(comm, filled);
    char *packed = allocate(route.sent, size);
    for (size_t place = 0; place < *count; place++) {
        const Bounds *box = box_at(records, size, place);
        for (int slab = slab_of(search, box->lowest); slab <= slab_of(search, box->highest); slab++)
            memcpy(packed + ((size_t)route.send_start[slab] + --filled[slab]) * size, box, size);
    }
    void *received = allocate(route.received, size);
    route_deliver_sorted(&route, packed, size, received);
    *count = route.received;
    route_free(&route);
    free(packed);
    free(filled);
    return received;
}

// Halves a branch across the axis along which its boxes' lowest corners spread most.
static void grow(Search *search, size_t place, int depth) {
    Branch branch = search->tree.items[place];
    Bounds corners = branch.bounds = EMPTY_BOUNDS;
    for (size_t box = branch.first; box < branch.end; box++) {
        bounds_include(&corners, search->boxes[box]->lowest);
        bounds_include(&branch.bounds, search->boxes[box]->highest);
    }
    branch.bounds.lowest = corners.lowest;
    search->tree.items[place] = branch;
    if (branch.end - branch.first <= LEAF_SIZE || depth == MAX_DEPTH)
        return;

    Vector3 spread = vector_subtract(corners.highest, corners.lowest);
    int axis = spread.at[1] > spread.at[0];
    axis = spread.at[2] > spread.at[axis] ? 2 : axis;
    size_t middle = branch.first;
    for (size_t box = branch.first; box < branch.end; box++) {
        const Bounds *moved = search->boxes[box];
        if (moved->lowest.at[axis] < corners.lowest.at[axis] + spread.at[axis] / 2) {
            search->boxes[box] = search->boxes[middle];
            search->boxes[middle++] = moved;
        }
    }
    if (middle == branch.first || middle == branch.end)
        return;
    size_t children = search->tree.items[place].children = search->tree.count;
    APPEND(search->tree, (Branch){.first = branch.first, .end = middle});
    APPEND(search->tree, (Branch){.first = middle, .end = branch.end});
    grow(search, children, depth + 1);
    grow(search, children + 1, depth + 1);
}

static bool intersect(const Bounds *a, const Bounds *b) {
    for (int axis = 0; axis < 3; axis++)
        if (a->lowest.at[axis] > b->highest.at[axis] || b->lowest.at[axis] > a->highest.at[axis])
            return false;
    return true;
}

// Two boxes may share several slabs; they meet in the first.
static void meet_leaves(const Search *search, const Branch *a, const Branch *b) {
    for (size_t i = a->first; i < a->end; i++)
        for (size_t j = a == b ? i + 1 : b->first; j < b->end; j++) {
            const Bounds *first = search->boxes[i];
            const Bounds *second = search->boxes[j];
            if (intersect(first, second) && (slab_of(search, first->lowest) == search->rank ||
                                             slab_of(search, second->lowest) == search->rank))
                search->meet(first, second, search->context);
        }
}

static void meet_branches(const Search *search, const Branch *a, const Branch *b) {
    if (!intersect(&a->bounds, &b->bounds))
        return;
    if (!a->children && !b->children) {
        meet_leaves(search, a, b);
        return;
    }
    bool split_a = !b->children || (a->children && a->end - a->first >= b->end - b->first);
    const Branch *halves = &search->tree.items[split_a ? a->children : b->children];
    if (a == b) {
        meet_branches(search, halves, halves);
        meet_branches(search, halves + 1, halves + 1);
        meet_branches(search, halves, halves + 1);
    } else {
        meet_branches(search, halves, split_a ? b : a);
        meet_branches(search, halves + 1, split_a ? b : a);
    }
}

void meet_intersecting(MPI_Comm comm, size_t count, const void *records, size_t size, Meet *meet,
                       void *context) {
    Search search = {.rank = comm_rank(comm),
                     .ranks = comm_size(comm),
                     .cuts = choose_cuts(comm, count, records, size),
                     .meet = meet,
                     .context = context};
    void *received =
        search.ranks > 1 ? send_to_slabs(comm, &search, &count, records, size) : nullptr;
    search.boxes = NEW(const Bounds *, count);
    for (size_t place = 0; place < count; place++)
        search.boxes[place] = box_at(received ? received : records, size, place);
    APPEND(search.tree, (Branch){.end = count});
    grow(&search, 0, 0);
    meet_branches(&search, search.tree.items, search.tree.items);
    free(search.tree.items);
    free((void *)search.boxes);
    free(received);
    free(search.cuts);
}
