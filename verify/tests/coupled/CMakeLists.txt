if(NOT TARGET solver-coupled)
  return()
endif()
set(LOCKSTEP_FOAM_TUTORIALS /usr/share/doc/openfoam-examples/examples/incompressible/simpleFoam
    CACHE PATH "OpenFOAM's tutorials for simpleFoam, to run in tests")

add_library(coupled_test_support STATIC foam_support.c support.c)
target_link_libraries(coupled_test_support PUBLIC harness_test_support lockstep_case m)
foreach(name coupled_accuracy coupled_runs coupled_status foam_directories openfoam openfoam_input
             openfoam_mutations wall_functions)
  lockstep_test(${name} LIBRARIES coupled_test_support)
endforeach()
target_compile_definitions(coupled_test_support PUBLIC TUTORIALS="${LOCKSTEP_FOAM_TUTORIALS}"
                           SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}")
