option(LOCKSTEP_PETSC "Build the coupled incompressible solver, if PETSc is found" ON)
pkg_check_modules(PETSC IMPORTED_TARGET GLOBAL PETSc>=3.18)
if(NOT LOCKSTEP_PETSC OR NOT PETSC_FOUND)
  message(STATUS "Without PETSc: this build will not solve incompressible flow")
  return()
endif()

string(JOIN " " flags ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${LOCKSTEP_CODE_FLAGS})
add_executable(solver-coupled
    anderson.c conditions.c flow.c iteration.c jacobian.c petsc_options.c record.c regions.c
    restart.c run.c solver.c transport.c turbulence.c variable.c volumes.c
    io/case_input.c io/case_output.c io/foam_input.c io/foam_output.c
    linear/aggregates.c linear/pattern.c linear/matrix.c linear/multigrid.c linear/system.c
    ../driver/main.c ../driver/provenance.c ../driver/run_record.c ../driver/step_times.c
    ../driver/stop.c ../execution/host.c)
target_link_libraries(solver-coupled PRIVATE
    lockstep_instruments lockstep_output_shared PkgConfig::PETSC)
target_include_directories(solver-coupled PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/..)
target_compile_definitions(solver-coupled PRIVATE
    LOCKSTEP_VARIANT="coupled" LOCKSTEP_FLAGS="${flags}")
lockstep_program(solver-coupled)
add_dependencies(solver-coupled lockstep_build_info)
