#include "solver/case/ucns3d_input.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "solver/base/memory.h"

const DatPlace DAT_PLACES[DAT_SETTINGS] = {
    [DAT_DIMENSION] = {5, "dimension", true},
    [DAT_STATISTICS] = {5, "statistics", true},
    [DAT_PROFILE] = {5, "code profile", true},
    [DAT_EQUATIONS] = {8, "equations", true},
    [DAT_INITIAL_CONDITION] = {8, "initial condition", true},
    [DAT_TURBULENCE] = {11, "turbulence model", true},
    [DAT_COUPLING] = {11, "turbulence coupling", true},
    [DAT_SCALARS] = {11, "passive scalars", true},
    [DAT_DENSITY] = {18, "density", false},
    [DAT_U] = {18, "u velocity", false},
    [DAT_V] = {18, "v velocity", false},
    [DAT_W] = {18, "w velocity", false},
    [DAT_PRESSURE] = {18, "pressure", false},
    [DAT_ANGLE] = {21, "angle of attack", false},
    [DAT_ANGLE_X] = {21, "x flag", false},
    [DAT_ANGLE_Y] = {21, "y flag", false},
    [DAT_ANGLE_Z] = {21, "z flag", false},
    [DAT_GAMMA] = {24, "gamma", false},
    [DAT_PRANDTL] = {24, "Prandtl number", false},
    [DAT_REYNOLDS] = {24, "Reynolds number", false},
    [DAT_LENGTH] = {24, "reference length", false},
    [DAT_SCHEME] = {30, "scheme", true},
    [DAT_RIEMANN_SOLVER] = {30, "Riemann solver", true},
    [DAT_ORDER] = {30, "spatial order", true},
    [DAT_LIMITER] = {30, "limiter", true},
    [DAT_BASIS] = {30, "polynomial basis", true},
    [DAT_WENO_VARIABLES] = {33, "reconstruction variables", true},
    [DAT_STENCIL_TYPE] = {33, "stencil type", true},
    [DAT_WENO_WEIGHTS] = {33, "weight normalisation", true},
    [DAT_CENTRAL_WEIGHT] = {33, "central weight", false},
    [DAT_TIME_SCHEME] = {36, "time scheme", true},
    [DAT_CFL] = {36, "CFL number", false},
    [DAT_DUAL_TIME_STEP] = {36, "dual time step", false},
    [DAT_INNER_ITERATIONS] = {36, "inner iterations", false},
    [DAT_RESIDUAL] = {36, "residual threshold", false},
    [DAT_PERIODIC] = {39, "periodic flag", true},
    [DAT_SUBSONIC] = {39, "subsonic flag", true},
    [DAT_SCALE] = {39, "scaling factor", false},
    [DAT_GRADIENTS] = {42, "gradients", true},
    [DAT_LOW_MACH] = {42, "low-Mach correction", true},
    [DAT_END_TIME] = {48, "end time", false},
    [DAT_STEPS] = {48, "number of steps", true},
    [DAT_WALL_CLOCK] = {48, "wall-clock limit", false},
    [DAT_OUTPUT_FORMAT] = {51, "output format", true},
    [DAT_OUTPUT_INTERVAL] = {51, "output interval", false},
    [DAT_RESTART_INTERVAL] = {51, "restart interval", false},
    [DAT_AVERAGE_INTERVAL] = {51, "interval of averages", false},
    [DAT_PRINT_STENCILS] = {51, "stencil output", true},
    [DAT_AVERAGING] = {54, "averaging", true},
    [DAT_FORCES] = {57, "forces", true},
    [DAT_FORCE_INTERVAL] = {57, "force interval", true},
    [DAT_SHEAR_OUTPUT] = {57, "shear output", true},
    [DAT_RESTART_TURBULENT] = {60, "turbulent restart", true},
    [DAT_RESTART_UNSTEADY] = {60, "unsteady restart", true},
    [DAT_RESTART_SCALARS] = {60, "restart with scalars", true},
    [DAT_RESTART_MODEL] = {60, "restart's turbulence model", true},
    [DAT_PROBES] = {66, "number of probes", true},
};

enum {
    FIRST_PROBE_LINE = 68,
    KEPT_LINES = FIRST_PROBE_LINE + MAX_PROBES,
    LONGEST_NUMBER = 63,
    LONGEST_QUOTE = 24
};

typedef struct {
    char *text[KEPT_LINES + 1]; // by line number
    int count;
    char *path;
} Lines;

// One line, read as Fortran reads a list: blanks or a comma part the values, and 3*0.5 is three.
typedef struct {
    const char *next;
    double value;
    long repeats; // of `value`, still to come
    bool saw_comma;
} List;

static const char BLANKS[] = " \t\r\n";

