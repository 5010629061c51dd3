#include "solver/simulation/capacity.h"

#include <omp.h>
#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/domain/ghost_estimate.h"
#include "solver/instruments/gather.h"
#include "solver/layout/footprint.h"
#include "solver/simulation/storage.h"
#include "solver/simulation/time_averages.h"
#include "solver/system/gpu.h"

// Of a GPU's free memory. The rest is for the threads' stacks, which the driver allocates later.
#define USABLE_SHARE 0.97
// For the advice: a rank's cells over the mean, and the real need over that with the smallest
// stencils, which wider ones and the padding of small partitions raise.
#define IMBALANCE 1.05
#define WIDER_STENCILS 1.6

// What is kept outside the layout: counts, integrals, ids, the state's buffer and time averages.
static double bytes_beside_cell(const Simulation *simulation) {
    bool averaged = averaging_covers(&simulation->settings->output, INT64_MAX - 1, __DBL_MAX__);
    return (double)(2 * sizeof(CellEvents) + sizeof(global_index) + sizeof(local_index) +
                    sizeof(double) *
                        (size_t)(count_integral_rows(simulation->sizes) + simulation->variables) +
                    (averaged ? statistics_bytes(simulation) : 0));
}

static double ghost_bytes(Sizes sizes, double ghosts, double neighbours) {
    return footprint_sum_ghosts(sizes, ghosts, neighbours) +
           ghosts * (double)layout_overhead().cell;
}

static double block_bytes(BlockShape shape, Sizes sizes) {
    return (double)layout_overhead().block +
           (int)BLOCK * footprint_sum_parts(shape, sizes, 0, CELL_PARTS - 1);
}

static double record_and_face_bytes(const Simulation *simulation, double faces) {
    Sizes sizes = simulation->sizes;
    double of_face = (double)layout_overhead().face + footprint_sum_face(sizes);
    double of_cell = footprint_sum_records(sizes, RECORD_STATE, RECORD_INITIAL) +
                     (double)layout_overhead().cell + bytes_beside_cell(simulation);
    return faces * of_face + simulation->discretisation.domain.owned_count * of_cell;
}

// With a GPU for each. `per_cell` leaves the ghosts out.
static int ranks_that_would_do(const Simulation *simulation, double per_cell, double available) {
    double total = (double)simulation->discretisation.domain.mesh.global_cells;
    int layers = simulation->settings->scheme.order + 1;
    double ranks = ceil(total * per_cell / available);
    while (ranks <= fmin(total, INT32_MAX / 2)) {
        double own = fmin(IMBALANCE * total / ranks, total);
        double ghosts = ghosts_around(own, total, simulation->dimension, layers);
        double neighbours = ghosts_around(own, total, simulation->dimension, 1);
        if (own * per_cell + ghost_bytes(simulation->sizes, ghosts, neighbours) <= available)
            return (int)ranks;
        ranks += ceil(ranks / 64);
    }
    return 0;
}

typedef struct {
    PciAddress pci;
    int index; // OpenMP's, which counts if there is no address
    double bytes;
} Claim;

// Collective. The bytes of all ranks on this one's device, and how many they are.
static double claims_on_device(MPI_Comm comm, double bytes, int *sharers) {
    MPI_Comm node = comm_of_node(comm);
    Claim own = {gpu_in_use()->pci, 0, bytes};
#ifdef LOCKSTEP_OFFLOAD
    own.index = omp_get_default_device();
#endif
    Claim *claims = NEW(Claim, comm_size(node));
    MPI_Allgather(&own, sizeof own, MPI_BYTE, claims, sizeof own, MPI_BYTE, node);
    double sum = 0;
    for (const Claim *claim = claims; claim < claims + comm_size(node); claim++) {
        if (own.pci.text[0] ? pci_address_same(own.pci, claim->pci) : own.index == claim->index) {
            sum += claim->bytes;
            ++*sharers;
        }
    }
    free(claims);
    MPI_Comm_free(&node);
    return sum;
}

