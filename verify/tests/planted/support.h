// For tests that run two solvers, into the folders "a" and "b", and ask `lockstep diff` about them.
#pragma once

#include "verify/search/search.h"

#include "verify/tests/harness/support.h"

// Two shock tubes in 2D, between walls. Cells are numbered along x. Far from the diaphragms, as at
// cells 20 and 60, the momentum is so small that no rounding hides one ULP of pressure.
#define TUBE                                                                                       \
    "[mesh]\nshape = quad\ndivisions = 40 5 1\nsize = 2 0.25 1\nperiodic = x\n"                    \
    "[flow]\ninitial = sod\nequations = euler\n[boundaries]\nymin = slip-wall\nymax = slip-wall\n" \
    "[scheme]\norder = 3\n[time]\nsteps = 3\n"
#define VORTEX                                                                                     \
    "[mesh]\nshape = hybrid\ncells = 300\njitter = 0.15\n[scheme]\norder = 3\n[time]\nsteps = 3\n"

extern const char PLANTED_SOLVER[];

typedef struct {
    const char *build;    // a subfolder of this one; null for this one
    const char *solver;   // such as "aos-cpu"; null for flat-cpu
    int ranks;            // 0 for 1
    const char *settings; // with spaces between them
    const char *restart;
    bool fails;
} Way;

// Runs case.ini. The folder is replaced.
void solve(const char *folder, Way way);
#define SOLVE(folder, ...) solve(folder, (Way){__VA_ARGS__})

// For all later runs of the planted build; null for none.
void plant(const char *fault);

// Runs `lockstep diff a b`, expects the exit code and the outcome, and returns the finding.
json_t *diff(int code, const char *outcome, const char *option);

void expect_number(const json_t *object, const char *name, double expected);
void expect_moment(const json_t *finding, int step, int stage, const char *kernel);
// Of the finding's two values.
double found_value(const json_t *finding, size_t side);
// Whether the runs' provenance differs in this.
bool names_difference(const json_t *finding, const char *name);
