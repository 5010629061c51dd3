#include "bench/sweep/solver_trust.h"

#include <stdlib.h>
#include <string.h>

#include "bench/machine/solvers.h"
#include "bench/support/digest.h"
#include "bench/support/installation.h"
#include "verify/records.h"
#include "verify/system/files.h"

static bool select_if_identical(const char *trusted_path, Digest stored_digest,
                                json_t *invocation) {
    if (!stored_digest.text[0] ||
        strcmp(digest_of_file(trusted_path).text, stored_digest.text) != 0)
        return false;
    char *absolute_path = path_absolute(trusted_path);
    bool is_selected =
        json_object_set_new(invocation, "executable", json_string(absolute_path)) == 0;
    free(absolute_path);
    return is_selected;
}

bool authorize_stored_solver(const SolverTrust *trust, json_t *run, Error *cause) {
    if (trust->trusts_all)
        return true;
    json_t *invocation = json_object_get(run, "invocation");
    const char *stored_path = record_text(invocation, "executable");
    SplitPath parts = split_path(stored_path);
    char *installed_path = installation_tool(parts.name);
    Digest digest = digest_of_file(stored_path);
    // PETSc's options, which the stored case sets, can load a library or start a debugger.
    bool is_coupled = strcmp(parts.name, "solver-" COUPLED_SOLVER) == 0;
    bool is_trusted = !is_coupled && select_if_identical(installed_path, digest, invocation);
    for (size_t index = 0; !is_coupled && !is_trusted && index < trust->solver_paths.count; index++)
        is_trusted = !strstr(trust->solver_paths.items[index], "/solver-" COUPLED_SOLVER) &&
                     select_if_identical(trust->solver_paths.items[index], digest, invocation);
    if (!is_trusted)
        error_set(cause, STATUS_NOT_RUN,
                  "its record names the program %s, which is started only with " TRUST_OPTION,
                  stored_path);
    free(installed_path);
    free(parts.directory);
    return is_trusted;
}
