# One recording library, under the names by which roctx is looked for. It is an NVTX tool too.
foreach(name rocprofiler-sdk-roctx roctx64)
  add_library(recorder-${name} MODULE recorder.c)
  set_target_properties(recorder-${name} PROPERTIES OUTPUT_NAME ${name}
      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
  # NVIDIA's header and Lockstep give the callback's first argument different integer types.
  target_compile_options(recorder-${name} PRIVATE $<$<C_COMPILER_ID:Clang>:-fno-sanitize=function>)
endforeach()
add_library(any_processor MODULE any_processor.c)

lockstep_test(instruments LIBRARIES harness_test_support m)
target_compile_definitions(test_instruments PRIVATE
    RECORDERS="${CMAKE_CURRENT_BINARY_DIR}" MPIEXEC="${MPIEXEC_EXECUTABLE}"
    HAS_PAPI=$<AND:$<BOOL:${LOCKSTEP_PAPI}>,$<BOOL:${PAPI_INCLUDE_DIR}>,$<BOOL:${PAPI_LIBRARY}>>)
add_dependencies(test_instruments any_processor recorder-rocprofiler-sdk-roctx recorder-roctx64)
set_tests_properties(instruments PROPERTIES PROCESSORS 2 ENVIRONMENT
    "OMP_NUM_THREADS=2;OMP_WAIT_POLICY=passive;${any_ranks}")

# Where NVIDIA's own header is installed, it vouches for the recorder's side of the protocol.
file(GLOB cuda_folders /usr/local/cuda*/include)
find_path(NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h HINTS ${cuda_folders})
if(NVTX_INCLUDE_DIR)
  add_executable(nvtx_client nvtx_client.c)
  target_include_directories(nvtx_client SYSTEM PRIVATE ${NVTX_INCLUDE_DIR})
  target_link_libraries(nvtx_client PRIVATE ${CMAKE_DL_LIBS})
  target_compile_definitions(test_instruments PRIVATE NVTX_CLIENT="$<TARGET_FILE:nvtx_client>")
  add_dependencies(test_instruments nvtx_client)
endif()

lockstep_test(timeline RANKS 3 LIBRARIES lockstep_instruments)
target_link_options(test_timeline PRIVATE -Wl,--wrap=wall_seconds)

lockstep_test(flop_model SOURCES ../solver/support.c LIBRARIES lockstep-flat-scalar)
target_compile_definitions(test_flop_model PRIVATE SANITIZED=$<BOOL:${LOCKSTEP_SANITIZE}>
    DIMENSION=3 TGV_CASE="${PROJECT_SOURCE_DIR}/profiles/cases/tgv.ini")
set_tests_properties(flop_model PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1)
