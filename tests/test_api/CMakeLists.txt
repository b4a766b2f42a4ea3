clcheck_unit_tests(test_api SOURCES gtest_api_test.cpp USES clcheck::gtest clcheck_core)
