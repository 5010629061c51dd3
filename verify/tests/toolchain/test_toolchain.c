// scripts/demo on machines with each kind of NVIDIA driver and toolkit. The driver and the package
// managers are mocks; clang, its offload runtime and the assembler of CUDA 12 are real.
#include "verify/tests/harness/support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/memory.h"
#include "verify/system/files.h"

static const char *const SETTINGS[] = {
    "BUSES",         "CUDA_HOME",
    "CUDA_PATH",     "CONDA_EXE",
    "MAMBA_EXE",     "MOCK_CUDA_COMPUTE_CAPABILITY",
    "MOCK_PROVIDER", "MOCK_CUDA_DRIVER_VERSION",
    "PTXAS",         "MOCK_CUDA_INIT_STATUS",
};
static char *original_path;

static void set_scratch_path(const char *variable, const char *relative_path) {
    char *directory = get_current_dir_name();
    char *value = format_text("%s/%s", directory, relative_path);
    setenv(variable, value, true);
    free(value);
    free(directory);
}

// Creates a machine with the mock driver, no GPU, no toolkit and no package that can be downloaded.
static void create_machine(void) {
    // The decisions that are tested are those for a clang that needs CUDA 12, and no AMD GPU.
    if (!PTXAS[0] || SUPPORTS_CUDA_13 || file_exists("/dev", "kfd"))
        skip();
    for (size_t index = 0; index < sizeof SETTINGS / sizeof *SETTINGS; index++)
        unsetenv(SETTINGS[index]);
    setenv("LOCKSTEP_SOURCE", SOURCE_DIRECTORY, true);
    setenv("LOCKSTEP_CC", COMPILER, true);
    setenv("LD_LIBRARY_PATH", MOCK_DRIVER_DIRECTORY, true);
    setenv("MOCK_PTXAS", PTXAS, true);
    set_scratch_path("MOCK_LOG", "downloads.log");
    set_scratch_path("XDG_CACHE_HOME", "cache");
    set_scratch_path("LOCKSTEP_CUDA_PATH", "cuda-13/bin");
    char *path = format_text("bin:%s", original_path);
    set_scratch_path("PATH", path);
    free(path);
    RUN(0, "sh", "-ec",
        "cp -R \"$LOCKSTEP_SOURCE\"/verify/tests/toolchain/project/. .\n"
        "cp \"$LOCKSTEP_SOURCE\"/scripts/demo scripts\n"
        "mkdir bin\n"
        "for name in micromamba mamba conda apt-get apt-cache; do\n"
        "  ln -s ../mocks/package-manager bin/$name\n"
        "done\n");
}

static void add_gpu(const char *compute_capability) {
    setenv("BUSES", "c1", true);
    setenv("MOCK_CUDA_COMPUTE_CAPABILITY", compute_capability, true);
}

// It is also first on the PATH, where clang's device link looks for want of a toolkit.
static void add_cuda_13(void) {
    RUN(0, "sh", "-ec",
        "mkdir -p cuda-13/bin\n"
        "for name in ptxas nvlink; do cp mocks/cuda-13 cuda-13/bin/$name; done\n"
        "ln -s ../cuda-13/bin/ptxas ../cuda-13/bin/nvlink bin\n");
}

// As conda-forge's package has it: without cuda.h.
static void add_cuda_12(void) {
    RUN(0, "env", "MOCK_PROVIDER=conda", "MOCK_LOG=/dev/null", "bin/conda", "--prefix", "cuda-12");
    set_scratch_path("CUDA_HOME", "cuda-12");
}

static void expect_demo_on_gpu(const char *architecture) {
    RUN(0, "scripts/demo", "--out", "results");
    expect_in_file("stdout", "lockstep bench quick --out results\n");
    expect_not_in_file("stderr", "Warning");
    char *decision =
        format_text("linked: emulated;%s\ndemo: emulated;%s\n", architecture, architecture);
    char *solver = format_text("build/libexec/lockstep/solver-flat-gpu-%s", architecture);
    expect_in_file("build/decisions.txt", decision);
    RUN(0, solver);
    expect_in_file("stdout", architecture);
    free(solver);
    free(decision);
}

// The CPU variants still run. The output ends with the error, which has `cause`.
static void expect_demo_error(const char *cause) {
    RUN(4, "scripts/demo");
    expect_in_file("stdout", "lockstep bench quick\n");
    assert_int_equal(rename("stderr", "demo.log"), 0);
    RUN(0, "sed", "-n", "/^ERROR: a GPU of this machine was not timed/,$p", "demo.log");
    expect_in_file("stdout", cause);
}

static void without_gpu_nothing_is_downloaded_or_linked(void **) {
    create_machine();
    setenv("MOCK_CUDA_INIT_STATUS", "100", true); // a login node: the libraries, but no device
    RUN(0, "scripts/demo");
    expect_not_in_file("stderr", "Warning");
    assert_false(file_exists(".", "downloads.log"));

    add_cuda_12();
    RUN(0, "scripts/demo");
    expect_in_file("stdout", "CUDA assembler:");
    expect_in_file("build/decisions.txt", "devices: emulated;sm_90;gfx90a\nlinked: emulated\n");
}

static void installed_cuda_12_is_used(void **) {
    create_machine();
    add_gpu("90");
    add_cuda_13();
    add_cuda_12();
    expect_demo_on_gpu("sm_90");
    assert_false(file_exists(".", "downloads.log"));
}

