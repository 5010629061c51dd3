# Without MPI, since `lockstep` reads what the tool writes.
add_library(lockstep_workload STATIC workload.c)
target_link_libraries(lockstep_workload PUBLIC lockstep_base)

# For the harness's estimates. It uses the solver's headers, and so MPI's, but calls no MPI.
add_library(lockstep_memory_model STATIC
    memory_model.c ../layout/parts.c ../mesh/shape.c ../scheme/quadrature.c)
target_link_libraries(lockstep_memory_model PUBLIC lockstep_case PRIVATE $<COMPILE_ONLY:MPI::MPI_C>)

add_executable(survey main.c census.c count.c ../layout/parts.c)
target_link_libraries(survey PRIVATE lockstep_setup lockstep_workload)
lockstep_program(survey)
