#include "solver/case/case_keys.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/case/boundary_key.h"
#include "solver/case/case.h"
#include "solver/case/formula/formulas.h"
#include "solver/turbulence/model.h"

KEY_CHOICES(
    geometry_name, [GEOMETRY_BOX] = "box", [GEOMETRY_LM1021] = "lm1021", [GEOMETRY_CRM] = "crm")
KEY_CHOICES(shape_name, [BOX_HEX] = "hex", [BOX_TET] = "tet", [BOX_PRISM] = "prism",
            [BOX_HYBRID] = "hybrid", [BOX_QUAD] = "quad", [BOX_TRIANGLE] = "triangle",
            [BOX_MIXED] = "mixed")
KEY_CHOICES(
    equations_name, [EQUATIONS_EULER] = "euler", [EQUATIONS_NAVIER_STOKES] = "navier-stokes",
    [EQUATIONS_INCOMPRESSIBLE] = "incompressible")
KEY_CHOICES(
    viscosity_name, [VISCOSITY_SUTHERLAND] = "sutherland", [VISCOSITY_CONSTANT] = "constant")
KEY_CHOICES(reconstruction_name, [RECONSTRUCTION_LINEAR] = "linear",
            [RECONSTRUCTION_MUSCL] = "muscl", [RECONSTRUCTION_WENO] = "weno",
            [RECONSTRUCTION_CWENO] = "cweno", [RECONSTRUCTION_CWENOZ] = "cwenoz",
            [RECONSTRUCTION_MOOD] = "mood", [RECONSTRUCTION_AUTO] = "auto")
KEY_CHOICES(
    limiter_name, [LIMITER_BARTH_JESPERSEN] = "barth-jespersen",
    [LIMITER_VENKATAKRISHNAN] = "venkatakrishnan", [LIMITER_EXTENDED_BOUNDS] = "extended-bounds")
KEY_CHOICES(variables_name, [VARIABLES_CONSERVED] = "conserved",
            [VARIABLES_PRIMITIVE] = "primitive", [VARIABLES_CHARACTERISTIC] = "characteristic")
KEY_CHOICES(riemann_name, RIEMANN_SOLVERS(ROW_NAME))
KEY_CHOICES(gradients_name, [GRADIENTS_LEAST_SQUARES] = "least-squares",
            [GRADIENTS_GREEN_GAUSS] = "green-gauss", [GRADIENTS_AUTO] = "auto")
KEY_CHOICES(method_name, [METHOD_SSP_RK54] = "ssp-rk54", [METHOD_SSP_RK3] = "ssp-rk3",
            [METHOD_SSP_RK2] = "ssp-rk2", [METHOD_FORWARD_EULER] = "forward-euler")
KEY_CHOICES(sectors_name, [SECTORS_QUADRATIC] = "quadratic", [SECTORS_LINEAR] = "linear")
KEY_CHOICES(up_name, [UP_AUTO] = "auto", [UP_Y] = "y", [UP_Z] = "z")
KEY_CHOICES(stepping_name, [STEPPING_GLOBAL] = "global", [STEPPING_LOCAL] = "local")
KEY_CHOICES(step_rule_name, [STEP_RULE_FACES] = "faces", [STEP_RULE_UCNS3D] = "ucns3d")
KEY_CHOICES(fields_name, [FIELDS_AUTO] = "auto", [FIELDS_NONE] = "none", [FIELDS_VOLUME] = "volume",
            [FIELDS_SURFACE] = "surface", [FIELDS_ALL] = "all")
KEY_CHOICES(markers_name, [MARKERS_AUTO] = "auto", [MARKERS_NO] = "no", [MARKERS_YES] = "yes")
KEY_CHOICES(partition_name, [PARTITION_GRAPH] = "graph", [PARTITION_STRIPES] = "stripes")
KEY_CHOICES(halos_name, [HALOS_AUTO] = "auto", [HALOS_STAGED] = "staged", [HALOS_DIRECT] = "direct")
KEY_CHOICES(convection_name, [CONVECTION_AUTO] = "auto", [CONVECTION_UPWIND] = "upwind",
            [CONVECTION_LINEAR] = "linear", [CONVECTION_LINEAR_UPWIND] = "linear-upwind",
            [CONVECTION_LUST] = "lust", [CONVECTION_LIMITED_LINEAR] = "limited-linear",
            [CONVECTION_VAN_LEER] = "van-leer", [CONVECTION_MINMOD] = "minmod",
            [CONVECTION_BOUNDED_UPWIND] = "bounded-upwind")
