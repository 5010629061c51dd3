#include "bench/history/history.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

#include "bench/history/marks.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

static int is_night(const struct dirent *entry) {
    return isdigit((unsigned char)entry->d_name[0]);
}

static json_t *read_night(const char *home, const char *name, bool last,
                          const NightOptions *options) {
    char *folder = format_text("%s/nights/%s", home, name);
    Error cause = {};
    json_t *night = night_read(folder, last, options, &cause);
    if (!night)
        night = json_pack("{s:s, s:i, s:[o]}", "result", "unreadable", "exit_code",
                          (int)cause.status, "findings", record_string(cause.message));
    json_object_set_new(night, "number", json_integer(strtol(name, nullptr, 10)));
    json_object_set_new(night, "folder", record_string(folder + strlen(home) + 1));
    char *accepted = file_read(folder, "accepted.txt");
    if (accepted) {
        char *bare = ini_bare_text(accepted, strlen(accepted));
        json_object_set_new(night, "accepted", record_string(bare));
        free(bare);
    }
    free(accepted);
    free(folder);
    return night;
}

json_t *history_read(const char *home, const NightOptions *options, Error *error) {
    // Some cluster file systems have no locks; that is no reason to refuse them.
    flock(open(home, O_RDONLY | O_DIRECTORY | O_CLOEXEC), LOCK_EX);
    char *folder = format_text("%s/nights", home);
    struct dirent **entries = nullptr;
    int count = scandir(folder, &entries, is_night, alphasort);
    json_t *nights = count > 0 ? json_array() : nullptr;
    for (int at = 0; at < count; at++) {
        json_array_append_new(nights,
                              read_night(home, entries[at]->d_name, at == count - 1, options));
        free(entries[at]);
    }
    free(entries);
    free(folder);
    if (nights)
        marks_add(nights);
    else
        error_set_at(error, home, 0, "holds no nights; give the --home of scripts/nightly");
    return nights;
}
