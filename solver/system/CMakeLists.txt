# Apart from the rest, so that commands that start no ranks need not load MPI.
add_library(lockstep_cpus STATIC cpus.c)
target_link_libraries(lockstep_cpus PUBLIC lockstep_base PkgConfig::HWLOC PkgConfig::JANSSON)

add_library(lockstep_gpus STATIC gpu.c)
target_link_libraries(lockstep_gpus PRIVATE ${CMAKE_DL_LIBS})

add_library(lockstep_rank_system STATIC assignment.c flags.c gpu_aware.c placement.c)
target_link_libraries(lockstep_rank_system
    PUBLIC lockstep_collective lockstep_cpus lockstep_gpus
    PRIVATE OpenMP::OpenMP_C)
