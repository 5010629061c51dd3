# ceilings.c and probes.c are built for each variant.

option(LOCKSTEP_PAPI "Count events with PAPI, if it is found" ON)
find_path(PAPI_INCLUDE_DIR papi.h)
find_library(PAPI_LIBRARY papi)

# Apart from the rest, so that commands that start no ranks need not load MPI.
add_library(lockstep_profilers STATIC nvtx.c roctx.c)
target_link_libraries(lockstep_profilers PUBLIC lockstep_base PRIVATE ${CMAKE_DL_LIBS})
if(LOCKSTEP_PAPI AND PAPI_INCLUDE_DIR AND PAPI_LIBRARY)
  target_sources(lockstep_profilers PRIVATE event_set_papi.c)
  target_include_directories(lockstep_profilers PRIVATE ${PAPI_INCLUDE_DIR})
  target_link_libraries(lockstep_profilers PRIVATE ${PAPI_LIBRARY})
else()
  target_sources(lockstep_profilers PRIVATE event_set_absent.c)
  message(STATUS "Without PAPI: this build will record counters as unavailable")
endif()

add_library(lockstep_instruments STATIC
    counters.c gather.c instruments.c model.c timeline.c timings.c workload.c)
target_link_libraries(lockstep_instruments PUBLIC lockstep_profilers lockstep_setup)
target_link_libraries(lockstep_instruments PRIVATE lockstep_filesystem)
