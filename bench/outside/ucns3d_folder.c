#include "bench/outside/ucns3d_folder.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/support/mesh_tools.h"
#include "solver/base/memory.h"
#include "solver/case/ucns3d.h"
#include "solver/case/ucns3d_codes.h"
#include "verify/system/files.h"

#define VORTEX_MACH 1.25 // fixed in UCNS3D
#define NEVER 1e9        // seconds

// Its supersonic vortex, but for the scheme.
static const double VORTEX[DAT_SETTINGS] = {[DAT_DIMENSION] = 3,
                                            [DAT_INITIAL_CONDITION] = DAT_TAYLOR_GREEN,
                                            [DAT_DENSITY] = 1,
                                            [DAT_U] = 1,
                                            [DAT_ANGLE_X] = 1,
                                            [DAT_ANGLE_Y] = 1,
                                            [DAT_LENGTH] = 1,
                                            [DAT_BASIS] = 1,
                                            [DAT_CFL] = 1.4,
                                            [DAT_DUAL_TIME_STEP] = 1,
                                            [DAT_INNER_ITERATIONS] = 1,
                                            [DAT_PERIODIC] = 1,
                                            [DAT_FORCE_INTERVAL] = 10};

bool ucns3d_can_run(const Case *settings, int ranks, Error *error) {
    const bool *periodic = settings->mesh.box.periodic;
    bool is_vortex = strcmp(settings->flow.initial->name, "taylor-green") == 0 &&
                     settings->flow.mach == VORTEX_MACH && periodic[0] && periodic[1] &&
                     periodic[2];
    if (!is_vortex && !ucns3d_is_case(settings->path))
        return fail(error, STATUS_NOT_RUN,
                    "UCNS3D's input is written only for the periodic vortex at Mach 1.25, and for "
                    "a case that is a UCNS3D folder");
    if (is_vortex && !settings->mesh.file && settings->mesh.box.jitter > 0)
        return fail(error, STATUS_NOT_RUN,
                    "UCNS3D cannot pair the periodic faces of a box that mesh.jitter has warped");
    const Scheme *scheme = &settings->scheme;
    if (scheme->reconstruction == RECONSTRUCTION_MOOD || flow_has_sources(&settings->flow) ||
        settings->flow.viscosity == VISCOSITY_CONSTANT ||
        (!scheme_blends(scheme) && scheme->variables == VARIABLES_CHARACTERISTIC))
        return fail(error, STATUS_NOT_RUN,
                    "UCNS3D.DAT cannot ask for mood, sources, constant viscosity, or muscl in "
                    "characteristic variables");
    if (ranks < 2)
        return fail(error, STATUS_NOT_RUN, "UCNS3D needs two ranks or more");
    return settings->time.steps - 2 >= settings->time.warmup_steps ||
           fail(error, STATUS_NOT_RUN,
                "to time UCNS3D, time.steps must be at least time.warmup_steps + 2");
}

// A folder's own values, or the vortex.
static bool starting_values(const Case *settings, double *value, Error *error) {
    if (!ucns3d_is_case(settings->path)) {
        memcpy(value, VORTEX, sizeof VORTEX);
        value[DAT_PRESSURE] = 1 / (settings->flow.gamma * VORTEX_MACH * VORTEX_MACH);
        value[DAT_REYNOLDS] = settings->flow.reynolds;
        return true;
    }
    Ucns3dInput input;
    bool read = ucns3d_input_read(settings->path, &(IniFile){}, &input, error);
    memcpy(value, input.value, sizeof input.value);
    ucns3d_input_free(&input);
    return read;
}

static void set_work(const Case *settings, double *value) {
    ucns3d_encode_choices(settings, value);
    value[DAT_GAMMA] = settings->flow.gamma;
    value[DAT_PRANDTL] = settings->flow.prandtl;
    value[DAT_STEPS] = fmin((double)settings->time.steps, INT_MAX);
    value[DAT_END_TIME] = fmin(settings->time.end, NEVER);
    value[DAT_SCALE] = 1; // the grid is written at its final size
    if (settings->time.step_rule == STEP_RULE_UCNS3D)
        value[DAT_CFL] = settings->time.cfl;
}

// Its statistics add barriers, and output within the time loop would be timed too.
static void silence(double *value) {
    enum { PARAVIEW_BINARY = 2 }; // needs no Tecplot library
    value[DAT_STATISTICS] = value[DAT_PROFILE] = value[DAT_AVERAGING] = value[DAT_PROBES] = 0;
    value[DAT_FORCES] = value[DAT_SHEAR_OUTPUT] = value[DAT_PRINT_STENCILS] = 0;
    value[DAT_WALL_CLOCK] = value[DAT_OUTPUT_INTERVAL] = NEVER;
    value[DAT_RESTART_INTERVAL] = value[DAT_AVERAGE_INTERVAL] = NEVER;
    value[DAT_OUTPUT_FORMAT] = PARAVIEW_BINARY;
}

// Values go by line number. Each line before one with values names them.
static void print_values(FILE *stream, const double *value) {
    for (int line = 1; line <= DAT_PLACES[DAT_PROBES].line + 2; line++) {
        for (int at = 0; at < DAT_SETTINGS; at++) {
            if (DAT_PLACES[at].line == line)
                fprintf(stream, DAT_PLACES[at].whole ? "%.0f " : "%.17g ", value[at]);
            else if (DAT_PLACES[at].line == line + 1)
                fprintf(stream, "| %s ", DAT_PLACES[at].name);
        }
        fputc('\n', stream);
    }
}

bool ucns3d_write_folder(const Case *settings, const char *folder, Error *error) {
    double value[DAT_SETTINGS];
    char *grid = format_text("%s/grid.msh", folder);
    NewFile file;
    bool ready = starting_values(settings, value, error) && mesh_write(settings, grid, error) &&
                 new_file_start(folder, UCNS3D_FILE, &file, error);
    free(grid);
    if (!ready)
        return false;
    set_work(settings, value);
    silence(value);
    print_values(file.stream, value);
    return new_file_finish(&file, error);
}
