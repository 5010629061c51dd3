#include "verify/system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "solver/base/error.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/base/signals.h"
#include "solver/base/timer.h"
#include "verify/system/files.h"

#define MPI_SESSION_VARIABLE "OMPI_MCA_orte_tmpdir_base"

static char *make_mpi_session(const Process *process) {
    if (!process->local_mpi || getenv(MPI_SESSION_VARIABLE))
        return nullptr;
    const char *base = getenv("TMPDIR");
    char *folder = format_text("%s/lockstep-XXXXXX", base && base[0] == '/' ? base : "/tmp");
    if (mkdtemp(folder))
        return folder;
    free(folder);
    return nullptr;
}

static bool redirect(int descriptor, const char *path, int flags) {
    if (!path)
        return true;
    int opened = open(path, flags | O_CLOEXEC, 0666);
    return opened >= 0 && dup2(opened, descriptor) >= 0;
}

// Follows fork, not posix_spawn, which cannot ask for a signal at the parent's death.
[[noreturn]] static void become(const Process *process, const sigset_t *mask,
                                const char *mpi_session) {
    const int append = O_WRONLY | O_CREAT | O_APPEND;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigprocmask(SIG_SETMASK, mask, nullptr);
    if (mpi_session)
        setenv(MPI_SESSION_VARIABLE, mpi_session, true);
    if (process->local_mpi) {
        setenv("OMPI_MCA_ess_singleton_isolated", "1", false);
        setenv("OMPI_MCA_mtl", "^psm,psm2,ofi", false);
    }
    for (size_t at = 0; at < process->environment.count; at++)
        putenv(process->environment.items[at]);
    if (redirect(STDERR_FILENO, process->errors_path, append) &&
        redirect(STDOUT_FILENO, process->output_path, append) &&
        redirect(STDIN_FILENO, "/dev/null", O_RDONLY) &&
        (!process->folder || chdir(process->folder) == 0))
        execvp(process->arguments.items[0], process->arguments.items);
    dprintf(STDERR_FILENO, MESSAGE_PREFIX "cannot start %s: %s\n", process->arguments.items[0],
            strerror(errno));
    _exit(STATUS_NOT_RUN);
}

// Leaves out signals that are ignored, as under nohup.
static sigset_t awaited_signals(void) {
    static const int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    for (size_t at = 0; at < COUNT_OF(STOP_SIGNALS); at++)
        add_signal_unless_ignored(&signals, STOP_SIGNALS[at]);
    return signals;
}

// A program that ignores the request to stop is killed after a time for cleaning up.
static void keep_time_limit(pid_t child, double seconds_over, ProcessEnd *end) {
    const double grace_seconds = 30;
    if (seconds_over > grace_seconds)
        kill(child, SIGKILL);
    else if (seconds_over > 0 && !end->timed_out)
        kill(child, SIGTERM);
    end->timed_out = seconds_over > 0;
}

static bool is_dead(const char *pid) {
    char *folder = format_text("/proc/%s", pid);
    char *status = file_read(folder, "status");
    bool dead = status && strstr(status, "\nState:\tZ");
    free(status);
    free(folder);
    return dead;
}

// Linux lists the children of each thread apart.
static bool has_only_dead_children(pid_t parent) {
    char *pattern = format_text("/proc/%d/task/*/children", parent);
    glob_t lists = {};
    glob(pattern, 0, nullptr, &lists);
    Words children = {};
    for (size_t at = 0; at < lists.gl_pathc; at++) {
        char *list = file_read("", lists.gl_pathv[at]);
        words_split(&children, list ? list : "", " ");
        free(list);
    }
    bool only_dead = children.count > 0;
    for (size_t at = 0; only_dead && at < children.count; at++)
        only_dead = is_dead(children.items[at]);
    words_free(&children);
    globfree(&lists);
    free(pattern);
    return only_dead;
}

typedef struct {
    double next_look; // wall seconds
    int sightings;    // of dead ranks, in a row
} Vigil;

static void end_if_hung(pid_t child, Vigil *vigil, ProcessEnd *end) {
    const double pause_seconds = 4;
    if (wall_seconds() < vigil->next_look)
        return;
    vigil->next_look = wall_seconds() + pause_seconds;
    vigil->sightings = has_only_dead_children(child) ? vigil->sightings + 1 : 0;
    if (vigil->sightings >= 3)
        end->hung = kill(child, SIGKILL) == 0;
}

