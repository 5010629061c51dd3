#include "solver/output/changed_settings.h"

#include <stdio.h>
#include <string.h>

#include "solver/base/collective.h"

static const char *get_setting(const json_t *settings, const char *name) {
    const char *value = json_string_value(json_object_get(settings, name));
    return value ? value : "none";
}

// Other settings are allowed, such as a higher order, but are never taken up in silence. A formula
// or a boundary may be named on one side only.
json_t *list_changed_settings(MPI_Comm comm, const Case *settings, json_t *checkpoint_settings) {
    json_t *changed = json_object();
    json_t *current = case_deciding_settings(settings);
    json_t *both = json_copy(current);
    json_object_update_missing(both, checkpoint_settings);
    const char *name = nullptr;
    json_t *value = nullptr;
    json_object_foreach(both, name, value) {
        const char *now = get_setting(current, name);
        const char *then = get_setting(checkpoint_settings, name);
        if (strcmp(now, then) == 0)
            continue;
        json_object_set_new(changed, name, json_string(then));
        if (comm_rank(comm) == 0)
            printf("%s is now %s; the checkpoint has %s\n", name, now, then);
    }
    json_decref(both);
    json_decref(current);
    return changed;
}

bool is_case_changed(const json_t *changed_settings) {
    static const char *const NEUTRAL_KEYS[] = {"time.steps", "time.end", "time.warmup_steps",
                                               "output.history_every", "mesh.file"};
    size_t neutral_count = 0;
    for (size_t index = 0; index < COUNT_OF(NEUTRAL_KEYS); index++)
        neutral_count += json_object_get(changed_settings, NEUTRAL_KEYS[index]) != nullptr;
    return json_object_size(changed_settings) > neutral_count;
}