KEY_CHOICES(
    preconditioner_name, [PRECONDITIONER_MULTIGRID] = "multigrid", [PRECONDITIONER_SCHUR] = "schur")
KEY_CHOICES(answer_name, [false] = "no", [true] = "yes")

static const char *turbulence_name(size_t index) {
    return index < TURBULENCE_MODEL_COUNT ? TURBULENCE_MODELS[index]->name : nullptr;
}

static const char *flow_name(size_t index) {
    return index < FLOW_COUNT ? FLOWS[index]->name : nullptr;
}

// A flow is chosen like an enumeration, but stored as a pointer.
static bool parse_flow(const Key *key, const IniEntry *entry, void *field) {
    unsigned index = 0;
    bool known = KEY_CHOICE.parse(key, entry, &index);
    *(const Flow **)field = FLOWS[index];
    return known;
}

static char *format_flow(const Key *key, const void *field) {
    return KEY_TEXT.format(key, &(*(const Flow *const *)field)->name);
}

static char *describe_flow(const Key *key) {
    return KEY_CHOICE.describe(key);
}

static const KeyType KEY_FLOW = {parse_flow, format_flow, describe_flow, false};

static bool parse_points(const Key *key, const IniEntry *entry, void *field) {
    PointList *list = field;
    list->count = 0;
    if (strcasecmp(entry->value, "none") == 0)
        return true;
    for (const char *rest = entry->value; list->count < MAX_PROBES; rest++) {
        size_t length = strcspn(rest, ",");
        IniEntry point = {.value = ini_bare_text(rest, length)};
        bool valid = KEY_THREE_REALS.parse(key, &point, list->points[list->count++].at);
        free(point.value);
        rest += length;
        if (!valid || !*rest)
            return valid;
    }
    return false;
}

static char *format_points(const Key *key, const void *field) {
    const PointList *list = field;
    char *text = format_text("%s", list->count ? "" : "none");
    for (int i = 0; i < list->count; i++) {
        char *point = KEY_THREE_REALS.format(key, list->points[i].at);
        char *longer = format_text("%s%s%s", text, i ? ", " : "", point);
        free(point);
        free(text);
        text = longer;
    }
    return text;
}

static char *describe_points(const Key *) {
    return format_text("up to %d points, as in '0 0 0, 1.5 0 0'", MAX_PROBES);
}

static const KeyType KEY_POINTS = {parse_points, format_points, describe_points, false};

#define FIELD(name) offsetof(Case, name)
#define BETWEEN(low, high) .least = (low), .most = (high)
#define AT_LEAST(low) BETWEEN(low, INFINITY)
#define ABOVE(low) AT_LEAST(low), .excludes_limits = true

