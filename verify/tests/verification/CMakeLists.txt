foreach(name named_invariances baselines)
  lockstep_test(${name} LIBRARIES harness_test_support)
endforeach()
