add_library(lockstep_placement STATIC gpus.c handover.c node.c picture.c placement.c spread.c table.c)
target_link_libraries(lockstep_placement PUBLIC lockstep_case lockstep_cpus lockstep_system
                      INTERFACE lockstep_profilers lockstep_gpus) # for `lockstep doctor`
