clcheck_unit_tests(explain SOURCES link_test.cpp overlap_test.cpp placement_test.cpp region_test.cpp silence_test.cpp
                                   truth_test.cpp value_test.cpp
                   USES clcheck_explain)
set_target_properties(explain_tests PROPERTIES UNITY_BUILD ON)
