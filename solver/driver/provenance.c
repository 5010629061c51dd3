#include "solver/driver/provenance.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "build_info.h"
#include "solver/base/hash.h"
#include "solver/base/index.h"
#include "solver/execution/device.h"
#include "solver/system/gpu.h"
#include "solver/system/gpu_aware.h"

static json_t *processor_name(void) {
    char name[256] = "unknown";
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (file) {
        char line[512];
        while (fgets(line, sizeof line, file) && sscanf(line, "model name : %255[^\n]", name) != 1)
            continue;
        fclose(file);
    }
    return json_string(name);
}

// Only settings that bear on speed or results: the rest of the environment may hold secrets.
static json_t *environment(void) {
    static const char *const PREFIXES[] = {
        "OMP_",          "KMP_",          "GOMP_",        "LIBOMPTARGET_", "MPICH_GPU_",
        "CUDA_VISIBLE_", "ROCR_VISIBLE_", "HIP_VISIBLE_", "HSA_XNACK",     "MPICH_OFI_NIC_",
        "LOCKSTEP_CPUS", "LOCKSTEP_GPUS", "PETSC_OPTIONS"};
    json_t *variables = json_object();
    for (char **entry = environ; *entry; entry++) {
        const char *value = strchr(*entry, '=');
        for (size_t i = 0; value && i < COUNT_OF(PREFIXES); i++)
            if (strncmp(*entry, PREFIXES[i], strlen(PREFIXES[i])) == 0)
                json_object_setn_new(variables, *entry, (size_t)(value - *entry),
                                     json_string(value + 1));
    }
    return variables;
}

static json_t *mpi_name(void) {
    char mpi[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;
    MPI_Get_library_version(mpi, &length);
    return json_stringn(mpi, strcspn(mpi, ",\n"));
}

json_t *mpi_json(void) {
    return json_pack("{so ss ss}", "name", mpi_name(), "nvidia",
                     gpu_aware_name(gpu_aware_mpi("sm_")), "amd",
                     gpu_aware_name(gpu_aware_mpi("gfx")));
}

json_t *provenance_json(void) {
    char host[MPI_MAX_PROCESSOR_NAME];
    int length = 0;
    MPI_Get_processor_name(host, &length);
    char date[32];
    time_t now = time(nullptr);
    struct tm utc;
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    return json_pack("{ss ss ss ss so ss ss so ss so}", "lockstep", BUILD_VERSION, "commit",
                     BUILD_COMMIT, "compiler", BUILD_COMPILER, "flags", LOCKSTEP_FLAGS, "mpi",
                     mpi_name(), "gpu_aware_mpi",
                     gpu_aware_name(gpu_aware_mpi(DEVICE_ARCHITECTURE)), "host", host, "processor",
                     processor_name(), "date", date, "environment", environment());
}

json_t *device_json(void) {
    if (!DEVICE_ARCHITECTURE[0])
        return json_pack("{ss so so}", "kind", "cpu", "name", processor_name(), "model",
                         processor_name());
    const char *kind = device_is_gpu() ? "gpu" : "emulated";
    const char *model = gpu_in_use()->model;
    return json_pack("{ss ss so?}", "kind", kind, "name", DEVICE_ARCHITECTURE, "model",
                     model[0] ? json_string(model) : nullptr);
}

static HashText hash_of_file(const char *path) {
    Hash hash = {};
    FILE *file = fopen(path, "rb");
    char block[1 << 16];
    while (file && !feof(file) && !ferror(file))
        hash = hash_bytes(hash.word[0], block, fread(block, 1, sizeof block, file));
    if (file)
        fclose(file);
    return hash_text(hash);
}

json_t *invocation_json(const char *case_path, const RunOptions *options) {
    json_t *overrides = json_array();
    bool whole = true;
    for (char *const *word = options->overrides; word && *word; word++)
        whole &= json_array_append_new(overrides, json_string(*word)) == 0;
    char *executable = realpath("/proc/self/exe", nullptr);
    char *directory = realpath(".", nullptr);
    json_t *invocation =
        whole ? json_pack("{ss ss ss ss sO ss?}", "executable", executable, "executable_hash",
                          hash_of_file("/proc/self/exe").digits, "directory", directory, "case",
                          case_path, "overrides", overrides, "restart", options->restart)
              : nullptr;
    json_decref(overrides);
    free(executable);
    free(directory);
    return invocation;
}
