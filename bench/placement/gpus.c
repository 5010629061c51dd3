#include "bench/placement/gpus.h"

#include <ctype.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"

enum { NVIDIA = 0x10de, AMD = 0x1002, INTEL = 0x8086 };
enum { VGA = 0x0300, CONTROLLER_3D = 0x0302, OTHER_DISPLAY = 0x0380, ACCELERATOR = 0x1200 };

// Only the devices with the best evidence count. So a job that may open two GPUs of four gets those
// two, and a card that drives a screen is not given a rank beside accelerators.
typedef enum { NOT_A_GPU, GRAPHICS_CARD, COMPUTE_CARD, SEEN_BY_ITS_DRIVER } Evidence;

// How hwloc's back ends name devices, in the order in which their numbers are trusted.
static const char *const DRIVERS[] = {"rsmi", "nvml", "cuda", "ze"};

// N of the name DRIVERN, or -1. Level Zero's "ze0.1" is a part of a device.
static int number_in_name(hwloc_obj_t device, const char *driver) {
    size_t length = strlen(driver);
    if (!device->name || strncmp(device->name, driver, length) != 0 ||
        !isdigit((unsigned char)device->name[length]))
        return -1;
    char *end = nullptr;
    long number = strtol(device->name + length, &end, 10);
    return *end ? -1 : (int)number;
}

// The number that `driver` has for the PCI device, or -1.
static int number_by(hwloc_obj_t pci, const char *driver) {
    for (hwloc_obj_t child = pci->io_first_child; child; child = child->next_sibling)
        if (number_in_name(child, driver) >= 0)
            return number_in_name(child, driver);
    return -1;
}

static Evidence evidence_of(hwloc_obj_t pci) {
    const struct hwloc_pcidev_attr_s *id = &pci->attr->pcidev;
    if (id->vendor_id == INTEL && id->bus == 0) // graphics inside the processor
        return NOT_A_GPU;
    for (size_t at = 0; at < COUNT_OF(DRIVERS); at++)
        if (number_by(pci, DRIVERS[at]) >= 0)
            return SEEN_BY_ITS_DRIVER;
    if (id->vendor_id == INTEL)
        return id->class_id == OTHER_DISPLAY ? COMPUTE_CARD : NOT_A_GPU;
    if (id->vendor_id != NVIDIA && id->vendor_id != AMD)
        return NOT_A_GPU;
    if (id->class_id == CONTROLLER_3D || id->class_id == OTHER_DISPLAY ||
        id->class_id == ACCELERATOR)
        return COMPUTE_CARD;
    // Older servers have ATI's ES1000 or Rage XL for their console.
    bool is_console = id->vendor_id == AMD && (id->device_id == 0x515e || id->device_id == 0x4752);
    return id->class_id == VGA && !is_console ? GRAPHICS_CARD : NOT_A_GPU;
}

static const char *model_of(hwloc_obj_t device) {
    for (hwloc_obj_t child = device->io_first_child; child; child = child->next_sibling)
        if (hwloc_obj_get_info_by_name(child, "GPUModel"))
            return hwloc_obj_get_info_by_name(child, "GPUModel");
    const char *model = hwloc_obj_get_info_by_name(device, "GPUModel");
    model = model ? model : hwloc_obj_get_info_by_name(device, "PCIDevice");
    return model ? model : "";
}

static void add_gpu(Node *node, hwloc_obj_t device, int index) {
    NodeGpu *gpu = &node->gpus[node->gpu_count++];
    gpu->index = index;
    if (device->type == HWLOC_OBJ_PCI_DEVICE) {
        const struct hwloc_pcidev_attr_s *id = &device->attr->pcidev;
        gpu->pci = pci_address(id->domain, id->bus, id->dev, id->func);
    }
    snprintf(gpu->model, sizeof gpu->model, "%s", model_of(device));
    hwloc_obj_t above = hwloc_get_non_io_ancestor_obj(node->topology, device);
    while (above->parent && hwloc_bitmap_iszero(above->cpuset))
        above = above->parent;
    gpu->near = hwloc_bitmap_dup(above->cpuset);
}

// The first driver that knows every GPU, or null.
static const char *numbering_driver(hwloc_topology_t topology, Evidence best) {
    for (size_t at = 0; at < COUNT_OF(DRIVERS); at++) {
        hwloc_obj_t pci = hwloc_get_next_pcidev(topology, nullptr);
        while (pci && (evidence_of(pci) != best || number_by(pci, DRIVERS[at]) >= 0))
            pci = pci->next_cousin;
        if (!pci)
            return DRIVERS[at];
    }
    return nullptr;
}

// An hwloc without PCI discovery lists only what the drivers report.
static void add_gpus_without_addresses(Node *node) {
    for (size_t at = 0; at < COUNT_OF(DRIVERS) && node->gpu_count == 0; at++)
        for (hwloc_obj_t device = hwloc_get_next_osdev(node->topology, nullptr); device;
             device = device->next_cousin)
            if (device->parent->type != HWLOC_OBJ_PCI_DEVICE &&
                number_in_name(device, DRIVERS[at]) >= 0)
                add_gpu(node, device, number_in_name(device, DRIVERS[at]));
}

static int compare_gpus(const void *first, const void *second) {
    const NodeGpu *a = first;
    const NodeGpu *b = second;
    return a->index != b->index ? a->index - b->index : strcmp(a->pci.text, b->pci.text);
}

void node_find_gpus(Node *node) {
    hwloc_topology_t topology = node->topology;
    node->gpus = NEW(NodeGpu, hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PCI_DEVICE) +
                                  hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_OS_DEVICE));
    Evidence best = GRAPHICS_CARD;
    for (hwloc_obj_t pci = hwloc_get_next_pcidev(topology, nullptr); pci; pci = pci->next_cousin)
        best = evidence_of(pci) > best ? evidence_of(pci) : best;
    const char *driver = numbering_driver(topology, best);
    for (hwloc_obj_t pci = hwloc_get_next_pcidev(topology, nullptr); pci; pci = pci->next_cousin)
        if (evidence_of(pci) == best)
            add_gpu(node, pci, driver ? number_by(pci, driver) : -1);
    add_gpus_without_addresses(node);
    qsort(node->gpus, (size_t)node->gpu_count, sizeof *node->gpus, compare_gpus);
    for (int at = 0; at < node->gpu_count; at++)
        if (node->gpus[at].index < 0)
            node->gpus[at].index = at;
}
