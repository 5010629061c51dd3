add_library(lockstep_base STATIC csv_text.c error.c memory.c portable_math.c quantile.c refusals.c
    timer.c)
target_link_libraries(lockstep_base PUBLIC m)

# Apart from the rest, so that commands that start no ranks need not load MPI.
add_library(lockstep_collective STATIC collective.c hash.c)
target_link_libraries(lockstep_collective PUBLIC lockstep_base MPI::MPI_C PRIVATE PkgConfig::XXHASH)
