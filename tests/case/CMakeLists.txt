find_package(PNG REQUIRED)

clcheck_unit_tests(case
    SOURCES build_options_test.cpp case_file_test.cpp constraint_test.cpp data_file_test.cpp expression_test.cpp fuzz_target.cpp
            launches_test.cpp mutation_test.cpp picture_test.cpp recording_test.cpp structured_fill_test.cpp
    USES clcheck_cases PNG::PNG)

# Configure with CXX=clang++ CXXFLAGS="-fsanitize=address,undefined,fuzzer-no-link", build case_fuzzer and run it.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(case_fuzzer fuzz_target.cpp)
    target_link_libraries(case_fuzzer PRIVATE clcheck_cases -fsanitize=fuzzer)
endif()
