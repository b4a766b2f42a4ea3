add_executable(expect_programs programs.c)
add_executable(expect_unannounced programs.c)
target_compile_definitions(expect_unannounced PRIVATE CLCHECK_EXPECT_UNANNOUNCED)
add_executable(expect_ranges ranges.cpp)
set_target_properties(expect_programs PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
foreach(program expect_programs expect_ranges expect_unannounced)
    target_compile_options(${program} PRIVATE -g -O0 -Wall -Wextra -Wpedantic -Werror)
    target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/hosts)
    target_link_libraries(${program} PRIVATE clcheck_public OpenCL::OpenCL)
endforeach()

clcheck_unit_tests(expect SOURCES ../layer/exec_fixture.cpp expect_test.cpp USES clcheck_reports)
target_compile_definitions(expect_tests PRIVATE LAYER_HOST="$<TARGET_FILE:expect_programs>"
                                                UNANNOUNCED_HOST="$<TARGET_FILE:expect_unannounced>"
                                                RANGES_HOST="$<TARGET_FILE:expect_ranges>"
                                                HOST_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/programs.c")
add_dependencies(expect_tests clcheck expect_programs expect_ranges expect_unannounced)