static void beside_cuda_13_the_assembler_is_downloaded_once(void **) {
    create_machine();
    add_gpu("80");
    add_cuda_13();
    expect_demo_error("is CUDA 13.0, newer than CUDA 12");
    expect_in_file("stdout", "Install micromamba or conda, or set CUDA_HOME");

    remove("downloads.log");
    setenv("MOCK_PROVIDER", "micromamba", true);
    expect_demo_on_gpu("sm_80");
    RUN(0, "scripts/demo");
    assert_int_equal(count_in_file("downloads.log", "\n"), 1);
}

static void without_toolkit_or_conda_apt_provides_the_assembler(void **) {
    create_machine();
    add_gpu("86");
    setenv("MOCK_PROVIDER", "apt-get", true);
    expect_demo_on_gpu("sm_86");
    expect_in_file("downloads.log", "apt-get -qq download nvidia-cuda-toolkit\n");
}

static void unusable_gpu_is_an_error_with_a_remedy(void **) {
    create_machine();
    add_cuda_12();
    add_gpu("120");
    expect_demo_error("The GPU is sm_120, but Clang");
    expect_in_file("stdout", "LOCKSTEP_CC=/path/to/clang scripts/demo");

    add_gpu("84"); // no compiler knows it
    setenv("MOCK_CUDA_DRIVER_VERSION", "10020", true);
    expect_demo_error("The NVIDIA driver supports CUDA up to version 10");
    unsetenv("MOCK_CUDA_DRIVER_VERSION");
    expect_demo_error("which does not support sm_84");

    add_gpu("90");
    setenv("MOCK_CUDA_INIT_STATUS", "803", true);
    expect_demo_error("cuInit returned error 803");
    unsetenv("MOCK_CUDA_INIT_STATUS");

    setenv("OMP_TARGET_OFFLOAD", "disabled", true);
    expect_demo_error("solver-flat-gpu-sm_90 --probe` failed");
    unsetenv("OMP_TARGET_OFFLOAD");

    edit_file("cuda-12/bin/nvlink", "exec", "[ \"$1\" = --version ] || exit 1\nexec");
    expect_demo_error("cannot link a minimal kernel");
}

static void explicit_device_without_assembler_is_a_warning(void **) {
    create_machine();
    RUN(0, "cmake", "--preset", "default", ("-DCMAKE_C_COMPILER=" COMPILER),
        "-DLOCKSTEP_DEVICES=sm_80,sm_90");
    expect_in_file("stderr", "No solver is linked for sm_80, sm_90");
    expect_in_file("build/decisions.txt", "linked: sm_80;sm_90\n");
    assert_false(file_exists(".", "downloads.log"));
}

static void print_link_flags(int expected_code, const char *version, const char *device) {
    RUN(expected_code, "cmake", "-D", version, "-D", device, "-P", "device_runtime.cmake");
}

static void device_runtime_follows_the_llvm_version(void **) {
    create_machine();
    RUN(0, "mkdir", "-p", "llvm/lib/x86_64-unknown-linux-gnu", "llvm/lib/nvptx64-nvidia-cuda");
    print_link_flags(1, "VERSION=22.1.0", "DEVICE=sm_90");
    expect_in_file("stderr", "has no device runtime (nvptx64-nvidia-cuda/libompdevice.a)");

    RUN(0, "touch", "llvm/lib/libomptarget.devicertl.a",
        "llvm/lib/nvptx64-nvidia-cuda/libompdevice.a");
    print_link_flags(0, "VERSION=20.1.8", "DEVICE=gfx90a");
    expect_in_file("stderr", "/libomptarget.devicertl.a\n");
    print_link_flags(0, "VERSION=21.1.2", "DEVICE=sm_120");
    expect_in_file("stderr", "-Xoffload-linker;");
    expect_in_file("stderr", "/nvptx64-nvidia-cuda/libompdevice.a\n");
    print_link_flags(1, "VERSION=21.1.1", "DEVICE=sm_120");
    print_link_flags(1, "VERSION=21.1.2", "DEVICE=gfx90a");
}

static void solver_for_sm_90_loads_on_that_gpu_only(void **) {
    static const char SOLVER[] = MOCK_DRIVER_DIRECTORY "/solver_for_sm_90";
    if (!HAS_SOLVER_FOR_SM_90)
        skip();
    create_machine();
    add_gpu("90");
    RUN(0, SOLVER, "--probe");
    expect_in_file("stdout", "loaded a cubin for sm_90");
    add_gpu("80");
    RUN(4, SOLVER, "--probe");
    expect_in_file("stderr", "no sm_90 device was found");
}

int main(void) {
    original_path = format_text("%s", getenv("PATH"));
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(without_gpu_nothing_is_downloaded_or_linked),
        SCRATCH_TEST(installed_cuda_12_is_used),
        SCRATCH_TEST(beside_cuda_13_the_assembler_is_downloaded_once),
        SCRATCH_TEST(without_toolkit_or_conda_apt_provides_the_assembler),
        SCRATCH_TEST(unusable_gpu_is_an_error_with_a_remedy),
        SCRATCH_TEST(explicit_device_without_assembler_is_a_warning),
        SCRATCH_TEST(device_runtime_follows_the_llvm_version),
        SCRATCH_TEST(solver_for_sm_90_loads_on_that_gpu_only),
    };
    int failure_count = cmocka_run_group_tests(tests, nullptr, nullptr);
    free(original_path);
    return failure_count > 0 ? 1 : PTXAS[0] ? 0 : 77;
}
