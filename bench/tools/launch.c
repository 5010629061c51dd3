// launch FOLDER COMMAND...: one line of a job script. Runs the task in FOLDER and records its end.
// It exits with 0 even if the launch fails, since the job should go on, unless it was told to stop.
#include <stdio.h>
#include <unistd.h>

#include "bench/launch/task.h"

enum { SECONDS_FOR_A_SIGNAL = 5 };

int main(int count, char **arguments) {
    Error error = {};
    json_t *task = nullptr;
    if (count < 3)
        error_set(&error, STATUS_BAD_INPUT, "usage: launch FOLDER COMMAND...");
    else
        task = record_read(arguments[1], &TASK_RECORD, &error);
    if (!task)
        return error_report(&error);
    Process command = {};
    for (int at = 2; at < count; at++)
        words_add(&command.arguments, arguments[at]);
    Outcome outcome = task_run(arguments[1], task, &command, (Ticker){});
    printf("%s: %s\n", arguments[1],
           outcome.error.status == STATUS_PASSED ? "done" : outcome.error.message);
    fflush(stdout);
    // Slurm ends a job's steps before its script, which must not start the next launch meanwhile.
    if (!outcome.interrupted && launch_state(arguments[1], nullptr) == LAUNCH_CUT_SHORT)
        sleep(SECONDS_FOR_A_SIGNAL);
    process_free(&command);
    json_decref(task);
    return outcome.interrupted ? STATUS_NOT_RUN : STATUS_PASSED;
}