static const Key ROWS[] = {
    {"mesh.file", &KEY_PATH, FIELD(mesh.file), "none",
     .help = "a mesh file, in place of the generated box"},
    {"mesh.scale", &KEY_REAL, FIELD(mesh.scale), "1", "factor on the file's coordinates", ABOVE(0)},
    {"mesh.periodic_pairs", &KEY_TEXT, FIELD(mesh.periodic_pairs), "",
     .help = "boundaries of the file to join, two by two"},
    {"mesh.geometry", &KEY_CHOICE, FIELD(mesh.geometry), "box", "what to generate without a file",
     .choice = geometry_name},
    {"mesh.shape", &KEY_CHOICE, FIELD(mesh.box.shape), "hex", "cells of the box",
     .choice = shape_name},
    {"mesh.cells", &KEY_COUNT, FIELD(mesh.box.cells), "32768",
     "approximate cell count of a generated mesh", BETWEEN(1, 1e12)},
    {"mesh.divisions", &KEY_THREE_COUNTS, FIELD(mesh.box.divisions), "none",
     "bricks along each axis, in place of mesh.cells", BETWEEN(1, 1e6)},
    {"mesh.size", &KEY_THREE_REALS, FIELD(mesh.box.size), "2pi 2pi 2pi", "sides of the box",
     ABOVE(0)},
    {"mesh.jitter", &KEY_REAL, FIELD(mesh.box.jitter), "0",
     "largest random move of a node, in brick edges", BETWEEN(0, 0.25)},
    {"mesh.seed", &KEY_COUNT, FIELD(mesh.box.seed), "1", "seed of the jitter", AT_LEAST(0)},
    {"mesh.periodic", &KEY_AXES, FIELD(mesh.box.periodic), "xyz",
     .help = "periodic axes of the box; if set, also of a file without boundary names or periodic "
             "pairs"},

    {"partition.method", &KEY_CHOICE, FIELD(partition), "graph",
     "how cells are dealt to ranks, which changes no bit", .choice = partition_name},

    {"flow.initial", &KEY_FLOW, FIELD(flow.initial), "taylor-green",
     "initial state; without this key, a mesh file or an aircraft starts from free-stream",
     .choice = flow_name},
    {"flow.equations", &KEY_CHOICE, FIELD(flow.equations), "navier-stokes", "equations",
     .choice = equations_name},
    {"flow.gamma", &KEY_REAL, FIELD(flow.gamma), "1.4", "ratio of specific heats", ABOVE(1)},
    {"flow.prandtl", &KEY_REAL, FIELD(flow.prandtl), "0.71", "Prandtl number", ABOVE(0)},
    {"flow.reynolds", &KEY_REAL, FIELD(flow.reynolds), "1600", "Reynolds number", ABOVE(0)},
    {"flow.kinematic_viscosity", &KEY_REAL_AUTO, FIELD(flow.kinematic_viscosity), "auto",
     "of incompressible flow, in place of flow.reynolds", ABOVE(0)},
    {"flow.mach", &KEY_REAL, FIELD(flow.mach), "1.25", "reference Mach number", ABOVE(0)},
    {"flow.sutherland", &KEY_REAL, FIELD(flow.sutherland), "0.40417",
     "Sutherland's temperature over the reference temperature", AT_LEAST(0)},
    {"flow.viscosity", &KEY_CHOICE, FIELD(flow.viscosity), "sutherland", "law of the viscosity",
     .choice = viscosity_name},
    {"flow.scalars", &KEY_INT, FIELD(flow.scalars), "0", "number of passive scalars",
     BETWEEN(0, MAX_SCALARS)},
    {"flow.schmidt", &KEY_REAL, FIELD(flow.schmidt), "1", "their Schmidt number", ABOVE(0)},
    {"flow.density", &KEY_REAL, FIELD(flow.density), "1", "density of the free stream", ABOVE(0)},
    {"flow.speed", &KEY_REAL, FIELD(flow.speed), "1", "speed of the free stream", ABOVE(0)},
    {"flow.length", &KEY_REAL, FIELD(flow.length), "1", "length in the Reynolds number", ABOVE(0)},
    {"flow.direction", &KEY_THREE_REALS, FIELD(flow.direction), "1 0 0",
     "direction of the free stream at no incidence", AT_LEAST(-INFINITY)},
    {"flow.incidence", &KEY_REAL, FIELD(flow.incidence), "0",
     "degrees that the stream is turned from x towards flow.up", BETWEEN(-180, 180)},
    {"flow.up", &KEY_CHOICE, FIELD(flow.up), "auto", "axis of lift; auto is y in 2D and z in 3D",
     .choice = up_name},
    {"flow.shock_mach", &KEY_REAL, FIELD(flow.shock.mach), "10", "Mach number of moving-shock",
     AT_LEAST(1)},
    {"flow.shock_point", &KEY_THREE_REALS, FIELD(flow.shock.point), "0 0 0",
     "a point on it at time 0", AT_LEAST(-INFINITY)},
    {"flow.shock_normal", &KEY_THREE_REALS, FIELD(flow.shock.normal), "1 0 0",
     "the direction in which it moves", AT_LEAST(-INFINITY)},

    {"initial.density", &KEY_FORMULA,
     .help = "formula in x, y, z and t; the free stream's if left out"},
    {"initial.velocity_x", &KEY_FORMULA, .help = "formula; 0 if left out"},
    {"initial.velocity_y", &KEY_FORMULA, .help = "the same"},
    {"initial.velocity_z", &KEY_FORMULA, .help = "the same"},
    {"initial.pressure", &KEY_FORMULA, .help = "formula; the free stream's if left out"},
    {"initial.scalar_N", &KEY_FORMULA,
     .help = "formula for passive scalar N (1 to 16), with any flow.initial"},
    {"initial.exact", &KEY_CHOICE, FIELD(flow.exact), "no", "the formulas hold at all times t",
     .choice = answer_name},
    {"inflow.scalar_N", &KEY_FORMULA, .help = "formula for what enters through open boundaries"},
    {"source.mass", &KEY_FORMULA, .help = "formula in x, y and z for the gain per volume and time"},
    {"source.momentum_x", &KEY_FORMULA, .help = "the same"},
    {"source.momentum_y", &KEY_FORMULA, .help = "the same"},
    {"source.momentum_z", &KEY_FORMULA, .help = "the same"},
    {"source.energy", &KEY_FORMULA, .help = "the same"},
    {"define.NAME", &KEY_FORMULA, .help = "formula that others may use as NAME"},

    {"scheme.order", &KEY_INT, FIELD(scheme.order), "4", "order of accuracy: degree + 1",
     BETWEEN(MIN_ORDER, MAX_ORDER)},
    {"scheme.reconstruction", &KEY_CHOICE, FIELD(scheme.reconstruction), "auto",
     "auto is cwenoz from order 3, muscl at order 2 and linear at order 1",
     .choice = reconstruction_name},
    {"scheme.central_weight", &KEY_REAL_AUTO, FIELD(scheme.central_weight), "auto",
     "linear weight of the central polynomial in a blend", BETWEEN(0, 1), .excludes_limits = true},
    {"scheme.centred_weight", &KEY_REAL_AUTO, FIELD(scheme.centred_weight), "auto",
     "the same in round cells, away from boundaries and jumps in size", BETWEEN(0, 1),
     .excludes_limits = true},
    {"scheme.sectors", &KEY_CHOICE, FIELD(scheme.sectors), "quadratic",
     "degree of the sector polynomials of cweno and cwenoz", .choice = sectors_name},
    {"scheme.limiter", &KEY_CHOICE, FIELD(scheme.limiter), "barth-jespersen",
     "slope limiter of muscl and mood", .choice = limiter_name},
    {"scheme.tolerance", &KEY_REAL_AUTO, FIELD(scheme.tolerance), "auto",
     "new extrema that venkatakrishnan and mood let pass, over the variable's size", ABOVE(0)},
    {"scheme.range_tolerance", &KEY_REAL, FIELD(scheme.range_tolerance), "0.001",
     "the same for mood, over the neighbours' range", AT_LEAST(0)},
    {"scheme.variables", &KEY_CHOICE, FIELD(scheme.variables), "conserved",
     "variables that are blended or limited", .choice = variables_name},
    {"scheme.riemann", &KEY_CHOICE, FIELD(scheme.riemann), "hllc", "Riemann solver",
     .choice = riemann_name},
    {"scheme.upwinding", &KEY_REAL_AUTO, FIELD(scheme.upwinding), "auto",
     "share of the Riemann solver's damping that is left in vortices", BETWEEN(0.05, 1)},
    {"scheme.low_mach", &KEY_CHOICE, FIELD(scheme.low_mach), "no",
     "scale velocity jumps by the local Mach number", .choice = answer_name},
    {"scheme.gradients", &KEY_CHOICE, FIELD(scheme.gradients), "auto",
     "viscous gradients, and slopes at order 2", .choice = gradients_name},

    {"coupled.turbulence", &KEY_CHOICE, FIELD(coupled.turbulence), "none",
     "turbulence model of incompressible flow", .choice = turbulence_name},
    {"coupled.intensity", &KEY_REAL, FIELD(coupled.intensity), "0.01",
     "of the free stream's turbulence, over its speed", ABOVE(0)},
    {"coupled.viscosity_ratio", &KEY_REAL, FIELD(coupled.viscosity_ratio), "10",
     "its eddy viscosity over the fluid's own", ABOVE(0)},
    {"coupled.convection", &KEY_CHOICE, FIELD(coupled.convection), "auto",
     "of momentum; auto is an OpenFOAM case's own, else linear, or turbulent linear-upwind",
     .choice = convection_name},
    {"coupled.tolerance", &KEY_TOLERANCE, FIELD(coupled.tolerance), "auto",
     "limit on the change per step and on all residuals; none runs time.steps steps", ABOVE(0)},
    {"coupled.relaxation", &KEY_REAL_AUTO, FIELD(coupled.relaxation), "auto",
     "implicit under-relaxation of momentum", BETWEEN(0.01, 1)},
    {"coupled.turbulence_relaxation", &KEY_REAL_AUTO, FIELD(coupled.turbulence_relaxation), "auto",
     "the same for the model's equations", BETWEEN(0.01, 1)},
    {"coupled.acceleration", &KEY_INT, FIELD(coupled.acceleration), "8",
     "earlier steps that Anderson's method combines", BETWEEN(0, DEEPEST_ACCELERATION)},
    {"coupled.preconditioner", &KEY_CHOICE, FIELD(coupled.preconditioner), "multigrid",
     "of the velocity and pressure", .choice = preconditioner_name},
    {"coupled.options", &KEY_TEXT, FIELD(coupled.options), "",
     .help = "for PETSc, as in -ksp_monitor"},

    {"time.steps", &KEY_COUNT_LIMIT, FIELD(time.steps), "none", "stop after this many steps",
     AT_LEAST(0)},
    {"time.end", &KEY_REAL_LIMIT, FIELD(time.end), "none", "stop at this time", AT_LEAST(0)},
    {"time.cfl", &KEY_REAL_AUTO, FIELD(time.cfl), "auto",
     "Courant number; auto is close to the stability limit", ABOVE(0)},
    {"time.method", &KEY_CHOICE, FIELD(time.method), "ssp-rk54", "Runge-Kutta method",
     .choice = method_name},
    {"time.step_rule", &KEY_CHOICE, FIELD(time.step_rule), "faces",
     "how the Courant number gives the time step", .choice = step_rule_name},
    {"time.stepping", &KEY_CHOICE, FIELD(time.stepping), "global",
     "local gives each cell its own step, for steady flow", .choice = stepping_name},
    {"time.residual", &KEY_REAL, FIELD(time.residual), "0",
     "stop once every residual stays below this fraction of its largest; 0 for never",
     BETWEEN(0, 1)},
    {"time.warmup_steps", &KEY_COUNT, FIELD(time.warmup_steps), "2",
     "first steps, left out of the timings", AT_LEAST(0)},

    {"forces.area", &KEY_REAL, FIELD(forces.area), "1",
     "reference area of the coefficients; in 2D a length", ABOVE(0)},
    {"forces.walls", &KEY_TEXT, FIELD(forces.walls), "",
     .help = "in incompressible flow, the boundaries to count; all walls if empty"},
    {"forces.length", &KEY_REAL, FIELD(forces.length), "1", "reference length of the moments",
     ABOVE(0)},
    {"forces.centre", &KEY_THREE_REALS, FIELD(forces.centre), "0 0 0",
     "point that moments are taken about", AT_LEAST(-INFINITY)},

    {"output.history_every", &KEY_COUNT, FIELD(output.history_every), "1",
     "steps between rows of history.csv; 0 for the first and last only", AT_LEAST(0)},
    {"output.fields", &KEY_CHOICE, FIELD(output.fields), "auto", "fields to write for ParaView",
     .choice = fields_name},
    {"output.fields_every", &KEY_COUNT, FIELD(output.fields_every), "0",
     "steps between fields; 0 for the last state only", AT_LEAST(0)},
    {"output.fields_interval", &KEY_REAL_LIMIT, FIELD(output.fields_interval), "none",
     "time between fields", ABOVE(0)},
    {"output.average_from_step", &KEY_COUNT_LIMIT, FIELD(output.average_from_step), "none",
     "step at which time averages start", AT_LEAST(0)},
    {"output.average_from_time", &KEY_REAL_LIMIT, FIELD(output.average_from_time), "none",
     "time at which they start", AT_LEAST(0)},
    {"output.cell_table", &KEY_CHOICE, FIELD(output.cell_table), "no",
     "write cells.csv, with the last state of every cell", .choice = answer_name},
    {"output.probes", &KEY_POINTS, FIELD(output.probes), "none",
     "points of probes.csv, with commas between them", AT_LEAST(-INFINITY)},
    {"output.line_points", &KEY_INT, FIELD(output.line_points), "0", "points of line.csv",
     BETWEEN(0, 1e5)},
    {"output.line_start", &KEY_THREE_REALS, FIELD(output.line_start), "0 0 0", "the first of them",
     AT_LEAST(-INFINITY)},
    {"output.line_end", &KEY_THREE_REALS, FIELD(output.line_end), "1 0 0", "the last of them",
     AT_LEAST(-INFINITY)},

    {"checkpoint.every", &KEY_COUNT, FIELD(checkpoint.every), "0",
     "steps between checkpoints; 0 for none", AT_LEAST(0)},
    {"checkpoint.seconds", &KEY_REAL_LIMIT, FIELD(checkpoint.seconds), "none",
     "wall time between checkpoints", ABOVE(0)},
    {"checkpoint.wall_limit", &KEY_REAL_LIMIT, FIELD(checkpoint.wall_limit), "none",
     "seconds after which the run writes a checkpoint and stops", ABOVE(0)},
    {"checkpoint.final", &KEY_CHOICE, FIELD(checkpoint.final), "yes",
     "write a checkpoint of the last state", .choice = answer_name},

    {"instruments.counters", &KEY_TEXT, FIELD(instruments.counters), "",
     .help = "PAPI events to count in each kernel, with spaces between them"},
    {"instruments.markers", &KEY_CHOICE, FIELD(instruments.markers), "auto",
     "roctx and NVTX ranges; auto feeds a profiler that is attached", .choice = markers_name},
    {"instruments.timeline", &KEY_CHOICE, FIELD(instruments.timeline), "no",
     "write timeline.json, for Perfetto", .choice = answer_name},
    {"instruments.ceilings", &KEY_CHOICE, FIELD(instruments.ceilings), "no",
     "measure bandwidth and peak after the last step", .choice = answer_name},

    {"gpu.halos", &KEY_CHOICE, FIELD(gpu.halos), "auto",
     "direct gives MPI device memory; auto does so if MPI is GPU-aware", .choice = halos_name},
    {"gpu.fused", &KEY_CHOICE, FIELD(gpu.fused), "yes",
     "no gives the limiter, the sum of point fluxes, packing and the time step their own launches",
     .choice = answer_name},
    {"gpu.memory_gb", &KEY_REAL_AUTO, FIELD(gpu.memory_gb), "auto",
     "GB that a run may take on each GPU; auto asks the driver", ABOVE(0)},

    {"trace.hashes", &KEY_CHOICE, FIELD(trace.hashes), "yes",
     "write the state's hash after each step to hashes.csv", .choice = answer_name},
    {"trace.step", &KEY_COUNT, FIELD(trace.step), "0",
     "step, from 1, whose kernels go into kernel-hashes.csv; 0 for none", AT_LEAST(0)},
    {"trace.dump", &KEY_COUNT, FIELD(trace.dump), "0",
     "row of that file whose output is dumped; 0 for none", AT_LEAST(0)},
    {"trace.states_every", &KEY_COUNT_LIMIT, FIELD(trace.states_every), "none",
     "steps between dumps of the state; 0 for the last only", AT_LEAST(0)},
    {"trace.against", &KEY_PATH, FIELD(trace.against), "none",
     .help = "another run's folder, whose dumps give a difference field"},

    // Stays last: see BOUNDARY_KEY.
    {"boundaries.NAME", &KEY_BOUNDARY, offsetof(BoundarySetting, condition), nullptr,
     .help = "condition on the mesh's boundary NAME, or on 'every TYPE'"},
};

