// An outside program that a study times beside the solver: a [program NAME] section.
#pragma once

#include "solver/case/keys.h"

typedef enum { PROGRAM_COMMAND, PROGRAM_UCNS3D, PROGRAM_SIMPLEFOAM } ProgramKind;

// Texts are empty if not given.
typedef struct {
    char *name;
    ProgramKind kind;
    char *executable;   // as written, or from the study's folder
    char *arguments;    // words between spaces, with {order}, {steps} and {cells}
    char *folder;       // copied for each launch to run in; or null
    char *output;       // the file there that the patterns apply to; else its own output
    char *step_line;    // matches a line that it writes once a step
    char *step_seconds; // or: its group is the time per step that the program reports
} Program;

typedef struct {
    Program *items;
    size_t count, capacity;
} Programs;

// Whether the entry is the heading of such a section, or a key in one.
bool is_program_entry(const IniFile *file, const IniEntry *entry);

// `ucns3d` and `simplefoam` are there even without a section. Call programs_free either way.
bool programs_read(const IniFile *file, Programs *programs, Error *error);
void programs_free(Programs *programs);

// In any letter case; null if there is none.
const Program *programs_find(const Programs *programs, const char *name);

// Its absolute path. Fails with STATUS_NOT_RUN. Release with free().
char *program_locate(const Program *program, Error *error);
