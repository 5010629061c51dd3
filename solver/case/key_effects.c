#include "solver/case/key_effects.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/case/formula/formulas.h"

extern const Flow MANUFACTURED_3D;

// `keys` and `controls` are fnmatch patterns with FNM_EXTMATCH.
typedef struct {
    const char *keys;
    bool has_effect;         // as far as the settings tell
    const char *controls;    // the keys that decide this
    const char *cause;       // follows the key's name
    MeshCondition condition; // must hold as well
} KeyRule;

typedef struct {
    const IniFile *file, *overrides;
    Case *settings;
    RefusalList refusals;
} KeyCheck;

#define MESH_SOURCE "mesh.@(file|geometry|shape)"
#define MESH_BOUNDARIES "mesh.@(file|geometry|shape|periodic*)"
#define RECONSTRUCTION "scheme.@(reconstruction|order)"

static bool matches_key(const char *pattern, const IniEntry *entry) {
    if (!entry->key)
        return false;
    char *name = format_text("%s.%s", entry->section, entry->key);
    bool matches = fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
    free(name);
    return matches;
}

static bool is_overridden(const KeyCheck *check, const char *pattern) {
    for (size_t index = 0; index < check->overrides->count; index++)
        if (matches_key(pattern, &check->overrides->entries[index]))
            return true;
    return false;
}

// These values switch a key off, so they cannot be mistaken for a request.
static bool is_disabled(const IniEntry *entry) {
    return !entry->value[0] || strcasecmp(entry->value, "auto") == 0 ||
           (strcasecmp(entry->value, "none") == 0 && !matches_key("mesh.periodic", entry)) ||
           (strcmp(entry->value, "0") == 0 && matches_key("*_z", entry));
}

static void apply_rule_to_entry(KeyCheck *check, const KeyRule *rule, const IniEntry *entry) {
    if (!rule->has_effect)
        refusals_add(&check->refusals, entry->origin, 0, "%s.%s %s", entry->section, entry->key,
                     rule->cause);
    else if (rule->condition != MESH_ANY)
        mesh_requirements_add(&check->settings->mesh_requirements, rule->condition, entry->origin,
                              format_text("%s.%s %s", entry->section, entry->key, rule->cause));
}

static void apply_rule(KeyCheck *check, const KeyRule *rule) {
    const IniFile *layers[] = {check->overrides, check->file};
    size_t layer_count = is_overridden(check, rule->controls) ? 1 : 2;
    for (size_t layer = 0; layer < layer_count; layer++) {
        for (size_t index = 0; index < layers[layer]->count; index++) {
            const IniEntry *entry = &layers[layer]->entries[index];
            if (!matches_key(rule->keys, entry) || is_disabled(entry))
                continue;
            const IniEntry *override = ini_file_find(check->overrides, entry->section, entry->key);
            if (!override || override == entry)
                apply_rule_to_entry(check, rule, entry);
        }
    }
}

static void apply_rules(KeyCheck *check, const KeyRule *rules, size_t count) {
    for (size_t index = 0; index < count; index++)
        apply_rule(check, &rules[index]);
}

static void check_mesh_keys(KeyCheck *check) {
    const MeshSource *mesh = &check->settings->mesh;
    const KeyRule rules[] = {
        {"mesh.@(geometry|shape|cells|divisions|size|jitter|seed)", !mesh->file, "mesh.file",
         "is for the generated box, but the case reads a mesh file; set mesh.file=none as well",
         MESH_ANY},
        {"mesh.@(scale|periodic_pairs)", mesh->file != nullptr, "mesh.file",
         "has no effect without mesh.file; the generated box takes mesh.size and mesh.periodic",
         MESH_ANY},
        {"mesh.seed", mesh->file || mesh->box.jitter > 0 || mesh->box.shape == BOX_MIXED,
         "mesh.@(jitter|shape)", "has no effect without mesh.jitter or mesh.shape = mixed",
         MESH_ANY},
        {"mesh.periodic", true, "mesh.@(file|periodic_pairs)", PERIODIC_AXES_MISMATCH,
         mesh->file && !mesh->periodic_pairs[0] ? MESH_HAS_PERIODIC_AXES : MESH_ANY},
        {"@(initial.velocity_z|source.momentum_z)", true, MESH_SOURCE, "has no effect on a 2D mesh",
         MESH_IS_3D},
        {"@(forces.*|inflow.*)", true, MESH_BOUNDARIES,
         "has no effect on a mesh without boundaries", MESH_HAS_BOUNDARY},
    };
    apply_rules(check, rules, COUNT_OF(rules));
}

