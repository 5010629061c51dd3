// Function objects. The first forceCoeffs is applied. Those that only compute output are listed as
// not evaluated. Any other could change a field or control the run, and is refused.
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/case/openfoam/import.h"

// Types, and templates in etc/caseDicts, of both dialects.
static const char OUTPUT_FUNCTIONS[] =
    // forces, integrals and statistics
    "forces forcesIncompressible forceCoeffs forceCoeffsIncompressible binField propellerInfo "
    "sectionalForceGraph sectionalForceProbes surfaceFieldValue volFieldValue fieldValueDelta "
    "multiFieldValue fieldMinMax fieldStatistics fieldExtents fieldAverage valueAverage histogram "
    "columnAverage layerAverage cutLayerAverage patchCutLayerAverage fluxSummary momentum "
    "momentumError continuityError cellMax cellMaxMag cellMin cellMinMag cellSum faceMax faceMin "
    "minMaxComponents minMaxMagnitude volAverage volIntegrate patchAverage patchIntegrate "
    "patchDifference patchFlowRate patchFlux faceZoneAverage faceZoneFlowRate faceZoneFlux "
    "flowRatePatch flowRateFaceZone volFlowRateSurface pressureDifferencePatch "
    "pressureDifferenceSurface triSurfaceAverage triSurfaceDifference triSurfaceVolumetricFlowRate "
    "cellMinMax faceMinMax faceZone faceZoneValue patch patchValue surfaceDifference surfaceRegion "
    "surfaceValue triSurfaceRegion triSurfaceValue volValue pressureDifference "
    // sampling
    "graph surface cloud sampleDict "
    "probes patchProbes boundaryProbes internalProbes boundaryCloud internalCloud sets surfaces "
    "singleGraph graphCell graphCellFace graphFace graphUniform graphLayerAverage "
    "graphCutLayerAverage graphPatchCutLayerAverage cutPlaneSurface isoSurface patchSurface "
    "streamLine wallBoundedStreamLine streamlines streamlinesLine streamlinesPatch "
    "streamlinesPoints streamlinesSphere nearWallFields reference "
    // derived fields
    "yPlus wallShearStress shearStress turbulenceFields turbulenceIntensity R Q Lambda2 LambVector "
    "lambVector vorticity enstrophy streamFunction flowType CourantNo PecletNo blendingFactor "
    "pressure staticPressure staticPressureIncompressible totalPressureIncompressible "
    "derivedFields components cylindrical fieldCoordinateSystemTransform mag magSqr grad div ddt "
    "log pow tr norm scale add subtract multiply divide flux surfaceInterpolate processorField "
    "writeCellCentres writeCellVolumes scalarTransport age zeroGradient ddt2 surfaceDistance "
    "Curle proudmanAcousticPower stabilityBlendingFactor volField power fvcAverage "
    // files and logs
    "residuals solverInfo time timeInfo writeObjects writeDictionary writeVTK vtkWrite "
    "ensightWrite areaWrite runTimePostProcessing runTimePostPro parProfiling parallel "
    "timeStep caseInfo graphFunctionObject foamReport checkMesh writeMesh";

static const char SOLVED_FIELDS[] = "U p phi k epsilon omega nuTilda nut";
static const char TEMPLATE_PATHS[] =
    "caseDicts/postProcessing/*/* caseDicts/functions/*/* caseDicts/profiling/*";

// The name of an included template, without its directory and extension.
static const char *get_template_name(FoamImport *import, const Entry *directive) {
    const char *path = foam_token(directive, 0);
    const char *slash = strrchr(path, '/');
    char *name = (char *)foam_copy_string(import->files, slash ? slash + 1 : path);
    name[strcspn(name, ".")] = '\0';
    return name;
}

// The last of the entry `type` and an included template decides. Returns null if there is neither.
static const char *find_function_type(FoamImport *import, const Entry *function) {
    const char *type = nullptr;
    for (size_t index = 0; index < foam_count_entries(function); index++) {
        const Entry *entry = &function->entries[index];
        if (strcmp(entry->key, "#includeEtc") == 0)
            type = get_template_name(import, foam_mark(entry, USAGE_READ));
        else if (strcmp(entry->key, "type") == 0)
            type = import_get_word(import, foam_mark(entry, USAGE_READ), nullptr);
    }
    return type;
}

