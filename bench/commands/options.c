#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/commands/command.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/case/case_keys.h"

typedef enum { FLAG, TEXT, LIST, SETUP_KEY, OVERRIDE } OptionKind;

typedef struct {
    const char *name;
    const char *argument; // null for a flag
    const char *help;
    OptionKind kind;
    size_t offset;   // into Options, of a flag, text or list
    const char *key; // in SETUP_KEYS
} Option;

static const Option OPTIONS[] = {
    {"quick", nullptr, "a few small runs of each check", FLAG, .offset = offsetof(Options, quick)},
    {"only", "CHECKS", "names or patterns, with commas between them", LIST,
     .offset = offsetof(Options, only)},
    {"skip", "CHECKS", "the same, to leave out", LIST, .offset = offsetof(Options, skip)},
    {"reference", "DIR", "the folder of reference curves", TEXT,
     .offset = offsetof(Options, reference)},
    {"variant", "V", "aos-cpu, flat-cpu (default), flat-scalar, aos-gpu or flat-gpu", SETUP_KEY,
     .key = "variants"},
    {"ranks", "N", "MPI ranks on each node, 'all' or 'auto' (default 1)", SETUP_KEY,
     .key = "ranks"},
    {"threads", "N", "threads of each rank, or 'all' (default 1)", SETUP_KEY, .key = "threads"},
    {"device", "D", "gpu, emulated, or auto: a GPU if there is one (default)", SETUP_KEY,
     .key = "device"},
    {"set", "SECTION.KEY=VALUE", "override a key of the case; may be repeated", .kind = OVERRIDE},
    {"restart", "FILE", "go on from a checkpoint", TEXT, .offset = offsetof(Options, restart)},
    {"machine", "M", "machine profile: a file or a shipped name (default local)", TEXT,
     .offset = offsetof(Options, machine)},
    {"topology", "FILE.xml", "a node, as `lstopo FILE.xml` saves it", TEXT,
     .offset = offsetof(Options, topology)},
    {"nodes", "N", "nodes to run on (default 1)", TEXT, .offset = offsetof(Options, nodes)},
    {"builds", "LIST", "build folders, as in old/build,this, in place of the study's", LIST,
     .offset = offsetof(Options, builds)},
    {"threshold", "PERCENT", "the least change of time that counts (default 5)", TEXT,
     .offset = offsetof(Options, threshold)},
    {"alpha", "P", "chance of any false finding (default 0.05)", TEXT,
     .offset = offsetof(Options, alpha)},
    {"statistic", "S", "of a launch's steps: the lower quartile (default), median or mean", TEXT,
     .offset = offsetof(Options, statistic)},
    {"baseline", "DIR", "compare with the baseline that was accepted into DIR", TEXT,
     .offset = offsetof(Options, baseline)},
    {"reason", "TEXT", "why a baseline is accepted", TEXT, .offset = offsetof(Options, reason)},
    {"by", "NAME", "who accepts it", TEXT, .offset = offsetof(Options, by)},
    {"out", "DIR", "where results go (default: a new folder under runs/)", TEXT,
     .offset = offsetof(Options, out)},
    {"force", nullptr, "replace results that Lockstep wrote into DIR", FLAG,
     .offset = offsetof(Options, force)},
    {"dry-run", nullptr, "check the input and print the commands, but run nothing", FLAG,
     .offset = offsetof(Options, dry_run)},
    {"trust-solvers", nullptr, "rerun solvers that a baseline or a stored record names", FLAG,
     .offset = offsetof(Options, trust_solvers)},
    {"allow-incomplete", nullptr, "accept unmatched configurations, and launches without a time",
     FLAG, .offset = offsetof(Options, allow_incomplete)},
    {"allow-different-bits", nullptr, "accept sides whose results are not bitwise identical", FLAG,
     .offset = offsetof(Options, allow_different_bits)},
    {"tolerance", "X", "", TEXT, .offset = offsetof(Options, tolerance)},
    {"json", nullptr, "print JSON", FLAG, .offset = offsetof(Options, json)},
    {"help", nullptr, "print this help", FLAG, .offset = offsetof(Options, help)},
};

// getopt returns a row's index plus this, which keeps clear of its own codes.
enum { FIRST_OPTION_CODE = 256, OPERAND_CODE = 1 };

static bool takes(const Command *command, const Option *option) {
    char word[32];
    snprintf(word, sizeof word, " %s ", option->name);
    return strstr(command->options, word) || strcmp(option->name, "help") == 0;
}

static bool store_setup_key(const Option *option, char *value, Setup *setup, Error *error) {
    char origin[32];
    snprintf(origin, sizeof origin, "--%s", option->name);
    Key key = *keys_find(SETUP_KEYS, option->key);
    key.name = "its value";
    return key_store(&key, &(IniEntry){.value = value, .origin = origin, .folder = ""}, setup,
                     error);
}

static unsigned setup_bit(const char *key) {
    return 1U << (keys_find(SETUP_KEYS, key) - SETUP_KEYS.rows);
}

