#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "solver/base/index.h"
#include "solver/instruments/markers.h"

// rocprofiler-sdk's, then roctracer's.
static const char *const LIBRARIES[] = {"librocprofiler-sdk-roctx.so", "libroctx64.so",
                                        "libroctx64.so.4"};

static bool take_from(void *library, Marker *marker) {
    // The names without the A are macros.
    void *push = dlsym(library, "roctxRangePushA");
    void *pop = dlsym(library, "roctxRangePop");
    if (!push || !pop)
        return false;
    marker->push = (int (*)(const char *))push;
    marker->pop = (int (*)(void))pop;
    marker_name_library(marker, push);
    return true;
}

// A library is never closed: a profiler writes its records from it at exit.
static bool take_from_file(const char *name, int flags, Marker *marker) {
    void *library = dlopen(name, RTLD_NOW | flags);
    return library && take_from(library, marker);
}

Marker roctx_find(bool may_load) {
    Marker marker = {};
    const char *chosen = getenv("LOCKSTEP_ROCTX_LIBRARY");
    if (chosen && *chosen) {
        if (!take_from_file(chosen, 0, &marker))
            snprintf(marker.detail, sizeof marker.detail,
                     "LOCKSTEP_ROCTX_LIBRARY: %s cannot be opened, or is no roctx library", chosen);
        return marker;
    }
    // rocprofv3 preloads its library to override the old one, which a handle of ours would miss.
    if (take_from(RTLD_DEFAULT, &marker))
        return marker;
    for (size_t at = 0; at < COUNT_OF(LIBRARIES); at++)
        if (take_from_file(LIBRARIES[at], may_load ? 0 : RTLD_NOLOAD, &marker))
            return marker;
    snprintf(marker.detail, sizeof marker.detail, "%s",
             may_load ? "no roctx library is on the library path; set LOCKSTEP_ROCTX_LIBRARY"
                      : "no roctx library is loaded; instruments.markers = yes looks for one");
    return marker;
}

void marker_name_library(Marker *marker, void *function) {
    Dl_info found = {};
    dladdr(function, &found);
    snprintf(marker->detail, sizeof marker->detail, "%s", found.dli_fname ? found.dli_fname : "");
}
