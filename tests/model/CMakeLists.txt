clcheck_unit_tests(model SOURCES rules_test.cpp USES clcheck_model)
