// A search under way: what its parts share.
#pragma once

#include "verify/search/search.h"

typedef struct {
    const Search *search;
    json_t *runs[SIDES]; // run.json of the runs that are compared
    json_t *finding;
    char *reruns[SIDES];  // each side's latest, as an absolute folder
    bool unusable[SIDES]; // a rerun has failed, or was not the same run
} Inquiry;

// What a rerun is to leave, as the keys of [trace] say. It always leaves step hashes.
typedef struct {
    const char *name;  // of its folder
    int64_t last_step; // -1 for the run's own
    int64_t step, dump;
    bool states; // and, on side B, the difference field
    int64_t states_every;
} Round;

static inline char side_letter(int side) {
    return side == SIDE_A ? 'A' : 'B';
}

bool side_failed(const Inquiry *inquiry, int side);
int64_t side_first_step(const Inquiry *inquiry, int side);
int64_t side_last_step(const Inquiry *inquiry, int side);
// Whether both runs have this hash, and theirs differ.
bool hashes_differ(const Inquiry *inquiry, const char *key);

typedef enum { RERUN_IMPOSSIBLE, RERUN_REPEATS, RERUN_DEPARTS } RerunEnd;

// Runs a side again, and holds it against its first run. Unless it repeats, a note says why.
RerunEnd inquiry_rerun(Inquiry *inquiry, int side, Round round);
// Takes the difference field out of B's latest rerun, if it left one at that step.
void inquiry_keep_field(Inquiry *inquiry, int64_t step);

[[gnu::format(printf, 2, 3)]] void inquiry_note(Inquiry *inquiry, const char *format, ...);
[[gnu::format(printf, 3, 4)]] void inquiry_conclude(Inquiry *inquiry, const char *outcome,
                                                    const char *format, ...);

// The two kinds of search. Each concludes.
void search_for_first_bit(Inquiry *inquiry);
void search_within_tolerance(Inquiry *inquiry);
