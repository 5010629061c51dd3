// Switches the accessible address space around each kernel, and reports faults.
#include "verify/tests/guard/guard.h"

#include <execinfo.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "verify/tests/guard/exit_code.h"

// NOLINTBEGIN(performance-no-int-to-ptr)

enum { MAX_PAGE_SIZE = 1 << 16, MAX_ARGUMENT_COUNT = 32 };

typedef int MainFunction(int, char **, char **);

static MainFunction *program_main;
static uintptr_t launch_stack_begin; // 0 between kernels
static long launch_count, guarded_launch_count;

size_t round_up_to_page(size_t bytes) {
    size_t page_size = (size_t)getpagesize();
    return (bytes + page_size - 1) / page_size * page_size;
}

void report_violation(const char *message) {
    void *frames[16];
    if (write(STDERR_FILENO, message, strlen(message)) > 0)
        backtrace_symbols_fd(frames, backtrace(frames, 16), STDERR_FILENO);
    _exit(GUARD_EXIT_CODE);
}

AddressRange reserve_arena(int protection) {
    size_t bytes = (size_t)1 << 36;
    void *pages =
        mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        report_violation("memory guard: cannot reserve 64 GiB of address space\n");
    return (AddressRange){(uintptr_t)pages, (uintptr_t)pages + bytes};
}

void protect_range(AddressRange range, int protection) {
    if (range.end > range.begin &&
        mprotect((void *)range.begin, range.end - range.begin, protection) != 0)
        report_violation("memory guard: mprotect failed\n");
}

static void handle_fault(int signal_number, siginfo_t *fault, void *) {
    host_memory_unprotect(); // the backtrace reads the executable's tables and frames
    if (launch_stack_begin && host_memory_contains(fault->si_addr))
        report_violation("memory guard: a kernel accessed host memory\n");
    if (launch_stack_begin && device_memory_contains(fault->si_addr))
        report_violation("memory guard: a kernel accessed unallocated device memory\n");
    if (device_memory_contains(fault->si_addr))
        report_violation("memory guard: host code accessed device memory\n");
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

// Returns a page boundary inside `padding`. The caller's frames lie above it, and its callees'
// below.
static uintptr_t find_stack_boundary(const volatile char padding[static MAX_PAGE_SIZE]) {
    return round_up_to_page((uintptr_t)padding);
}

// libomptarget's entry for every target region. It reads the host's stack for the arguments, so
// host memory is protected later, when the kernel starts its teams.
EXPORT int __tgt_target_kernel(void *location, int64_t device, int32_t team_count,
                               int32_t thread_limit, void *region, void *arguments) {
    volatile char padding[MAX_PAGE_SIZE];
    padding[0] = 0;
    launch_count++;
    device_memory_unprotect();
    launch_stack_begin = find_stack_boundary(padding);
    int status =
        NEXT(__tgt_target_kernel)(location, device, team_count, thread_limit, region, arguments);
    launch_stack_begin = 0;
    device_memory_protect();
    return status + padding[0]; // keeps this frame until the kernel has ended
}

// libomp's entry for a teams construct. It reads `argument_count` pointers and ignores any others.
EXPORT void __kmpc_fork_teams(void *location, int32_t argument_count, void *body, ...) {
    if (!launch_stack_begin)
        report_violation("memory guard: a teams construct ran outside a target region\n");
    if (argument_count > MAX_ARGUMENT_COUNT)
        report_violation("memory guard: a kernel has more arguments than MAX_ARGUMENT_COUNT\n");
    void *arguments[MAX_ARGUMENT_COUNT] = {};
    va_list list;
    va_start(list, body);
    for (int index = 0; index < argument_count; index++)
        arguments[index] = va_arg(list, void *);
    va_end(list);
    typeof(__kmpc_fork_teams) *fork_teams = NEXT(__kmpc_fork_teams);
    guarded_launch_count++;
    host_memory_protect(launch_stack_begin);
#define FOUR(first)                                                                                \
    arguments[first], arguments[(first) + 1], arguments[(first) + 2], arguments[(first) + 3]
    fork_teams(location, argument_count, body, FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16),
               FOUR(20), FOUR(24), FOUR(28));
    host_memory_unprotect();
}

// The padding keeps the program's frames off the pages of the environment, which libraries read.
static int run_guarded_main(int argc, char **argv, char **environment) {
    volatile char padding[MAX_PAGE_SIZE];
    padding[0] = 0;
    device_memory_start();
    host_memory_start((void *)find_stack_boundary(padding));
    backtrace(&(void *){}, 1); // loads the unwinder, which a signal handler must not do
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO},
              nullptr);
    // Open MPI 4 and 5 must not read a peer's buffers directly: that peer may be running a kernel.
    setenv("OMPI_MCA_btl_vader_single_copy_mechanism", "none", true);
    setenv("OMPI_MCA_smsc", "^cma,knem,xpmem", true);
    int status = program_main(argc, argv, environment);
    // A target region without teams could touch host memory unnoticed, so the tests count those.
    const char *path = getenv("MEMORY_GUARD_LOG");
    FILE *log = path ? fopen(path, "ae") : nullptr;
    if (log) {
        fprintf(log, "%ld %ld\n", guarded_launch_count, launch_count - guarded_launch_count);
        fclose(log);
    }
    return status + padding[0];
}

EXPORT int __libc_start_main(MainFunction *main_function, int argc, char **argv, void *initialize,
                             void *finalize, void *finalize_loader, void *stack_end) {
    program_main = main_function;
    return NEXT(__libc_start_main)(NEXT(__tgt_target_kernel) ? run_guarded_main : main_function,
                                   argc, argv, initialize, finalize, finalize_loader, stack_end);
}

// NOLINTEND(performance-no-int-to-ptr)
