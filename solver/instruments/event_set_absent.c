// Stands in for event_set_papi.c in a build without PAPI.
#include "solver/instruments/event_set.h"

static const char CAUSE[] = "this build has no PAPI; install it and configure again";

const char *event_library_start(void) {
    return CAUSE;
}

void event_library_stop(void) {}

const char *event_set_create(EventSet *) {
    return CAUSE;
}

const char *event_set_add(EventSet *, const char *) {
    return CAUSE;
}

const char *event_set_start(EventSet *) {
    return CAUSE;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the real one writes them
const char *event_set_read(const EventSet *, long long *) {
    return CAUSE;
}

void event_set_free(EventSet *) {}