const KeyTable CASE_KEYS = {ROWS, COUNT_OF(ROWS)};
const Key *const BOUNDARY_KEY = &ROWS[COUNT_OF(ROWS) - 1];

bool is_case_key(const char *name) {
    const char *dot = strchr(name, '.');
    char *section = ini_bare_text(name, dot ? (size_t)(dot - name) : 0);
    bool known = dot && (keys_find(CASE_KEYS, name) || strcasecmp(section, "boundaries") == 0 ||
                         is_formula_key(section, dot + 1));
    free(section);
    return known;
}

// An aircraft would ignore these, and a sweep over one would time the same mesh again and again.
bool case_check_aircraft_keys(const IniFile *file, const Case *settings, Error *error) {
    static const char *const box_keys[] = {"shape",  "divisions", "size",
                                           "jitter", "seed",      "periodic"};
    if (settings->mesh.file || settings->mesh.geometry == GEOMETRY_BOX)
        return true;
    for (size_t at = 0; at < COUNT_OF(box_keys); at++) {
        const IniEntry *entry = ini_file_find(file, "mesh", box_keys[at]);
        if (entry)
            return fail_at(error, entry->origin, 0,
                           "mesh.%s is for the generated box; an aircraft takes only mesh.cells",
                           box_keys[at]);
    }
    return true;
}

