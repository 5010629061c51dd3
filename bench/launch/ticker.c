#include "bench/launch/ticker.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench/launch/task.h"
#include "solver/base/memory.h"
#include "solver/base/timer.h"
#include "verify/system/files.h"

// A line that wrapped could not be drawn over, so the terminal is told to cut it off.
#define ERASE_LINE "\r\033[K"
#define UNWRAPPED(text) "\033[?7l" text "\033[?7h"

// Seldom enough that the ranks, which may have every core, are not held up.
static constexpr double PAUSE_SECONDS = 0.5;

bool ticker_is_live() {
    const char *terminal = getenv("TERM");
    return isatty(STDOUT_FILENO) && terminal && strcmp(terminal, "dumb") != 0;
}

void ticker_clear(Ticker *ticker) {
    if (ticker->next_draw > 0)
        fputs(ERASE_LINE, stdout);
    ticker->next_draw = 0;
}

static bool starts_with(const char *line, const char *prefix) {
    return strncmp(line, prefix, strlen(prefix)) == 0;
}

static void take_line(void *reader, char *line) {
    Ticker *ticker = reader;
    if (starts_with(line, "step ") && ticker_is_live()) {
        snprintf(ticker->step, sizeof ticker->step, "%s", line);
    } else if (ticker->echoes && strcmp(line, LAUNCH_LOG_HEADER) != 0 &&
               !starts_with(line, MESSAGE_PREFIX)) { // the error comes last
        ticker_clear(ticker);
        puts(line);
    }
}

static void read_output(Ticker *ticker) {
    if (ticker->path)
        file_read_on(ticker->path, &ticker->offset, true, take_line, ticker);
}

void ticker_update(Ticker *ticker) {
    double now = wall_seconds();
    if (ticker->started == 0)
        ticker->started = now;
    if (now < ticker->next_draw)
        return;
    read_output(ticker);
    if (ticker_is_live()) {
        int seconds = (int)(now - ticker->started);
        printf(ERASE_LINE UNWRAPPED("%d:%02d:%02d  %s%s%s"), seconds / 3600, seconds / 60 % 60,
               seconds % 60, ticker->step, ticker->step[0] && ticker->title ? "  " : "",
               ticker->title ? ticker->title : "");
        ticker->next_draw = now + PAUSE_SECONDS;
    }
    fflush(stdout);
}

static void update(void *ticker) {
    ticker_update(ticker);
}

void ticker_attach(Ticker *ticker, Process *process) {
    if (!ticker_is_live())
        return;
    if (!process->output_path)
        ticker->capture = memfd_create("output", MFD_CLOEXEC);
    process->output_path = ticker->path = process->output_path
                                              ? format_text("%s", process->output_path)
                                              : format_text("/proc/self/fd/%d", ticker->capture);
    process->watcher = (Watcher){update, ticker, PAUSE_SECONDS};
    ticker_update(ticker);
}

void ticker_end(Ticker *ticker) {
    read_output(ticker);
    ticker_clear(ticker);
    fflush(stdout);
    if (ticker->capture > 0)
        close(ticker->capture);
    free(ticker->path);
}
