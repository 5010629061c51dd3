// Named ranges for the GPU vendors' profilers. Both kinds are found at run time, so a build needs
// neither vendor's software. Starts no MPI.
#pragma once

typedef enum { MARKER_ROCTX, MARKER_NVTX, MARKER_KINDS } MarkerKind;

typedef struct {
    int (*push)(const char *name); // null if this kind is unavailable
    int (*pop)(void);
    char detail[512]; // the library that takes the ranges, or why none does
} Marker;

// Takes a roctx that the process holds already, as under rocprofv3. With `may_load` it also opens
// one that is only installed.
Marker roctx_find(bool may_load);
// Takes the tool that NVTX_INJECTION64_PATH names, as under Nsight Systems.
Marker nvtx_find(void);

// `function` of a loaded library takes the ranges: names that library.
void marker_name_library(Marker *marker, void *function);
