// A solver executable: one variant. `lockstep` starts it.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/base/timer.h"
#include "solver/driver/provenance.h"
#include "solver/driver/run.h"
#include "solver/execution/execution.h"
#include "solver/files/checkpoint.h"
#include "solver/output/requests.h"

// Returns the place of the first argument that is no option.
static int read_options(int argc, char **argv, RunOptions *options) {
    int at = 1;
    for (; at < argc; at++) {
        if (strcmp(argv[at], "--all-output") == 0)
            options->all_output = true;
        else if (strcmp(argv[at], "--force") == 0)
            options->directory.force = true;
        else if (strcmp(argv[at], "--restart") == 0 && at + 1 < argc)
            options->restart = argv[++at];
        else
            break;
    }
    return at;
}

static void read_and_run(int count, char **operands, RunOptions options, Error *error) {
    Case settings;
    case_read(operands[0], count - 2, (const char *const *)operands + 2, &settings, error);
    options.folder = operands[1];
    options.overrides = operands + 2;
    options.directory =
        (RunDirectory){.path = options.folder,
                       .foam_case = options.all_output && settings.foam ? settings.path : nullptr,
                       .force = options.directory.force,
                       .restart_path = options.restart,
                       .mesh_path = settings.mesh.file,
                       .reference_path = settings.trace.against};
    if (error->status == STATUS_PASSED && comm_rank(MPI_COMM_WORLD) == 0)
        check_run_directory(&options.directory, 0, error);
    if (all_succeeded(MPI_COMM_WORLD, error))
        run_case(MPI_COMM_WORLD, &settings, options, error);
    case_free(&settings);
}

// For a solver that a script starts by itself; `lockstep` provides a folder (local_mpi).
// Open MPI 4 gives all ranks that start without a daemon the same session folder, and the first to
// end removes it. Opening a file in another then fails, if it comes at that moment.
static void take_own_session_folder(void) {
    if (!getenv("OMPI_MCA_ess_singleton_isolated") || getenv("OMPI_COMM_WORLD_SIZE") ||
        getenv("OMPI_MCA_orte_tmpdir_base"))
        return;
    const char *base = getenv("TMPDIR");
    char *folder =
        format_text("%s/ompi.lockstep.%u.%d", base && base[0] ? base : "/tmp", getuid(), getpid());
    setenv("OMPI_MCA_orte_top_session_dir", folder, false);
    free(folder);
}

// LLVM's OpenMP registers each process in a file named by its id. One that was killed meanwhile
// leaves the file blank, which crashes the next process to get that id.
static void forget_earlier_process(void) {
    char *name = format_text("/__KMP_REGISTERED_LIB_%d_%u", getpid(), getuid());
    shm_unlink(name);
    free(name);
}

static int describe_mpi(void) {
    alarm(20); // on a login node, MPI may wait for a network that is not there
    MPI_Init(nullptr, nullptr);
    json_t *mpi = mpi_json();
    json_dumpf(mpi, stdout, 0);
    json_decref(mpi);
    MPI_Finalize();
    return STATUS_PASSED;
}

int main(int argc, char **argv) {
    forget_earlier_process();
    Error error = {};
    if (argc == 2 && strcmp(argv[1], "--probe") == 0) {
        device_open(0, &error);
        return error_report(&error);
    }
    if (argc == 2 && strcmp(argv[1], "--mpi") == 0)
        return describe_mpi();
    RunOptions options = {.started = wall_seconds()};
    int first = read_options(argc, argv, &options);
    if (options.all_output)
        requests_catch_signals();
    take_own_session_folder();
    checkpoint_start_library();
    comm_start(&argc, &argv);
    if (argc - first >= 2)
        read_and_run(argc - first, argv + first, options, &error);
    else
        error_set(&error, STATUS_BAD_INPUT,
                  "usage: %s [--all-output] [--force] [--restart FILE] CASE.ini FOLDER "
                  "[SECTION.KEY=VALUE]..., or %s --probe | --mpi",
                  argv[0], argv[0]);
    if (comm_rank(MPI_COMM_WORLD) == 0)
        error_report(&error);
    // No rank may exit before the message is out: the launcher would end rank 0.
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return (int)error.status;
}
