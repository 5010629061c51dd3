#include "verify/physics/physics.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "solver/base/index.h"
#include "solver/case/nearest.h"
#include "verify/physics/checks.h"

const RecordKind PHYSICS_RECORD = {"physics.json", "lockstep-physics", 1};

typedef enum {
    HAS_QUICK_FORM,
    LENGTHY,    // left out by --quick
    ON_REQUEST, // lengthy, and run only if --only gives its very name
} Length;

typedef struct {
    const char *name;
    void (*run)(Trial *trial);
    Length length;
    const char *title, *method;
} Check;

#define RATE_METHOD " The observed order comes from the L1 error on the two finest meshes."

static const Check CHECKS[] = {
    {"vortex", check_vortex, HAS_QUICK_FORM, "Isentropic vortex in 2D",
     "A vortex carried by a uniform stream, against the exact cell averages." RATE_METHOD},
    {"waves", check_waves, HAS_QUICK_FORM, "Density waves in 3D",
     "Density patterns carried by an oblique stream, against the exact cell averages." RATE_METHOD},
    {"manufactured", check_manufactured, HAS_QUICK_FORM, "Manufactured Navier-Stokes solution",
     "A steady flow with Sutherland's viscosity, held in place by a source." RATE_METHOD},
    {"couette", check_couette, HAS_QUICK_FORM, "Compressible Couette flow",
     "Mach 2, between isothermal walls, against the exact steady state." RATE_METHOD},
    {"shock-tubes", check_shock_tubes, HAS_QUICK_FORM, "Sod, Lax, near-vacuum and Mach 100 tubes",
     "The default scheme against the exact Riemann solution. With jumps the L1 error falls at best "
     "at order 1, and a wrong wave speed or plateau takes that to 0. An overshoot is how far any "
     "cell leaves the range of the exact density within 0.05 of it."},
    {"shu-osher", check_shu_osher, HAS_QUICK_FORM, "Shu and Osher's shock and entropy wave",
     "Every order on one mesh, blended in characteristic variables. Each must have less error in "
     "density than the order before it. The default, conserved variables, is shown and not "
     "judged."},
    {"double-mach", check_double_mach, HAS_QUICK_FORM, "Double Mach reflection",
     "A Mach 10 shock meets a wall at 60 degrees. Every limited scheme must reach the end, which "
     "the solver allows only with positive density and pressure in every cell."},
    {"sedov", check_sedov, HAS_QUICK_FORM, "Sedov's blast",
     "A blast in cold gas, with every limited scheme. The radius is where the mean density of a "
     "shell, seen from outside, has risen half way to its peak. The reference is the similarity "
     "solution for the energy that the run starts with."},
    {"tgv-supersonic", check_supersonic_tgv, LENGTHY, "Supersonic Taylor-Green vortex, 64^3",
     "Mach 1.25 and Reynolds number 1600, with the default scheme. A higher peak of solenoidal "
     "dissipation means that more of the turbulence is resolved."},
    {"tgv-low-mach", check_low_mach_tgv, LENGTHY, "Low-Mach Taylor-Green vortex, 64^3",
     "Mach 0.1 and Reynolds number 1600, against an incompressible spectral run."},
    {"tgv-supersonic-128", check_supersonic_tgv_128, ON_REQUEST,
     "Supersonic Taylor-Green vortex, 128^3",
     "Mach 1.25 and Reynolds number 1600, with the default scheme at orders 3 to 5."},
};

void physics_list_checks(FILE *stream) {
    static const char *const REMARKS[] = {
        [HAS_QUICK_FORM] = "", [LENGTHY] = " (not in --quick)", [ON_REQUEST] = " (only if named)"};
    for (const Check *check = CHECKS; check < CHECKS + COUNT_OF(CHECKS); check++)
        fprintf(stream, "  %-19s %s%s\n", check->name, check->title, REMARKS[check->length]);
}

static bool matches(const char *pattern, const Check *check) {
    return check->length == ON_REQUEST ? strcasecmp(pattern, check->name) == 0
                                       : fnmatch(pattern, check->name, FNM_CASEFOLD) == 0;
}

