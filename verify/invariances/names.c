#include "verify/invariances/names.h"

#include <string.h>

static const struct {
    const char *name, *meaning;
} INVARIANCES[INVARIANCE_COUNT] = {
    [INVARIANCE_RERUN] = {"rerun", "the same launch again"},
    [INVARIANCE_LAYOUT] = {"layout", "memory layout and SIMD width"},
    [INVARIANCE_GPU] = {"gpu", "CPU against a real GPU"},
    [INVARIANCE_EMULATED] = {"emulated", "CPU against the emulated device"},
    [INVARIANCE_RANKS] = {"ranks", "number of ranks or nodes"},
    [INVARIANCE_THREADS] = {"threads", "number of threads"},
    [INVARIANCE_PARTITION] = {"partition", "another cut of the mesh"},
    [INVARIANCE_COMPILER] = {"compiler", "another compiler or other flags"},
    [INVARIANCE_RESTART] = {"restart", "restart on another rank count"},
    [INVARIANCE_INSTRUMENTS] = {"instruments", "instrumentation on and off"},
    [INVARIANCE_BASELINE] = {"baseline", "today against the stored baseline"},
};

const char *invariance_name(size_t invariance) {
    return invariance < INVARIANCE_COUNT ? INVARIANCES[invariance].name : nullptr;
}

const char *invariance_meaning(Invariance invariance) {
    return INVARIANCES[invariance].meaning;
}

json_t *invariances_to_json(InvarianceSet set) {
    json_t *names = json_array();
    for (Invariance at = 0; at < INVARIANCE_COUNT; at++)
        if (set_has(set, at))
            json_array_append_new(names, json_string(invariance_name(at)));
    return names;
}

InvarianceSet invariances_from_json(const json_t *names) {
    InvarianceSet set = 0;
    for (size_t index = 0; index < json_array_size(names); index++) {
        const char *name = json_string_value(json_array_get(names, index));
        for (Invariance at = 0; name && at < INVARIANCE_COUNT; at++)
            set |= strcmp(name, invariance_name(at)) == 0 ? set_of(at) : 0;
    }
    return set;
}
