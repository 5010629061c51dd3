# The reader of dumps, which `lockstep` uses too.
add_library(lockstep_dump STATIC dump.c)
target_link_libraries(lockstep_dump PUBLIC lockstep_base PkgConfig::JANSSON)

# These read a Simulation, so each variant that links this target compiles them.
add_library(lockstep_trace INTERFACE)
target_sources(lockstep_trace INTERFACE
    difference.c entry_names.c snapshot.c step_hashes.c trace.c)
target_link_libraries(lockstep_trace INTERFACE lockstep_dump)
