// Attributes of Lockstep's HDF5 files: meshes and checkpoints.
#pragma once

#include <hdf5.h>

// False unless the attribute exists and is a single value.
static inline bool read_attribute(hid_t file, const char *name, hid_t type, void *value) {
    hid_t attribute = H5Aopen(file, name, H5P_DEFAULT);
    hid_t space = H5Aget_space(attribute);
    bool found = H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return found;
}
