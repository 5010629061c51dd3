#include "bench/launch/estimate.h"

#include <math.h>
#include <string.h>

#include "bench/support/units.h"
#include "solver/case/field_choice.h"
#include "solver/scheme/runge_kutta.h"

// The constants are fitted to peak_rss_bytes and the timings in run.json.
#define PROCESS_BYTES 28e6          // the libraries
#define EMULATED_PROCESS_BYTES 77e6 // with the OpenMP offload runtime
#define GPU_PROCESS_BYTES 200e6     // and CUDA's driver
#define COUPLED_PROCESS_BYTES 49e6  // with PETSc
#define COUPLED_CELL_BYTES_2D 2700
#define COUPLED_CELL_BYTES_3D 4100
#define TURBULENCE_CELL_BYTES 550
#define COUPLED_CELL_SECONDS 2e-6 // for a step
#define START_SECONDS 3

// The set-up, on one core. A fit's cost per byte doubles at this size of a cell's operators.
#define SETUP_SECONDS_PER_CELL 8e-6
#define SETUP_SECONDS_PER_BYTE 7e-9
#define SETUP_DOUBLING_BYTES 200e3

// A job asks for this many times the estimate of each launch, and this much more.
#define MARGIN 3
#define SPARE_SECONDS 60

// What one core takes for a stage.
typedef struct {
    double bytes_per_second; // of the layout
    double seconds_per_face_point;
} CoreRate;

static bool is_aos(const Setup *setup) {
    return strstr(variant_name(setup->variant), "aos") != nullptr;
}

static CoreRate get_core_rate(const Setup *setup, const char *device) {
    if (strcmp(device, "outside") == 0)
        return (CoreRate){0.12e9, 0};
    if (is_aos(setup))
        return (CoreRate){4.5e9, 55e-9};
    bool uses_simd = strcmp(variant_name(setup->variant), "flat-cpu") == 0;
    return uses_simd ? (CoreRate){12e9, 15e-9} : (CoreRate){2.2e9, 35e-9};
}

// `use` is one rank's.
static double estimate_stage_seconds(const Machine *machine, const Setup *setup, const char *device,
                                     MemoryUse use, double cores) {
    double node_bytes = use.layout_bytes * setup->ranks;
    if (strcmp(device, "gpu") == 0) {
        double gpus = fmin(setup->ranks, fmax(machine->node.gpus, 1));
        double bandwidth = machine->node.gpu_bandwidth > 0 ? machine->node.gpu_bandwidth : 500e9;
        return node_bytes / ((is_aos(setup) ? 0.1 : 0.3) * gpus * bandwidth);
    }
    CoreRate rate = get_core_rate(setup, device);
    double core_seconds = node_bytes / rate.bytes_per_second +
                          use.face_points * setup->ranks * rate.seconds_per_face_point;
    double bandwidth = machine->node.memory_bandwidth > 0 ? machine->node.memory_bandwidth
                                                          : 20e9 + 2e9 * machine->cores.count;
    return fmax(core_seconds / cores, node_bytes / (0.6 * bandwidth));
}

static double estimate_seconds(const Machine *machine, const Setup *setup, const char *device,
                               const Case *settings, MemoryUse use, double rank_cells) {
    if (settings->time.steps == INT64_MAX)
        return 0;
    double cores = fmin((double)setup->ranks * setup->threads, machine->cores.count);
    double cell_bytes = use.operator_bytes / rank_cells;
    // UCNS3D's set-up grows with the square of the operators' size.
    double seconds_per_byte =
        strcmp(device, "outside") == 0
            ? 4e-11 * cell_bytes
            : SETUP_SECONDS_PER_BYTE * (1 + cell_bytes / SETUP_DOUBLING_BYTES);
    double setup_seconds = setup->ranks * rank_cells *
                           (SETUP_SECONDS_PER_CELL + cell_bytes * seconds_per_byte) / cores;
    double stages = (double)settings->time.steps * RUNGE_KUTTA[settings->time.method].stage_count;
    return START_SECONDS + setup_seconds +
           stages * estimate_stage_seconds(machine, setup, device, use, cores);
}

