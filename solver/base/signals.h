// Signals that the parent process has chosen to ignore, as nohup and a shell's background jobs do.
#pragma once

#include <signal.h>

static inline bool is_signal_ignored(int number) {
    struct sigaction action;
    return sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

static inline void add_signal_unless_ignored(sigset_t *signals, int number) {
    if (!is_signal_ignored(number))
        sigaddset(signals, number);
}