// `token` is a patch name, a group, or in quotes a regular expression for either.
static bool selects_patch(const Token *token, const FoamPatch *patch) {
    Entry selector = {.key = token->text, .is_pattern = token->kind == TOKEN_STRING};
    const Entry *groups = foam_peek(patch->entry, "inGroups");
    bool matches = foam_key_matches(&selector, patch->entry->key) ||
                   foam_patch_is_in_group(patch, token->text);
    for (size_t index = 0; groups && !groups->is_dictionary && index < groups->count; index++)
        matches |= groups->tokens[index].kind == TOKEN_WORD &&
                   foam_key_matches(&selector, foam_token(groups, index));
    return matches;
}

static void read_force_patches(FoamImport *import, const Entry *function) {
    const Steady *steady = import->steady;
    const Entry *entry = foam_peek(function, "patches") ? nullptr : foam_find(function, "patch");
    entry = entry ? entry : import_require(import, function, "patches");
    if (!entry || !steady->patches)
        return;
    bool *is_selected = NEW(bool, steady->patch_count);
    for (size_t index = 0; !entry->is_dictionary && index < entry->count; index++) {
        const Token *token = &entry->tokens[index];
        if (token->kind == TOKEN_MARK || token->kind == TOKEN_NUMBER)
            continue;
        bool has_match = false;
        for (int patch = 0; patch < steady->patch_count; patch++)
            if (selects_patch(token, steady->patches[patch].foam))
                has_match = is_selected[patch] = true;
        if (!has_match)
            import_refuse(import, entry, "%s: the mesh has no patch or group '%s'", entry->key,
                          token->text);
    }
    char *names = format_text("%s", "");
    for (int patch = 0; patch < steady->patch_count; patch++) {
        if (!is_selected[patch])
            continue;
        char *longer = format_text("%s%s%s", names, *names ? " " : "", steady->patches[patch].name);
        free(names);
        names = longer;
    }
    if (*names)
        import_add_setting(import, entry, "forces", "walls", names);
    else if (entry->usage != USAGE_READ_WHOLE)
        import_refuse(import, entry, "%s must list at least one patch", entry->key);
    free(names);
    free(is_selected);
}

static bool read_direction(FoamImport *import, const Entry *entry, Vector3 *direction) {
    if (!import_read_vector(import, entry, DIMENSIONLESS, direction))
        return false;
    double length = vector_length(*direction);
    if (isnormal(length))
        *direction = vector_scale(1 / length, *direction);
    else
        import_refuse(import, entry, "%s must have a finite length above 0", entry->key);
    return isnormal(length);
}

static void read_force_directions(FoamImport *import, const Entry *function) {
    const Entry *drag_entry = import_require(import, function, "dragDir");
    Vector3 drag = {};
    Vector3 *lift = &import->steady->lift_direction;
    bool has_lift = read_direction(import, import_require(import, function, "liftDir"), lift);
    if (!read_direction(import, drag_entry, &drag) || !has_lift)
        return;
    // openfoam.com builds an orthonormal frame that keeps liftDir.
    if (!import->is_foundation)
        drag = vector_subtract(drag, vector_scale(vector_dot(drag, *lift), *lift));
    if (vector_length(drag) > 1e-6)
        import_add_numbers(import, drag_entry, "flow", "direction", 3, drag.at);
    else
        import_refuse(import, drag_entry, "dragDir must not be parallel to liftDir");
}

static void read_reference_value(FoamImport *import, const Entry *entry, Dimensions dimensions,
                                 const char *section, const char *key) {
    double value = 0;
    if (import_read_positive(import, entry, dimensions, &value))
        import_add_numbers(import, entry, section, key, 1, &value);
}

