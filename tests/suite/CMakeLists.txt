clcheck_add_cases(${PROJECT_SOURCE_DIR}/cases PREFIX suite.)
clcheck_unit_tests(suite_messages SOURCES messages_test.cpp USES clcheck_reports)
clcheck_add_cases(${PROJECT_SOURCE_DIR}/examples/optimising PREFIX optimising.)
