#include "verify/search/differences.h"

#include <stdlib.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"

// `facts` maps each name to its two values. A member of an object is named "OBJECT.MEMBER".
static void note(json_t *facts, size_t side, const char *name, json_t *value) {
    const char *key = nullptr;
    json_t *member = nullptr;
    json_object_foreach(value, key, member) {
        char *longer = format_text("%s%s%s", name, name[0] ? "." : "", key);
        note(facts, side, longer, member);
        free(longer);
    }
    if (!value || json_is_object(value) || json_is_null(value))
        return;
    if (!json_object_get(facts, name))
        json_object_set_new(facts, name, json_pack("[ss]", "", ""));
    char *text = json_is_string(value) ? nullptr : json_dumps(value, JSON_ENCODE_ANY);
    json_array_set_new(json_object_get(facts, name), side,
                       text ? json_string(text) : json_incref(value));
    free(text);
}

static void note_run(json_t *facts, size_t side, const json_t *run) {
    static const char *const NAMED[] = {"variant", "device",    "nodes",        "ranks",
                                        "threads", "lanes",     "cells",        "partition_hash",
                                        "restart", "mesh_hash", "operator_hash"};
    // Their members' names say enough.
    static const char *const UNNAMED[] = {"settings", "output_settings", "provenance"};
    for (size_t at = 0; at < COUNT_OF(UNNAMED); at++)
        note(facts, side, "", json_object_get(run, UNNAMED[at]));
    note(facts, side, "executable",
         json_object_get(json_object_get(run, "invocation"), "executable"));
    for (size_t at = 0; at < COUNT_OF(NAMED); at++)
        note(facts, side, NAMED[at], json_object_get(run, NAMED[at]));
}

json_t *provenance_differences(const json_t *first, const json_t *second) {
    json_t *facts = json_object();
    note_run(facts, 0, first);
    note_run(facts, 1, second);
    json_object_del(facts, "date");
    json_t *differences = json_array();
    const char *name = nullptr;
    json_t *values = nullptr;
    json_object_foreach(facts, name, values) {
        if (!json_equal(json_array_get(values, 0), json_array_get(values, 1)))
            json_array_append_new(differences,
                                  json_pack("{ss sO}", "name", name, "values", values));
    }
    json_decref(facts);
    return differences;
}
