// `lockstep`: the one command that users type.
#include <stdio.h>
#include <string.h>

#include "bench/commands/command.h"
#include "solver/base/index.h"

static const Command *const COMMANDS[] = {&RUN_COMMAND,      &BENCH_COMMAND,  &VERIFY_COMMAND,
                                          &BASELINE_COMMAND, &DIFF_COMMAND,   &COMPARE_COMMAND,
                                          &HISTORY_COMMAND,  &REPORT_COMMAND, &PREDICT_COMMAND,
                                          &MESH_COMMAND,     &PLACE_COMMAND,  &DOCTOR_COMMAND};

static void print_overview(FILE *stream) {
    fputs("Usage: lockstep COMMAND [ARGUMENT]...\n"
          "Times a finite-volume solver's variants and proves that they give the same bits.\n\n"
          "Commands:\n",
          stream);
    for (size_t at = 0; at < COUNT_OF(COMMANDS); at++)
        fprintf(stream, "  %-9s %s\n", COMMANDS[at]->name, COMMANDS[at]->summary);
    fputs("\nExamples:\n"
          "  lockstep bench quick\n"
          "  lockstep run tgv --ranks 2 --set time.steps=20\n"
          "  lockstep verify physics --quick\n"
          "  lockstep run --help\n"
          "  lockstep --version\n\n"
          "Exit codes: 0 passed, 1 a check failed, 2 bad input, 3 a run failed, 4 not run.\n",
          stream);
}

static const Command *find_command(const char *name, Error *error) {
    Nearest nearest = {.wanted = name};
    for (size_t at = 0; at < COUNT_OF(COMMANDS); at++) {
        if (strcmp(COMMANDS[at]->name, name) == 0)
            return COMMANDS[at];
        nearest_offer(&nearest, COMMANDS[at]->name);
    }
    error_set(error, STATUS_BAD_INPUT,
              "unknown command '%s'; the nearest is '%s'. See `lockstep --help`", name,
              nearest.name);
    return nullptr;
}

static Status run_command(const Command *command, int count, char **arguments, Error *error) {
    Options options;
    Status status = STATUS_PASSED;
    if (!options_parse(command, count, arguments, &options, error))
        status = error->status;
    else if (options.help)
        command_print_help(command);
    else
        status = command->run(&options, error);
    options_free(&options);
    return status;
}

int main(int count, char **arguments) {
    if (count < 2) {
        print_overview(stderr);
        return STATUS_BAD_INPUT;
    }
    const char *first = arguments[1];
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0) {
        print_overview(stdout);
        return STATUS_PASSED;
    }
    if (strcmp(first, "--version") == 0) {
        puts("lockstep " LOCKSTEP_VERSION);
        return STATUS_PASSED;
    }
    Error error = {};
    const Command *command = find_command(first, &error);
    bool physics = command == &VERIFY_COMMAND && count > 2 && strcmp(arguments[2], "physics") == 0;
    Status status = physics   ? run_command(&PHYSICS_COMMAND, count - 2, arguments + 2, &error)
                    : command ? run_command(command, count - 1, arguments + 1, &error)
                              : error.status;
    fflush(stdout); // so that a log has the message last
    error_report(&error);
    return (int)status;
}
