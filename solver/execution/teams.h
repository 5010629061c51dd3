// Kernels in two phases, where the second reads what other threads of the same team wrote in the
// first. A barrier between them replaces a launch. For a device only.
#pragma once

#include <omp.h>

#include "solver/execution/device.h"
#include "solver/execution/execution.h"

// The phases that one launch runs.
enum { PHASE_FIRST = 1, PHASE_SECOND = 2, PHASE_BOTH = PHASE_FIRST | PHASE_SECOND };

// One launch of both phases or, unfused, one of each.
#define FOR_EACH_LAUNCH(phases, is_fused)                                                          \
    for (unsigned phases = (is_fused) ? PHASE_BOTH : PHASE_FIRST; phases;                          \
         phases = phases == PHASE_FIRST ? PHASE_SECOND : 0)

// Launches the statement that follows for each `team` below `team_count`, which must not be 0. All
// threads of a team run it. The other arguments are those of IN_PARALLEL_WITHIN. The emulated
// device takes the teams in turn, since its team-shared arrays are ordinary static ones.
#define FOR_EACH_TEAM(team, team_count, gpu_thread_count, max_threads, ...)                        \
    int team_size = device_begin_launch(gpu_thread_count);                                         \
    int grid_size = device_is_gpu() ? (int)(team_count) : 1;                                       \
    EXPANDED_PRAGMA(omp target teams num_teams(grid_size) thread_limit(max_threads)                \
                        is_device_ptr(__VA_ARGS__))                                                \
    PRAGMA(omp parallel num_threads(team_size))                                                    \
    for (uint32_t team = (uint32_t)omp_get_team_num(); team < (team_count);                        \
         team += (uint32_t)omp_get_num_teams())

// Divides `count` iterations among the threads of a team.
#define FOR_EACH_IN_TEAM(index, count)                                                             \
    NOT_UNROLLED                                                                                   \
    for (uint32_t index = (uint32_t)omp_get_thread_num(); index < (count);                         \
         index += (uint32_t)omp_get_num_threads())

#define TEAM_BARRIER() PRAGMA(omp barrier)

// Declares an uninitialised array of doubles that the threads of a team share.
#if defined(__NVPTX__) || defined(__AMDGCN__)
#define TEAM_ARRAY(name, count)                                                                    \
    [[clang::loader_uninitialized]] static double name[count];                                     \
    EXPANDED_PRAGMA(omp allocate(name) allocator(omp_pteam_mem_alloc))
#else
#define TEAM_ARRAY(name, count) static double name[count];
#endif