// Sets marks[check] to `mark` for those that the list names.
static bool mark_checks(const char *list, bool mark, bool *marks, Error *error) {
    Words patterns = {};
    words_split(&patterns, list ? list : "", ", ");
    for (size_t at = 0; at < patterns.count; at++) {
        Nearest nearest = {.wanted = patterns.items[at]};
        bool found = false;
        for (size_t check = 0; check < COUNT_OF(CHECKS); check++) {
            nearest_offer(&nearest, CHECKS[check].name);
            if (matches(patterns.items[at], &CHECKS[check])) {
                found = true;
                marks[check] = mark;
            }
        }
        if (!found)
            error_set(error, STATUS_BAD_INPUT,
                      "there is no check '%s'; the nearest is '%s'. See `lockstep verify physics "
                      "--help`",
                      patterns.items[at], nearest.name);
    }
    words_free(&patterns);
    return error->status == STATUS_PASSED;
}

static bool choose_checks(const PhysicsRequest *request, bool *chosen, Error *error) {
    for (size_t at = 0; at < COUNT_OF(CHECKS); at++)
        chosen[at] =
            !request->only && CHECKS[at].length <= (request->quick ? HAS_QUICK_FORM : LENGTHY);
    if (!mark_checks(request->only, true, chosen, error) ||
        !mark_checks(request->skip, false, chosen, error))
        return false;
    bool any = false;
    for (size_t at = 0; at < COUNT_OF(CHECKS); at++) {
        if (chosen[at] && request->quick && CHECKS[at].length != HAS_QUICK_FORM)
            return fail(error, STATUS_BAD_INPUT,
                        "the check %s has no quick form; leave out --quick", CHECKS[at].name);
        any |= chosen[at];
    }
    return any || fail(error, STATUS_BAD_INPUT, "--only and --skip leave no check to run");
}

static bool check_reference_folder(const char *folder, Error *error) {
    struct stat status;
    return !folder || (stat(folder, &status) == 0 && S_ISDIR(status.st_mode)) ||
           fail_at(error, folder, 0, "--reference needs a folder, and this is none");
}

static json_t *go_through(const PhysicsRequest *request, bool planning, Error *error) {
    bool chosen[COUNT_OF(CHECKS)];
    if (!choose_checks(request, chosen, error) ||
        !check_reference_folder(request->reference, error))
        return nullptr;
    Trial trial = {
        .request = request, .quick = request->quick, .planning = planning, .error = error};
    Status status = STATUS_PASSED;
    json_t *checks = json_array();
    json_t *left_out = json_array();
    for (size_t at = 0; at < COUNT_OF(CHECKS) && error->status == STATUS_PASSED; at++) {
        const Check *check = &CHECKS[at];
        if (!chosen[at]) {
            json_array_append_new(left_out, json_string(check->name));
            continue;
        }
        bool stopped = trial.interrupted;
        trial.name = check->name;
        trial.lengthy = check->length != HAS_QUICK_FORM;
        trial_open(&trial, check->title, check->method);
        check->run(&trial);
        json_array_append_new(checks, trial_close(&trial));
        status = graver_status(status, trial.status);
        if (!planning && !stopped)
            request->show(request->context, trial.record);
    }
    json_t *record =
        json_pack("{ss si sb so* so? so so}", "verdict", status_verdict(status), "exit_code",
                  (int)status, "quick", request->quick, "reference",
                  request->reference ? record_string(request->reference) : nullptr, "provenance",
                  trial.provenance, "left_out", left_out, "checks", checks);
    if (error->status == STATUS_PASSED)
        return record;
    json_decref(record);
    return nullptr;
}

json_t *physics_plan(const PhysicsRequest *request, Error *error) {
    json_t *record = go_through(request, true, error);
    json_t *runs = record ? json_array() : nullptr;
    const json_t *checks = json_object_get(record, "checks");
    for (size_t at = 0; at < json_array_size(checks); at++)
        json_array_extend(runs, json_object_get(json_array_get(checks, at), "runs"));
    json_decref(record);
    return runs;
}

json_t *physics_run(const PhysicsRequest *request, Error *error) {
    return go_through(request, false, error);
}
