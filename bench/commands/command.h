// The commands of `lockstep`. Each is one Command and one row of the table in main.c.
#pragma once

#include <stdio.h>

#include "bench/machine/setup.h"

// The command line. Options that a command does not take keep their defaults.
typedef struct {
    const char *operands[3];
    int operand_count;
    Setup setup;
    IniFile overrides;
    const char *machine, *nodes, *out, *restart, *topology, *tolerance;
    const char *baseline, *reason, *by;
    unsigned setup_given; // a bit for each row of SETUP_KEYS that an option has set
    const char *builds, *threshold, *alpha, *statistic;
    const char *only, *skip, *reference;
    bool quick;
    bool dry_run, force, json, help;
    bool trust_solvers, allow_incomplete, allow_different_bits;
} Options;

typedef struct {
    const char *name;
    const char *operands; // as the usage line shows them
    int least_operands, most_operands;
    const char *options; // the names of those it takes, each between spaces
    const char *summary;
    const char *details;                   // examples and more, for --help
    void (*print_more_help)(FILE *stream); // or null
    bool lists_case_keys;
    const KeyTable *own_keys;  // that --set takes besides those of a case, or null
    bool details_list_options; // whose meanings or defaults are its own
    // Returns the exit code, and sets `error` if there is a message to go with it.
    Status (*run)(Options *options, Error *error);
} Command;

extern const Command RUN_COMMAND, BENCH_COMMAND, VERIFY_COMMAND, REPORT_COMMAND, PREDICT_COMMAND,
    MESH_COMMAND, PLACE_COMMAND, DOCTOR_COMMAND;

extern const Command COMPARE_COMMAND, HISTORY_COMMAND;
extern const Command DIFF_COMMAND, BASELINE_COMMAND;
extern const Command PHYSICS_COMMAND; // `verify physics`

// `arguments[0]` is the command's name. Call options_free either way.
bool options_parse(const Command *command, int count, char **arguments, Options *options,
                   Error *error);
void options_free(Options *options);

// Whether the command line set this key of SETUP_KEYS.
bool options_give(const Options *options, const char *key);

void command_print_help(const Command *command);
