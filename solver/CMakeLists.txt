add_subdirectory(base)
add_subdirectory(filesystem)
add_subdirectory(physics)
add_subdirectory(foam)
add_subdirectory(turbulence)
add_subdirectory(mesh)
add_subdirectory(case)
add_subdirectory(files)
add_subdirectory(output)
add_subdirectory(trace)
add_subdirectory(instruments)
add_subdirectory(system)
add_subdirectory(prediction)
add_subdirectory(tools)

# The set-up is built once, and shared by all variants.
add_library(lockstep_setup STATIC
    domain/domain.c domain/halo.c domain/locality.c domain/partition.c
    scheme/discretisation.c scheme/faces.c scheme/fit.c scheme/geometry.c scheme/operators.c
    scheme/quadrature.c scheme/search.c scheme/smoothness.c scheme/stencil_choice.c
    scheme/balance.c scheme/courant.c scheme/green_gauss.c scheme/placement.c scheme/walls.c
    simulation/averages.c simulation/boundaries.c simulation/chores.c)
target_link_libraries(lockstep_setup
    PUBLIC lockstep_mesh lockstep_case lockstep_rank_system OpenMP::OpenMP_C PRIVATE PTScotch)

if(LOCKSTEP_UNSAFE_MATH)
  # Without warnings: clang's are about just what the option asks for.
  set_source_files_properties(kernels/averages.c kernels/instance.c PROPERTIES
      COMPILE_OPTIONS "${LOCKSTEP_UNSAFE_FLAGS};-w")
  add_link_options(${LOCKSTEP_UNSAFE_FLAGS}) # flushes subnormal numbers to zero
endif()

add_custom_target(lockstep_build_info
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
            "-DCOMPILER=${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}"
            -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/build_info.h
            -P ${PROJECT_SOURCE_DIR}/scripts/cmake/BuildInfo.cmake
    BYPRODUCTS build_info.h VERBATIM)

add_subdirectory(coupled)

include(Specialise)
set(LOCKSTEP_SPECIALISED ${LOCKSTEP_SPECIALISED} PARENT_SCOPE)

set(LOCKSTEP_GPU_TUNING "" CACHE STRING "A list of NAME=NUMBER, from solver/execution/tuning.h")
string(REGEX MATCHALL "[^;, ]+" gpu_tuning "${LOCKSTEP_GPU_TUNING}")
file(STRINGS execution/tuning.h tuning_names REGEX "^#ifndef ")
list(TRANSFORM tuning_names REPLACE "^#ifndef " "")
foreach(setting IN LISTS gpu_tuning)
  if(NOT setting MATCHES "^(.*)=[0-9]+$" OR NOT CMAKE_MATCH_1 IN_LIST tuning_names)
    string(JOIN ", " known ${tuning_names})
    message(FATAL_ERROR "LOCKSTEP_GPU_TUNING: expected NAME=NUMBER with one of ${known}; found '${setting}'")
  elseif(setting MATCHES "(_SIZE|_THREADS|_IN_FLIGHT)=0+$")
    message(FATAL_ERROR "LOCKSTEP_GPU_TUNING: '${setting}' must be at least 1")
  endif()
endforeach()