static void read_force_coefficients(FoamImport *import, const Entry *function) {
    read_force_patches(import, function);
    read_force_directions(import, function);
    read_reference_value(import, import_require(import, function, "magUInf"),
                         KINEMATIC_DIMENSIONS(1, -1), "flow", "speed");
    read_reference_value(import, import_require(import, function, "Aref"),
                         KINEMATIC_DIMENSIONS(2, 0), "forces", "area");
    read_reference_value(import, import_require(import, function, "lRef"),
                         KINEMATIC_DIMENSIONS(1, 0), "forces", "length");
    const Entry *entry = foam_find(function, "CofR");
    Vector3 centre = {};
    if (import_read_vector(import, entry, KINEMATIC_DIMENSIONS(1, 0), &centre))
        import_add_numbers(import, entry, "forces", "centre", 3, centre.at);
    entry = foam_find(function, "pRef");
    double pressure = 0;
    if (import_read_number(import, entry, (Dimensions){1, -1, -2}, &pressure) && pressure != 0)
        import_refuse(import, entry, "pRef %g is not supported; expected 0", pressure);
    import_expect_word(import, function, "p", "p");
    import_expect_word(import, function, "U", "U");
    import_expect_word(import, function, "rho", "rhoInf");
    import_expect_switch(import, function, "directForceDensity", false);
}

static void refuse_overwritten_field(FoamImport *import, const Entry *function, const char *type) {
    bool solves_field = strcmp(type, "scalarTransport") == 0;
    const Entry *entry = foam_peek(function, solves_field ? "field" : "result");
    const char *field = foam_token(entry, 0);
    if (entry && import_matches_any(SOLVED_FIELDS, field))
        import_refuse(import, entry, "%s %s: the function object %s would overwrite a solved field",
                      entry->key, field, function->key);
}

static void add_unevaluated_function(FoamImport *import, const Entry *function, const char *type) {
    const char **list = &import->steady->unevaluated_functions;
    char *longer =
        format_text("%s%s%s (%s)", *list ? *list : "", *list ? ", " : "", function->key, type);
    *list = foam_copy_string(import->files, longer);
    free(longer);
    foam_mark(function, USAGE_READ_WHOLE);
}

static void read_function(FoamImport *import, const Entry *function) {
    bool is_template = strcmp(function->key, "#includeEtc") == 0;
    if (!function->is_dictionary && !is_template)
        return;
    const char *type =
        is_template ? get_template_name(import, function) : find_function_type(import, function);
    if (!type)
        return; // accepted only as the source of a macro
    foam_mark(function, USAGE_READ);
    if (!import_get_switch(import, function, "enabled", true)) {
        foam_mark(function, USAGE_READ_WHOLE);
    } else if (!import_matches_any(OUTPUT_FUNCTIONS, type)) {
        import_refuse(import, function,
                      "the function object %s of type %s is not supported, and could change the "
                      "solution or control the run; remove it, or set enabled false",
                      function->key, type);
    } else if (import_matches_any("forceCoeffs*", type) && !import->has_force_coefficients) {
        import->has_force_coefficients = true;
        read_force_coefficients(import, function);
        import_register_dictionary(import, "forceCoeffs", foam_mark(function, USAGE_READ_WHOLE));
    } else {
        refuse_overwritten_field(import, function, type);
        add_unevaluated_function(import, function, type);
    }
}

void import_read_functions(FoamImport *import) {
    const Entry *functions = foam_find(import->controls, "functions");
    if (functions && functions->count == 2 && *foam_token(functions, 0) == '(')
        functions = nullptr; // an empty list
    if (import->is_foundation && import_has_file(import->files->folder, "system/functions")) {
        if (foam_count_entries(functions) > 0)
            import_refuse(import, functions,
                          "functions conflicts with system/functions; merge them");
        functions = import_read_settings_file(import, "system/functions");
    }
    functions = import_get_dictionary(import, functions);
    for (size_t index = 0; index < foam_count_entries(functions); index++)
        read_function(import, &functions->entries[index]);
}

bool import_is_function_file(const char *path) {
    Lexer lexer;
    bool is_function = false;
    lexer_open(&lexer, path, &(Error){});
    while (!is_function && lexer_next(&lexer) != TOKEN_END)
        is_function = import_matches_any("libs functionObjectLibs", lexer.text) ||
                      import_matches_any(TEMPLATE_PATHS, lexer.text);
    lexer_close(&lexer);
    return is_function;
}
