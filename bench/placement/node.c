#include "bench/placement/node.h"

#include <errno.h>
#include <sys/stat.h>

#include "bench/placement/gpus.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/system/cpus.h"

static const Key ROWS[] = {
    {"node.topology", &KEY_PATH, offsetof(NodeSpec, topology), "none",
     .help = "a compute node, as `lstopo FILE.xml` saves it"},
    {"node.synthetic", &KEY_TEXT, offsetof(NodeSpec, synthetic), "",
     .help = "a compute node, as an hwloc synthetic description"},
    {"node.withheld", &KEY_TEXT, offsetof(NodeSpec, withheld), "",
     .help = "CPUs whose cores get no rank, as in 0,8,16-17"},
    {"node.gpu_cores", &KEY_TEXT, offsetof(NodeSpec, gpu_cores), "",
     .help = "for each GPU, its nearest CPUs, as in 48-63 32-47"},
    {"node.gpu_pci", &KEY_TEXT, offsetof(NodeSpec, gpu_pci), "",
     .help = "for each GPU of gpu_cores, its PCI address"},
};
const KeyTable NODE_KEYS = {ROWS, COUNT_OF(ROWS)};

enum { MOST_XML_BYTES = 64 << 20 };

static bool is_given(const char *text) {
    return text && text[0] && strcasecmp(text, "none") != 0;
}

static char *read_xml(const char *path, Error *error) {
    FILE *file = fopen(path, "r");
    struct stat facts;
    char *text = nullptr;
    if (!file || fstat(fileno(file), &facts) != 0) {
        error_set_at(error, path, 0, "cannot read it: %s", strerror(errno));
    } else if (!S_ISREG(facts.st_mode) || facts.st_size > MOST_XML_BYTES) {
        error_set_at(error, path, 0, "a topology is a plain file of at most 64 MiB");
    } else {
        text = NEW(char, facts.st_size + 1);
        text[fread(text, 1, (size_t)facts.st_size, file)] = '\0';
    }
    if (file)
        fclose(file);
    return text;
}

// Leaves what both of hwloc's parsers take: no byte-order mark and no carriage returns.
static void tidy_xml(char *text) {
    char *to = text;
    const char *from = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
    for (from += strspn(from, " \t\r\n"); *from; from++)
        if (*from != '\r')
            *to++ = *from;
    *to = '\0';
#if HWLOC_API_VERSION < 0x30000
    // hwloc 2 refuses format 3 by its number. The objects that placement reads are written alike.
    static const char FORMAT_3[] = "<topology version=\"3.0\"";
    char *version = strstr(text, FORMAT_3);
    if (version)
        *strchr(version, '3') = '2';
#endif
}

static bool load_xml(hwloc_topology_t topology, const char *path, Error *error) {
    char *text = read_xml(path, error);
    if (!text)
        return false;
    tidy_xml(text);
    bool loaded = strstr(text, "</topology>") &&
                  hwloc_topology_set_xmlbuffer(topology, text, (int)strlen(text) + 1) == 0 &&
                  hwloc_topology_load(topology) == 0;
    free(text);
    return loaded || fail_at(error, path, 0,
                             "hwloc " HWLOC_VERSION " cannot read it as a topology; save one on a "
                             "compute node with `lstopo --whole-io FILE.xml`");
}

static bool load_topology(const NodeSpec *spec, Node *node, Error *error) {
    if (hwloc_topology_init(&node->topology) != 0)
        out_of_memory(0);
    hwloc_topology_set_io_types_filter(node->topology, HWLOC_TYPE_FILTER_KEEP_ALL);
    if (spec->topology)
        return load_xml(node->topology, spec->topology, error);
    if (is_given(spec->synthetic))
        return (hwloc_topology_set_synthetic(node->topology, spec->synthetic) == 0 &&
                hwloc_topology_load(node->topology) == 0) ||
               fail(error, STATUS_BAD_INPUT,
                    "node.synthetic must be like 'package:1 numa:4 l3:2 core:8 pu:1', not '%s'",
                    spec->synthetic);
    node->is_live = true;
    return hwloc_topology_load(node->topology) == 0 ||
           fail(error, STATUS_NOT_RUN, "hwloc cannot read this machine: %s", strerror(errno));
}

static bool read_cpus(const Node *node, const char *key, const char *text, hwloc_bitmap_t cpus,
                      Error *error) {
    if (!cpus_parse(text, cpus))
        return fail(error, STATUS_BAD_INPUT, "%s must list CPUs, as in 0,8,16-23, not '%s'", key,
                    text);
    return hwloc_bitmap_isincluded(cpus, hwloc_topology_get_complete_cpuset(node->topology)) ||
           fail(error, STATUS_BAD_INPUT, "%s names a CPU that the node does not have: '%s'", key,
                text);
}

