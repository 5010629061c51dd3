#include "bench/commands/criteria.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

static bool read_option(const char *name, const char *value, Criteria *criteria, Error *error) {
    if (!value)
        return true;
    Key key = *keys_find(CRITERIA_KEYS, name);
    key.name = "its value";
    size_t length = strlen(value);
    bool in_percent = strcmp(name, "threshold") == 0 && value[length - 1] == '%';
    IniEntry entry = {.value = ini_bare_text(value, length - in_percent),
                      .origin = format_text("--%s", name),
                      .folder = ""};
    bool stored = key_store(&key, &entry, criteria, error);
    free(entry.origin);
    free(entry.value);
    return stored;
}

bool criteria_read(const Options *options, Criteria *criteria, Error *error) {
    *criteria = (Criteria){};
    keys_store_defaults(CRITERIA_KEYS, criteria);
    return read_option("threshold", options->threshold, criteria, error) &&
           read_option("alpha", options->alpha, criteria, error) &&
           read_option("statistic", options->statistic, criteria, error);
}
