// Which two points of a problem to compare, and what their agreement shows. It follows from the
// records alone, so that a hand-written matrix gives named results too.
#pragma once

#include "verify/invariances/check.h"

// The respects in which two points differ; INVARIANCE_RERUN if there is none.
InvarianceSet points_differ_in(const PointResult *earlier, const PointResult *later);

// The earlier point that is most like this one, so that a difference is blamed on as little as
// possible. These pairs link all the points. null for the first.
const PointResult *point_partner(const ProblemResult *problem, const PointResult *point);

// Why the agreement of two completed runs says nothing of the invariance, or null if it does.
const char *why_agreement_is_idle(Invariance invariance, const json_t *expected,
                                  const json_t *found);
