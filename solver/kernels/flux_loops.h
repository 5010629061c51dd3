// The loops of the flux. Each path is a loop of its own, so that the fast ones do not carry the
// registers of the general one.
#pragma once

#include "solver/kernels/flux.h"
#include "solver/kernels/kernels.h"

// One loop takes the faces of both shapes that a mesh can have.
static constexpr FaceShape FIRST_SHAPE = DIMENSION == 2 ? FACE_EDGE : FACE_TRIANGLE;
static constexpr FaceShape SECOND_SHAPE = FACE_QUADRILATERAL;

// Faces of one shape, divided into chunks: a team's faces on a device, and LANES on the host.
typedef struct {
    Range faces;
    FaceShape shape;
    FaceKind kind;
    uint32_t chunk; // index within these faces
} FaceChunk;

#ifdef LOCKSTEP_OFFLOAD
#include "solver/execution/teams.h"

// A thread takes one point of a face. In the second phase it takes one variable of a face, and adds
// the points in the host's order.
INLINE void compute_chunk_fluxes(const Store *store, FaceChunk chunk, uint32_t team,
                                 unsigned phases, FluxCall call, bool usual, bool viscous) {
    FORGET_MEMORY();
    const Layout *layout = &store->layout;
    uint32_t points = (uint32_t)store->face_rules[chunk.shape].count;
    uint32_t face_count = TEAM_THREADS / points;
    uint32_t first_face = (uint32_t)chunk.faces.first + chunk.chunk * face_count;
    uint32_t faces_left = (uint32_t)(chunk.faces.first + chunk.faces.count) - first_face;
    face_count = faces_left < face_count ? faces_left : face_count;
    uint32_t width = call.scalar_sheet > 0 ? 2 * VARIABLES : VARIABLES;
    TEAM_ARRAY(flow_point_fluxes, TEAM_THREADS * VARIABLES)
    TEAM_ARRAY(general_point_fluxes, TEAM_THREADS * 2 * VARIABLES)
    // [face_count][points][width]
    double *fluxes = phases != PHASE_BOTH
                         ? store->point_fluxes + (size_t)team * TEAM_THREADS * width
                     : usual ? flow_point_fluxes
                             : general_point_fluxes;
    FOR_EACH_IN_TEAM (index, phases & PHASE_FIRST ? face_count * points : 0) {
        FORGET_MEMORY();
        Item item = item_at(0, first_face + index / points);
        if (call.repeat && !face_needs_repeating(layout, item, chunk.kind))
            continue;
        real flux[2 * VARIABLES];
        flux_item(store, item, item, chunk.shape, (int)(index % points), 1, call, usual, viscous,
                  flux);
        for (uint32_t entry = 0; entry < width; entry++)
            fluxes[index * width + entry] = flux[entry];
    }
    TEAM_BARRIER();
    FOR_EACH_IN_TEAM (index, phases & PHASE_SECOND ? face_count * width : 0) {
        uint32_t face = index / width;
        uint32_t entry = index % width;
        if (call.repeat && !face_needs_repeating(layout, item_at(0, first_face + face), chunk.kind))
            continue;
        double sum = -0.0;
        NOT_UNROLLED
        for (uint32_t point = 0; point < points; point++)
            sum += fluxes[(face * points + point) * width + entry];
        cell_record(layout, RECORD_FLUX, VARIABLES, entry < VARIABLES ? 0 : call.scalar_sheet,
                    (local_index)(first_face + face))[entry % VARIABLES] = sum;
    }
    TEAM_BARRIER(); // the team's next chunk, if it has one, reuses the array
}

#define FOR_EACH_CHUNK(max_threads)                                                                \
    FOR_EACH_TEAM(index, chunk_count, TEAM_THREADS, max_threads, store)

#else

