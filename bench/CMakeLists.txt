add_subdirectory(placement)
add_subdirectory(prediction)
add_subdirectory(compare)
add_subdirectory(history)

file(GLOB sources CONFIGURE_DEPENDS
     launch/*.c machine/*.c outside/*.c slurm/*.c study/*.c support/*.c sweep/*.c)
add_library(lockstep_bench STATIC ${sources})
target_link_libraries(lockstep_bench PUBLIC lockstep_case lockstep_verify lockstep_placement
                      PRIVATE lockstep_memory_model PkgConfig::HWLOC PkgConfig::XXHASH)

# How srun starts ranks of this MPI.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_C)
check_symbol_exists(OPEN_MPI mpi.h MPI_IS_OPEN_MPI)
target_compile_definitions(lockstep_bench PRIVATE LOCKSTEP_PMI="$<IF:$<BOOL:${MPI_IS_OPEN_MPI}>,pmix,pmi2>")

# What job scripts and launchers start.
foreach(tool launch pin)
  add_executable(${tool} tools/${tool}.c)
  target_link_libraries(${tool} PRIVATE lockstep_bench)
  lockstep_program(${tool})
endforeach()

file(GLOB commands CONFIGURE_DEPENDS commands/*.c)
add_executable(lockstep ${commands})
target_link_libraries(lockstep PRIVATE lockstep_bench lockstep_history lockstep_prediction lockstep_reports)
add_dependencies(lockstep launch pin)
target_compile_definitions(lockstep PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
set_target_properties(lockstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS lockstep RUNTIME DESTINATION bin)

# Written while installing, so that a build for another processor need not run what it has built.
install(CODE "
  set(folder \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/share/man/man1\")
  file(MAKE_DIRECTORY \"\${folder}\")
  execute_process(COMMAND \"${PROJECT_SOURCE_DIR}/scripts/install/manual-page\" \"$<TARGET_FILE:lockstep>\"
                  OUTPUT_FILE \"\${folder}/lockstep.1\" COMMAND_ERROR_IS_FATAL ANY)")

lockstep_ship(${PROJECT_SOURCE_DIR}/profiles cases machines nightly studies)
