// Where a run that is accepted still differs from UCNS3D's. docs/ucns3d.md has the detail.
#include "solver/base/index.h"
#include "solver/case/ucns3d.h"
#include "solver/case/ucns3d_parts.h"

static bool always(const Ucns3dInput *) {
    return true;
}

static bool has_wall_clock_output(const Ucns3dInput *input) {
    return !ucns3d_has_timed_output(input);
}

static bool has_other_gas_constant(const Ucns3dInput *input) {
    return ucns3d_is_viscous(input) && ucns3d_gas_constant(input->value[DAT_U]) !=
                                           ucns3d_gas_constant(ucns3d_velocity(input).at[0]);
}

static bool has_smooth_limiter(const Ucns3dInput *input) {
    return input->value[DAT_SCHEME] == DAT_MUSCL && input->value[DAT_LIMITER] != 1;
}

static bool has_diffusing_scalars(const Ucns3dInput *input) {
    return ucns3d_is_viscous(input) && input->value[DAT_SCALARS] > 0;
}

static bool has_open_boundaries_at_rest(const Ucns3dInput *input) {
    return vector_length(ucns3d_velocity(input)) == 0 && input->value[DAT_PERIODIC] == 0;
}

static const struct {
    DatSetting setting;
    bool (*applies)(const Ucns3dInput *input); // null for when the setting is not 0
    const char *text;
} NOTES[] = {
    {DAT_PROFILE, ucns3d_has_timed_output, "steps are not shortened to land on output times"},
    {DAT_SCALARS, has_diffusing_scalars,
     "they diffuse with flow.schmidt, which is 1 unless it is set"},
    {DAT_U, has_open_boundaries_at_rest,
     "the free stream is at rest, so inflows and far fields hold the initial state"},
    {DAT_U, has_other_gas_constant,
     "the gas constant follows u after the turn, so the viscous limit on the time step differs"},
    {DAT_SCHEME, always,
     "stencils, basis, smoothness indicators, wave speeds and the positivity limiter are "
     "Lockstep's own, so results agree with UCNS3D's to discretisation error only"},
    {DAT_LIMITER, has_smooth_limiter, "its smoothing and its tolerance are Lockstep's own"},
    {DAT_STENCIL_TYPE, ucns3d_is_classic_weno,
     "this is classic WENO, with one sector for each face"},
    {DAT_OUTPUT_FORMAT, always, "fields, forces and checkpoints are in Lockstep's own formats"},
    {DAT_OUTPUT_INTERVAL, has_wall_clock_output,
     "not applied; output.fields and output.fields_every choose what is written and when"},
    {DAT_PRINT_STENCILS, nullptr, "stencils are not written"},
    {DAT_PROBES, nullptr,
     "probes read the polynomial at their point, not the nearest cell's average"},
};

static void print_notes(const Ucns3dInput *input, FILE *stream) {
    fprintf(stream, "Notes on %s:\n", input->path);
    for (size_t at = 0; at < COUNT_OF(NOTES); at++) {
        DatSetting setting = NOTES[at].setting;
        if (NOTES[at].applies ? NOTES[at].applies(input) : input->value[setting] != 0)
            fprintf(stream, "  line %d, %s: %s\n", DAT_PLACES[setting].line,
                    DAT_PLACES[setting].name, NOTES[at].text);
    }
    if (ucns3d_has_mood(input))
        fputs("  MOOD.DAT: the first tolerance is taken relative to the cell's value, and line 5 "
              "is not read\n",
              stream);
    else if (ucns3d_folder_has(input, "MOOD.DAT"))
        fputs("  MOOD.DAT is not read: it needs time scheme 3 and an order above 1, and gives way "
              "to scheme.reconstruction\n",
              stream);
    const char *unused = ucns3d_grid(input, true);
    if (unused && !ucns3d_is_overridden(input, "mesh.file"))
        fprintf(stream, "  %s is not read: %s comes first\n", unused, ucns3d_grid(input, false));
}

void ucns3d_print_notes(const char *path, const IniFile *overrides, FILE *stream) {
    if (!ucns3d_is_case(path))
        return;
    Ucns3dInput input;
    if (ucns3d_input_read(path, overrides, &input, &(Error){}))
        print_notes(&input, stream);
    ucns3d_input_free(&input);
}