static bool check(const Simulation *simulation, double own_bytes, double of_ghosts, bool at_least,
                  Error *error) {
    double given = simulation->settings->gpu.memory_gb * 1e9;
    double available = given > 0 ? given : USABLE_SHARE * (double)gpu_free_bytes();
    int sharers = 0;
    double needed = claims_on_device(simulation->comm, own_bytes + of_ghosts, &sharers);
    double per_cell = comm_sum_real(simulation->comm, own_bytes) /
                      (double)simulation->discretisation.domain.mesh.global_cells;
    if (available > 0 && needed > available) {
        int ranks = ranks_that_would_do(
            simulation, per_cell * (at_least ? WIDER_STENCILS : IMBALANCE), available);
        char *advice = ranks > 0 ? format_text("%d ranks, each with a GPU of its own, would do",
                                               ranks > 1 ? ranks : 2)
                                 : format_text("no number of such GPUs would do");
        error_set(error, STATUS_NOT_RUN,
                  "the case does not fit the device: it needs %s %.3g GB (%.0f bytes) on a GPU "
                  "that holds %d rank%s, and %s %.3g GB; %s",
                  at_least ? "at least" : "about", needed * 1e-9, needed, sharers,
                  sharers == 1 ? "" : "s", given > 0 ? "gpu.memory_gb allows" : "that has room for",
                  available * 1e-9, advice);
        free(advice);
    }
    return all_succeeded(simulation->comm, error);
}

bool capacity_check_mesh(const Simulation *simulation, Error *error) {
    if (!ON_DEVICE)
        return true;
    const Domain *domain = &simulation->discretisation.domain;
    Sizes sizes = simulation->sizes;
    const Scheme *scheme = &simulation->settings->scheme;
    int rule_points[FACE_SHAPES];
    for (FaceShape shape = 0; shape < FACE_SHAPES; shape++)
        rule_points[shape] = face_rule(shape, scheme->order - 1).count;
    double bytes = 0;
    double faces = 0;
    BlockShape last = {};
    double of_last = 0;
    for (local_index index = 0; index < domain->owned_count; index++) {
        const MeshCell *cell = mesh_cell(&domain->mesh, index);
        BlockShape shape = {.members = (int16_t)(2 * (sizes.terms - 1)),
                            .sector_members = (int16_t)(2 * (sizes.sector_terms - 1)),
                            .sides = (int16_t)cell->side_count};
        for (int side = 0; side < cell->side_count; side++) {
            FaceShape of_side = side_shape(cell_sides(cell) + side);
            bool inner = domain_links(domain, index)[side].cell != NO_CELL;
            shape.sectors = (int16_t)(shape.sectors + (inner && scheme_blends(scheme)));
            shape.points = (int16_t)(shape.points + rule_points[of_side]);
            faces += inner ? 0.5 : 1;
        }
        if (memcmp(&shape, &last, sizeof shape) != 0)
            of_last = block_bytes(last = shape, sizes);
        bytes += of_last / (double)BLOCK;
    }
    return check(simulation, bytes + record_and_face_bytes(simulation, faces), 0, true, error);
}

bool capacity_check_plan(const Simulation *simulation, const LayoutPlan *plan, Error *error) {
    if (!ON_DEVICE)
        return true;
    const Domain *domain = &simulation->discretisation.domain;
    double bytes = (double)(sizeof(Store) + REDUCTION_BYTES + point_flux_bytes(simulation)) +
                   record_and_face_bytes(simulation, plan->face_count);
    // To write a field, all polynomials are packed at once.
    FieldChoice fields = simulation->settings->output.fields;
    if (fields != FIELDS_NONE && fields != FIELDS_SURFACE)
        bytes += (double)domain->owned_count *
                 (double)((size_t)record_width(RECORD_POLYNOMIAL, plan->sizes) * sizeof(double) +
                          sizeof(local_index));
    for (local_index block = 0; block < plan->block_count; block++)
        bytes += block_bytes(plan->shapes[block], plan->sizes);
    return check(simulation, bytes,
                 ghost_bytes(plan->sizes, domain->mesh.cell_count - domain->owned_count,
                             domain->near_count - domain->owned_count),
                 false, error);
}
