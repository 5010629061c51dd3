// PAPI turns off even the kernel's software events on a processor that libpfm does not know.
// Preloaded there, this presents those events as the processor's own. The counting is still PAPI's
// and Linux's.
#include <dlfcn.h>
#include <string.h>

// The start of libpfm's pfm_pmu_info_t.
typedef struct {
    const char *name, *description;
    size_t size;
    int pmu, type, events, first_event, longest_encoding, counters, fixed_counters;
} PmuInfo;

enum { TYPE_CORE = 1 };

int pfm_get_pmu_info(int pmu, PmuInfo *info) {
    int result = ((int (*)(int, PmuInfo *))dlsym(RTLD_NEXT, "pfm_get_pmu_info"))(pmu, info);
    if (result == 0 && strcmp(info->name, "perf") == 0) {
        info->type = TYPE_CORE;
        info->counters = 8;
        info->fixed_counters = 0;
    }
    return result;
}
