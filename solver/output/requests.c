#include "solver/output/requests.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/base/signals.h"
#include "solver/base/timer.h"
#include "solver/files/names.h"

// A count, so that one signal that reaches the ranks in different steps is served once.
static volatile sig_atomic_t checkpoint_signals;
static volatile sig_atomic_t stop_signalled;

static void note_signal(int number) {
    if (number == SIGUSR1)
        checkpoint_signals++;
    else
        stop_signalled = 1;
}

void requests_catch_signals(void) {
    static const int CAUGHT[] = {SIGUSR1, SIGUSR2, SIGTERM};
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(CAUGHT); i++)
        sigaction(CAUGHT[i], &action, nullptr);
    if (!is_signal_ignored(SIGINT))
        sigaction(SIGINT, &action, nullptr);
    if (!is_signal_ignored(SIGHUP))
        sigaction(SIGHUP, &action, nullptr);
    signal(SIGPIPE, SIG_IGN); // Ctrl-C also ends the reader of a pipe, such as tee
    signal(SIGXFSZ, SIG_IGN); // a limit on file sizes then reads as a failed write
}

static bool holds_stop_file(const char *folder) {
    char *path = format_text("%s/" STOP_FILE, folder);
    bool held = access(path, F_OK) == 0;
    free(path);
    return held;
}

Requests requests_poll(Listener *listener, MPI_Comm comm, const CheckpointSettings *settings) {
    enum { SIGNALS, STOP, OUT_OF_TIME, OVERDUE, KINDS };
    double now = wall_seconds();
    int signals = checkpoint_signals;
    int seen[KINDS] = {[SIGNALS] = signals,
                       [STOP] = stop_signalled ||
                                (signals > listener->served && holds_stop_file(listener->folder)),
                       [OUT_OF_TIME] = now - listener->started >= settings->wall_limit,
                       [OVERDUE] = now - listener->last_checkpoint >= settings->seconds};
    MPI_Allreduce(MPI_IN_PLACE, seen, KINDS, MPI_INT, MPI_MAX, comm);
    bool signalled = seen[SIGNALS] > listener->served;
    listener->served = seen[SIGNALS];
    return (Requests){signalled || seen[OVERDUE] || seen[STOP] || seen[OUT_OF_TIME], seen[STOP],
                      seen[OUT_OF_TIME]};
}