static bool starts_with_any(const char *name, const char *const *starts) {
    for (; *starts; starts++)
        if (strncasecmp(name, *starts, strlen(*starts)) == 0)
            return true;
    return false;
}

bool case_key_applies(const char *name, const Case *settings) {
    static const char *const COUPLED[] = {"coupled.", "flow.kinematic_viscosity", "forces.walls",
                                          nullptr};
    static const char *const SHARED[] = {"mesh.",
                                         "partition.",
                                         "flow.equations",
                                         "flow.reynolds",
                                         "flow.speed",
                                         "flow.length",
                                         "flow.direction",
                                         "flow.incidence",
                                         "flow.up",
                                         "time.steps",
                                         "time.warmup_steps",
                                         "forces.",
                                         "output.cell_table",
                                         "checkpoint.",
                                         "instruments.",
                                         "trace.hashes",
                                         nullptr};
    // What an OpenFOAM case says in files of its own.
    static const char *const FIELDS[] = {
        "flow.initial", "initial.velocity", "initial.pressure",  "source.momentum",
        "define.",      "boundaries.",      "coupled.intensity", "coupled.viscosity_ratio",
        nullptr};
    if (!case_is_coupled(settings))
        return !starts_with_any(name, COUPLED);
    return starts_with_any(name, FIELDS)
               ? !settings->foam
               : starts_with_any(name, COUPLED) || starts_with_any(name, SHARED) ||
                     strcasecmp(name, "output.fields") == 0;
}

static bool changes_no_bit(const char *name) {
    const Key *key = keys_find(CASE_KEYS, name);
    return key && key->offset != FIELD(output.history_every) &&
           (strstr(key->name, "output.") == key->name ||
            strstr(key->name, "partition.") == key->name ||
            strstr(key->name, "checkpoint.") == key->name ||
            strstr(key->name, "gpu.") == key->name || strstr(key->name, "trace.") == key->name ||
            strstr(key->name, "instruments.") == key->name);
}

static json_t *part_of_settings(const Case *settings, bool about_output) {
    json_t *object = case_to_json(settings);
    const char *name = nullptr;
    json_t *value = nullptr;
    void *next = nullptr;
    json_object_foreach_safe(object, next, name, value) {
        if (changes_no_bit(name) != about_output)
            json_object_del(object, name);
    }
    return object;
}

json_t *case_output_settings(const Case *settings) {
    return part_of_settings(settings, true);
}

json_t *case_deciding_settings(const Case *settings) {
    return part_of_settings(settings, false);
}
