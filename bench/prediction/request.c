#include "bench/prediction/request.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/case/case.h"
#include "solver/case/case_keys.h"

KEY_CHOICES(progress_name, [false] = "in-calls", [true] = "background")

#define FIELD(name) offsetof(Request, name)

static const Key ROWS[] = {
    {"network.latency", &KEY_REAL, FIELD(network.latency), "0", "seconds; 0 takes the profile's",
     .most = 1},
    {"network.bandwidth", &KEY_REAL, FIELD(network.bandwidth), "0",
     "bytes a second of one node; 0 takes the profile's", .most = 1e18},
    {"model.ranks_per_node", &KEY_INT, FIELD(ranks_per_node), "0", "0 chooses them", .most = 1024},
    {"model.progress", &KEY_CHOICE, FIELD(background_progress), "in-calls",
     "when MPI starts a message between nodes", .choice = progress_name},
    {"model.node_latency", &KEY_REAL, FIELD(within_node.latency), "5e-7",
     "seconds for a message within a node", .most = 1},
    {"model.node_bandwidth", &KEY_REAL, FIELD(within_node.bandwidth), "5e9",
     "bytes a second that a rank copies from another", .least = 1, .most = 1e18},
    {"model.launch_seconds", &KEY_REAL_LIMIT, FIELD(launch_seconds), "none",
     "to start a kernel or a copy on a GPU and wait for it; none takes the measured time",
     .most = 1},
    {"model.link_bandwidth", &KEY_REAL, FIELD(link_bandwidth), "2.5e10",
     "bytes a second between a GPU and its host", .least = 1, .most = 1e18},
    {"model.most_cells", &KEY_COUNT, FIELD(most_cells), "0",
     "largest mesh to partition; 0 goes by this machine", .most = 2e9},
    {"model.most_processes", &KEY_INT, FIELD(most_processes), "16",
     "up to this many ranks, find the very cut that a run gets", .least = 1, .most = 1024},
};
const KeyTable PREDICTION_KEYS = {ROWS, COUNT_OF(ROWS)};

// Marks a count, or the counts that double from the start of a range, and its end.
static bool read_item(const char **text, bool *wanted) {
    char *end = nullptr;
    long first = strtol(*text, &end, 10);
    long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
    if (first < 1 || last < first || last > MOST_NODES || !strchr(", ", *end))
        return false;
    for (long count = first; count < last; count *= 2)
        wanted[count] = true;
    wanted[last] = true;
    *text = end + strspn(end, ", ");
    return true;
}

static bool read_nodes(const char *list, Request *request, Error *error) {
    bool wanted[MOST_NODES + 1] = {};
    const char *rest = list;
    do {
        if (!read_item(&rest, wanted))
            return fail(error, STATUS_BAD_INPUT,
                        "--nodes must be counts from 1 to %d, as in 1,2,4 or 1-64, not '%s'",
                        MOST_NODES, list);
    } while (*rest);
    for (int count = 1; count <= MOST_NODES; count++)
        if (wanted[count])
            request->node_counts[request->node_count_total++] = count;
    return true;
}

static bool check_mesh_key(const IniEntry *entry, Error *error) {
    if (strcasecmp(entry->key, "divisions") == 0)
        return fail_at(error, entry->origin, 0, "give the size to predict for as mesh.cells");
    Case scratch = case_defaults();
    bool valid = keys_store(CASE_KEYS, entry, &scratch, error);
    case_free(&scratch);
    return valid;
}

static bool store_override(const IniEntry *entry, Request *request, Error *error) {
    bool of_mesh = strcasecmp(entry->section, "mesh") == 0;
    if (of_mesh || strcasecmp(entry->section, "boundaries") == 0) {
        ini_file_add(&request->mesh_keys, entry, entry->section, entry->key, entry->value);
        return !of_mesh || check_mesh_key(entry, error);
    }
    char *name = format_text("%s.%s", entry->section, entry->key);
    bool of_case = keys_find(CASE_KEYS, name) != nullptr;
    free(name);
    if (of_case)
        return fail_at(error, entry->origin, 0,
                       "a prediction can change only the mesh and its boundaries, since the "
                       "kernels' costs are measured; run a study with this setting instead");
    return keys_store(PREDICTION_KEYS, entry, request, error);
}

bool request_read(const char *nodes, const IniFile *overrides, Request *request, Error *error) {
    *request = (Request){};
    keys_store_defaults(PREDICTION_KEYS, request);
    for (size_t at = 0; at < overrides->count; at++)
        if (!store_override(&overrides->entries[at], request, error))
            return false;
    return read_nodes(nodes ? nodes : "1-1024", request, error);
}

void request_free(Request *request) {
    ini_file_free(&request->mesh_keys);
}
