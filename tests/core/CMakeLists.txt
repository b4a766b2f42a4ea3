clcheck_unit_tests(core SOURCES layering_test.cpp quirks_test.cpp rules_test.cpp shell_word_test.cpp USES clcheck_driver)
target_compile_definitions(core_tests PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")
