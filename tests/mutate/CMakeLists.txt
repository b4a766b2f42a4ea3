clcheck_unit_tests(mutate SOURCES ../cli/project.cpp command_test.cpp effects_test.cpp USES clcheck_mutate clcheck_reports)
target_compile_definitions(mutate_tests PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}" CTEST_PROGRAM="${CMAKE_CTEST_COMMAND}")
add_dependencies(mutate_tests clcheck)
