# Built once: whatever needs no view of a variant's storage.
add_library(lockstep_output_shared STATIC changed_settings.c locate.c requests.c)
target_link_libraries(lockstep_output_shared PUBLIC lockstep_files lockstep_setup)

# These read a Simulation, so each variant that links this target compiles them.
add_library(lockstep_output INTERFACE)
target_sources(lockstep_output INTERFACE
    cell_table.c errors.c exact_solution.c output.c probes.c restart.c surface.c volume.c)
target_link_libraries(lockstep_output INTERFACE lockstep_output_shared)
