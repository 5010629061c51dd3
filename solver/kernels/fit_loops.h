// The loops of the reconstruction. Each path is a loop of its own, so that the fast ones do not
// carry the registers of the general one.
#pragma once

#include "solver/kernels/kernels.h"
#include "solver/kernels/reconstruct.h"
#include "solver/kernels/refine.h"

#ifdef LOCKSTEP_OFFLOAD
#include "solver/execution/teams.h"

enum {
    // A team has a thread for each variable of this many cells: a whole number of warps or
    // wavefronts.
    TEAM_CELLS = GPU_WAVE_SIZE,
    TEAM_FITS = TEAM_CELLS * VARIABLES,
    HAS_STASH = GPU_STASH && HAS_USUAL_KERNELS && DEGREE > 0,
};

// A cell's variables are neighbouring threads, so that its operators are fetched once. The
// positivity limiter needs all of them, and is the second phase.
INLINE void reconstruct_team(const Store *store, local_index first_block, uint32_t item_total,
                             uint32_t team, unsigned phases, Path path) {
    FORGET_MEMORY();
    uint32_t first_item = team * TEAM_CELLS;
    uint32_t cell_count =
        item_total - first_item < TEAM_CELLS ? item_total - first_item : TEAM_CELLS;
    uint32_t sheets = path == PATH_GENERAL ? (uint32_t)polynomial_sheets(store) : 1;
    TEAM_ARRAY(stash, HAS_STASH ? UNKNOWNS * TEAM_FITS : 1)
    FOR_EACH_IN_TEAM (index, phases & PHASE_FIRST ? cell_count * VARIABLES * sheets : 0) {
        FORGET_MEMORY();
        Item item = item_at(first_block, first_item + index / (VARIABLES * sheets));
        int sheet = (int)(index / VARIABLES % sheets);
        if (has_cells(store, item) && sheet_is_fitted(store, item, sheet))
            reconstruct_item(store, item, sheet, (int)(index % VARIABLES), path,
                             HAS_STASH && path != PATH_GENERAL ? (Stash){stash + index, TEAM_FITS}
                                                               : (Stash){});
    }
    TEAM_BARRIER();
    FOR_EACH_IN_TEAM (index, phases & PHASE_SECOND ? cell_count : 0) {
        Item item = item_at(first_block, first_item + index);
        if (has_cells(store, item))
            limit_item(store, item);
    }
}

#define FIT_LOOP(max_threads, path)                                                                \
    uint32_t team_count = (items + TEAM_CELLS - 1) / TEAM_CELLS;                                   \
    FOR_EACH_TEAM(team, team_count, TEAM_FITS, max_threads, store)                                 \
    reconstruct_team(store, first, items, team, phases, path)

#else

INLINE void reconstruct_and_limit(const Store *store, Item item, Path path) {
    for (int sheet = 0; sheet < (path == PATH_GENERAL ? polynomial_sheets(store) : 1); sheet++)
        if (sheet_is_fitted(store, item, sheet))
            reconstruct_item(store, item, sheet, 0, path, (Stash){});
    if (needs_refining(&store->scheme))
        refine_item(store, item);
    else
        limit_item(store, item);
}

#define FIT_LOOP(max_threads, path)                                                                \
    IN_PARALLEL(store)                                                                             \
    for (uint32_t index = 0; index < items; index++)                                               \
    reconstruct_and_limit(store, item_at(first, index), path)

#endif

// `phases` is for a device.
static void INSTANCE(fit)(const Store *host, Range blocks, [[maybe_unused]] unsigned phases) {
    const Store *store = host->on_device;
    local_index first = blocks.first;
    uint32_t items = item_count(blocks);
    unsigned loop = fit_loop(&host->scheme, host->sizes);
#if HAS_USUAL_KERNELS && COMPILES(LOOP_QUADRATIC_FIT)
    if (loop == LOOP_QUADRATIC_FIT) {
        FIT_LOOP(GPU_FIT_THREADS, PATH_QUADRATIC);
    }
#endif
#if HAS_USUAL_KERNELS && DEGREE > 1 && COMPILES(LOOP_LINEAR_FIT)
    if (loop == LOOP_LINEAR_FIT) {
        FIT_LOOP(GPU_FIT_THREADS, PATH_LINEAR);
    }
#endif
#if COMPILES(LOOP_GENERAL_FIT)
    if (loop == LOOP_GENERAL_FIT) {
        FIT_LOOP(384, PATH_GENERAL);
    }
#endif
}

static void INSTANCE(reconstruct)(const Store *host, Range blocks) {
#ifdef LOCKSTEP_OFFLOAD
    if (!needs_refining(&host->scheme)) {
        FOR_EACH_LAUNCH (phases, host->is_fused)
            INSTANCE(fit)(host, blocks, phases);
        return;
    }
    // Refining is too long for a second phase, in which most of a team's threads are idle.
    INSTANCE(fit)(host, blocks, PHASE_FIRST);
    const Store *store = host->on_device;
    local_index first = blocks.first;
    uint32_t items = item_count(blocks);
    IN_PARALLEL(store)
    for (uint32_t index = 0; index < items; index++)
        if (has_cells(store, item_at(first, index)))
            refine_item(store, item_at(first, index));
#else
    INSTANCE(fit)(host, blocks, 0);
#endif
}

static void INSTANCE(demote)(const Store *host, Range blocks) {
    const Store *store = host->on_device;
    local_index first = blocks.first;
    uint32_t items = item_count(blocks);
    IN_PARALLEL(store)
    for (uint32_t index = 0; index < items; index++)
        if (has_cells(store, item_at(first, index)))
            demote_item(store, item_at(first, index));
}