static ProcessEnd wait_for(const Process *process, pid_t child, const sigset_t *signals) {
    Watcher watcher = process->watcher;
    const struct timespec pause = {.tv_sec = !watcher.look,
                                   .tv_nsec = (long)(watcher.seconds * 1e9)};
    double start = wall_seconds();
    ProcessEnd end = {};
    Vigil vigil = {};
    int status = 0;
    for (pid_t ended = 0; ended == 0; ended = waitpid(child, &status, WNOHANG)) {
        siginfo_t received;
        int number = sigtimedwait(signals, &received, &pause);
        if (watcher.look)
            watcher.look(watcher.context);
        if (process->time_limit > 0 && number != SIGCHLD)
            keep_time_limit(child, wall_seconds() - start - process->time_limit, &end);
        if (process->reaps_ranks)
            end_if_hung(child, &vigil, &end);
        if (number <= 0 || number == SIGCHLD)
            continue;
        end.interruption = number;
        // The terminal sends Ctrl-C to the child too, and a second one stops mpirun's clean-up.
        if (number != SIGINT || received.si_code != SI_KERNEL)
            kill(child, number);
    }
    if (watcher.look)
        watcher.look(watcher.context);
    end.code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    end.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return end;
}

ProcessEnd process_run(const Process *process) {
    sigset_t signals = awaited_signals();
    sigset_t original;
    signal(SIGCHLD, SIG_DFL); // if it were ignored, there would be no exit code to wait for
    sigprocmask(SIG_BLOCK, &signals, &original);
    char *mpi_session = make_mpi_session(process);
    fflush(nullptr);
    pid_t child = fork();
    if (child == 0)
        become(process, &original, mpi_session);
    ProcessEnd end =
        child > 0 ? wait_for(process, child, &signals) : (ProcessEnd){.code = STATUS_NOT_RUN};
    if (mpi_session)
        file_remove(mpi_session, "", &(Error){});
    free(mpi_session);
    sigprocmask(SIG_SETMASK, &original, nullptr);
    return end;
}

static char *last_line(char *text) {
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == '\n')
        text[--length] = '\0';
    char *before = strrchr(text, '\n');
    return before ? before + 1 : text;
}

char *process_ask(Process *process, Error *error) {
    int streams[] = {memfd_create("output", MFD_CLOEXEC), memfd_create("errors", MFD_CLOEXEC)};
    char *output_path = format_text("/proc/self/fd/%d", streams[0]);
    char *errors_path = format_text("/proc/self/fd/%d", streams[1]);
    process->output_path = output_path;
    process->errors_path = errors_path;
    ProcessEnd end = process_run(process);
    process->output_path = process->errors_path = nullptr;
    char *answer = end.code == 0 ? file_read("", output_path) : nullptr;
    if (!answer) {
        char *complaints = file_read("", errors_path);
        const char *last = complaints ? last_line(complaints) : "";
        // Programs often give the reason on one line and the consequence on the next.
        for (char *at = complaints; at && (at = strchr(at, '\n'));)
            *at = ' ';
        const char *shown = complaints && strlen(complaints) < 1000 ? complaints : last;
        shown +=
            strncmp(shown, MESSAGE_PREFIX, strlen(MESSAGE_PREFIX)) ? 0 : strlen(MESSAGE_PREFIX);
        error_set(error, STATUS_NOT_RUN, "%s%s", shown[0] ? shown : process->arguments.items[0],
                  shown[0] ? "" : " failed without a message");
        free(complaints);
    }
    close(streams[0]);
    close(streams[1]);
    free(output_path);
    free(errors_path);
    if (end.interruption)
        raise(end.interruption);
    return answer;
}

char *shell_word(const char *word) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@%";
    if (word[0] && word[strspn(word, PLAIN)] == '\0')
        return format_text("%s", word);
    char *quoted = NEW(char, 4 * strlen(word) + 3);
    char *end = stpcpy(quoted, "'");
    for (; *word; word++)
        end = *word == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, word, 1);
    *end = '\'';
    return quoted;
}

char *process_describe(const Process *process) {
    Words words = {};
    if (process->environment.count > 0)
        words_add(&words, "env");
    for (size_t at = 0; at < process->environment.count; at++)
        if (!strchr(process->environment.items[at], '='))
            words_take(&words, format_text("-u %s", process->environment.items[at]));
    for (size_t at = 0; at < process->environment.count; at++)
        if (strchr(process->environment.items[at], '='))
            words_take(&words, shell_word(process->environment.items[at]));
    for (size_t at = 0; at < process->arguments.count; at++)
        words_take(&words, shell_word(process->arguments.items[at]));
    char *text = words_join(&words, " ");
    words_free(&words);
    return text;
}

void process_free(Process *process) {
    words_free(&process->arguments);
    words_free(&process->environment);
}
