# Debian's interpreter is the one that has pyopencl and pytest.
foreach(part comparisons plugin scripts)
    add_test(NAME python.${part} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
             COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider test_${part}.py)
    set_tests_properties(python.${part} PROPERTIES ENVIRONMENT "CLCHECK_TEST_BUILD=${PROJECT_BINARY_DIR}")
endforeach()

add_executable(listened_tests listened_tests.cpp)
target_compile_options(listened_tests PRIVATE -g -O0)
target_link_libraries(listened_tests PRIVATE clcheck::gtest_listener GTest::gtest_main OpenCL::OpenCL)
