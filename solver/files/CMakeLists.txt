add_library(lockstep_files STATIC checkpoint.c draft.c element.c ordering.c rows.c vtk.c)
target_link_libraries(lockstep_files PUBLIC lockstep_filesystem lockstep_mesh PkgConfig::JANSSON PRIVATE HDF5::HDF5)
