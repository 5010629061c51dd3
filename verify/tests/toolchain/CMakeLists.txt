if(NOT OMPTARGET_LIBRARY OR LOCKSTEP_SANITIZE OR LOCKSTEP_OFFLOAD_FLAGS)
  return()
endif()

add_library(mock_cuda SHARED mock_cuda.c ../placement/drivers.c)
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

lockstep_test(toolchain LIBRARIES harness_test_support)
add_dependencies(test_toolchain mock_cuda)
target_compile_definitions(test_toolchain PRIVATE
    SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}" MOCK_DRIVER_DIRECTORY="${CMAKE_CURRENT_BINARY_DIR}"
    COMPILER="${CMAKE_C_COMPILER}" PTXAS="$<$<BOOL:${PTXAS}>:${PTXAS}>"
    SUPPORTS_CUDA_13=$<VERSION_GREATER_EQUAL:${CMAKE_C_COMPILER_VERSION},${LOCKSTEP_CLANG_FOR_CUDA_13}>
    HAS_SOLVER_FOR_SM_90=$<TARGET_EXISTS:solver_for_sm_90>)

if(NOT TARGET solver-flat-gpu-sm_90)
  return()
endif()

# A complete solver for sm_90, from the objects that this tree compiles anyway. The device link takes
# minutes for all instances, so it has only the one of ../gpu/instances.h: order 4 in 3D.
get_target_property(objects lockstep-flat-gpu-sm_90 INTERFACE_SOURCES)
list(FILTER objects EXCLUDE REGEX "-(2d|3d-[^3])")
get_target_property(libraries lockstep-flat-gpu-sm_90 INTERFACE_LINK_LIBRARIES)
add_executable(solver_for_sm_90 ${PROJECT_SOURCE_DIR}/solver/driver/main.c
               ${PROJECT_SOURCE_DIR}/solver/kernels/table.c ${objects})
target_include_directories(solver_for_sm_90 PRIVATE ../gpu)
target_link_libraries(solver_for_sm_90 PRIVATE $<TARGET_FILE:lockstep-flat-gpu-sm_90> ${libraries})
add_dependencies(test_toolchain solver_for_sm_90)
