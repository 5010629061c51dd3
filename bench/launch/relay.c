#include "bench/launch/relay.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/base/signals.h"
#include "solver/files/names.h"
#include "verify/system/files.h"

static void become_worker(void) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGTTOU, SIG_IGN); // it prints from outside the terminal's group
    signal(SIGPIPE, SIG_IGN); // Ctrl-C also ends the reader of a pipe, such as tee
    signal(SIGUSR1, SIG_IGN); // what it starts inherits this, and so survives an early request
}

// On a full disk there may be no way to ask, and then the launcher is left to end the ranks.
static void ask_to_stop(pid_t worker, const char *folder) {
    char *path = format_text("%s/" STOP_FILE, folder);
    bool asked = mknod(path, S_IFREG | 0666, 0) == 0 || errno == EEXIST;
    kill(asked ? -worker : worker, asked ? SIGUSR1 : SIGTERM);
    free(path);
}

// The request is an empty file; anything else under that name is the user's.
static void remove_stop_file(const char *directory) {
    char *path = format_text("%s/" STOP_FILE, directory);
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0)
        unlink(path);
    free(path);
}

static int relay_until_end(pid_t worker, const char *folder, const sigset_t *signals) {
    // A request to stop is repeated, since the launcher drops one that comes before its ranks.
    const struct timespec pause = {.tv_sec = 2};
    bool stopping = false;
    int end = 0;
    while (waitpid(worker, &end, WNOHANG) == 0) {
        int number = sigtimedwait(signals, nullptr, &pause);
        stopping |= number == SIGTERM || number == SIGUSR2 || number == SIGINT || number == SIGHUP;
        if (number == SIGINT && isatty(STDERR_FILENO))
            fputs("\nStopping with a checkpoint after the current step. Ctrl-\\ stops at once, "
                  "without one.\n",
                  stderr);
        if (number == SIGQUIT)
            kill(-worker, SIGKILL);
        else if (number == SIGUSR1 || number == SIGTSTP)
            kill(-worker, number);
        else if (stopping && number != SIGCHLD)
            ask_to_stop(worker, folder);
        if (number == SIGTSTP) {
            raise(SIGSTOP);
            kill(-worker, SIGCONT);
        }
    }
    return end;
}

static sigset_t list_relayed_signals(void) {
    static const int ALWAYS_RELAYED[] = {SIGCHLD, SIGUSR1, SIGUSR2, SIGTERM, SIGTSTP};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t index = 0; index < COUNT_OF(ALWAYS_RELAYED); index++)
        sigaddset(&signals, ALWAYS_RELAYED[index]);
    add_signal_unless_ignored(&signals, SIGINT);
    add_signal_unless_ignored(&signals, SIGQUIT);
    add_signal_unless_ignored(&signals, SIGHUP);
    return signals;
}

bool relay_start(const char *folder, Status *status, Error *error) {
    sigset_t signals = list_relayed_signals();
    sigset_t original;
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &original);
    remove_stop_file(folder);
    fflush(nullptr);
    pid_t worker = fork();
    if (worker == 0) {
        become_worker();
        sigprocmask(SIG_SETMASK, &original, nullptr);
        return true;
    }
    *status = STATUS_RUN_FAILED;
    if (worker < 0)
        return fail(error, *status, "cannot start a process: %s", strerror(errno));
    setpgid(worker, worker); // whichever of the two comes first
    int end = relay_until_end(worker, folder, &signals);
    remove_stop_file(folder);
    if (!WIFEXITED(end))
        return fail(error, *status, "the run was ended by a signal: %s", strsignal(WTERMSIG(end)));
    *status = (Status)WEXITSTATUS(end);
    return false;
}