static bool parse_number(const char *text, size_t length, double *value) {
    char number[LONGEST_NUMBER + 1] = "";
    if (length == 0 || length > LONGEST_NUMBER || strspn(text, "0123456789+-.eEdD") < length)
        return false;
    for (size_t at = 0; at < length; at++)
        number[at] = (char)(tolower((unsigned char)text[at]) == 'd' ? 'e' : text[at]);
    char *end = nullptr;
    *value = strtod(number, &end);
    return *end == '\0' && isfinite(*value);
}

// On failure `next` is at the offending text.
static bool next_value(List *list) {
    if (list->repeats > 0) {
        list->repeats--;
        return true;
    }
    list->next += strspn(list->next, BLANKS);
    const char *start = list->next;
    size_t digits = strspn(start, "0123456789");
    if (digits > 0 && start[digits] == '*') {
        list->repeats = strtol(start, nullptr, 10) - 1;
        start += digits + 1;
    }
    size_t length = strcspn(start, " \t\r\n,/!|");
    if (list->repeats < 0 || !parse_number(start, length, &list->value))
        return false;
    list->next = start + length + strspn(start + length, BLANKS);
    list->saw_comma |= *list->next == ',';
    list->next += *list->next == ',';
    return true;
}

// Reads the settings that share a line with `first`, and returns the one at which it stopped.
static int read_settings(List *list, int first, double *values) {
    int setting = first;
    for (; setting < DAT_SETTINGS && DAT_PLACES[setting].line == DAT_PLACES[first].line &&
           next_value(list);
         setting++)
        values[setting] = list->value;
    return setting;
}

static bool starts_with_number(const Lines *lines, int line) {
    return line <= lines->count && next_value(&(List){.next = lines->text[line]});
}

// Two lines of text or more lie between lines of values, so one that has moved shows which way.
static const char *why_no_values(const Lines *lines, int line) {
    if (starts_with_number(lines, line - 1) || starts_with_number(lines, line - 2))
        return "a line is missing above";
    return starts_with_number(lines, line + 1) ? "there is an extra line above"
                                               : "lines may be missing or extra";
}

static bool fail_to_read(const Ucns3dInput *input, const Lines *lines, const List *list,
                         DatPlace place, Error *error) {
    if (!starts_with_number(lines, place.line) && !isdigit((unsigned char)*list->next))
        return fail_at(error, input->path, place.line,
                       "the %s should start this line: values are read by line number, and %s",
                       place.name, why_no_values(lines, place.line));
    int length = 0;
    while (length < LONGEST_QUOTE && isgraph((unsigned char)list->next[length]))
        length++;
    if (length == 0)
        return fail_at(error, input->path, place.line, "the %s is missing", place.name);
    return fail_at(error, input->path, place.line, "the %s must be a number, not '%.*s'",
                   place.name, length, list->next);
}

// Stops at 2, since a repeat count can be arbitrarily large.
static int count_remaining_values(List *list) {
    int count = 0;
    while (count < 2 && next_value(list))
        count++;
    return count;
}

static bool parse_lines(const Lines *lines, Ucns3dInput *input, Error *error) {
    for (int setting = 0; setting < DAT_SETTINGS;) {
        int line = DAT_PLACES[setting].line;
        if (line > lines->count)
            return fail_at(error, input->path, line, "the file ends at line %d, before the %s",
                           lines->count, DAT_PLACES[setting].name);
        List list = {.next = lines->text[line]};
        setting = read_settings(&list, setting, input->value);
        if (setting < DAT_SETTINGS && DAT_PLACES[setting].line == line)
            return fail_to_read(input, lines, &list, DAT_PLACES[setting], error);
        bool has_comma = list.saw_comma;
        input->surplus_count[setting - 1] = count_remaining_values(&list);
        if (has_comma && input->surplus_count[setting - 1] > 0)
            return fail_at(
                error, input->path, line,
                "too many values; a comma separates them, so write decimals with a point");
    }
    for (int setting = 0; setting < DAT_SETTINGS; setting++) {
        DatPlace place = DAT_PLACES[setting];
        if (place.whole && input->value[setting] != floor(input->value[setting]))
            return fail_at(error, input->path, place.line, "the %s must be a whole number, not %g",
                           place.name, input->value[setting]);
    }
    return true;
}

static bool parse_probes(const Lines *lines, Ucns3dInput *input, Error *error) {
    PointList *probes = &input->probes;
    int axes = input->value[DAT_DIMENSION] == 2 ? 2 : 3;
    for (; probes->count < input->value[DAT_PROBES] && probes->count < MAX_PROBES;
         probes->count++) {
        int line = FIRST_PROBE_LINE + probes->count;
        List list = {.next = line <= lines->count ? lines->text[line] : ""};
        for (int axis = 0; axis < axes; axis++) {
            if (!next_value(&list))
                return fail_at(error, input->path, line, "expected the %d coordinates of probe %d",
                               axes, probes->count + 1);
            probes->points[probes->count].at[axis] = list.value;
        }
    }
    return true;
}

