add_library(lockstep_turbulence STATIC
    k_epsilon.c k_omega_sst.c model.c spalart_allmaras.c wall_functions.c)
target_link_libraries(lockstep_turbulence PUBLIC m)
