#include "solver/domain/partition.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <ptscotch.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/domain/locality.h"

static constexpr double ALLOWED_IMBALANCE = 0.01;

typedef struct {
    SCOTCH_Num *start;      // [cells + 1] into `neighbours`
    SCOTCH_Num *neighbours; // global ids
    SCOTCH_Num *weights;    // [cells]
} DualGraph;

static size_t count_sides(const Mesh *mesh) {
    size_t sides = 0;
    for (local_index cell = 0; cell < mesh->cell_count; cell++)
        sides += mesh_cell(mesh, cell)->side_count;
    return sides;
}

// Scotch forbids loops and repeated edges, which thin periodic meshes have.
static DualGraph dual_graph(const Mesh *mesh) {
    DualGraph graph = {NEW(SCOTCH_Num, mesh->cell_count + 1), NEW(SCOTCH_Num, count_sides(mesh)),
                       NEW(SCOTCH_Num, mesh->cell_count)};
    SCOTCH_Num edges = 0;
    for (local_index index = 0; index < mesh->cell_count; index++) {
        const MeshCell *cell = mesh_cell(mesh, index);
        const MeshSide *sides = cell_sides(cell);
        for (int side = 0; side < cell->side_count; side++) {
            bool wanted = sides[side].neighbour != NO_CELL && sides[side].neighbour != cell->id;
            for (int earlier = 0; earlier < side; earlier++)
                wanted &= sides[earlier].neighbour != sides[side].neighbour;
            if (wanted)
                graph.neighbours[edges++] = (SCOTCH_Num)sides[side].neighbour;
        }
        graph.start[index + 1] = edges;
        // The central fit costs about as much as four sides' sectors and fluxes.
        graph.weights[index] = 4 + cell->side_count;
    }
    return graph;
}

// Scotch takes small integers. What rounding leaves of one weight is carried to the next.
static void weigh_by_cost(MPI_Comm comm, const Mesh *mesh, const double *costs,
                          global_index total_weight, SCOTCH_Num *weights) {
    global_index own = 0;
    for (local_index cell = 0; cell < mesh->cell_count; cell++)
        own += (global_index)costs[cell];
    double scale = (double)(total_weight - mesh->global_cells) / (double)comm_sum(comm, own);
    double left = 0;
    for (local_index cell = 0; cell < mesh->cell_count; cell++) {
        left += scale * costs[cell];
        weights[cell] = left < 1 ? 1 : (SCOTCH_Num)left;
        left -= (double)weights[cell];
    }
}

// The same mesh on the same number of processes then gives the same cut every time, whatever the
// order in which messages arrive. One thread: more would need MPI_THREAD_MULTIPLE.
static int make_repeatable(SCOTCH_Context *context) {
    if (SCOTCH_contextRandomClone(context))
        return 1;
    SCOTCH_contextRandomReset(context);
    return SCOTCH_contextOptionSetNum(context, SCOTCH_OPTIONNUMDETERMINISTIC, 1) ||
           SCOTCH_contextThreadSpawn(context, 1, nullptr);
}

static bool scotch_partition(MPI_Comm comm, const Mesh *mesh, int parts, const double *costs,
                             int *ranks, Error *error) {
    if (SCOTCH_numSizeof() != (int)sizeof(SCOTCH_Num))
        return fail(error, STATUS_RUN_FAILED,
                    "PT-Scotch's header and library differ in integer size; rebuild Lockstep");
    global_index total_weight =
        4 * mesh->global_cells + comm_sum(comm, (global_index)count_sides(mesh));
    if (total_weight > SCOTCH_NUMMAX)
        return fail(error, STATUS_NOT_RUN,
                    "%lld cells are too many for this PT-Scotch; build with its 64-bit version",
                    (long long)mesh->global_cells);

    DualGraph dual = dual_graph(mesh);
    if (costs)
        weigh_by_cost(comm, mesh, costs, total_weight, dual.weights);
    SCOTCH_Num cells = mesh->cell_count;
    SCOTCH_Num *part = NEW(SCOTCH_Num, cells);
    SCOTCH_Context context;
    SCOTCH_Dgraph graph;
    SCOTCH_Dgraph bound;
    SCOTCH_Strat strategy;
    SCOTCH_contextInit(&context);
    SCOTCH_dgraphInit(&graph, comm);
    SCOTCH_dgraphInit(&bound, comm);
    SCOTCH_stratInit(&strategy);
    int failed = make_repeatable(&context) ||
                 SCOTCH_dgraphBuild(&graph, 0, cells, cells, dual.start, nullptr, dual.weights,
                                    nullptr, dual.start[cells], dual.start[cells], dual.neighbours,
                                    nullptr, nullptr) ||
                 SCOTCH_contextBindDgraph(&context, &graph, &bound) ||
                 SCOTCH_stratDgraphMapBuild(&strategy, SCOTCH_STRATBALANCE, comm_size(comm), parts,
                                            ALLOWED_IMBALANCE) ||
                 SCOTCH_dgraphPart(&bound, parts, &strategy, part);
    for (local_index cell = 0; cell < mesh->cell_count; cell++)
        ranks[cell] = (int)part[cell];
    SCOTCH_stratExit(&strategy);
    SCOTCH_dgraphExit(&bound);
    SCOTCH_dgraphExit(&graph);
    SCOTCH_contextExit(&context);
    free(part);
    free(dual.start);
    free(dual.neighbours);
    free(dual.weights);
    return !failed || fail(error, STATUS_RUN_FAILED, "PT-Scotch could not partition the mesh");
}

