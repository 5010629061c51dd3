#include "bench/machine/solvers.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "bench/machine/gpu_transfer.h"
#include "bench/support/installation.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"
#include "verify/system/process.h"

// An executable that cannot even be loaded has no device either.
static bool finds_its_device(const char *path, Probes *probes) {
    if (!words_hold(&probes->present, path) && !words_hold(&probes->absent, path)) {
        Process probe = {.output_path = "/dev/null", .errors_path = "/dev/null"};
        words_add(&probe.arguments, path);
        words_add(&probe.arguments, "--probe");
        words_add(process_run(&probe).code == 0 ? &probes->present : &probes->absent, path);
        process_free(&probe);
    }
    return words_hold(&probes->present, path);
}

// The executables solver-VARIANT-ARCHITECTURE for real GPUs.
static Words list_gpu_solvers(const char *folder, const char *variant, const char *architecture) {
    char *pattern = format_text("solver-%s-%s", variant, architecture[0] ? architecture : "*");
    struct dirent **entries = nullptr;
    int count = scandir(folder, &entries, nullptr, alphasort);
    Words paths = {};
    for (int at = 0; at < count; at++) {
        const char *name = entries[at]->d_name;
        if (fnmatch(pattern, name, 0) == 0 && !strstr(name, "-emulated"))
            words_take(&paths, format_text("%s/%s", folder, name));
        free(entries[at]);
    }
    free(entries);
    free(pattern);
    return paths;
}

// These two return the executable, or null with the reason in `error`.
static char *probe_for_gpu(const Words *paths, const char *folder, Probes *probes, Error *error) {
    for (size_t at = 0; at < paths->count; at++)
        if (finds_its_device(paths->items[at], probes))
            return format_text("%s", paths->items[at]);
    error_set(error, STATUS_NOT_RUN, "a real GPU is demanded, and no solver in %s finds one",
              folder);
    return nullptr;
}

// The compute nodes cannot be asked from here, so the profile has to say what they hold.
static char *trust_profile(const Words *paths, const char *folder, const Machine *machine,
                           Error *error) {
    const char *architecture = machine->node.gpu_architecture;
    if (machine->node.gpus == 0)
        error_set(error, STATUS_NOT_RUN,
                  "a real GPU is demanded, and the profile %s lists none; set node.gpus",
                  machine->name);
    else if (paths->count == 0)
        error_set(error, STATUS_NOT_RUN,
                  "%s has no solver for the GPUs of %s; build with LOCKSTEP_DEVICES=%s", folder,
                  machine->name, architecture[0] ? architecture : "their architecture");
    else if (paths->count > 1 && !architecture[0])
        error_set(error, STATUS_NOT_RUN,
                  "%s has solvers for several GPUs; set node.gpu_architecture in the profile %s",
                  folder, machine->name);
    else
        return format_text("%s", paths->items[0]);
    return nullptr;
}

static char *find_gpu_solver(const Machine *machine, const char *folder, const char *variant,
                             Probes *probes, Error *error) {
    Words paths = list_gpu_solvers(folder, variant, machine->node.gpu_architecture);
    char *found = machine_is_remote(machine) ? trust_profile(&paths, folder, machine, error)
                                             : probe_for_gpu(&paths, folder, probes, error);
    words_free(&paths);
    return found;
}

static bool choose(const Machine *machine, const char *folder, const Setup *setup, Probes *probes,
                   Solver *solver, Error *error) {
    const char *variant = variant_name(setup->variant);
    bool offloads = setup_offloads(setup);
    bool listed = offloads && machine->node.gpus > 0;
    if (listed && setup->device == DEVICE_EMULATED)
        return fail(error, STATUS_NOT_RUN,
                    "the profile %s lists GPUs, so it never uses the emulated device",
                    machine->name);
    bool demanded = listed || setup->device == DEVICE_GPU;
    char *on_gpu = nullptr;
    if (demanded || (offloads && setup->device == DEVICE_AUTO))
        on_gpu = find_gpu_solver(machine, folder, offloads ? variant : "*-gpu", probes,
                                 demanded ? error : &(Error){});
    if (demanded && !on_gpu)
        return false;
    if (offloads && on_gpu && !check_gpu_transfer_library(machine, variant, on_gpu, error)) {
        free(on_gpu);
        return false;
    }
    if (offloads && on_gpu) {
        *solver = (Solver){on_gpu, "gpu"};
        return true;
    }
    free(on_gpu);
    char name[64];
    snprintf(name, sizeof name, "solver-%s%s", variant, offloads ? "-emulated" : "");
    if (!file_exists(folder, name))
        return fail(error, STATUS_NOT_RUN, "%s is not built: there is no %s/%s%s", variant, folder,
                    name, offloads ? ", and no solver for a GPU that is present" : "");
    *solver = (Solver){format_text("%s/%s", folder, name), offloads ? "emulated" : "cpu"};
    return true;
}

static bool choose_coupled(const char *folder, const Setup *setup, Solver *solver, Error *error) {
    if (setup->variant != setup_defaults().variant || setup->device != DEVICE_AUTO)
        return fail(error, STATUS_NOT_RUN,
                    "incompressible flow has one solver, on the CPU, and no variants");
    if (!file_exists(folder, "solver-" COUPLED_SOLVER))
        return fail(
            error, STATUS_NOT_RUN,
            "incompressible flow needs a build with PETSc: there is no %s/solver-" COUPLED_SOLVER,
            folder);
    *solver = (Solver){format_text("%s/solver-" COUPLED_SOLVER, folder), "cpu"};
    return true;
}

bool solver_find(const Machine *machine, const Setup *setup, bool coupled, Probes *probes,
                 Solver *solver, Error *error) {
    *solver = (Solver){nullptr, ""};
    char *root = installation_root();
    char *folder = format_text("%s/" SOLVER_FOLDER, setup->build ? setup->build : root);
    bool found = coupled ? choose_coupled(folder, setup, solver, error)
                         : choose(machine, folder, setup, probes, solver, error);
    free(folder);
    free(root);
    return found;
}

void probes_free(Probes *probes) {
    words_free(&probes->present);
    words_free(&probes->absent);
}
