#include <papi.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/instruments/event_set.h"

enum { CPU_COMPONENT = 0 };

static const char *cause_of(int code) {
    if (code == PAPI_OK)
        return nullptr;
    const char *text = PAPI_strerror(code);
    return text ? text : "unknown PAPI error";
}

// OpenMP's thread number would not do: PAPI needs an id that no other thread ever has.
static unsigned long thread_id(void) {
    return (unsigned long)pthread_self();
}

const char *event_library_start(void) {
    int version = PAPI_library_init(PAPI_VER_CURRENT);
    if (version != PAPI_VER_CURRENT)
        return version < 0 ? cause_of(version) : "the PAPI library is not the one built against";
    return cause_of(PAPI_thread_init(thread_id));
}

void event_library_stop(void) {
    PAPI_shutdown();
}

const char *event_set_create(EventSet *set) {
    *set = (EventSet){.handle = PAPI_NULL};
    return cause_of(PAPI_create_eventset(&set->handle));
}

// These happen in the operating system's kernel, which PAPI leaves out unless told otherwise: they
// would always read zero.
static bool needs_kernel_mode(const char *name) {
    return (strcasestr(name, "SWITCHES") || strcasestr(name, "MIGRATIONS") ||
            strcasecmp(name, "perf::CS") == 0) &&
           !strcasestr(name, ":k");
}

static const char *find_event(const char *name, int *code) {
    char *full = format_text("%s%s", name, needs_kernel_mode(name) ? ":u=1:k=1" : "");
    const char *cause = cause_of(PAPI_event_name_to_code(full, code));
    free(full);
    const PAPI_component_info_t *cpu = PAPI_get_component_info(CPU_COMPONENT);
    if (cause && cpu && cpu->disabled && cpu->disabled_reason[0])
        return cpu->disabled_reason; // such as perf_event_paranoid
    if (!cause && PAPI_get_event_component(*code) != CPU_COMPONENT)
        return "not an event of a processor's thread";
    return cause;
}

// PAPI's queries accept events that a virtual machine cannot count, so this tries to.
static const char *try_counting(const EventSet *set) {
    int code = PAPI_start(set->handle);
    if (code != PAPI_OK)
        return cause_of(code);
    long long *values = NEW(long long, set->count + 1);
    code = PAPI_read(set->handle, values);
    int stopped = PAPI_stop(set->handle, values);
    free(values);
    return cause_of(code != PAPI_OK ? code : stopped);
}

const char *event_set_add(EventSet *set, const char *name) {
    int code = 0;
    const char *cause = find_event(name, &code);
    if (!cause)
        cause = cause_of(PAPI_add_event(set->handle, code));
    if (cause)
        return cause;
    cause = try_counting(set);
    if (cause)
        PAPI_remove_event(set->handle, code);
    else
        set->count++;
    return cause;
}

const char *event_set_start(EventSet *set) {
    return cause_of(PAPI_start(set->handle));
}

const char *event_set_read(const EventSet *set, long long *values) {
    return cause_of(PAPI_read(set->handle, values));
}

void event_set_free(EventSet *set) {
    if (set->count > 0)
        PAPI_stop(set->handle, nullptr);
    PAPI_cleanup_eventset(set->handle);
    PAPI_destroy_eventset(&set->handle);
    PAPI_unregister_thread();
}