static bool parse_settings(const Lines *lines, Ucns3dInput *input, Error *error) {
    return parse_lines(lines, input, error) && parse_probes(lines, input, error);
}

static bool read_numbers(const Lines *lines, int line, int count, double *values, const char *what,
                         Error *error) {
    List list = {.next = line <= lines->count ? lines->text[line] : ""};
    for (int at = 0; at < count; at++) {
        if (!next_value(&list))
            return fail_at(error, lines->path, line, "expected %s", what);
        values[at] = list.value;
    }
    return !next_value(&list) || fail_at(error, lines->path, line, "expected only %s%s", what,
                                         list.saw_comma ? "; write decimals with a point" : "");
}

static bool parse_mood(const Lines *lines, Ucns3dInput *input, Error *error) {
    return read_numbers(lines, 3, 1, &input->mood_mode, "the mode", error) &&
           read_numbers(lines, 4, 2, input->mood_tolerances, "two tolerances", error);
}

// UCNS3D reads a model's number from line 1, and makes no use of it.
static bool parse_thermal(const Lines *lines, Ucns3dInput *input, Error *error) {
    return read_numbers(lines, 2, 1, &input->wall_temperature, "the walls' temperature", error);
}

static bool read_file(Ucns3dInput *input, const char *name,
                      bool (*parse)(const Lines *, Ucns3dInput *, Error *), Error *error) {
    Lines lines = {.path = format_text("%s%s", input->folder, name)};
    FILE *stream = fopen(lines.path, "re");
    char *text = nullptr;
    for (size_t room = 0; stream && lines.count < KEPT_LINES && getline(&text, &room, stream) >= 0;)
        lines.text[++lines.count] = format_text("%s", text);
    bool valid = !stream || ferror(stream) ? fail_at(error, lines.path, 0, "cannot be %s: %s",
                                                     stream ? "read" : "opened", strerror(errno))
                                           : parse(&lines, input, error);
    if (stream)
        fclose(stream);
    for (int line = 1; line <= KEPT_LINES; line++)
        free(lines.text[line]);
    free(lines.path);
    free(text);
    return valid;
}

bool ucns3d_input_read(const char *path, const IniFile *overrides, Ucns3dInput *input,
                       Error *error) {
    struct stat status;
    size_t length = strlen(path);
    bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    *input = (Ucns3dInput){.overrides = overrides};
    input->folder = is_folder ? format_text("%s%s", path, path[length - 1] == '/' ? "" : "/")
                              : format_text("%.*s", (int)(length - strlen(UCNS3D_FILE)), path);
    input->path = format_text("%s" UCNS3D_FILE, input->folder);
    return read_file(input, UCNS3D_FILE, parse_settings, error) &&
           (!ucns3d_has_mood(input) || read_file(input, "MOOD.DAT", parse_mood, error)) &&
           (!ucns3d_has_wall_temperature(input) ||
            read_file(input, "THERMAL.DAT", parse_thermal, error));
}

void ucns3d_input_free(Ucns3dInput *input) {
    free(input->folder);
    free(input->path);
    *input = (Ucns3dInput){};
}

bool ucns3d_is_overridden(const Ucns3dInput *input, const char *key) {
    size_t dot = strcspn(key, ".");
    char *section = format_text("%.*s", (int)dot, key);
    bool found = ini_file_find(input->overrides, section, key + dot + 1);
    free(section);
    return found;
}

bool ucns3d_folder_has(const Ucns3dInput *input, const char *name) {
    char *path = format_text("%s%s", input->folder, name);
    bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

bool ucns3d_is_viscous(const Ucns3dInput *input) {
    const IniEntry *override = ini_file_find(input->overrides, "flow", "equations");
    return override ? strcasecmp(override->value, "navier-stokes") == 0
                    : input->value[DAT_EQUATIONS] == DAT_NAVIER_STOKES;
}

double ucns3d_order(const Ucns3dInput *input) {
    const IniEntry *override = ini_file_find(input->overrides, "scheme", "order");
    return override ? strtod(override->value, nullptr) : input->value[DAT_ORDER];
}

bool ucns3d_has_mood(const Ucns3dInput *input) {
    return input->value[DAT_TIME_SCHEME] == DAT_RK3 && ucns3d_folder_has(input, "MOOD.DAT") &&
           !ucns3d_is_overridden(input, "scheme.reconstruction") && ucns3d_order(input) > 1;
}

bool ucns3d_has_wall_temperature(const Ucns3dInput *input) {
    return ucns3d_is_viscous(input) && ucns3d_folder_has(input, "THERMAL.DAT");
}
