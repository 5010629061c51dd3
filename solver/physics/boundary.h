// The choice of boundary condition.
#pragma once

#include "every/boundaries.h" // the build lists the headers of boundaries/

INLINE void set_inviscid_states(BoundaryPoint at) {
#define CALL(choice, name, function)                                                               \
    case choice:                                                                                   \
        function(at);                                                                              \
        return;
    switch (at.condition->type) {
        BOUNDARY_TYPES(CALL) // NOLINT(bugprone-branch-clone): conditions share functions
    }
#undef CALL
}
