#include "bench/outside/program.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/machine/setup.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"
#include "verify/system/words.h"

static const char HEADING[] = "program ";

KEY_CHOICES(kind_name, [PROGRAM_COMMAND] = "command", [PROGRAM_UCNS3D] = "ucns3d",
            [PROGRAM_SIMPLEFOAM] = "simplefoam")

static const Key ROWS[] = {
    {"program.kind", &KEY_CHOICE, offsetof(Program, kind), "command", "who writes its input",
     .choice = kind_name},
    {"program.executable", &KEY_TEXT, offsetof(Program, executable), "",
     .help = "a path, a name on PATH, or $VARIABLE"},
    {"program.arguments", &KEY_TEXT, offsetof(Program, arguments), "", .help = "its arguments"},
    {"program.folder", &KEY_PATH, offsetof(Program, folder), "none", .help = "its input files"},
    {"program.output", &KEY_TEXT, offsetof(Program, output), "",
     .help = "the file to read times from"},
    {"program.step_line", &KEY_TEXT, offsetof(Program, step_line), "",
     .help = "a line written once a step"},
    {"program.step_seconds", &KEY_TEXT, offsetof(Program, step_seconds), "",
     .help = "the reported time per step"},
};
static const KeyTable PROGRAM_KEYS = {ROWS, COUNT_OF(ROWS)};

bool is_program_entry(const IniFile *file, const IniEntry *entry) {
    // A matrix may have such a name too.
    return strncasecmp(entry->section, HEADING, strlen(HEADING)) == 0 &&
           ini_file_find(file, entry->section, "executable");
}

static void replace(char **field, char *text) {
    free(*field);
    *field = text;
}

static Program *add_program(Programs *programs, const char *name) {
    RESERVE(programs->items, programs->capacity, programs->count + 1);
    Program *program = &programs->items[programs->count++];
    *program = (Program){.name = ini_bare_text(name, strlen(name))};
    keys_store_defaults(PROGRAM_KEYS, program);
    if (strcasecmp(program->name, "ucns3d") == 0) {
        program->kind = PROGRAM_UCNS3D;
        replace(&program->executable, format_text("$UCNS3D"));
    } else if (strcasecmp(program->name, "simplefoam") == 0) {
        program->kind = PROGRAM_SIMPLEFOAM;
        replace(&program->executable, format_text("simpleFoam"));
    }
    return program;
}

static bool check_pattern(const IniEntry *entry, size_t groups, Error *error) {
    regex_t pattern;
    int code = regcomp(&pattern, entry->value, REG_EXTENDED);
    char cause[128] = "it needs parentheses around the number";
    bool valid = code == 0 && pattern.re_nsub >= groups;
    if (code == 0)
        regfree(&pattern);
    else
        regerror(code, &pattern, cause, sizeof cause);
    return valid || fail_at(error, entry->origin, 0, "%s is no usable regular expression: %s",
                            entry->key, cause);
}

static bool store_entry(const IniEntry *entry, Program *program, Error *error) {
    IniEntry plain = *entry;
    plain.section = "program";
    if (!keys_store(PROGRAM_KEYS, &plain, program, error))
        return false;
    if (strcasecmp(entry->key, "executable") == 0 && strchr(entry->value, '/'))
        replace(&program->executable, ini_entry_path(entry));
    if (strcasecmp(entry->key, "folder") == 0 && program->folder &&
        !file_exists(program->folder, "."))
        return fail_at(error, entry->origin, 0, "there is no folder %s", program->folder);
    if (strcasecmp(entry->key, "output") == 0 &&
        (entry->value[0] == '/' || strstr(entry->value, "..")))
        return fail_at(error, entry->origin, 0,
                       "output must name a file within the folder that the program runs in");
    bool reports = strcasecmp(entry->key, "step_seconds") == 0;
    return !(reports || strcasecmp(entry->key, "step_line") == 0) ||
           check_pattern(entry, reports, error);
}

static bool read_section(const IniFile *file, const IniEntry *heading, Programs *programs,
                         Error *error) {
    Program *program = add_program(programs, heading->section + strlen(HEADING));
    bool taken = programs_find(programs, program->name) != program;
    for (size_t at = 0; variant_name(at); at++)
        taken |= strcasecmp(variant_name(at), program->name) == 0;
    if (taken)
        return fail_at(error, heading->origin, 0, "the name '%s' is taken", program->name);
    for (const IniEntry *entry = heading + 1; entry < file->entries + file->count && entry->key;
         entry++)
        if (!store_entry(entry, program, error))
            return false;
    return program->kind != PROGRAM_COMMAND ||
           !program->step_line[0] != !program->step_seconds[0] ||
           fail_at(error, heading->origin, 0, "[%s] needs either step_line or step_seconds",
                   heading->section);
}

bool programs_read(const IniFile *file, Programs *programs, Error *error) {
    for (size_t at = 0; at < file->count; at++) {
        const IniEntry *entry = &file->entries[at];
        if (!entry->key && is_program_entry(file, entry) &&
            !read_section(file, entry, programs, error))
            return false;
    }
    for (size_t kind = PROGRAM_UCNS3D; kind_name(kind); kind++)
        if (!programs_find(programs, kind_name(kind)))
            add_program(programs, kind_name(kind));
    return true;
}

void programs_free(Programs *programs) {
    for (size_t at = 0; at < programs->count; at++) {
        keys_release(PROGRAM_KEYS, &programs->items[at]);
        free(programs->items[at].name);
    }
    free(programs->items);
    *programs = (Programs){};
}

const Program *programs_find(const Programs *programs, const char *name) {
    for (size_t at = 0; at < programs->count; at++)
        if (strcasecmp(programs->items[at].name, name) == 0)
            return &programs->items[at];
    return nullptr;
}

// Links are not followed, since a program may go by the name that it is called by.
static char *executable_in(const char *folder, const char *name) {
    char *joined = format_text("%s/%s", folder, name);
    char *path = path_absolute(name[0] == '/' ? name : joined);
    free(joined);
    if (access(path, X_OK) == 0 && !file_exists(path, "."))
        return path;
    free(path);
    return nullptr;
}

char *program_locate(const Program *program, Error *error) {
    const char *name =
        program->executable[0] == '$' ? getenv(program->executable + 1) : program->executable;
    if (!name || !name[0]) {
        error_set(error, STATUS_NOT_RUN, "%s has no executable: set %s to its path", program->name,
                  program->executable[0] ? program->executable : "the key executable");
        return nullptr;
    }
    const char *search = getenv("PATH");
    Words folders = {};
    words_split(&folders, strchr(name, '/') || !search ? "." : search, ":");
    char *path = nullptr;
    for (size_t at = 0; !path && at < folders.count; at++)
        path = executable_in(folders.items[at], name);
    words_free(&folders);
    if (!path)
        error_set(error, STATUS_NOT_RUN, "%s cannot be started: there is no executable %s%s",
                  program->name, name, strchr(name, '/') ? "" : " on PATH");
    return path;
}
