#include "bench/prediction/extrapolate.h"

#include <math.h>

#include "solver/domain/partition_limits.h"

enum { FEWEST_PARTS = 64, FEWEST_NODES = 8 };

int sample_fewest_parts(int ranks, int ranks_per_node) {
    return (int)fmin(ranks, fmax(FEWEST_PARTS, FEWEST_NODES * ranks_per_node));
}

int sample_part_count(double sample_cells, double cells, int ranks, int ranks_per_node) {
    double alike = round(sample_cells / cells * ranks);
    double parts = fmin(ranks, fmax(alike, sample_fewest_parts(ranks, ranks_per_node)));
    double most = sample_cells > 0 ? sample_cells / (double)FEWEST_CELLS_TO_PARTITION : parts;
    return (int)fmax(1, fmin(parts, most));
}

// `rim_share` is how much of the rim's work would be the part's anyway: half, for faces, which
// both their ranks compute.
static void scale_phase(Work *inner, Work *rim, double rim_share, double volume, double surface) {
    double whole = (inner->amount + rim_share * rim->amount) * volume;
    rim->amount = fmin(rim->amount * surface, whole / rim_share);
    inner->amount = fmax(0, whole - rim_share * rim->amount);
    if (inner->batches == 0 && inner->amount > 0)
        inner->batches = rim->batches;
}

void workload_scale(Workload *workload, double factor) {
    double surface = pow(factor, 1 - 1.0 / workload->dimension);
    for (Part *part = workload->parts; part < workload->parts + workload->part_count; part++) {
        part->cells *= factor;
        part->boundary.amount *= surface;
        for (Phase phase = 0; phase < PHASES; phase++)
            scale_phase(&part->inner[phase], &part->rim[phase], phase == PHASE_FLUX ? 0.5 : 1,
                        factor, surface);
    }
    for (Phase phase = 0; phase < PHASES; phase++)
        for (size_t at = 0; at < workload->message_count[phase]; at++)
            workload->messages[phase][at].bytes *= surface;
}