static bool find_usable(const NodeSpec *spec, Node *node, Error *error) {
    hwloc_bitmap_t withheld = hwloc_bitmap_alloc();
    hwloc_bitmap_t allowed = hwloc_bitmap_alloc_full();
    hwloc_bitmap_t threads = hwloc_bitmap_alloc();
    bool valid = !is_given(spec->withheld) ||
                 read_cpus(node, "node.withheld", spec->withheld, withheld, error);
    if (node->is_live && hwloc_get_cpubind(node->topology, allowed, HWLOC_CPUBIND_PROCESS) != 0)
        hwloc_bitmap_fill(allowed);
    int depth = hwloc_get_type_or_below_depth(node->topology, HWLOC_OBJ_CORE);
    for (hwloc_obj_t core = hwloc_get_obj_by_depth(node->topology, depth, 0); core;
         core = core->next_cousin) {
        hwloc_bitmap_and(threads, core->cpuset, allowed);
        if (!hwloc_bitmap_iszero(threads) && !hwloc_bitmap_intersects(core->cpuset, withheld))
            hwloc_bitmap_set(node->usable, (unsigned)hwloc_bitmap_first(threads));
    }
    node->core_count = hwloc_bitmap_weight(node->usable);
    hwloc_bitmap_free(withheld);
    hwloc_bitmap_free(allowed);
    hwloc_bitmap_free(threads);
    return valid && (node->core_count > 0 ||
                     fail(error, STATUS_BAD_INPUT, "node.withheld leaves no core to use"));
}

static bool read_gpu_cores(const char *table, Node *node, Error *error) {
    char *text = format_text("%s", table);
    node->gpus = NEW(NodeGpu, strlen(text) / 2 + 1);
    bool valid = true;
    char *rest = nullptr;
    for (char *word = strtok_r(text, " \t", &rest); word && valid;
         word = strtok_r(nullptr, " \t", &rest)) {
        NodeGpu *gpu = &node->gpus[node->gpu_count];
        *gpu = (NodeGpu){.index = node->gpu_count++, .near = hwloc_bitmap_alloc()};
        valid = read_cpus(node, "each word of node.gpu_cores", word, gpu->near, error);
    }
    free(text);
    return valid;
}

static bool read_gpu_addresses(const char *table, Node *node, Error *error) {
    char *text = format_text("%s", table);
    int count = 0;
    bool valid = true;
    char *rest = nullptr;
    for (char *word = strtok_r(text, " \t,", &rest); word;
         word = strtok_r(nullptr, " \t,", &rest)) {
        PciAddress address = pci_address_parse(word);
        for (int earlier = 0; earlier < count && earlier < node->gpu_count; earlier++)
            valid &= !pci_address_same(address, node->gpus[earlier].pci);
        valid &= address.text[0] != '\0';
        if (count < node->gpu_count)
            node->gpus[count].pci = address;
        count++;
    }
    free(text);
    return (valid && count == node->gpu_count) ||
           fail(error, STATUS_BAD_INPUT,
                "node.gpu_pci must give each of the %d GPUs of node.gpu_cores its own address, "
                "like 0000:c1:00.0, not '%s'",
                node->gpu_count, table);
}

bool node_load(const NodeSpec *spec, Node *node, Error *error) {
    *node = (Node){.usable = hwloc_bitmap_alloc()};
    if (!load_topology(spec, node, error) || !find_usable(spec, node, error))
        return false;
    if (is_given(spec->gpu_cores))
        return read_gpu_cores(spec->gpu_cores, node, error) &&
               (!is_given(spec->gpu_pci) || read_gpu_addresses(spec->gpu_pci, node, error));
    node_find_gpus(node);
    return !is_given(spec->gpu_pci) ||
           fail(error, STATUS_BAD_INPUT, "node.gpu_pci needs node.gpu_cores");
}

void node_free(Node *node) {
    for (int at = 0; at < node->gpu_count; at++)
        hwloc_bitmap_free(node->gpus[at].near);
    free(node->gpus);
    hwloc_bitmap_free(node->usable);
    if (node->topology)
        hwloc_topology_destroy(node->topology);
    *node = (Node){};
}

int node_domain_count(const Node *node) {
    int caches = 0;
    for (hwloc_obj_t cache = hwloc_get_obj_by_type(node->topology, HWLOC_OBJ_L3CACHE, 0); cache;
         cache = cache->next_cousin)
        caches += hwloc_bitmap_intersects(cache->cpuset, node->usable);
    hwloc_bitmap_t numa = cpus_numa_nodes(node->topology, node->usable);
    int memories = hwloc_bitmap_weight(numa);
    hwloc_bitmap_free(numa);
    int most = caches > memories ? caches : memories;
    return most > 0 ? most : 1;
}