INLINE void compute_chunk_fluxes(const Store *store, FaceChunk chunk, uint32_t, unsigned,
                                 FluxCall call, bool usual, bool viscous) {
    const Layout *layout = &store->layout;
    Item item = item_at(chunk.faces.first / BLOCK, chunk.chunk);
    if (call.repeat && !face_needs_repeating(layout, item, chunk.kind))
        return;
    local_index first_face = (local_index)chunk.chunk * LANES;
    Item next =
        item_at(chunk.faces.first / BLOCK, chunk.chunk + (first_face + LANES < chunk.faces.count));
    real sum[2 * VARIABLES];
    flux_item(store, item, next, chunk.shape, 0, store->face_rules[chunk.shape].count, call, usual,
              viscous, sum);
    local_index faces[LANES];
    for (int lane = 0; lane < LANES; lane++)
        faces[lane] = chunk.faces.first + first_face + lane;
    scatter(flux_rows(layout, 0, faces), 0, VARIABLES, sum);
    if (call.scalar_sheet > 0)
        scatter(flux_rows(layout, call.scalar_sheet, faces), 0, VARIABLES, sum + VARIABLES);
}

#define FOR_EACH_CHUNK(max_threads)                                                                \
    IN_PARALLEL(store)                                                                             \
    for (uint32_t index = 0; index < chunk_count; index++)

#endif

// The chunks of the first shape come first.
INLINE FaceChunk get_face_chunk(uint32_t index, uint32_t first_chunk_count, Range first_faces,
                                Range second_faces, FaceKind kind) {
    if (index < first_chunk_count)
        return (FaceChunk){first_faces, FIRST_SHAPE, kind, index};
    return (FaceChunk){second_faces, SECOND_SHAPE, kind, index - first_chunk_count};
}

// Scalars are arguments of a launch, where a structure would need a transfer of its own.
#define FLUX_LOOP(max_threads, ...)                                                                \
    FOR_EACH_CHUNK(max_threads)                                                                    \
    compute_chunk_fluxes(store,                                                                    \
                         get_face_chunk(index, first_chunk_count,                                  \
                                        (Range){first_start, first_count},                         \
                                        (Range){second_start, second_count}, kind),                \
                         index, phases, __VA_ARGS__)

static void INSTANCE(launch_fluxes)(const Store *host, FaceBatch batch, int scalar_sheet,
                                    unsigned phases) {
    const Store *store = host->on_device;
    local_index first_start = batch.faces[FIRST_SHAPE].first;
    local_index first_count = batch.faces[FIRST_SHAPE].count;
    local_index second_start = batch.faces[SECOND_SHAPE].first;
    local_index second_count = batch.faces[SECOND_SHAPE].count;
    uint32_t first_chunk_count = count_face_chunks(first_count, &host->face_rules[FIRST_SHAPE]);
    uint32_t chunk_count =
        first_chunk_count + count_face_chunks(second_count, &host->face_rules[SECOND_SHAPE]);
    if (chunk_count == 0)
        return;
    FaceKind kind = batch.kind;
    bool repeat = batch.repeat;
    double time = batch.time;
    [[maybe_unused]] unsigned loop = kind == FACES_BOUNDARY || repeat
                                         ? 0
                                         : flux_loop(&host->scheme, host->sizes, host->gas.viscous);
#if HAS_USUAL_KERNELS && COMPILES(LOOP_VISCOUS_FLUX)
    if (loop == LOOP_VISCOUS_FLUX) {
        FLUX_LOOP(GPU_FLUX_THREADS, (FluxCall){}, true, true);
        return;
    }
#endif
#if HAS_USUAL_KERNELS && COMPILES(LOOP_INVISCID_FLUX)
    if (loop == LOOP_INVISCID_FLUX) {
        FLUX_LOOP(GPU_FLUX_THREADS, (FluxCall){}, true, false);
        return;
    }
#endif
    FLUX_LOOP(384, (FluxCall){kind == FACES_BOUNDARY, repeat, scalar_sheet, time}, false,
              store->gas.viscous);
}

// Each sheet of scalars needs the flow's mass flux at every point, so each computes it again.
static void INSTANCE(fluxes)(const Store *host, FaceBatch batch) {
    for (int sheet = host->sizes.scalars > 0; sheet <= host->sizes.scalar_sheets; sheet++) {
#ifdef LOCKSTEP_OFFLOAD
        FOR_EACH_LAUNCH (phases, host->is_fused)
            INSTANCE(launch_fluxes)(host, batch, sheet, phases);
#else
        INSTANCE(launch_fluxes)(host, batch, sheet, 0);
#endif
    }
}