static void check_flow_keys(KeyCheck *check) {
    static const char INVISCID[] = "has no effect with flow.equations = euler";
    const FlowSettings *flow = &check->settings->flow;
    const Formulas *formulas = flow->formulas;
    bool is_viscous = flow->equations != EQUATIONS_EULER;
    bool uses_viscosity = is_viscous || formulas_use_name(formulas, "viscosity_ref");
    const KeyRule rules[] = {
        {"flow.reynolds", uses_viscosity || formulas_use_name(formulas, "reynolds"),
         "flow.equations", INVISCID, MESH_ANY},
        {"flow.length", uses_viscosity || formulas_use_name(formulas, "length_ref"),
         "flow.equations", INVISCID, MESH_ANY},
        {"flow.prandtl", is_viscous || formulas_use_name(formulas, "prandtl"), "flow.equations",
         INVISCID, MESH_ANY},
        {"flow.viscosity", is_viscous, "flow.equations", INVISCID, MESH_ANY},
        {"flow.sutherland",
         (is_viscous && flow->viscosity == VISCOSITY_SUTHERLAND) ||
             formulas_use_name(formulas, "sutherland"),
         "flow.@(equations|viscosity)",
         "has no effect without flow.equations = navier-stokes and flow.viscosity = sutherland",
         MESH_ANY},
        {"flow.schmidt",
         (is_viscous && flow->scalars > 0) || formulas_use_name(formulas, "schmidt"),
         "flow.@(equations|scalars)",
         "has no effect without flow.equations = navier-stokes and a passive scalar", MESH_ANY},
        {"flow.shock_*", flow->initial == &MOVING_SHOCK, "flow.initial",
         "has no effect without flow.initial = moving-shock", MESH_ANY},
        {"flow.@(direction|incidence|up)", true, "@(flow.initial|" MESH_BOUNDARIES ")",
         "has no effect on a mesh without boundaries, unless flow.initial = free-stream",
         flow->initial == &FREE_STREAM ? MESH_ANY : MESH_HAS_BOUNDARY},
        {"flow.initial", true, "", "= manufactured-3d needs a 3D mesh; use manufactured-2d",
         flow->initial == &MANUFACTURED_3D ? MESH_IS_3D : MESH_ANY},
        {"flow.shock_normal", true, "", "has a z component, but the mesh is 2D",
         flow->initial == &MOVING_SHOCK && flow->shock.normal.at[2] != 0 ? MESH_IS_3D : MESH_ANY},
    };
    apply_rules(check, rules, COUNT_OF(rules));
}

static void check_explicit_solver_keys(KeyCheck *check) {
    const Case *settings = check->settings;
    const Scheme *scheme = &settings->scheme;
    bool is_mood = scheme->reconstruction == RECONSTRUCTION_MOOD;
    // A sweep over the order changes an automatic reconstruction, and keeps its parameters.
    bool follows_order =
        is_overridden(check, "scheme.order") && !is_overridden(check, "scheme.reconstruction");
    const KeyRule rules[] = {
        {"scheme.@(central|centred)_weight", scheme_blends(scheme) || follows_order, RECONSTRUCTION,
         "has no effect without weno, cweno or cwenoz", MESH_ANY},
        {"scheme.tolerance", is_mood || scheme->limiter == LIMITER_VENKATAKRISHNAN || follows_order,
         "scheme.@(reconstruction|order|limiter)",
         "has no effect without mood or scheme.limiter = venkatakrishnan", MESH_ANY},
        {"scheme.range_tolerance", is_mood || follows_order, RECONSTRUCTION,
         "has no effect without mood", MESH_ANY},
        // Without time.steps, the set-up has a message of its own.
        {"time.end",
         settings->time.stepping == STEPPING_GLOBAL || settings->time.steps == INT64_MAX,
         "time.stepping", "has no effect with time.stepping = local, where the time stays at 0",
         MESH_ANY},
        {"output.line_@(start|end)", settings->output.line_points > 0, "output.line_points",
         "has no effect without output.line_points", MESH_ANY},
    };
    apply_rules(check, rules, COUNT_OF(rules));
}

