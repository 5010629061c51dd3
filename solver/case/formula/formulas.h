// The sections [initial], [inflow], [source] and [define] of a case: a flow that is typed as
// formulas.
#pragma once

#include <jansson.h>

#include "solver/case/flow.h"
#include "solver/case/keys.h"

// Of the rows that describe these keys in a table. They store nothing.
extern const KeyType KEY_FORMULA;
extern const Flow FORMULA_FLOW;

// "scalar_1" for 0.
const char *scalar_name(int scalar);

// Whether formulas_read takes the key, in any letter case.
bool is_formula_key(const char *section, const char *key);
// Fails for a key scalar_N of [initial] or [inflow] whose N is not 1 to MAX_SCALARS.
bool formulas_check_scalar_key(const IniEntry *entry, Error *error);

// Sets flow->formulas if there are any, and what they imply of flow->initial and flow->scalars.
bool formulas_read(const IniFile *file, const IniFile *overrides, FlowSettings *flow, Error *error);
void formulas_free(Formulas *formulas);

// Adds {"section.key": "text"} for each. `formulas` may be null.
void formulas_to_json(const Formulas *formulas, json_t *object);

// Each replaces what the case gives formulas for. All arrays are [count].
void formulas_set_states(const Formulas *formulas, size_t count, const Vector3 *positions,
                         double time, FlowState *states);
void formulas_set_gains(const Formulas *formulas, size_t count, const Vector3 *positions,
                        Gains *gains);
void formulas_set_inflow(const Formulas *formulas, size_t count, const Vector3 *positions,
                         FlowState *states);
// For these two, `formulas` may be null.
bool formulas_have_inflow(const Formulas *formulas);
bool formulas_have_sources(const Formulas *formulas);
// Whether any formula contains the identifier `name`. `formulas` may be null.
bool formulas_use_name(const Formulas *formulas, const char *name);

// Fails if a formula's value at the point is not finite, or gives no positive density or pressure.
bool formulas_check_point(const Formulas *formulas, Vector3 position, Error *error);
