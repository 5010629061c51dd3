// Reads what `lockstep predict` wrote into the folder "out".
#pragma once

#include <string.h>

#include "verify/tests/harness/support.h"

// The points of the nth series of this kind and variant. Release with json_decref.
static inline json_t *predicted_points(const char *kind, const char *variant, int nth) {
    Error error = {};
    json_t *record =
        record_read("out", &(RecordKind){"prediction.json", "lockstep-prediction", 1}, &error);
    assert_non_null(record);
    const json_t *all = json_object_get(record, "series");
    json_t *points = nullptr;
    for (size_t at = 0; at < json_array_size(all); at++) {
        const json_t *series = json_array_get(all, at);
        if (strcmp(record_text(series, "kind"), kind) == 0 &&
            strcmp(record_text(series, "variant"), variant) == 0 && nth-- == 0)
            points = json_incref(json_object_get(series, "points"));
    }
    json_decref(record);
    assert_non_null(points);
    return points;
}

static inline double figure(const json_t *points, size_t point, const char *name) {
    const json_t *value = json_object_get(json_array_get(points, point), name);
    assert_non_null(value);
    return json_is_boolean(value) ? json_is_true(value) : json_number_value(value);
}
