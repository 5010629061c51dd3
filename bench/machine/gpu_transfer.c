#include "bench/machine/gpu_transfer.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "solver/base/index.h"

#define TRANSFER_LIBRARY_PREFIX "libmpi_gtl_"

// The value that a GPU launch of `variant` gets, or "".
static const char *get_launch_variable(const Machine *machine, const char *variant,
                                       const char *name) {
    const char *const scopes[] = {"", "gpu", variant};
    const char *value = getenv(name);
    for (size_t scope = 0; scope < COUNT_OF(scopes); scope++)
        for (size_t index = 0; index < machine->variables.count; index++) {
            const IniEntry *entry = &machine->variables.entries[index];
            if (strcasecmp(entry->section, scopes[scope]) == 0 && strcmp(entry->key, name) == 0)
                value = entry->value;
        }
    return value ? value : "";
}

// An executable's string table names the shared libraries that it needs.
static bool lacks_transfer_library(const char *path) {
    // Cray MPICH's library is named after the programming environment.
    static const char *const CRAY_MPICH_PREFIXES[] = {
        "libmpi_cray", "libmpi_gnu", "libmpi_amd", "libmpi_aocc", "libmpi_nvidia", "libmpi_intel"};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct stat status;
    size_t size = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    void *content =
        size > 0 ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : MAP_FAILED;
    close(descriptor);
    if (content == MAP_FAILED)
        return false;
    bool uses_cray_mpich = false;
    for (size_t index = 0; index < COUNT_OF(CRAY_MPICH_PREFIXES); index++)
        uses_cray_mpich |= memmem(content, size, CRAY_MPICH_PREFIXES[index],
                                  strlen(CRAY_MPICH_PREFIXES[index])) != nullptr;
    bool is_lacking = uses_cray_mpich && !memmem(content, size, TRANSFER_LIBRARY_PREFIX,
                                                 strlen(TRANSFER_LIBRARY_PREFIX));
    munmap(content, size);
    return is_lacking;
}

static bool is_preloaded(const Machine *machine, const char *variant) {
    bool is_found = strstr(get_launch_variable(machine, variant, "LD_PRELOAD"),
                           TRANSFER_LIBRARY_PREFIX) != nullptr;
    for (size_t index = 0; index < machine->preamble.count; index++)
        is_found |= strstr(machine->preamble.items[index], TRANSFER_LIBRARY_PREFIX) != nullptr;
    return is_found;
}

bool check_gpu_transfer_library(const Machine *machine, const char *variant,
                                const char *solver_path, Error *error) {
    return strcmp(get_launch_variable(machine, variant, "MPICH_GPU_SUPPORT_ENABLED"), "1") != 0 ||
           is_preloaded(machine, variant) || !lacks_transfer_library(solver_path) ||
           fail(error, STATUS_NOT_RUN,
                "%s is linked to Cray MPICH without " TRANSFER_LIBRARY_PREFIX
                "*, and would abort with MPICH_GPU_SUPPORT_ENABLED=1; "
                "rebuild with a craype-accel module loaded, or set that variable to 0 in "
                "[environment gpu]",
                solver_path);
}
