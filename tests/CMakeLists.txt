find_package(GTest REQUIRED)
include(GoogleTest)

# clcheck_unit_tests(NAME SOURCES file... USES target...) adds a GoogleTest program, with one ctest test per TEST.
function(clcheck_unit_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
    add_executable(${name}_tests ${arg_SOURCES})
    clcheck_configure_target(${name}_tests)
    # Optimising GoogleTest's macros takes longer than running the tests.
    target_compile_options(${name}_tests PRIVATE -O0)
    target_compile_definitions(${name}_tests PRIVATE CLCHECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                     CLCHECK_PROGRAM="${CLCHECK_BIN_DIR}/clcheck")
    target_link_libraries(${name}_tests PRIVATE ${arg_USES} GTest::gmock GTest::gtest_main)
    set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLCHECK_BIN_DIR})
    gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                         NO_PRETTY_VALUES)
endfunction()

file(GLOB test_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS test_lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
