add_library(lockstep_physics STATIC
            columns.c convergence.c exact.c physics.c profile.c references.c shock_tubes.c
            shu_osher.c strong_shocks.c taylor_green.c trial.c)
target_link_libraries(lockstep_physics PUBLIC lockstep_case lockstep_verify m)