bool options_give(const Options *options, const char *key) {
    return options->setup_given & setup_bit(key);
}

static bool store(const Option *option, char *value, Options *options, Error *error) {
    void *field = (char *)options + option->offset;
    switch (option->kind) {
    case FLAG:
        *(bool *)field = true;
        return true;
    case TEXT:
    case LIST:
        if (option->kind == LIST && *(const char **)field)
            return fail(error, STATUS_BAD_INPUT, "--%s is given twice; write --%s %s,%s",
                        option->name, option->name, *(const char **)field, value);
        *(const char **)field = value;
        return value[0] || fail(error, STATUS_BAD_INPUT, "--%s needs a value", option->name);
    case SETUP_KEY:
        options->setup_given |= setup_bit(option->key);
        return store_setup_key(option, value, &options->setup, error);
    case OVERRIDE:
        return ini_file_add_override(&options->overrides, value, error);
    }
    return false;
}

static bool reject_option(const Command *command, const char *argument, Error *error) {
    Nearest nearest = {.wanted = argument + strspn(argument, "-")};
    for (size_t at = 0; at < COUNT_OF(OPTIONS); at++)
        if (takes(command, &OPTIONS[at]))
            nearest_offer(&nearest, OPTIONS[at].name);
    return fail(error, STATUS_BAD_INPUT,
                "%s has no option '%s'; the nearest is --%s. See `lockstep %s --help`",
                command->name, argument, nearest.name, command->name);
}

static bool add_operand(const Command *command, const char *operand, Options *options,
                        Error *error) {
    if (options->operand_count == command->most_operands)
        return fail(error, STATUS_BAD_INPUT, "unexpected argument '%s'%s. See `lockstep %s --help`",
                    operand, strchr(operand, '=') ? "; overrides follow --set" : "", command->name);
    options->operands[options->operand_count++] = operand;
    return true;
}

bool options_parse(const Command *command, int count, char **arguments, Options *options,
                   Error *error) {
    *options = (Options){.setup = setup_defaults()};
    struct option known[COUNT_OF(OPTIONS) + 1] = {};
    size_t known_count = 0;
    for (size_t at = 0; at < COUNT_OF(OPTIONS); at++)
        if (takes(command, &OPTIONS[at]))
            known[known_count++] =
                (struct option){OPTIONS[at].name, OPTIONS[at].argument != nullptr, nullptr,
                                FIRST_OPTION_CODE + (int)at};
    bool valid = true;
    while (valid && optind < count) {
        const char *argument = arguments[optind];
        int code = getopt_long(count, arguments, "-:h", known, nullptr);
        if (code == -1)
            break;
        if (code == 'h')
            options->help = true;
        else if (code == OPERAND_CODE)
            valid = add_operand(command, optarg, options, error);
        else if (code == ':')
            valid = fail(error, STATUS_BAD_INPUT, "%s needs a value", argument);
        else if (code < FIRST_OPTION_CODE)
            valid = reject_option(command, argument, error);
        else
            valid = store(&OPTIONS[code - FIRST_OPTION_CODE], optarg, options, error);
    }
    for (int at = optind; valid && at < count; at++) // those after "--"
        valid = add_operand(command, arguments[at], options, error);
    return valid &&
           (options->help || options->operand_count >= command->least_operands ||
            fail(error, STATUS_BAD_INPUT, "expected `lockstep %s %s`. See `lockstep %s --help`",
                 command->name, command->operands, command->name));
}

void options_free(Options *options) {
    setup_free(&options->setup);
    ini_file_free(&options->overrides);
}

static void print_keys(const char *owner, KeyTable table) {
    printf("\nKeys of %s, with their defaults:\n", owner);
    for (size_t row = 0; row < table.count; row++) {
        const Key *key = &table.rows[row];
        printf("  %-24s %-14s %s", key->name, key->initial ? key->initial : "", key->help);
        for (size_t index = 0; key->choice && key->choice(index); index++)
            printf("%s%s", index ? ", " : ": ", key->choice(index));
        putchar('\n');
    }
}

void command_print_help(const Command *command) {
    printf("Usage: lockstep %s%s%s [OPTION]...\n%s\n\nOptions:\n", command->name,
           command->operands[0] ? " " : "", command->operands, command->summary);
    for (size_t at = 0; at < COUNT_OF(OPTIONS) && !command->details_list_options; at++) {
        const Option *option = &OPTIONS[at];
        if (takes(command, option))
            printf("  --%s %-*s %s\n", option->name, 22 - (int)strlen(option->name),
                   option->argument ? option->argument : "", option->help);
    }
    printf("%s%s", command->details_list_options ? "" : "\n", command->details);
    if (command->print_more_help)
        command->print_more_help(stdout);
    if (command->lists_case_keys)
        print_keys("a case", CASE_KEYS);
    if (command->own_keys)
        print_keys(command->name, *command->own_keys);
}
