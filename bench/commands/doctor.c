// `lockstep doctor`: each finding says what is there, or what to do about what is not.
#include <glob.h>
#include <jansson.h>
#include <unistd.h>

#include "bench/commands/command.h"
#include "bench/placement/node.h"
#include "bench/support/installation.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/instruments/event_set.h"
#include "solver/instruments/markers.h"
#include "solver/system/gpu.h"
#include "verify/system/files.h"
#include "verify/system/process.h"

// Takes ownership of `detail`. The advice is kept only for what was not found.
static void add_finding(json_t *findings, const char *name, bool found, char *detail,
                        const char *advice) {
    json_array_append_new(findings,
                          json_pack("{ss sb so? ss?}", "name", name, "found", found, "detail",
                                    json_string(detail), "advice", found ? nullptr : advice));
    free(detail);
}

// What the program prints, or null if it fails. Release with free().
static char *output_of(const char *program, const char *option, const char *value) {
    FILE *capture = tmpfile();
    if (!capture)
        return nullptr;
    char *folder = format_text("/proc/%d/fd", getpid());
    char *name = format_text("%d", fileno(capture));
    char *path = format_text("%s/%s", folder, name);
    Process process = {.output_path = path, .errors_path = "/dev/null", .local_mpi = true};
    words_add(&process.arguments, program);
    words_add(&process.arguments, option);
    if (value)
        words_add(&process.arguments, value);
    char *text = process_run(&process).code == 0 ? file_read(folder, name) : nullptr;
    process_free(&process);
    free(path);
    free(name);
    free(folder);
    fclose(capture);
    return text;
}

static void check_program(json_t *findings, const char *name, const char *program,
                          const char *advice) {
    char *version = output_of(program, "--version", nullptr);
    add_finding(findings, name, version,
                version ? format_text("%.*s", (int)strcspn(version, "\n"), version)
                        : format_text("`%s --version` does not run", program),
                advice);
    free(version);
}

// sbatch is not run: without a configuration, even --version searches the network for one.
static void check_slurm(json_t *findings) {
    char *path = output_of("/bin/sh", "-c", "command -v sbatch");
    add_finding(findings, "Slurm", path,
                path ? format_text("%.*s", (int)strcspn(path, "\n"), path)
                     : format_text("sbatch is not on the PATH"),
                "Only Slurm profiles need it. Use them from a cluster's login node.");
    free(path);
}

static const char *text_in(const json_t *object, const char *key, const char *otherwise) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : otherwise;
}

static void check_mpi(json_t *findings, const char *folder) {
    char *solver = format_text("%s/solver-flat-cpu", folder);
    char *text = output_of(solver, "--mpi", nullptr);
    json_t *mpi = text && strchr(text, '{')
                      ? json_loads(strchr(text, '{'), JSON_DISABLE_EOF_CHECK, nullptr)
                      : nullptr;
    add_finding(findings, "MPI", mpi,
                mpi ? format_text("%s", text_in(mpi, "name", ""))
                    : format_text("`%s --mpi` fails", solver),
                "Run that command to see why. Load the modules of the build; on a cluster, try "
                "`srun -n 1 lockstep doctor`.");
    const char *nvidia = text_in(mpi, "nvidia", "unknown");
    const char *amd = text_in(mpi, "amd", "unknown");
    add_finding(
        findings, "GPU-aware MPI", !strcmp(nvidia, "yes") || !strcmp(amd, "yes"),
        format_text("NVIDIA: %s, AMD: %s", nvidia, amd),
        "No run needs it. To have it, use an MPI built for CUDA or ROCm; Cray MPICH needs a "
        "craype-accel module at build time and MPICH_GPU_SUPPORT_ENABLED=1.");
    json_decref(mpi);
    free(text);
    free(solver);
}

static void add_list(json_t *findings, const char *name, Words *items, const char *none,
                     const char *advice) {
    add_finding(findings, name, items->count > 0,
                items->count > 0 ? words_join(items, ", ") : format_text("%s", none), advice);
    words_free(items);
}

// A solver counts if it starts and finds its device.
static void check_solvers(json_t *findings, const char *folder) {
    Words cpu = {};
    Words gpu = {};
    Words emulated = {};
    char *pattern = format_text("%s/solver-*", folder);
    glob_t paths = {};
    glob(pattern, 0, nullptr, &paths);
    for (size_t at = 0; at < paths.gl_pathc; at++) {
        const char *name = strrchr(paths.gl_pathv[at], '/') + strlen("/solver-");
        Words *kind = strstr(name, "-gpu") ? &gpu : &cpu;
        char *answer = output_of(paths.gl_pathv[at], "--probe", nullptr);
        if (answer)
            words_add(strstr(name, "-emulated") ? &emulated : kind, name);
        free(answer);
    }
    globfree(&paths);
    free(pattern);
    add_list(findings, "CPU solvers", &cpu, "none starts",
             "Finish the build, load its modules, and check that LOCKSTEP_CPU suits this node.");
    add_list(findings, "GPU solvers", &gpu, "none finds a GPU",
             "On a node with GPUs, build with clang and their architecture in LOCKSTEP_DEVICES.");
    add_list(findings, "Emulated device", &emulated, "no solver for it starts",
             "To check GPU variants without a GPU, add `emulated` to LOCKSTEP_DEVICES.");
}

