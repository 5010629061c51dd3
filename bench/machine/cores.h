// The cores that this process may use.
#pragma once

typedef struct {
    int count; // physical cores, within the affinity mask and any container's CPU quota
    // All that the launcher sees. Otherwise it would bind ranks to cores that are someone else's.
    bool bindable;
} Cores;

Cores cores_find(void);
