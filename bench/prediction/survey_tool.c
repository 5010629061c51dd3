#include "bench/prediction/survey_tool.h"

#include <stdlib.h>
#include <string.h>

#include "bench/launch/launcher.h"
#include "bench/support/installation.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"
#include "verify/system/process.h"

#define LOG "survey.log"

// The tool is not timed, so its processes are left unbound, wherever there is room.
static Process start_processes(const Machine *here, int processes) {
    Machine loose = *here;
    loose.has_layout = loose.cores.bindable = false;
    Setup setup = setup_defaults();
    setup.ranks = processes;
    setup.threads = processes > 1 ? 1 : here->cores.count;
    Process process = launcher_start(
        &(Launch){.machine = &loose, .setup = &setup, .solver = &(Solver){.device = "cpu"}});
    setup_free(&setup);
    return process;
}

// The tool's own message if it left one, else the first line of whatever else was said.
static void explain_failure(const char *folder, ProcessEnd end, Error *error) {
    char *log = file_read(folder, LOG);
    const char *own = log ? strstr(log, MESSAGE_PREFIX) : nullptr;
    const char *message = own ? own + strlen(MESSAGE_PREFIX) : log ? log + strspn(log, "-\n") : "";
    int length = (int)strcspn(message, "\n");
    bool known = end.code == STATUS_BAD_INPUT || end.code == STATUS_NOT_RUN;
    if (end.interruption)
        error_set(error, STATUS_NOT_RUN, "stopped on request (%s)", strsignal(end.interruption));
    else if (own)
        error_set(error, known ? (Status)end.code : STATUS_RUN_FAILED, "%.*s", length, message);
    else if (end.signal)
        error_set(error, STATUS_RUN_FAILED,
                  "partitioning was ended by signal %d (%s); if memory ran out, set a lower "
                  "model.most_cells",
                  end.signal, strsignal(end.signal));
    else
        error_set(error, STATUS_RUN_FAILED, "partitioning ended with exit code %d: %.*s", end.code,
                  length, message);
    free(log);
}

static bool run_tool(SurveyTool *tool, int processes, const char *action, Error *error) {
    char *log = format_text("%s/" LOG, tool->folder);
    Process process = start_processes(tool->here, processes);
    process.output_path = process.errors_path = log;
    words_take(&process.arguments, installation_tool("survey"));
    words_add(&process.arguments, action);
    words_add(&process.arguments, tool->folder);
    for (size_t at = 0; at < tool->keys->count; at++)
        words_add(&process.arguments, tool->keys->items[at]);
    if (file_remove(tool->folder, LOG, error)) {
        ProcessEnd end = process_run(&process);
        tool->interrupted = end.interruption != 0;
        if (end.code != 0 || tool->interrupted)
            explain_failure(tool->folder, end, error);
    }
    process_free(&process);
    free(log);
    return error->status == STATUS_PASSED;
}

bool survey_tool_divide(SurveyTool *tool, int processes, Error *error) {
    return run_tool(tool, processes, "divide", error);
}

bool survey_tool_count(SurveyTool *tool, const Words *counts, Error *error) {
    char *list = words_join(counts, ",");
    bool done = run_tool(tool, 1, list, error);
    free(list);
    return done;
}
