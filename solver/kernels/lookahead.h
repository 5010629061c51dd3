// While a processor fits one block, it fetches the next one's operators, at an even pace. Fetching
// them a fixed distance ahead of their use would leave memory idle during gathers and blends, and
// ask too much of it in between.
#pragma once

#include "solver/kernels/rows.h"

// A beat is the gather or one pass of one member. It can fetch this many cache lines, which were
// tuned for the 40 sums that a pass has for each variable with AVX-512.
#define BEAT_LINES(tuned) (((tuned) * LANES * TERMS_PER_PASS + 39) / 40)
enum {
    CENTRAL_LINES = BEAT_LINES(DEGREE < 3    ? 1
                               : DEGREE == 3 ? 2
                                             : 4),
    SECTOR_LINES = BEAT_LINES(2),
};

typedef struct {
    const char *next;
    size_t stride; // bytes a beat
} Stream;

typedef struct {
    Stream central, sectors;
} Lookahead;

INLINE void fetch_from(Stream *stream, int lines) {
    prefetch_bytes(stream->next, (size_t)lines * CACHE_LINE);
    stream->next += stream->stride;
}

INLINE void look_ahead(Lookahead *ahead) {
    if (ON_DEVICE)
        return;
    fetch_from(&ahead->central, CENTRAL_LINES);
    fetch_from(&ahead->sectors, SECTOR_LINES);
}

INLINE int beats_of(int members, int unknowns) {
    return members * (1 + (unknowns + TERMS_PER_PASS - 1) / TERMS_PER_PASS);
}

INLINE Stream stream_after(const void *part, int bytes, int beats, int lines) {
    int stride = bytes / (beats + 1) + 1;
    return (Stream){(const char *)part + bytes,
                    (size_t)(stride < lines * CACHE_LINE ? stride : lines * CACHE_LINE)};
}

// The next block follows this one in memory, and is taken to be of the same size.
INLINE Lookahead lookahead_start(const Layout *layout, Item item, int unknowns,
                                 int sector_unknowns) {
    BlockShape shape = block_shape(layout, item.block);
    int in_sectors = shape.sectors * shape.sector_members;
    int beats = beats_of(shape.members, unknowns) + beats_of(in_sectors, sector_unknowns);
    return (Lookahead){
        stream_after(CELL_PART(const double, layout, item, PART_CENTRAL),
                     shape.members * unknowns * (int)sizeof(real), beats, CENTRAL_LINES),
        stream_after(CELL_PART(const float, layout, item, PART_SECTOR),
                     in_sectors * sector_unknowns * (int)sizeof(real) / 2, beats, SECTOR_LINES)};
}