static void check_node(json_t *findings) {
    Node node;
    Error error = {};
    bool loaded = node_load(&(NodeSpec){}, &node, &error);
    add_finding(findings, "Cores", loaded,
                loaded ? format_text("%d usable; L3 or NUMA domains: %d; hwloc " HWLOC_VERSION,
                                     node.core_count, node_domain_count(&node))
                       : format_text("%s", error.message),
                "Run lstopo to see why.");
    node_free(&node);
    Words gpus = {};
    static const char *const FAMILIES[] = {"sm_", "gfx"};
    for (size_t family = 0; family < COUNT_OF(FAMILIES); family++) {
        GpuList list = gpus_list(FAMILIES[family]);
        for (const GpuIdentity *gpu = list.gpus; gpu < list.gpus + list.count; gpu++)
            words_take(&gpus,
                       format_text("%s (%s) at %s", gpu->model, gpu->architecture, gpu->pci.text));
    }
    add_list(findings, "GPU devices", &gpus, "neither libcuda nor libhsa-runtime64 reports one",
             "On a cluster, ask on a compute node, with the CUDA or ROCm module loaded.");
}

// Only adding an event shows whether it can be counted.
static void check_event(json_t *findings, const char *name, const char *event,
                        const char *library_fault, const char *advice) {
    EventSet set = {};
    const char *fault = library_fault ? library_fault : event_set_create(&set);
    bool created = !fault;
    if (created)
        fault = event_set_add(&set, event);
    add_finding(findings, name, !fault, format_text("%s: %s", event, fault ? fault : "counts"),
                library_fault ? "Install PAPI, or load its module, and configure again." : advice);
    if (created)
        event_set_free(&set);
}

static void check_instruments(json_t *findings) {
    const char *fault = event_library_start();
    check_event(findings, "Hardware counters", "PAPI_TOT_CYC", fault,
                "Most virtual machines have none: use software events. Elsewhere "
                "kernel.perf_event_paranoid must be 2 or less.");
    check_event(findings, "Software counters", "perf::TASK-CLOCK", fault,
                "PAPI must know this processor, kernel.perf_event_paranoid must be 2 or less, and "
                "a container must allow perf_event_open.");
    if (!fault)
        event_library_stop();
    Marker roctx = roctx_find(true);
    add_finding(
        findings, "roctx", roctx.push, format_text("%s", roctx.detail),
        "For ranges in AMD's profilers, load ROCm or run under `rocprofv3 --marker-trace`.");
    Marker nvtx = nvtx_find();
    add_finding(findings, "NVTX", nvtx.push, format_text("%s", nvtx.detail),
                "For ranges in NVIDIA's profiler, run under `nsys profile`.");
}

static void print_findings(const json_t *findings) {
    for (size_t at = 0; at < json_array_size(findings); at++) {
        const json_t *finding = json_array_get(findings, at);
        bool found = json_is_true(json_object_get(finding, "found"));
        printf("%-8s %-18s %s\n", found ? "found" : "missing", text_in(finding, "name", ""),
               text_in(finding, "detail", ""));
        if (!found)
            printf("%-27s -> %s\n", "", text_in(finding, "advice", ""));
    }
}

static Status run(Options *options, Error *) {
    json_t *findings = json_array();
    char *root = installation_root();
    char *folder = format_text("%s/" SOLVER_FOLDER, root);
    check_mpi(findings, folder);
    check_program(findings, "mpirun", "mpirun",
                  "Load the MPI module, or name another launcher in a machine profile.");
    check_slurm(findings);
    check_node(findings);
    check_solvers(findings, folder);
    check_instruments(findings);
    check_program(findings, "gnuplot", "gnuplot",
                  "Install it for figures, or copy the results elsewhere for `lockstep report`.");
    if (options->json) {
        json_dumpf(findings, stdout, JSON_INDENT(2));
        putchar('\n');
    } else {
        print_findings(findings);
    }
    json_decref(findings);
    free(folder);
    free(root);
    return STATUS_PASSED;
}

const Command DOCTOR_COMMAND = {
    .name = "doctor",
    .operands = "",
    .options = " json ",
    .summary = "Says what this machine has, and what to do about what it lacks.",
    .details = "It looks for MPI, Slurm, GPUs, solvers, counters, profiler markers and gnuplot.\n"
               "On a cluster, also ask a compute node.\n\n"
               "Examples:\n"
               "  lockstep doctor\n"
               "  srun -n 1 lockstep doctor --json\n",
    .run = run,
};
