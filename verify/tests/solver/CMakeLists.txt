# solver_program(TARGET VARIANT): links a variant, to drive it through its own interface.
function(solver_program target variant)
  target_sources(${target} PRIVATE grid.c noise.c support.c)
  target_link_libraries(${target} PRIVATE lockstep-${variant} PkgConfig::CMOCKA)
  target_compile_definitions(${target} PRIVATE
      DIMENSION=3 TGV_CASE="${PROJECT_SOURCE_DIR}/profiles/cases/tgv.ini")
endfunction()

function(solver_test name variant)
  lockstep_test(${name})
  solver_program(test_${name} ${variant})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1)
endfunction()

add_executable(measure_courant measure_courant.c)
solver_program(measure_courant flat-cpu)

solver_test(fluxes flat-scalar)
solver_test(formulas flat-scalar)
foreach(name boundaries conservation convergence reconstruction schemes shock_tube stability viscosity)
  solver_test(${name} flat-cpu)
endforeach()

# A second build, for the test that the bitwise check can fail.
add_executable(solver-faulty flip_one_bit.c ${PROJECT_SOURCE_DIR}/solver/driver/main.c)
target_link_libraries(solver-faulty PRIVATE lockstep-flat-cpu)
target_link_options(solver-faulty PRIVATE -Wl,--wrap=simulation_step)
set_target_properties(solver-faulty PROPERTIES OUTPUT_NAME solver-flat-cpu
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/faulty/libexec/lockstep)
