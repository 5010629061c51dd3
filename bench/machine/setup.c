#include "bench/machine/setup.h"

#include <stdlib.h>
#include <string.h>

#include "bench/support/installation.h"
#include "bench/support/units.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

const char *variant_name(size_t variant) {
    static const char *const NAMES[] = {"aos-cpu", "flat-cpu", "flat-scalar", "aos-gpu",
                                        "flat-gpu"};
    return variant < COUNT_OF(NAMES) ? NAMES[variant] : nullptr;
}

KEY_CHOICES(
    device_name, [DEVICE_AUTO] = "auto", [DEVICE_GPU] = "gpu", [DEVICE_EMULATED] = "emulated")
KEY_CHOICES(sample_name, [SAMPLE_ALL] = "all", [SAMPLE_PAIRWISE] = "pairwise")
KEY_CHOICES(scaling_name, [SCALING_STRONG] = "strong", [SCALING_WEAK] = "weak")

static bool parse_workers(const Key *key, const IniEntry *entry, void *field) {
    *(int *)field = ALL_CORES;
    return strcasecmp(entry->value, "all") == 0 || KEY_INT.parse(key, entry, field);
}

static char *describe_workers(const Key *key) {
    return format_text("'all' or a whole number from 1 to %.0f", key->most);
}

static bool parse_ranks(const Key *key, const IniEntry *entry, void *field) {
    *(int *)field = ONE_FOR_EACH_DOMAIN;
    return strcasecmp(entry->value, "auto") == 0 || parse_workers(key, entry, field);
}

static char *describe_ranks(const Key *key) {
    return format_text("'all', 'auto' or a whole number from 1 to %.0f", key->most);
}

static bool parse_baseline(const Key *, const IniEntry *entry, void *field) {
    char **name = field;
    free(*name);
    *name = strcasecmp(entry->value, "none") == 0 ? nullptr : format_text("%s", entry->value);
    return true;
}

static bool parse_build(const Key *key, const IniEntry *entry, void *field) {
    char **folder = field;
    free(*folder);
    *folder = strcasecmp(entry->value, key->initial) == 0 ? nullptr : ini_entry_path(entry);
    return !*folder || file_exists(*folder, SOLVER_FOLDER);
}

static char *describe_build(const Key *key) {
    return format_text("'%s' or the path, from the study file, of a folder with " SOLVER_FOLDER,
                       key->initial);
}

static bool parse_invariances(const Key *key, const IniEntry *entry, void *field) {
    InvarianceSet *set = field;
    Words names = {};
    words_split(&names, entry->value, ", \t");
    bool valid = names.count > 0;
    *set = 0;
    for (size_t at = 0; valid && at < names.count; at++) {
        IniEntry name = {.value = names.items[at]};
        Invariance invariance = 0;
        if (strcasecmp(name.value, "all") == 0)
            *set |= ALL_INVARIANCES;
        else if (KEY_CHOICE.parse(key, &name, &invariance))
            *set |= set_of(invariance);
        else
            valid = names.count == 1 && strcasecmp(name.value, "none") == 0;
    }
    words_free(&names);
    return valid;
}

static char *describe_invariances(const Key *key) {
    char *names = KEY_CHOICE.describe(key);
    char *text = format_text("'all', 'none' or a list, each of whose items is %s", names);
    free(names);
    return text;
}

const KeyType KEY_INVARIANCES = {.parse = parse_invariances, .describe = describe_invariances};

static const KeyType KEY_WORKERS = {.parse = parse_workers, .describe = describe_workers};
static const KeyType KEY_RANKS = {.parse = parse_ranks, .describe = describe_ranks};
static const KeyType KEY_BASELINE = {.parse = parse_baseline};
static const KeyType KEY_BUILD = {.parse = parse_build, .describe = describe_build};

static const Key ROWS[] = {
    {"variants", &KEY_CHOICE, offsetof(Setup, variant), "flat-cpu", "layout and device",
     .choice = variant_name},
    {"nodes", &KEY_INT, offsetof(Setup, nodes), "1", "nodes", .least = 1, .most = 20000},
    {"ranks", &KEY_RANKS, offsetof(Setup, ranks), "1", "MPI ranks on each node", .least = 1,
     .most = 1e5},
    {"threads", &KEY_WORKERS, offsetof(Setup, threads), "1", "threads of each rank", .least = 1,
     .most = 4096},
    {"device", &KEY_CHOICE, offsetof(Setup, device), "auto", "what GPU variants run on",
     .choice = device_name},
    {"builds", &KEY_BUILD, offsetof(Setup, build), "this", .help = "build folders to run"},
    {"baselines", &KEY_BASELINE, offsetof(Setup, baseline), "none",
     .help = "outside programs to time as well"},
    {"time_limit", &KEY_DURATION, offsetof(Setup, time_limit), "none",
     .help = "after which a launch is stopped"},
    {"scaling", &KEY_CHOICE, offsetof(Setup, scaling), "strong",
     "weak grows the mesh with the machine", .choice = scaling_name},
    {"repeats", &KEY_INT, offsetof(Setup, repeats), "1", "launches of each configuration",
     .least = 1, .most = 1000},
    {"sample", &KEY_CHOICE, offsetof(Setup, sample), "all", "how much of the matrix to run",
     .choice = sample_name},
    {"invariances", &KEY_INVARIANCES, offsetof(Setup, invariances), "none",
     "what to vary in each configuration, one at a time", .choice = invariance_name},
    {"require", &KEY_INVARIANCES, offsetof(Setup, required), "none",
     "invariances that may not be left out", .choice = invariance_name},
    {"second_build", &KEY_BUILD, offsetof(Setup, second_build), "auto",
     .help = "build folder for the compiler invariance"},
    {"criteria", &KEY_CHOICE, offsetof(Setup, criteria), "none", "what GPU variants must show",
     .choice = criteria_name},
    {"tolerance", &KEY_REAL, offsetof(Setup, tolerance), "0",
     "relative difference that another build or the baseline may show", .least = 0, .most = 1},
};
const KeyTable SETUP_KEYS = {ROWS, COUNT_OF(ROWS)};

Setup setup_defaults(void) {
    Setup setup = {};
    keys_store_defaults(SETUP_KEYS, &setup);
    return setup;
}

static int share_of(int cores, int takers) {
    return takers < cores ? cores / takers : 1;
}

void setup_share_cores(Setup *setup, int cores) {
    if (setup->ranks == ALL_CORES)
        setup->ranks = share_of(cores, setup->threads == ALL_CORES ? 1 : setup->threads);
    if (setup->threads == ALL_CORES)
        setup->threads = share_of(cores, setup->ranks);
}

bool setup_is_oversubscribed(const Setup *setup, int cores) {
    return (int64_t)setup->ranks * setup->threads > cores;
}

int setup_total_ranks(const Setup *setup) {
    return setup->nodes * setup->ranks;
}

bool setup_offloads(const Setup *setup) {
    return strstr(variant_name(setup->variant), "-gpu");
}

Setup setup_of_first_leg(const Setup *setup) {
    Setup leg = *setup;
    leg.ranks = setup->first_leg_ranks;
    leg.first_leg_ranks = 0;
    if (leg.ranks > setup->ranks)
        leg.threads = share_of(setup->ranks * setup->threads, leg.ranks);
    return leg;
}

void setup_free(Setup *setup) {
    free(setup->build);
    free(setup->baseline);
    free(setup->second_build);
    setup->build = setup->baseline = setup->second_build = nullptr;
}
