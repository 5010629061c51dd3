#include "bench/sweep/out_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "solver/base/memory.h"
#include "solver/filesystem/output_directory.h"
#include "verify/baseline/baseline.h"
#include "verify/system/files.h"

char *out_folder_name(const char *requested, const char *name) {
    if (requested)
        return format_text("%s", requested);
    char stamp[32];
    struct tm now;
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime_r(&(time_t){time(nullptr)}, &now));
    // The process id keeps commands apart that start in the same second.
    return format_text(RUNS_FOLDER "/%s-%s-%d", name, stamp, getpid());
}

bool folder_lock(const char *folder, Error *error) {
    if (!folder_make(folder, error))
        return false;
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 || access(folder, W_OK) != 0)
        return fail_at(error, folder, 0, "cannot write to this folder: %s", strerror(errno));
    // Some cluster file systems have no locks; that is no reason to refuse them.
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           fail_at(error, folder, 0,
                   "another lockstep is writing here; wait, or choose another folder");
}

bool out_folder_lock(const char *folder, Error *error) {
    if (baseline_is_in(folder))
        return fail_at(error, folder, 0,
                       "holds a baseline, which only `lockstep baseline accept` changes; choose "
                       "another --out");
    if (!folder_lock(folder, error))
        return false;
    adopt_unrecorded_output(folder);
    return true;
}
