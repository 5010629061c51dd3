set(LOCKSTEP_PEER_BUILD "" CACHE PATH "A build by another compiler, whose bits the tests compare")
set(LOCKSTEP_VTK_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with VTK, to read fields in tests")
set(LOCKSTEP_LATEST_VTK_PYTHON "$ENV{HOME}/.cache/lockstep/vtk/bin/python" CACHE FILEPATH
    "A Python with VTK 9.7 or later, as scripts/setup installs it")

add_library(harness_test_support STATIC support.c)
target_link_libraries(harness_test_support PUBLIC lockstep_verify PkgConfig::CMOCKA)
target_compile_definitions(harness_test_support PUBLIC
    BUILD_FOLDER="${PROJECT_BINARY_DIR}"
    PEER_BUILD_FOLDER="${LOCKSTEP_PEER_BUILD}"
    SANITIZED=$<BOOL:${LOCKSTEP_SANITIZE}>
    HAS_EMULATED_DEVICE=$<IN_LIST:emulated,${LOCKSTEP_DEVICES}>)

lockstep_test(case_files LIBRARIES harness_test_support lockstep_case)
lockstep_test(key_effects LIBRARIES harness_test_support lockstep_case m)
lockstep_test(case_formulas LIBRARIES harness_test_support lockstep_case m)
foreach(name aircraft commands failures install invariance output verdicts)
  lockstep_test(${name} LIBRARIES harness_test_support)
endforeach()
target_compile_definitions(test_install PRIVATE CMAKE="${CMAKE_COMMAND}")
target_compile_definitions(test_output PRIVATE
    VTK_PYTHON="${LOCKSTEP_VTK_PYTHON}"
    LATEST_VTK_PYTHON="${LOCKSTEP_LATEST_VTK_PYTHON}"
    FIELD_CHECKER="${CMAKE_CURRENT_SOURCE_DIR}/check_fields.py")
lockstep_test(evidence LIBRARIES harness_test_support)
lockstep_test(ownership LIBRARIES harness_test_support)
lockstep_test(properties LIBRARIES harness_test_support lockstep_physics)
if(NOT LOCKSTEP_SANITIZE) # which needs more address space than a cap leaves it
  add_test(NAME sabotage COMMAND ${PROJECT_SOURCE_DIR}/scripts/sabotage 10)
  set_tests_properties(sabotage PROPERTIES ENVIRONMENT LOCKSTEP=$<TARGET_FILE:lockstep> TIMEOUT 900)
endif()
lockstep_test(checkpoints LIBRARIES harness_test_support HDF5::HDF5)
target_compile_definitions(test_checkpoints PRIVATE
    RELEASED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/released-0.2.1")
lockstep_test(run_status LIBRARIES harness_test_support)
if(LOCKSTEP_PEER_BUILD)
  lockstep_test(compilers LIBRARIES harness_test_support)
endif()

foreach(flag -ffast-math -ffp-contract=fast)
  add_test(NAME configure_refuses${flag}
           COMMAND ${CMAKE_COMMAND} --fresh -S ${PROJECT_SOURCE_DIR} -B refused${flag}
                   -G ${CMAKE_GENERATOR} -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}
                   "-DCMAKE_C_FLAGS=-O2 ${flag}")
  set_tests_properties(configure_refuses${flag} PROPERTIES PASS_REGULAR_EXPRESSION
                       "CMake Error.*${flag} lets the compiler.*Configuring incomplete")
endforeach()
