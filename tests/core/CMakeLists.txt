clcheck_unit_tests(core SOURCES rules_test.cpp USES clcheck_core)