// Each side tells its twin, wherever that is now, which rank its own cell will go to.
static void announce_ranks(MPI_Comm comm, Mesh *mesh, const int *ranks) {
    typedef struct {
        global_index cell;
        int32_t side, rank;
    } Notice;
    int rank_count = comm_size(comm);
    size_t sides = count_sides(mesh);
    Notice *notices = NEW(Notice, sides);
    int *destinations = NEW(int, sides);
    size_t count = 0;
    for (local_index index = 0; index < mesh->cell_count; index++) {
        const MeshCell *cell = mesh_cell(mesh, index);
        for (const MeshSide *side = cell_sides(cell); side < cell_sides(cell) + cell->side_count;
             side++) {
            if (side->neighbour == NO_CELL)
                continue;
            notices[count] = (Notice){side->neighbour, side->twin, ranks[index]};
            destinations[count++] = share_owner(mesh->global_cells, rank_count, side->neighbour);
        }
    }
    Route route = route_create(comm, count, destinations);
    Notice *received = route_deliver(&route, notices, sizeof *notices);
    global_index first = share_start(mesh->global_cells, rank_count, comm_rank(comm));
    for (const Notice *notice = received; notice < received + route.received; notice++)
        cell_sides(mesh_cell(mesh, (local_index)(notice->cell - first)))[notice->side]
            .neighbour_rank = notice->rank;
    route_free(&route);
    free(received);
    free(destinations);
    free(notices);
}

static void move_cells(MPI_Comm comm, Mesh *mesh, const int *ranks) {
    local_index *cells = NEW(local_index, mesh->cell_count);
    for (local_index cell = 0; cell < mesh->cell_count; cell++)
        cells[cell] = cell;
    Mesh moved = mesh_empty_like(mesh);
    mesh_send_cells(comm, mesh, (size_t)mesh->cell_count, cells, ranks, &moved);
    mesh_free(mesh);
    *mesh = moved;
    free(cells);
}

bool partition_is_weighted(const Mesh *mesh, int parts) {
    return parts > 1 && mesh->global_cells / parts >= FEWEST_CELLS_TO_PARTITION;
}

bool partition_choose(MPI_Comm comm, const Mesh *mesh, int parts, const double *costs, int *owners,
                      Error *error) {
    if (partition_is_weighted(mesh, parts))
        scotch_partition(comm, mesh, parts, costs, owners, error);
    else
        for (local_index cell = 0; cell < mesh->cell_count; cell++)
            owners[cell] = share_owner(mesh->global_cells, parts, mesh_cell(mesh, cell)->id);
    return all_succeeded(comm, error);
}

static void choose_stripes(const Mesh *mesh, int parts, int *owners) {
    for (local_index cell = 0; cell < mesh->cell_count; cell++)
        owners[cell] =
            share_owner(mesh->global_cells, 2 * parts, mesh_cell(mesh, cell)->id) % parts;
}

bool mesh_partition(MPI_Comm comm, Mesh *mesh, PartitionMethod method, const double *costs,
                    Error *error) {
    int *ranks = NEW(int, mesh->cell_count);
    bool striped = method == PARTITION_STRIPES;
    if (striped)
        choose_stripes(mesh, comm_size(comm), ranks);
    bool succeeded = striped || partition_choose(comm, mesh, comm_size(comm), costs, ranks, error);
    if (succeeded) {
        announce_ranks(comm, mesh, ranks);
        if (striped || partition_is_weighted(mesh, comm_size(comm)))
            move_cells(comm, mesh, ranks);
        order_for_locality(mesh);
    }
    free(ranks);
    return succeeded;
}

Hash partition_hash(const Domain *domain) {
    Hash sum = {};
    const CellAddress *owned = domain->addresses; // a part goes by its lowest id
    for (local_index cell = 0; cell < domain->owned_count; cell++)
        hash_add(&sum, hash_bytes((uint64_t)owned[cell].id, &owned[0].id, sizeof owned[0].id));
    return hash_total(domain->comm, sum);
}
