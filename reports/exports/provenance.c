#include "reports/exports/provenance.h"

// `facts` maps a name to the set of values that any run gave it.
static void note_fact(json_t *facts, const char *name, const char *value) {
    if (!json_object_get(facts, name))
        json_object_set_new(facts, name, json_object());
    json_object_set_new(json_object_get(facts, name), value, json_true());
}

static void note_texts(json_t *facts, json_t *object) {
    const char *name = nullptr;
    json_t *value = nullptr;
    json_object_foreach(object, name, value) {
        if (json_is_string(value))
            note_fact(facts, name, json_string_value(value));
        else
            note_texts(facts, value);
    }
}

static void note_point(json_t *facts, const PointResult *point) {
    for (size_t at = 0; at < point->launch_count; at++) {
        const json_t *run = point->launches[at].run;
        note_texts(facts, json_object_get(run, "provenance"));
        const json_t *device = json_object_get(run, "device");
        if (device && point_is_on(point, "gpu"))
            note_fact(facts, "gpu", record_text(device, "name"));
        if (record_text(device, "model")[0] && point_is_on(point, "gpu"))
            note_fact(facts, "gpu model", record_text(device, "model"));
    }
}

json_t *provenance_gather(const Results *results) {
    json_t *facts = json_object();
    note_fact(facts, "study", record_text(results->study, "file"));
    for (size_t index = 0; index < results->problem_count; index++)
        for (size_t at = 0; at < results->problems[index].point_count; at++)
            note_point(facts, &results->problems[index].points[at]);
    json_object_del(facts, "date"); // every run has its own, and the study's heads the page
    const char *name = nullptr;
    json_t *values = nullptr;
    json_object_foreach(facts, name, values) {
        json_t *list = json_array();
        for (void *at = json_object_iter(values); at; at = json_object_iter_next(values, at))
            json_array_append_new(list, json_string(json_object_iter_key(at)));
        json_object_iter_set_new(facts, json_object_key_to_iter(name), list);
    }
    return facts;
}
