# test_solver(BUILD VARIANT SOURCES file... WRAP function...)
# Links a variant's ordinary objects again, as BUILD-VARIANT, into the build folder BUILD.
function(test_solver build variant)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;WRAP")
  add_executable(${build}-${variant} ${arg_SOURCES} ${PROJECT_SOURCE_DIR}/solver/driver/main.c)
  target_link_libraries(${build}-${variant} PRIVATE lockstep-${variant})
  list(TRANSFORM arg_WRAP PREPEND LINKER:--wrap=)
  target_link_options(${build}-${variant} PRIVATE ${arg_WRAP})
  set_target_properties(${build}-${variant} PROPERTIES OUTPUT_NAME solver-${variant}
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${build}/libexec/lockstep)
  if(NOT TARGET ${build})
    add_custom_target(${build})
  endif()
  add_dependencies(${build} ${build}-${variant})
endfunction()

foreach(variant flat-cpu flat-gpu-emulated)
  if(TARGET lockstep-${variant})
    test_solver(planted ${variant} SOURCES faults.c WRAP exchange_end mirror_update_device
                provenance_json timer_enter trace_open trace_point trace_state)
  endif()
endforeach()

test_solver(contracted flat-cpu SOURCES contracted.c ${PROJECT_SOURCE_DIR}/solver/kernels/instance.c
            WRAP kernels_for provenance_json)
set_source_files_properties(contracted.c ${PROJECT_SOURCE_DIR}/solver/kernels/instance.c PROPERTIES
    COMPILE_DEFINITIONS "DIMENSION=3;DEGREE=2;kernels_3d_2=contracted_kernels")
set_source_files_properties(${PROJECT_SOURCE_DIR}/solver/kernels/instance.c PROPERTIES
    COMPILE_OPTIONS "-ffp-contract=fast;-fno-sanitize=all")

add_library(planted_test_support STATIC support.c)
target_link_libraries(planted_test_support PUBLIC harness_test_support lockstep_bench lockstep_dump)
foreach(name mismatches planted_faults)
  lockstep_test(${name} LIBRARIES planted_test_support)
  # One folder down, as `lockstep` is, so that it finds the machine profiles.
  set_target_properties(test_${name} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/planted)
endforeach()
target_compile_definitions(test_planted_faults PRIVATE
    VTK_PYTHON="${LOCKSTEP_VTK_PYTHON}"
    DIFFERENCE_CHECKER="${CMAKE_CURRENT_SOURCE_DIR}/check_difference.py")
