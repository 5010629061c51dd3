// A kernel's output by global cell or face, spread over the ranks in the order of a dump. All calls
// are collective.
#pragma once

#include "solver/simulation/simulation.h"
#include "solver/trace/dump.h"

typedef enum {
    OUTPUT_STATE,
    OUTPUT_HALO_AVERAGES,
    OUTPUT_RECONSTRUCTION,
    OUTPUT_GRADIENTS,
    OUTPUT_HALO_POLYNOMIALS,
    OUTPUT_HALO_GRADIENTS,
    OUTPUT_FLUX,
    OUTPUT_BOUNDARY,
    OUTPUT_CASCADE_CHECK,
    OUTPUT_HALO_LEVELS,
    OUTPUT_CASCADE_DEMOTION,
    OUTPUT_UPDATE,
    OUTPUT_RESTORE,
    OUTPUT_TIME_STEP,
    KERNEL_OUTPUTS
} KernelOutput;

typedef enum { OVER_CELLS, OVER_INNER_FACES, OVER_BOUNDARY_FACES, OVER_NOTHING } Extent;

typedef struct {
    const char *name;
    CellRecord record;
    Extent extent;
    size_t exchange; // offset in Simulation of the halo whose ghosts count too; 0 for none
} KernelOutputKind;

extern const KernelOutputKind KERNEL_OUTPUT_KINDS[KERNEL_OUTPUTS];

static inline const Exchange *output_exchange(const Simulation *simulation,
                                              const KernelOutputKind *kind) {
    return (const Exchange *)((const char *)simulation + kind->exchange);
}

typedef struct {
    const Simulation *simulation;
    const KernelOutputKind *kind;
    int width;
    size_t count;
    char *rows; // [count] of DumpRow; release with free()
} Snapshot;

Snapshot snapshot_take(const Simulation *simulation, KernelOutput output);
// Of the places and their values, but not of ranks or positions.
Hash snapshot_hash(const Snapshot *snapshot);
bool snapshot_write(const Snapshot *snapshot, int64_t step, const char *folder, const char *name,
                    Error *error);