static void check_coupled_solver_keys(KeyCheck *check) {
    const IniEntry *viscosity = ini_file_find(check->overrides, "flow", "kinematic_viscosity");
    if (!viscosity && !is_overridden(check, "flow.reynolds"))
        viscosity = ini_file_find(check->file, "flow", "kinematic_viscosity");
    const KeyRule rules[] = {
        {"coupled.@(intensity|viscosity_ratio|turbulence_relaxation)",
         check->settings->coupled.turbulence != 0, "coupled.turbulence",
         "has no effect without coupled.turbulence", MESH_ANY},
        {"flow.reynolds",
         !viscosity || is_disabled(viscosity) ||
             formulas_use_name(check->settings->flow.formulas, "reynolds"),
         "flow.kinematic_viscosity", "has no effect, since flow.kinematic_viscosity replaces it",
         MESH_ANY},
    };
    apply_rules(check, rules, COUNT_OF(rules));
}

static void check_wall_options(KeyCheck *check, const IniFile *layer) {
    Case *settings = check->settings;
    for (int index = 0; index < settings->boundary_count; index++) {
        const BoundarySetting *boundary = &settings->boundaries[index];
        const IniEntry *entry = ini_file_find(layer, "boundaries", boundary->name);
        if (!entry || strcmp(entry->origin, boundary->origin) != 0)
            continue;
        const double *velocity = boundary->condition.velocity;
        bool has_options = boundary->condition.temperature != 0 || velocity[0] != 0 ||
                           velocity[1] != 0 || velocity[2] != 0;
        bool is_from_file = layer == check->file;
        if (has_options && settings->flow.equations == EQUATIONS_EULER &&
            !(is_from_file && is_overridden(check, "flow.equations")))
            refusals_add(&check->refusals, entry->origin, 0,
                         "boundaries.%s: a wall's temperature and velocity have no effect with "
                         "flow.equations = euler",
                         entry->key);
        if (velocity[2] != 0 && !(is_from_file && is_overridden(check, MESH_SOURCE)))
            mesh_requirements_add(
                &settings->mesh_requirements, MESH_IS_3D, entry->origin,
                format_text("boundaries.%s: the wall's velocity has a z component, but the mesh "
                            "is 2D",
                            entry->key));
    }
}

static MeshProperties describe_generated_mesh(const MeshSource *source) {
    if (source->geometry != GEOMETRY_BOX)
        return (MeshProperties){.dimension = 3, .has_boundary = true, .has_periodic_axes = true};
    MeshProperties mesh = {.dimension = box_dimension(source->box.shape),
                           .has_periodic_axes = true};
    for (int axis = 0; axis < mesh.dimension; axis++)
        mesh.has_boundary |= !source->box.periodic[axis];
    return mesh;
}

bool case_check_key_effects(const IniFile *file, const IniFile *overrides, Case *settings,
                            Error *error) {
    KeyCheck check = {.file = file, .overrides = overrides, .settings = settings};
    check_mesh_keys(&check);
    if (!settings->foam) {
        check_flow_keys(&check);
        check_wall_options(&check, file);
        check_wall_options(&check, overrides);
    }
    if (!case_is_coupled(settings))
        check_explicit_solver_keys(&check);
    else if (!settings->foam)
        check_coupled_solver_keys(&check);
    if (!settings->mesh.file)
        mesh_requirements_check(&settings->mesh_requirements,
                                describe_generated_mesh(&settings->mesh), &check.refusals);
    return refusals_finish(&check.refusals, error);
}
