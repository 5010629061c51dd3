add_test(NAME manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
                             ${LOCKSTEP_FOAM_TUTORIALS}/pitzDaily)
set_tests_properties(manual PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
