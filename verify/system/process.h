// Runs another program, without a shell, and waits for it.
#pragma once

#include "solver/base/error.h"
#include "verify/system/words.h"

// What error_report puts before the message of any of Lockstep's programs.
#define MESSAGE_PREFIX "lockstep: "

// `look` is called every `seconds` while a program runs, and once after it.
typedef struct {
    void (*look)(void *context);
    void *context;
    double seconds; // below 1
} Watcher;

typedef struct {
    Words arguments;         // the first is looked up in PATH
    Words environment;       // NAME=VALUE on top of this process's own, or NAME to unset it
    const char *folder;      // to run in; null for the current one
    const char *output_path; // both are appended to; null for this process's own stream
    const char *errors_path;
    double time_limit; // seconds after which it is stopped; 0 for none
    // Its ranks are all on this host. Open MPI then needs no daemon for one rank, and no search for
    // a fabric, which takes 0.2 s. It also gets its own session folder: version 4 keeps a user's
    // runs in one, and a run that ends can remove it under another. The user's own settings come
    // first.
    bool local_mpi;
    // It is a launcher whose children are the ranks, so it has hung if they stay dead and unreaped.
    // Open MPI 5's can, when a rank is killed as it starts, and then ignores SIGTERM too.
    bool reaps_ranks;
    Watcher watcher; // optional
} Process;

typedef struct {
    int code;         // of its exit; -1 if a signal killed it; STATUS_NOT_RUN if it could not start
    int signal;       // that killed it, or 0
    int interruption; // the signal, such as Ctrl-C's, that asked this process to stop, or 0
    bool timed_out;
    bool hung; // see reaps_ranks
} ProcessEnd;

// Passes on requests to stop. Should this process be killed, the program is told to stop too.
ProcessEnd process_run(const Process *process);

// The same, for a program that answers a question. Returns its standard output if it exits with 0.
// Otherwise returns null, with the end of its complaints in `error`. A request to stop that comes
// meanwhile is raised again. Release with free().
char *process_ask(Process *process, Error *error);

// One word, quoted so that a shell takes it as text. Release with free().
char *shell_word(const char *word);

// The command as a shell would take it. Release with free().
char *process_describe(const Process *process);

void process_free(Process *process);
