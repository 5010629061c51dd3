add_library(lockstep_filesystem STATIC
    adoption.c copy.c manifest.c new_file.c output_directory.c owned_files.c paths.c
    run_directory.c)
target_link_libraries(lockstep_filesystem PUBLIC lockstep_base PRIVATE PkgConfig::XXHASH)