# lockstep_variant(NAME LAYOUT aos|flat [ONE_LANE] [DEVICE name] [ON_REQUEST])
# Makes the executable solver-NAME[-DEVICE], from the library lockstep-NAME[-DEVICE].
function(lockstep_variant variant)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ONE_LANE;ON_REQUEST" "LAYOUT;DEVICE" "")
  if(NOT variant IN_LIST variants)
    return()
  endif()
  set(name ${variant})
  set(execution host)
  set(offload_flags)
  if(arg_DEVICE)
    set(name ${variant}-${arg_DEVICE})
    set(execution offload)
    lockstep_offload_flags(${arg_DEVICE} offload_flags offload_link_flags)
    list(TRANSFORM gpu_tuning PREPEND -D OUTPUT_VARIABLE tuning_flags)
  endif()
  string(JOIN " " flags ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${LOCKSTEP_CODE_FLAGS}
         ${LOCKSTEP_UNSAFE_FLAGS} ${offload_flags} ${tuning_flags})

  add_library(options-${name} INTERFACE)
  target_link_libraries(options-${name} INTERFACE lockstep_instruments)
  target_link_options(options-${name} INTERFACE ${offload_flags} ${offload_link_flags})
  target_compile_definitions(options-${name} INTERFACE ${loop_definition}
      $<$<STREQUAL:${arg_LAYOUT},aos>:LOCKSTEP_AOS>
      $<$<BOOL:${arg_ONE_LANE}>:LOCKSTEP_ONE_LANE>
      $<$<BOOL:${arg_DEVICE}>:LOCKSTEP_OFFLOAD="${arg_DEVICE}">)
  if(arg_DEVICE)
    target_compile_definitions(options-${name} INTERFACE ${gpu_tuning})
  endif()
  if(arg_DEVICE MATCHES "^gfx9")
    target_compile_definitions(options-${name} INTERFACE GPU_WAVE_SIZE=64)
  endif()

  # Only these hold target regions.
  add_library(kernels-${name} OBJECT
      execution/${execution}.c instruments/probes.c kernels/hash.c kernels/pack.c
      kernels/statistics.c kernels/sum.c kernels/wall_terms.c)
  set(kernel_targets kernels-${name})
  foreach(dimension IN LISTS dimensions)
    add_library(kernels-${name}-${dimension}d OBJECT kernels/averages.c)
    target_compile_definitions(kernels-${name}-${dimension}d PRIVATE DIMENSION=${dimension})
    list(APPEND kernel_targets kernels-${name}-${dimension}d)
    foreach(degree IN LISTS degrees)
      set(instance kernels-${name}-${dimension}d-${degree})
      add_library(${instance} OBJECT kernels/instance.c)
      target_compile_definitions(${instance} PRIVATE DIMENSION=${dimension} DEGREE=${degree})
      list(APPEND kernel_targets ${instance})
    endforeach()
  endforeach()

  add_library(lockstep-${name} STATIC
      kernels/table.c layout/${arg_LAYOUT}.c layout/blocks.c layout/fill.c layout/parts.c
      execution/reduction.c simulation/convergence.c simulation/state_limits.c
      simulation/capacity.c simulation/costs.c simulation/diagnostics.c simulation/loads.c
      simulation/sample.c simulation/simulation.c simulation/stage.c simulation/step.c
      simulation/storage.c simulation/time_averages.c simulation/transfer.c
      driver/history.c driver/progress.c driver/provenance.c driver/record.c driver/run.c
      driver/run_record.c driver/step_times.c driver/stop.c instruments/ceilings.c)
  target_link_libraries(lockstep-${name}
      PUBLIC options-${name} PRIVATE PkgConfig::HWLOC lockstep_output lockstep_trace)
  target_include_directories(lockstep-${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_definitions(lockstep-${name} PRIVATE
      LOCKSTEP_VARIANT="${variant}" LOCKSTEP_FLAGS="${flags}")
  add_dependencies(lockstep-${name} lockstep_build_info)
  foreach(target IN LISTS kernel_targets)
    target_link_libraries(${target} PRIVATE options-${name})
    target_compile_options(${target} PRIVATE ${offload_flags})
    if(variant STREQUAL flat-scalar AND CMAKE_C_COMPILER_ID STREQUAL GNU)
      target_compile_options(${target} PRIVATE -fno-tree-vectorize) # it fills vectors with repeated work
    endif()
    # Unrolled under UBSan a kernel takes ten minutes to compile, and rolled it runs 20 times slower.
    # So the variants with one lane are checked in full, and the long tests' variant by ASan alone.
    if(LOCKSTEP_SANITIZE AND arg_ONE_LANE)
      target_compile_definitions(${target} PRIVATE LOCKSTEP_ROLLED)
    elseif(LOCKSTEP_SANITIZE)
      target_compile_options(${target} PRIVATE
          -fno-sanitize=undefined -fno-sanitize-address-use-after-scope)
    endif()
    # Straight into the executable: clang's linker leaves device code in an archive behind.
    target_sources(lockstep-${name} INTERFACE $<TARGET_OBJECTS:${target}>)
  endforeach()

  if(variant STREQUAL flat-gpu AND NOT arg_DEVICE STREQUAL emulated AND NOT LOCKSTEP_OFFLOAD_FLAGS)
    lockstep_list_resources(${arg_DEVICE} ${kernel_targets})
  endif()
  set_target_properties(lockstep-${name} ${kernel_targets} PROPERTIES
      EXCLUDE_FROM_ALL ${arg_ON_REQUEST})
  if(arg_DEVICE MATCHES "^sm_" AND NOT PTXAS)
    return()
  endif()
  add_executable(solver-${name} driver/main.c)
  if(arg_DEVICE MATCHES "^sm_")
    # clang's device link takes the first ptxas on the PATH, whatever --cuda-path says.
    cmake_path(GET PTXAS PARENT_PATH cuda_bin)
    set_property(TARGET solver-${name} PROPERTY C_LINKER_LAUNCHER
        ${CMAKE_COMMAND} -E env --modify PATH=path_list_prepend:${cuda_bin})
  endif()
  target_link_libraries(solver-${name} PRIVATE lockstep-${name})
  set_target_properties(solver-${name} PROPERTIES EXCLUDE_FROM_ALL ${arg_ON_REQUEST})
  lockstep_program(solver-${name})
endfunction()

lockstep_variant(flat-cpu LAYOUT flat)
lockstep_variant(flat-scalar LAYOUT flat ONE_LANE)
lockstep_variant(aos-cpu LAYOUT aos ONE_LANE)
# A build for several kinds of GPU is there to show that the kernels compile, and one layout does.
set(gpus ${LOCKSTEP_DEVICES})
list(REMOVE_ITEM gpus emulated)
foreach(device IN LISTS LOCKSTEP_DEVICES)
  lockstep_variant(flat-gpu LAYOUT flat ONE_LANE DEVICE ${device})
  if(device STREQUAL emulated OR device STREQUAL "${gpus}")
    lockstep_variant(aos-gpu LAYOUT aos ONE_LANE DEVICE ${device})
  else()
    lockstep_variant(aos-gpu LAYOUT aos ONE_LANE DEVICE ${device} ON_REQUEST)
    # This link takes minutes on one core, so it waits for a machine with AMD's GPU driver.
    if(device MATCHES "^gfx" AND TARGET solver-flat-gpu-${device} AND NOT EXISTS /dev/kfd)
      set_target_properties(solver-flat-gpu-${device} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
  endif()
endforeach()
lockstep_add_resources_target()
