#include "solver/system/cpus.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

// -1 unless `*text` starts with the index of a CPU.
static int read_index(const char **text) {
    if (!isdigit((unsigned char)**text))
        return -1;
    char *end = nullptr;
    long index = strtol(*text, &end, 10);
    *text = end;
    return index < MOST_CPUS ? (int)index : -1;
}

// hwloc_bitmap_list_sscanf would read 08 as octal, 3- as endless, and 9-2 as nothing.
bool cpus_parse(const char *text, hwloc_bitmap_t cpus) {
    do {
        int first = read_index(&text);
        int last = first;
        if (*text == '-') {
            text++;
            last = read_index(&text);
        }
        if (first < 0 || last < first)
            return false;
        hwloc_bitmap_set_range(cpus, (unsigned)first, last);
        text += strspn(text, ", \t");
    } while (*text);
    return true;
}

char *cpus_text(hwloc_const_bitmap_t cpus) {
    char *text = nullptr;
    if (hwloc_bitmap_list_asprintf(&text, cpus) < 0)
        out_of_memory(0);
    return text;
}

json_t *cpus_json(hwloc_const_bitmap_t cpus) {
    json_t *array = json_array();
    for (int cpu = hwloc_bitmap_first(cpus); cpu >= 0; cpu = hwloc_bitmap_next(cpus, cpu))
        json_array_append_new(array, json_integer(cpu));
    return array;
}

hwloc_bitmap_t cpus_numa_nodes(hwloc_topology_t topology, hwloc_const_bitmap_t cpus) {
    hwloc_bitmap_t nodes = hwloc_bitmap_alloc();
    for (hwloc_obj_t cpu = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0); cpu;
         cpu = cpu->next_cousin) {
        hwloc_obj_t at = hwloc_bitmap_isset(cpus, cpu->os_index) ? cpu : nullptr;
        while (at && at->type != HWLOC_OBJ_NUMANODE)
            at = at->memory_first_child ? at->memory_first_child : at->parent;
        if (at)
            hwloc_bitmap_set(nodes, at->os_index);
    }
    return nodes;
}