static Estimate estimate_coupled_launch(const char *device, const Case *settings, int dimension,
                                        double rank_cells) {
    double cell_bytes = (dimension == 2 ? COUPLED_CELL_BYTES_2D : COUPLED_CELL_BYTES_3D) +
                        (settings->coupled.turbulence ? TURBULENCE_CELL_BYTES : 0);
    double steps = fmin((double)settings->time.steps, 500);
    Estimate estimate = {.seconds = START_SECONDS + rank_cells * COUPLED_CELL_SECONDS * steps};
    if (strcmp(device, "outside") != 0)
        estimate.rank_bytes = COUPLED_PROCESS_BYTES + rank_cells * cell_bytes;
    return estimate;
}

Estimate estimate_launch(const Machine *machine, const Setup *setup, const char *device,
                         const Case *settings, MeshSize size) {
    if (size.cells == 0)
        return (Estimate){};
    double rank_cells = size.cells / setup_total_ranks(setup);
    if (case_is_coupled(settings))
        return estimate_coupled_launch(device, settings, size.dimension, rank_cells);
    bool is_gpu = strcmp(device, "gpu") == 0;
    bool is_emulated = strcmp(device, "emulated") == 0;
    MemoryUse use = memory_model_predict(
        settings, size,
        (MemoryConfiguration){setup_total_ranks(setup), is_aos(setup), is_emulated});
    Estimate estimate = {.seconds =
                             estimate_seconds(machine, setup, device, settings, use, rank_cells)};
    if (strcmp(device, "outside") == 0)
        return estimate;
    estimate.rank_bytes = use.host_bytes + (is_gpu        ? GPU_PROCESS_BYTES
                                            : is_emulated ? EMULATED_PROCESS_BYTES
                                                          : PROCESS_BYTES);
    estimate.gpu_bytes = is_gpu ? use.layout_bytes : 0;
    FieldChoice fields = case_resolve_fields(&settings->output, size.boundary_faces > 0);
    estimate.field_bytes = fields == FIELDS_VOLUME || fields == FIELDS_ALL ? use.field_bytes : 0;
    return estimate;
}

double estimate_allowance(Estimate estimate, const Setup *setup) {
    if (setup->time_limit > 0)
        return setup->time_limit + SPARE_SECONDS;
    return estimate.seconds > 0 ? MARGIN * estimate.seconds + SPARE_SECONDS : 0;
}

bool check_machine_has(const Machine *machine, const Setup *setup, Error *error) {
    bool has_slurm = machine->launcher.scheduler == SCHEDULER_SLURM;
    int most = machine->launcher.max_nodes;
    if (most > 0 && setup->nodes > most)
        return fail(error, STATUS_NOT_RUN, "it needs %d nodes, and %s %s allows %d%s", setup->nodes,
                    machine->slurm.inside ? "this allocation on"
                    : has_slurm           ? "the queue of"
                                          : "the profile",
                    machine->name, most, has_slurm ? "" : "; for a cluster, try --machine slurm");
    // A workstation shares its cores among too many ranks, but Slurm would never start them.
    return !has_slurm || machine->cores_guessed ||
           !setup_is_oversubscribed(setup, machine->cores.count) ||
           fail(error, STATUS_NOT_RUN,
                "%d ranks of %d threads do not fit the %d usable cores of a node of %s",
                setup->ranks, setup->threads, machine->cores.count, machine->name);
}

bool check_memory_fits(const Machine *machine, const Setup *setup, Estimate estimate,
                       Error *error) {
    double on_node = estimate.rank_bytes * setup->ranks;
    if (machine->node.memory > 0 && on_node > machine->node.memory)
        return fail(
            error, STATUS_NOT_RUN,
            "it does not fit in memory: it needs about %s on each node, and node.memory is %s",
            bytes_text(on_node).text, bytes_text(machine->node.memory).text);
    double on_gpu = estimate.gpu_bytes * ceil(setup->ranks / fmax(machine->node.gpus, 1));
    return machine->node.gpu_memory == 0 || on_gpu <= machine->node.gpu_memory ||
           fail(error, STATUS_NOT_RUN,
                "it does not fit in memory: it needs about %s on each GPU, and node.gpu_memory is "
                "%s",
                bytes_text(on_gpu).text, bytes_text(machine->node.gpu_memory).text);
}
