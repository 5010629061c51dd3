#include "solver/scheme/balance.h"

#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/mesh/numbering.h"
#include "solver/scheme/operators.h"

// Cells' costs scatter by about 15 %, so this many give a rank's to half a per cent.
enum { SAMPLES = 1024 };
// The partitioner itself may leave an imbalance of 0.01.
static constexpr double EVEN_ENOUGH = 0.02;

static double stencil_bytes(const Fit *fit, int terms, size_t entry) {
    return fit->stencil.count * (double)((size_t)(terms - 1) * entry + sizeof(local_index));
}

double cell_cost(const Geometry *geometry, StencilRules rules, const StencilChoice *choice) {
    // From the kernels' times on hexahedra at orders 3 to 5.
    double per_face_point = 100 + 6 * geometry->terms;
    double cost = per_face_point * choice->points.count;
    if (choice->central)
        cost += stencil_bytes(choice->central, geometry->terms, sizeof(double));
    for (int sector = 0; sector < choice->sector_count; sector++)
        cost += stencil_bytes(choice->sectors[sector],
                              TERM_COUNT(geometry->dimension, rules.sector_degree), sizeof(float));
    return cost;
}

double cost_imbalance(MPI_Comm comm, global_index cost) {
    global_index total = comm_sum(comm, cost);
    MPI_Allreduce(MPI_IN_PLACE, &cost, 1, MPI_INT64_T, MPI_MAX, comm);
    return (double)cost * comm_size(comm) / (double)total - 1;
}

// Cells that are close in the list are close in space, so one stands for each run of `stride`.
// Returns whether the ghost layers were too few.
static bool sample_costs(const Domain *domain, const Geometry *geometry, StencilRules rules,
                         int stride, double *costs) {
    int runs = (domain->owned_count + stride - 1) / stride;
    bool cut_short = false;
#pragma omp parallel reduction(| : cut_short)
    {
        Chooser *chooser = chooser_create(domain, geometry, rules);
#pragma omp for schedule(dynamic)
        for (int first = 0; first < runs; first += CHOICE_GROUP) {
            int count = runs - first < CHOICE_GROUP ? runs - first : CHOICE_GROUP;
            local_index cells[CHOICE_GROUP];
            for (int i = 0; i < count; i++) {
                // At a fixed place in its run, a sample could keep step with a pattern in the mesh.
                local_index start = (first + i) * stride;
                int length =
                    domain->owned_count - start < stride ? domain->owned_count - start : stride;
                cells[i] = start + (local_index)(scramble((uint64_t)start) % (uint64_t)length);
            }
            const StencilChoice *choices =
                cut_short ? nullptr : choose_stencils(chooser, cells, count);
            cut_short = !choices;
            for (int i = 0; choices && i < count; i++)
                costs[first + i] = cell_cost(geometry, rules, &choices[i]);
        }
        chooser_free(chooser);
    }
    return cut_short;
}

// To the ranks that hold the cells in order of id.
static double *send_home(const Domain *domain, int stride, const double *costs) {
    typedef struct {
        global_index id;
        double cost;
    } Notice;
    global_index cells = domain->mesh.global_cells;
    int ranks = comm_size(domain->comm);
    Notice *notices = NEW(Notice, domain->owned_count);
    int *homes = NEW(int, domain->owned_count);
    for (local_index cell = 0; cell < domain->owned_count; cell++) {
        notices[cell] = (Notice){mesh_cell(&domain->mesh, cell)->id, costs[cell / stride]};
        homes[cell] = share_owner(cells, ranks, notices[cell].id);
    }
    Route route = route_create(domain->comm, (size_t)domain->owned_count, homes);
    Notice *received = route_deliver(&route, notices, sizeof *notices);
    double *at_home = NEW(double, route.received);
    global_index first = share_start(cells, ranks, comm_rank(domain->comm));
    for (size_t at = 0; at < route.received; at++)
        at_home[received[at].id - first] = received[at].cost;
    route_free(&route);
    free(received);
    free(homes);
    free(notices);
    return at_home;
}

double *costs_if_uneven(Domain *domain, Geometry *geometry, StencilRules rules) {
    int stride = domain->owned_count / SAMPLES + 1;
    double *costs = NEW(double, SAMPLES);
    do
        add_ghost_layers(domain, geometry);
    while (comm_sum(domain->comm, sample_costs(domain, geometry, rules, stride, costs)));
    double own = 0;
    for (local_index cell = 0; cell < domain->owned_count; cell++)
        own += costs[cell / stride];
    bool even = cost_imbalance(domain->comm, (global_index)own) <= EVEN_ENOUGH;
    double *estimates = even ? nullptr : send_home(domain, stride, costs);
    free(costs);
    return estimates;
}
