// What the codes of UCNS3D.DAT mean, and which value of which key each becomes.
#pragma once

#include "solver/case/ucns3d_input.h"

enum { MOST_CODES = 12 };

typedef struct {
    int number;
    const char *name;
    const char *value; // of the key, or "" if it sets none; null if Lockstep lacks it
} Code;

typedef struct {
    DatSetting setting;
    bool (*matters)(const Ucns3dInput *input); // null if it always does
    const char *key;                           // whose override takes its place, or null
    Code codes[MOST_CODES];                    // those that Lockstep has come first
} Rule;

extern const Rule UCNS3D_RULES[];
extern const size_t UCNS3D_RULE_COUNT;

// Whether the file's setting has an effect, which no override replaces.
bool rule_applies(const Rule *rule, const Ucns3dInput *input);
// The same for the rule of `setting`, which must have one.
bool ucns3d_code_applies(const Ucns3dInput *input, DatSetting setting);
// The file's code, or null if UCNS3D has no such code.
const Code *rule_code(const Rule *rule, const Ucns3dInput *input);

// The way back: sets in `values`, which is [DAT_SETTINGS], the codes of the case's choices.
void ucns3d_encode_choices(const Case *settings, double *values);
