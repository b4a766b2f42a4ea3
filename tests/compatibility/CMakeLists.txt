add_executable(blur_host inputs/blur_host.c)
target_link_libraries(blur_host PRIVATE OpenCL::OpenCL)

clcheck_unit_tests(compatibility SOURCES ../cli/project.cpp package_test.cpp written_files_test.cpp
                   USES clcheck_reports nlohmann_json::nlohmann_json)
target_compile_definitions(compatibility_tests PRIVATE BLUR_HOST="$<TARGET_FILE:blur_host>" CMAKE_PROGRAM="${CMAKE_COMMAND}"
                                                       CLCHECK_BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(compatibility_tests blur_host clcheck clcheck_gtest)
